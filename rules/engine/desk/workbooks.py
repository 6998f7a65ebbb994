"""Campaigns as spreadsheets, for a ruleset that has them."""

from typing import Any

from rules.engine.desk.founding import campaign_in, read_scenario
from rules.malformed import Malformed
from rules.prose import listed
from rules.ruleset import Ruleset, Workbooks
from rules.sheets import Sheet, read_workbook
from rules.values import Json

BLANK = "blank"


def is_workbook(file: bytes) -> bool:
    """As against JSON."""
    return file.startswith(b"PK") or b"{" not in file[:20]


def campaign_of(ruleset: Ruleset[Any], file: bytes) -> Json:
    """The body for creating it. The file is JSON or, if the ruleset has them, a workbook."""
    if ruleset.workbooks and is_workbook(file):
        return ruleset.workbooks.read(read_workbook(file))
    return {"name": ruleset.title, "ruleset": ruleset.name, **campaign_in(file)}


def sheets_of(ruleset: Ruleset[Any], workbooks: Workbooks, scenario: Json) -> list[Sheet]:
    return list(workbooks.write(read_scenario(ruleset.scenario_type, scenario).model_dump(mode="json")))


def example_sheets(workbooks: Workbooks, name: str) -> list[Sheet]:
    if name != BLANK and name not in workbooks.examples:
        raise Malformed.at("example", f"should be {listed((BLANK, *workbooks.examples), 'or')}")
    return list(workbooks.write({} if name == BLANK else workbooks.examples[name]()["scenario"]))
