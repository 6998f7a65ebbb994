"""Finds where a table is warped: where a stronger attack, or a better modifier, gives worse odds.

Odds are worse if, for any result, the chance of that result or a better one falls.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Literal, NamedTuple

from pydantic import Field

from rules.prose import counted, listed
from rules.tables.table import Table
from rules.values import Frozen

Tally = tuple[int, ...]  # For each result, worst first: the throws that give it or a better one.


class Warp(Frozen):
    """A place with worse odds than one that should be no better."""

    kind: Literal["column", "modifier"]
    column: str
    modifier: int
    beaten_by_column: str
    beaten_by_modifier: int
    result: str = Field(description="The chances are of this result or a better one.")
    chance: str
    beaten_by_chance: str
    text: str


class EqualColumns(Frozen):
    columns: tuple[str, ...]
    text: str


class Audit(Frozen):
    sound: bool = Field(description="There are no warps. Equal columns are only a warning.")
    warps: tuple[Warp, ...]
    warnings: tuple[EqualColumns, ...]

    @property
    def verdict(self) -> str:
        if self.sound:
            return "Sound: no stronger attack gives worse odds."
        return f"Warped in {counted(len(self.warps), 'place')}."


class _Place(NamedTuple):
    column: str
    modifier: int
    tally: Tally


def audit(table: Table) -> Audit:
    """Each column at each modifier is tallied once and compared twice, so the time follows the cells."""
    grid = {
        modifier: [
            _Place(heading, modifier, tally(table, column, modifier))
            for column, heading in enumerate(table.columns)
        ]
        for modifier in modifiers_of(table)
    }
    warps = [warp for modifier in sorted(grid, key=abs) for warp in _warps(table, grid[modifier], "column")]
    by_column = list(zip(*grid.values(), strict=True))
    warps += [warp for places in by_column for warp in _warps(table, places, "modifier")]
    return Audit(sound=not warps, warps=tuple(warps), warnings=tuple(_equal(by_column)))


def modifiers_of(table: Table) -> range:
    """Every modifier that can make a difference, worst first."""
    if table.modifiers == "none":
        return range(1)
    ways = table.throw.ways
    each = range(table.steps.start - 1 - max(ways), table.steps.stop - min(ways) + 1)
    return each if table.modifiers == "plus_helps" else each[::-1]


def tally(table: Table, column: int, modifier: int = 0) -> Tally:
    exactly, ranks = [0] * len(table.results), table.ranks
    for step, ways in table.throw.ways.items():
        exactly[ranks[table.cell(column, step + modifier)]] += ways
    return tuple(accumulate(reversed(exactly)))[::-1]


def _warps(table: Table, places: Sequence[_Place], kind: Literal["column", "modifier"]) -> Iterator[Warp]:
    """Each place is held against the best before it, since a dip may be several places wide."""
    best = [places[0]] * len(table.results)
    for place in places:
        drops = [rival.tally[rank] - place.tally[rank] for rank, rival in enumerate(best)]
        if (deepest := max(drops)) > 0:
            rank = max(rank for rank, drop in enumerate(drops) if drop == deepest)
            yield _warp(table, kind, place, best[rank], rank)
        best = [rival if drop > 0 else place for rival, drop in zip(best, drops, strict=True)]


def _warp(table: Table, kind: Literal["column", "modifier"], place: _Place, rival: _Place, rank: int) -> Warp:
    result, outcomes = table.results[rank], table.throw.outcomes
    if kind == "modifier":
        where = f"In column {place.column}, modifier {place.modifier:+} is worse than {rival.modifier:+}"
    else:
        modified = f" at modifier {place.modifier:+}" if place.modifier else ""
        where = f"Column {place.column} is worse than column {rival.column}{modified}"
    what = table.or_better(result)
    return Warp(
        kind=kind,
        column=place.column,
        modifier=place.modifier,
        beaten_by_column=rival.column,
        beaten_by_modifier=rival.modifier,
        result=result,
        chance=str(Fraction(place.tally[rank], outcomes)),
        beaten_by_chance=str(Fraction(rival.tally[rank], outcomes)),
        text=f"{where}: {what} comes up {place.tally[rank]} in {outcomes}, against {rival.tally[rank]}.",
    )


def _equal(by_column: Sequence[Sequence[_Place]]) -> Iterator[EqualColumns]:
    alike: dict[tuple[Tally, ...], list[str]] = {}
    for places in by_column:
        alike.setdefault(tuple(place.tally for place in places), []).append(places[0].column)
    for columns in alike.values():
        if len(columns) > 1:
            yield EqualColumns(columns=tuple(columns), text=f"Columns {listed(columns)} give the same odds.")
