import json

from typer.testing import CliRunner

from tests.support.tables import FLAK, MINES, SHIPPED, read, shipped
from watchkeeper.cli import app


def table(*arguments):
    return CliRunner().invoke(app, ["table", *map(str, arguments)])


def test_an_audit_exits_1_naming_the_columns_and_0_once_patched(tmp_path):
    result = table("audit", FLAK)
    assert result.exit_code == 1
    assert "Column 6 is worse than column 5: S comes up 9 in 36, against 10." in result.stdout
    assert table("patch", FLAK, "flak-suppression", "-o", tmp_path / "new.csv").exit_code == 0
    result = table("audit", tmp_path / "new.csv")
    assert (result.exit_code, "13/36" in result.stdout) == (0, True)


def test_a_conversion_has_equal_columns_which_are_only_a_warning(tmp_path):
    assert (
        "Column 5: S goes from 18 to 17 in 36." in table("convert", MINES, "-o", tmp_path / "new.csv").stderr
    )
    result = table("audit", tmp_path / "new.csv")
    assert (result.exit_code, "Warning: Columns 5 and 6" in result.stdout) == (0, True)


def test_odds_are_given_for_any_column_and_modifier():
    """Only a 12 sinks a ship in column 1, and at +1 an 11 reaches it too."""
    result = table("odds", MINES, "--column", 1, "--modifier", 1, "--modifiers", "plus_helps", "--json")
    assert json.loads(result.stdout)["odds"][0]["chances"][-1]["chance"] == "1/12"


def test_a_chart_is_svg():
    assert table("chart", MINES).stdout.startswith("<svg ")


def test_what_cannot_be_done_is_said_in_a_line():
    for arguments, said in {
        ("odds", MINES, "--modifier", 1): "modifier: this table takes none",
        ("odds", MINES, "--column", "high"): "column: should be a level",
        ("patch", FLAK, "mines"): "This is not the original mines table",
        ("stand-in", "arctic-strike"): "Arctic Strike has no tables.",
    }.items():
        result = table(*arguments)
        assert (result.exit_code, result.stdout, result.stderr.startswith(said)) == (1, "", True)


def test_a_stand_in_is_printed_as_a_file_to_type_over():
    ruleset, name = SHIPPED[0]
    assert read(table("stand-in", ruleset, name).stdout) == shipped(ruleset, name)


def test_csv_is_not_written_under_a_workbooks_name(tmp_path):
    result = table("patch", MINES, "mines", "-o", tmp_path / "new.xlsx")
    assert (".csv" in result.stderr, list(tmp_path.iterdir())) == (True, [])
