import json

from typer.testing import CliRunner

from tests.support import CHECKOUT, new_campaign
from watchkeeper.cli import app

ROSTER = CHECKOUT / "tests" / "samples" / "roster-grouped.csv"


def roster(*arguments):
    return CliRunner().invoke(app, ["roster", *map(str, arguments)])


def test_it_prints_the_battlegroups():
    assert json.loads(roster(ROSTER).stdout) == {"battlegroups": new_campaign()["scenario"]["battlegroups"]}


def test_faults_go_to_standard_error_a_line_each_and_nothing_is_printed():
    result = roster(ROSTER, "--scenario", CHECKOUT / "docs" / "islands.json")
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (1, "", 2 * 12)


def test_a_missing_file_gives_one_line(tmp_path):
    assert roster(tmp_path / "gone.csv").stderr == f"{tmp_path / 'gone.csv'}: No such file or directory.\n"


def test_the_template_has_the_headings():
    assert roster("--template").stdout.strip() == ROSTER.read_text(encoding="utf-8-sig").splitlines()[0]
