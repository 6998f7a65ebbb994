import json

from tests.support import CHECKOUT
from tests.support.processes import refusal, succeeds

SALT_ROAD = CHECKOUT / "rules" / "homebrew" / "workbooks" / "salt-road"


def test_a_workbook_goes_to_json_and_back_and_is_never_written_over(laptop):
    def run(*arguments):
        return laptop.run("watchkeeper", "scenario", *arguments)

    printed = succeeds(run(SALT_ROAD))
    (laptop.folder / "campaign.json").write_text(printed, encoding="utf-8")
    assert (json.loads(printed)["name"], json.loads(printed)["scenario"]["hour_seconds"]) == (
        "The Salt Road",
        2700,
    )
    for to in ("again.ods", "again"):
        succeeds(run("campaign.json", "--to", to))
        assert json.loads(succeeds(run(to))) == json.loads(printed)
    assert "exists" in refusal(run("--example", "blank", "--to", "again.ods"))
    succeeds(run("--example", "blank", "--to", "blank.xlsx"))
    failed = run("blank.xlsx")
    assert (failed.returncode, failed.stderr.splitlines()) == (
        1,
        ["sheet Sides: it needs at least two sides.", "sheet Forces: it needs at least one force."],
    )
