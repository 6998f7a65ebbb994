"""`watchkeeper scenario`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic_core import to_json

from rules import registry
from rules.engine.desk.founding import read_scenario
from rules.engine.desk.workbooks import campaign_of, example_sheets, sheets_of
from rules.ruleset import Ruleset, Workbooks
from rules.sheets import Sheet, is_csv, read_csvs
from rules.sheets.writing import FORMATS, Choices, as_csvs
from rules.values import Json
from watchkeeper.commands.terminal import read_file
from watchkeeper.failure import Failure


def scenario(
    path: Annotated[
        Path | None, typer.Argument(help="An xlsx or ods workbook, a folder or zip of CSVs, or JSON.")
    ] = None,
    example: Annotated[
        str | None, typer.Option(help="Start from blank, or one of ours such as salt-road.")
    ] = None,
    to: Annotated[
        Path | None, typer.Option(help="Write a new .xlsx, .ods, .zip or folder, not JSON.")
    ] = None,
) -> None:
    """Check a workbook and print it as the body for creating a campaign, or write one."""
    rules, workbooks = with_workbooks()
    if (path is None) == (example is None):
        raise Failure("Name a workbook, or ask for one with --example blank --to campaign.xlsx.")
    if path is None:
        sheets = example_sheets(workbooks, example or "")
        body = {} if to else workbooks.read(sheets)
    else:
        body = read_campaign(rules, workbooks, path)
    if to:
        _write(to, sheets_of(rules, workbooks, body["scenario"]) if body else sheets, workbooks.choices)
    else:
        typer.echo(to_json(body, indent=2))


def with_workbooks() -> tuple[Ruleset[Any], Workbooks]:
    return next((each, each.workbooks) for each in registry.installed().values() if each.workbooks)


def read_campaign(rules: Ruleset[Any], workbooks: Workbooks, path: Path) -> Json:
    if path.is_dir():
        return workbooks.read(
            read_csvs({each.name: read_file(each) for each in sorted(path.iterdir()) if is_csv(each.name)})
        )
    body = campaign_of(rules, read_file(path))
    read_scenario(rules.scenario_type, body["scenario"])
    return body


def _write(to: Path, sheets: list[Sheet], choices: Choices) -> None:
    """Never over an evening's work."""
    if write := FORMATS.get(to.suffix.lower().removeprefix(".")):
        with to.open("xb") as file:
            file.write(write(sheets, choices))
    elif to.suffix:
        raise Failure("--to should end in .xlsx, .ods or .zip, or be a folder with no dot in its name.")
    else:
        to.mkdir()
        for name, data in as_csvs(sheets):
            (to / name).write_bytes(data)
