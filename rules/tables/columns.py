"""The column that an attack is read on. On a continuous table it may lie between two printed ones."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

from rules.tables.headings import written
from rules.tables.table import Table


@dataclass(frozen=True)
class Column:
    table: Table
    index: int
    beyond: Fraction = Fraction(0)  # How far it is towards the next column, from 0 up to 1.

    @classmethod
    def at(cls, table: Table, value: Fraction, shifts: int = 0) -> Self:
        """Beyond either end of a table, the end holds.

        A classic table rounds down to a column and shifts from there. A continuous one is read at the
        exact value, to which each shift adds 1.
        """
        values, last = table.values, len(table.columns) - 1
        if not table.continuous:
            unshifted = max(bisect_right(values, value) - 1, 0)
            return cls(table, min(max(unshifted + shifts, 0), last))
        value = min(max(value + shifts, values[0]), values[last])
        index = bisect_right(values, value) - 1
        if index == last:
            return cls(table, last)
        return cls(table, index, (value - values[index]) / (values[index + 1] - values[index]))

    @property
    def heading(self) -> str:
        if not self.beyond:
            return self.table.columns[self.index]
        left, right = self.table.values[self.index : self.index + 2]
        return written(left + (right - left) * self.beyond, self.table.axis)

    def results_at(self, step: int) -> tuple[str, str]:
        """The results at a row's low edge and at its high edge. They differ if a border runs through it."""
        table = self.table
        if self._bands is None or step not in table.steps:
            return (table.cell(self.index, step),) * 2
        results, borders = self._bands
        row = step - table.steps.start
        return results[bisect_right(borders, row)], results[bisect_left(borders, row + 1)]

    @cached_property
    def _bands(self) -> tuple[tuple[str, ...], list[Fraction]] | None:
        """The results from low rolls to high, and how many rows lie below each border between them.

        A border runs straight from one printed column to the next. Columns whose results are not in
        order of merit have no borders to follow, so the weaker of the two is read.
        """
        if not self.beyond:
            return None
        for results in (self.table.results, self.table.results[::-1]):
            left, right = (_borders(self.table, self.index + side, results) for side in (0, 1))
            if left is not None and right is not None:
                return results, [a + (b - a) * self.beyond for a, b in zip(left, right, strict=True)]
        return None


def _borders(table: Table, column: int, results: tuple[str, ...]) -> list[int] | None:
    places = {result: place for place, result in enumerate(results)}
    cells = [places[row[column]] for row in table.rows]
    return [bisect_left(cells, place) for place in range(1, len(results))] if cells == sorted(cells) else None
