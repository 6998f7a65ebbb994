"""`watchkeeper roster`."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from rules import registry
from rules.engine.desk.founding import scenario_in
from rules.sheets import read_sheets
from watchkeeper.commands.terminal import read_file
from watchkeeper.failure import Failure


def roster(
    file: Annotated[Path | None, typer.Argument(help="The order of battle, as CSV or xlsx.")] = None,
    scenario: Annotated[Path | None, typer.Option(help="JSON with your own sides and map.")] = None,
    template: Annotated[bool, typer.Option("--template", help="Print a blank roster instead.")] = False,
) -> None:
    """Print a spreadsheet's battlegroups as a scenario takes them."""
    name, own = scenario_in(read_file(scenario)) if scenario else (None, None)
    rules = (
        registry.named(name) if name else next(each for each in registry.installed().values() if each.roster)
    )
    if rules.roster is None:
        raise Failure(f"{rules.title} has no roster.")
    if template:
        typer.echo(rules.roster.template, nl=False)
    elif file is None:
        raise Failure("Name the roster's file, or ask for a blank one with --template.")
    else:
        read = rules.roster.read(
            read_sheets(read_file(file)), rules.sample_campaign()["scenario"] if own is None else own
        )
        typer.echo(to_json(read, indent=2))
