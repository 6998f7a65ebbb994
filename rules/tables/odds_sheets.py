"""The odds of a whole table, or of one place on it, for someone who is studying it."""

from typing import Annotated

from pydantic import Field

from rules.malformed import Malformed
from rules.tables.headings import value_of
from rules.tables.readings import Modifier, Odds, Reading
from rules.tables.table import Label, Table
from rules.values import Strict

Offset = Annotated[int, Field(ge=-200, le=200)]


class Place(Strict):
    column: Label | None = Field(
        None, description="A heading, or any value such as `2.37` or `19:8`. Without it, every column."
    )
    shifts: Offset = 0
    modifier: Offset = Field(0, description="In steps, on a continuous table.")


def readings_at(table: Table, place: Place) -> list[Reading]:
    if place.modifier and table.modifiers == "none":
        raise Malformed.at("modifier", "this table takes none, unless you say whether plus helps or hurts")
    shifts, modifiers = (
        [Modifier(reason="shift", by=place.shifts)],
        [Modifier(reason="modifier", by=place.modifier)],
    )
    if table.axis == "name":
        return [
            Reading(table, name, shifts, modifiers)
            for name in ([place.column] if place.column else table.columns)
        ]
    if place.column is None:
        return [Reading(table, value, shifts, modifiers) for value in table.values]
    if (value := value_of(place.column, table.axis)) is None:
        raise Malformed.at("column", f"should be a {table.axis}, such as {table.columns[-1]}")
    return [Reading(table, value, shifts, modifiers)]


def odds_at(table: Table, place: Place) -> list[Odds]:
    return [reading.odds() for reading in readings_at(table, place)]


def odds_grid(table: Table, place: Place) -> list[list[str]]:
    """A row of headings, then one for each column. Chances keep the dice's denominator, to be compared."""
    grid = [["Column", *table.results]]
    for reading in readings_at(table, place):
        chances, outcomes = reading.chances(), table.throw.outcomes
        if any((chance * outcomes).denominator > 1 for chance in chances.values()):
            outcomes *= 2  # A border die splits a roll.
        cells = (
            f"{chances[each] * outcomes}/{outcomes}" if each in chances else "0" for each in table.results
        )
        grid.append([reading.column.heading, *cells])
    return grid
