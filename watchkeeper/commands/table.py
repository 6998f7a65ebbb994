"""`watchkeeper table`: the workshop, for a file on this machine."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import typer
from pydantic import BaseModel
from pydantic_core import to_json

from rules import registry
from rules.malformed import parse
from rules.refusals import look_up
from rules.tables import Audit, Table, audit
from rules.tables.charts import chart
from rules.tables.conversion import converted
from rules.tables.exporting import as_csv
from rules.tables.importing import Hints, read_table
from rules.tables.odds_sheets import Place, odds_at, odds_grid
from rules.tables.patches import PatchName, patched
from rules.tables.replacing import slots_of
from rules.tables.table import Modifiers
from rules.tables.throws import DiceKind
from watchkeeper.commands.terminal import plain_failures, read_file
from watchkeeper.failure import Failure

M = TypeVar("M", bound=BaseModel)

app = typer.Typer(help="Find out whether a combat table is warped, and mend it.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(help="The table, as CSV or xlsx.")]
Results = Annotated[str | None, typer.Option(help="The order of merit, worst first: --results=-,S")]
Direction = Annotated[
    Modifiers | None, typer.Option(help="Whether the roll can be modified, and to whose good.")
]
Dice = Annotated[DiceKind | None, typer.Option(help="If the rows leave it in doubt.")]
Sheet = Annotated[str | None, typer.Option(help="Which one, if a workbook has several tables.")]
Modifier = Annotated[int, typer.Option(help="Added to the roll; in steps, on a continuous table.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here, and not to standard output.")
]


@app.command("audit")
@plain_failures()
def audit_file(
    file: File,
    results: Results = None,
    modifiers: Direction = None,
    dice: Dice = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Print the exact odds. Exit 1 if a stronger column, or a better modifier, has worse odds."""
    table = _table(file, results, modifiers, dice, sheet)
    found = audit(table)
    if as_json:
        typer.echo(to_json(found, indent=2))
    else:
        _print_odds(table, Place())
        typer.echo("\n".join(["", *_findings(found)]))
    raise typer.Exit(0 if found.sound else 1)


@app.command()
@plain_failures()
def odds(
    file: File,
    column: Annotated[str | None, typer.Option(help="A heading, or any value such as 2.37 or 19:8.")] = None,
    shifts: Annotated[int, typer.Option(help="Column shifts; plus is stronger.")] = 0,
    modifier: Modifier = 0,
    results: Results = None,
    modifiers: Direction = None,
    dice: Dice = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Print the exact odds of one column, or of all."""
    table = _table(file, results, modifiers, dice, sheet)
    place = _checked(Place, column=column, shifts=shifts, modifier=modifier)
    if as_json:
        typer.echo(to_json({"odds": odds_at(table, place)}, indent=2))
    else:
        _print_odds(table, place)


@app.command()
@plain_failures()
def patch(
    file: File,
    name: Annotated[PatchName, typer.Argument(help="Which of The Next War's tables the file is.")],
    output: Output = None,
    results: Results = None,
    modifiers: Direction = None,
    dice: Dice = None,
    sheet: Sheet = None,
) -> None:
    """Apply Paul F. Smith's corrections to an original table of The Next War, and print it as CSV."""
    table = patched(_table(file, results, modifiers, dice, sheet), name)
    _write(as_csv(table), output)
    typer.echo("\n".join(_findings(audit(table))), err=True)


@app.command()
@plain_failures()
def convert(
    file: File,
    output: Output = None,
    results: Results = None,
    modifiers: Direction = None,
    dice: Dice = None,
    sheet: Sheet = None,
) -> None:
    """Print the nearest continuous table that is not warped, as CSV, and say how far the odds moved."""
    conversion = converted(_table(file, results, modifiers, dice, sheet))
    _write(as_csv(conversion.table), output)
    typer.echo(
        "\n".join([*(each.text for each in conversion.moved), *conversion.shifted, conversion.text]), err=True
    )


@app.command("chart")
@plain_failures()
def draw(
    file: File,
    output: Output = None,
    modifier: Modifier = 0,
    results: Results = None,
    modifiers: Direction = None,
    dice: Dice = None,
    sheet: Sheet = None,
) -> None:
    """Draw the odds as SVG."""
    table = _table(file, results, modifiers, dice, sheet)
    _write(chart(table, _checked(Place, modifier=modifier).modifier) + "\n", output)


@app.command()
@plain_failures()
def stand_in(
    ruleset: Annotated[str, typer.Argument(help="Such as next-war.")],
    name: Annotated[str | None, typer.Argument(help="Without it, the names are listed.")] = None,
    output: Output = None,
) -> None:
    """Print one of our stand-in tables as CSV, to study or to type your own over."""
    rules = registry.named(ruleset)
    if not (slots := slots_of(rules)):
        raise Failure(f"{rules.title} has no tables.")
    if name is None:
        typer.echo("\n".join(f"{key}: {slot.stand_in.title}" for key, slot in slots.items()))
    else:
        _write(as_csv(look_up("table", name, slots).stand_in), output)


def _table(
    file: Path, results: str | None, modifiers: str | None, dice: str | None, sheet: str | None
) -> Table:
    hints = _checked(Hints, results=results, modifiers=modifiers, dice=dice, sheet=sheet)
    return read_table(read_file(file), hints, name=file.stem)


def _checked(model: type[M], **options: object) -> M:
    return parse(model, to_json(options))


def _print_odds(table: Table, place: Place) -> None:
    grid = odds_grid(table, place)
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    modified = f" at modifier {place.modifier:+}" if place.modifier else ""
    typer.echo(f"{table.title}{modified}\n{table.summary()}\n")
    for row in grid:
        typer.echo("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))


def _findings(found: Audit) -> Sequence[str]:
    warnings = (f"Warning: {each.text}" for each in found.warnings)
    return [*(warp.text for warp in found.warps), *warnings, found.verdict]


def _write(text: str, output: Path | None) -> None:
    if output is None:
        typer.echo(text, nl=False)
    elif output.suffix.lower() in (".xlsx", ".xls", ".ods", ".png", ".pdf"):
        raise Failure(f"Tables are written as .csv and charts as .svg, not as {output.suffix}.")
    else:
        output.write_bytes(text.encode())
