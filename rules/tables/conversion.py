"""Any table as a continuous one that cannot be warped, with odds as near to its own as can be.

1. For each result and column, count the rolls in 36 that give that result or a better one.
2. Where a count falls as the attack grows, give the columns concerned their mean (isotonic regression:
   no other rising sequence is nearer in squares). Round to whole rolls, halves up.
3. Fill each column with its results in order of merit.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import floor

from pydantic import Field

from rules.tables.audits import tally
from rules.tables.readings import Modifier, Reading
from rules.tables.table import Table
from rules.tables.throws import THROWS
from rules.values import Frozen

ROLLS = 36
# One point of a modifier, in steps. On 2d6 it varies, and 3 is about its mean.
STEPS_PER_POINT = {"1d6": 6, "2d6": 3, "d66": 1}
MOST_OUTER_STEPS = 42  # Each side of the 36, which makes the most rows that a table can have.


class OddsMoved(Frozen):
    column: str
    result: str = Field(description="The chances are of this result or a better one, unmodified.")
    before: str
    after: str
    text: str


class Conversion(Frozen):
    table: Table
    steps_per_modifier: int = Field(description="What one point of the old table's modifiers becomes.")
    moved: tuple[OddsMoved, ...]
    shifted: tuple[str, ...] = Field(
        (), description="Where a shift of one now reads another column, and how."
    )
    largest_move: str = Field(description="An exact fraction: `0` if no odds moved.")
    text: str


def converted(table: Table) -> Conversion:
    worse, better = _outer_steps(table)
    per_point = STEPS_PER_POINT[table.dice]
    counts = [_counts(table, column, worse, better) for column in range(len(table.columns))]
    rising = list(zip(*map(_rising, zip(*counts, strict=True)), strict=True))
    below, above = (min(len(steps) * per_point, MOST_OUTER_STEPS) for steps in (worse, better))
    # The best unmodified roll is 1st, and a result that n rolls reach takes the best n.
    rows = [
        tuple(table.results[sum(count >= place for count in column[1:])] for column in rising)
        for place in range(1 - above, ROLLS + below + 1)
    ]
    low_is_good = table.modifiers == "plus_hurts"
    made = table.revised(
        dice="d66",
        first_roll=THROWS["d66"].roll_at(-above if low_is_good else -below),
        rows=tuple(rows if low_is_good else reversed(rows)),
        under=None,
        over=None,
    )
    moved = list(_moves(table, made))
    largest = max((abs(Fraction(each.after) - Fraction(each.before)) for each in moved), default=Fraction(0))
    shifted = tuple(_shifted(table, made))
    text = f"No chance moved by more than {largest * ROLLS} in {ROLLS}" if moved else "No chance moved"
    text += " unless it is shifted. A shift now adds 1, where it moved one column." if shifted else "."
    if table.modifiers != "none" and per_point > 1:
        text += f" That is without modifiers, each point of which is now {per_point} steps."
    return Conversion(
        table=made,
        steps_per_modifier=per_point,
        moved=tuple(moved),
        shifted=shifted,
        largest_move=str(largest),
        text=text,
    )


def _outer_steps(table: Table) -> tuple[range, range]:
    """The rows that only a modifier reaches: on the worse side, and on the better."""
    if table.modifiers == "none":
        return range(0), range(0)
    low = range(table.steps.start - bool(table.under), min(table.throw.ways))
    high = range(max(table.throw.ways) + 1, table.steps.stop + bool(table.over))
    return (low, high) if table.modifiers == "plus_helps" else (high, low)


def _counts(table: Table, column: int, worse: range, better: range) -> Iterator[int]:
    """Over 36 for a result that survives a bad modifier, and under 0 for one that needs a good one."""
    per_point = STEPS_PER_POINT[table.dice]
    behind, ahead = ([table.ranks[table.cell(column, step)] for step in steps] for steps in (worse, better))
    for rank, count in enumerate(_in_36(table, column)):
        if count == ROLLS:
            yield count + per_point * sum(each >= rank for each in behind)
        else:
            yield count or -per_point * sum(each < rank for each in ahead)


def _in_36(table: Table, column: int) -> list[int]:
    return [count * ROLLS // table.throw.outcomes for count in tally(table, column)]


def _rising(counts: Sequence[int]) -> list[int]:
    pools: list[tuple[int, int]] = []  # The total and the width of each run of columns that share a mean.
    for count in counts:
        total, width = count, 1
        while pools and Fraction(*pools[-1]) > Fraction(total, width):
            earlier = pools.pop()
            total, width = total + earlier[0], width + earlier[1]
        pools.append((total, width))
    return [floor(Fraction(total, width) + Fraction(1, 2)) for total, width in pools for _ in range(width)]


def _moves(old: Table, new: Table) -> Iterator[OddsMoved]:
    for column, heading in enumerate(old.columns):
        for result, before, after in zip(old.results, _in_36(old, column), _in_36(new, column), strict=True):
            if before != after:
                change = f"{old.or_better(result)} goes from {before} to {after} in {ROLLS}"
                yield OddsMoved(
                    column=heading,
                    result=result,
                    before=str(Fraction(before, ROLLS)),
                    after=str(Fraction(after, ROLLS)),
                    text=f"Column {heading}: {change}.",
                )


def _shifted(old: Table, new: Table) -> Iterator[str]:
    """Between 1:2 and 1:1, one column is less than 1."""
    for (heading, value), by in product(zip(old.columns, old.values, strict=True), (-1, 1)):
        was, now = (Reading(table, value, [Modifier(reason="shift", by=by)]) for table in (old, new))
        if was.column.heading != now.column.heading:
            before, after = (defaultdict(Fraction, each.chances()) for each in (was, now))
            if before != after:
                result = max(old.results, key=lambda each: abs(after[each] - before[each]))
                first, then = (f"{float(ROLLS * each[result]):g}" for each in (before, after))
                yield f"Column {heading} shifted by {by:+}: {result} goes from {first} to {then} in {ROLLS}."
