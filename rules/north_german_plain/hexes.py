"""Flat-topped hexes, numbered as on a printed map: `0412` is column 4, row 12."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, StringConstraints

from rules.values import pattern

A_HEX = "a hex, as two digits of column and two of row: 1005 is column 10, row 5"


def _hex_in(typed: object) -> str:
    """Also `10.05`, `10-05`, or a number that has lost its first zero. Not `10.5`, which may be `10.50`."""
    if not (found := re.fullmatch(r"([0-9]{1,2}) ?[-.,/:]? ?([0-9]{2})(?:\.0)?", str(typed).strip())):
        raise ValueError(f"{str(typed)[:20]!r} should be {A_HEX}")
    return found[1].zfill(2) + found[2]


Hex = Annotated[
    str, StringConstraints(max_length=4, pattern=pattern(r"^[0-9]{4}$", A_HEX)), BeforeValidator(_hex_in)
]
Facing = Literal["ne", "e", "se", "sw", "w", "nw"]

# A hex's sides count clockwise from the north, and facing number n is the vertex after side n.
FACINGS: tuple[Facing, ...] = get_args(Facing)
COMPASS = dict(
    zip(FACINGS, ("north-east", "east", "south-east", "south-west", "west", "north-west"), strict=True)
)
# In columns and half rows, which are the same from an odd column as from an even one.
STEPS = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))


def numbered(column: int, row: int) -> str:
    return f"{column:02}{row:02}"


def column_and_row(hex: str) -> tuple[int, int]:
    return divmod(int(hex), 100)


@dataclass(frozen=True, slots=True)
class Grid:
    first_hex: str
    last_hex: str
    low_columns: Literal["even", "odd"]  # Those that sit half a hex further south.

    @property
    def columns(self) -> range:
        return range(int(self.first_hex[:2]), int(self.last_hex[:2]) + 1)

    @property
    def rows(self) -> range:
        return range(int(self.first_hex[2:]), int(self.last_hex[2:]) + 1)

    def __contains__(self, hex: str) -> bool:
        first, last = self.first_hex, self.last_hex
        return first[:2] <= hex[:2] <= last[:2] and first[2:] <= hex[2:] <= last[2:]

    def __iter__(self) -> Iterator[str]:
        """Row by row, as a map is written."""
        return (numbered(column, row) for row in self.rows for column in self.columns)

    def index(self, hex: str) -> int:
        (column, row), columns = column_and_row(hex), self.columns
        return (row - self.rows.start) * len(columns) + column - columns.start

    def position(self, hex: str) -> tuple[int, int]:
        """In columns and half rows."""
        column, row = column_and_row(hex)
        return column, 2 * row + (column % 2 == (self.low_columns == "odd"))

    def neighbours(self, hex: str) -> dict[int, str]:
        """By side. A hex on the map's edge has fewer than six."""
        (x, y), columns, rows = self.position(hex), self.columns, self.rows
        around = ((side, x + east, (y + south) // 2) for side, (east, south) in enumerate(STEPS))
        return {
            side: numbered(column, row) for side, column, row in around if column in columns and row in rows
        }

    def side_towards(self, hex: str, other: str) -> int | None:
        """None unless they touch."""
        step = self._offset(hex, other)
        return STEPS.index(step) if step in STEPS else None

    def distance(self, hex: str, other: str) -> int:
        across, down = map(abs, self._offset(hex, other))
        return across + max(0, down - across) // 2

    def _offset(self, hex: str, other: str) -> tuple[int, int]:
        (x, y), (other_x, other_y) = self.position(hex), self.position(other)
        return other_x - x, other_y - y
