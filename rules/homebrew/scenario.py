"""A workbook as JSON: each sheet is a list of rows, and each row its cells by heading."""

import json
from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from rules.homebrew.book.book import book_of
from rules.homebrew.book.rows import Flaw, unknown
from rules.homebrew.language.kinds import as_typed
from rules.homebrew.layout import SHEETS
from rules.malformed import Inconsistent
from rules.ruleset import Scenario, Settings
from rules.values import LINE_PATTERN, Json

LONGEST_CELL, MOST_COLUMNS = 2000, 100


Cell = Annotated[str, StringConstraints(pattern=LINE_PATTERN), BeforeValidator(as_typed)]
Rows = list[dict[str, Cell]]


class HomebrewSettings(Settings):
    rules_wait_for_dice: bool = Field(
        False,
        description="Rules that roll at a bell, a start, a night or a dawn wait for the umpire's dice.",
    )


class HomebrewScenario(Scenario):
    """The sheets of a workbook. A row's keys are its headings, in snake_case."""

    campaign: Rows = []
    sides: Rows
    areas: Rows = []
    links: Rows = []
    forces: Rows
    values: Rows = []
    buttons: Rows = []
    rules: Rows = []
    tables: Rows = []
    decks: Rows = []
    contests: Rows = []
    settings: HomebrewSettings = HomebrewSettings()

    @property
    def sheets(self) -> dict[str, Rows]:
        return {name: getattr(self, name) for name in SHEETS}

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        places = (
            (".".join(str(step) for step in flaw[:3] if step not in (None, "")), flaw)
            for flaw in flaws_of(self.sheets)
        )
        if faults := [(at, flaw.message) for at, flaw in places]:
            raise Inconsistent(faults)
        return self


def source_of(sheets: Json) -> str:
    return json.dumps({name: sheets[name] for name in SHEETS if sheets.get(name)}, ensure_ascii=False)


def flaws_of(sheets: Json) -> list[Flaw]:
    """A workbook that is over a limit is not compiled."""
    return list(past_limits(sheets)) or [*_misshapen(sheets), *book_of(source_of(sheets)).flaws]


def past_limits(sheets: Json) -> Iterator[Flaw]:
    for name, layout in SHEETS.items():
        rows = sheets.get(name, ())
        if len(rows) > layout.most_rows:
            yield Flaw(name, None, "", f"it has {len(rows):,} rows, and the limit is {layout.most_rows:,}")
        elif len({column for row in rows for column in row}) > MOST_COLUMNS:
            yield Flaw(name, None, "", f"it is over the limit of {MOST_COLUMNS} columns")
        else:
            long = (
                (n, column) for n, row in enumerate(rows) for column in row if len(row[column]) > LONGEST_CELL
            )
            yield from (
                Flaw(name, *at, f"it is over the limit of {LONGEST_CELL:,} characters") for at in long
            )
    if sum(bool(row.get("grid")) for row in sheets.get("areas", ())) > 1:
        yield Flaw("areas", None, "", "only one row can have a Grid")


def _misshapen(sheets: Json) -> Iterator[Flaw]:
    if len(sheets.get("sides", ())) < 2:
        yield Flaw("sides", None, "", "it needs at least two sides")
    if not sheets.get("forces"):
        yield Flaw("forces", None, "", "it needs at least one force")
    for name, layout in SHEETS.items():
        for number, row in enumerate(() if layout.takes_more else sheets.get(name, ())):
            for column in row.keys() - layout.columns:
                yield Flaw(name, number, column, unknown("column", column, layout.columns))
