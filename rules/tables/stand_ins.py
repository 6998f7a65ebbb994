"""How Watchkeeper makes a table of its own, where the game's is not ours to ship.

1. Rank the results from worst to best.
2. At a few anchor columns, state the roll needed for each result but the worst. Published figures go here.
3. In the columns between, each needed roll follows a straight line, rounded to the nearest step.
4. Fill every column with its results in order of merit.

By step 4 a better roll is never worse, and if no anchor asks more than the one before it, nor is a
stronger column. So the table cannot be warped.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor

from rules.tables.headings import Axis
from rules.tables.table import Modifiers, Table
from rules.tables.throws import THROWS, DiceKind


def stand_in(
    title: str,
    *,
    dice: DiceKind,
    axis: Axis,
    columns: Sequence[str],
    results: Sequence[str],
    needs: Mapping[str, Sequence[int]],
    modifiers: Modifiers = "none",
    rolls: tuple[int, int] | None = None,
    under: str | None = None,
    over: str | None = None,
    effects: Mapping[str, Mapping[str, int]] | None = None,
) -> Table:
    """`needs` has the anchors by heading, and the first and last columns are among them.

    A result takes its needed roll or more; where plus hurts, that roll or less. A needed roll may be off
    the table (13 on 2d6; 71 or 06 on d66), which makes the result impossible or certain. `rolls` gives the
    first and last rows, if they go beyond what the dice can show.
    """
    throw, sign = THROWS[dice], -1 if modifiers == "plus_hurts" else 1
    first, last = map(throw.step_of, rolls) if rolls else (min(throw.ways), max(throw.ways))
    blank = Table(
        title=title,
        dice=dice,
        axis=axis,
        columns=tuple(columns),
        first_roll=throw.roll_at(first),
        rows=((results[0],) * len(columns),) * (last - first + 1),
        results=tuple(results),
        modifiers=modifiers,
        under=under,
        over=over,
        effects={result: dict(effect) for result, effect in (effects or {}).items()},
        stand_in=True,
    )
    # Signed, so that a higher step is always the better one.
    anchors = {
        blank.values[columns.index(heading)]: [sign * throw.step_of(roll) for roll in needed]
        for heading, needed in needs.items()
    }
    _require_order(blank, anchors)
    needed = [_between(anchors, value) for value in blank.values]
    return blank.revised(
        rows=tuple(tuple(results[bisect_right(each, sign * step)] for each in needed) for step in blank.steps)
    )


def _between(anchors: Mapping[Fraction, list[int]], value: Fraction) -> list[int]:
    if value in anchors:
        return anchors[value]
    left, right = max(at for at in anchors if at < value), min(at for at in anchors if at > value)
    part = (value - left) / (right - left)
    lines = zip(anchors[left], anchors[right], strict=True)
    return [floor(start + (end - start) * part + Fraction(1, 2)) for start, end in lines]


def _require_order(table: Table, anchors: Mapping[Fraction, list[int]]) -> None:
    needs = [anchors[value] for value in sorted(anchors)]
    if not {table.values[0], table.values[-1]} <= anchors.keys():
        raise ValueError(f"{table.title}: the first and last columns must be anchors.")
    if any(len(each) != len(table.results) - 1 or each != sorted(each) for each in needs):
        raise ValueError(f"{table.title}: an anchor needs a roll for each result but the worst, in order.")
    if any(b > a for weaker, stronger in pairwise(needs) for a, b in zip(weaker, stronger, strict=True)):
        raise ValueError(f"{table.title}: a stronger anchor needs a better roll than a weaker one.")
