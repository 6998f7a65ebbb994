"""A spreadsheet's cells as clean text, whatever kind of file they came from, and the limits on them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from rules.malformed import Malformed

MOST_BYTES = 5_000_000
MOST_ROWS = 20_000
MOST_COLUMNS = 256
MOST_CELLS = 500_000  # Each row counts as far as its last filled cell.

HIDDEN = "it is hidden or filtered out; show the row to have it read, or delete it"
A_DATE = "it has been turned into a date or a time; format the cell as text, and type it again"
_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!)|Err:5\d\d")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


class Unclear(str):
    """A cell that may not be what its author meant. That is a fault only if the cell is of some use."""

    why: str

    def __new__(cls, text: str, why: str) -> Self:
        cell = super().__new__(cls, text)
        cell.why = why
        return cell


def text_of(value: object) -> str:
    if value is None or isinstance(value, Unclear):
        return value or ""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", str(value))).split())
    if _ERROR.fullmatch(text):
        return Unclear(text, f"{text} is a formula's error; mend the formula, or type the value")
    return text


@dataclass
class Grid:
    """Holds all the sheets of one file to the limits as they are read."""

    most_cells: int
    filled_rows: int = 0
    cells: int = 0

    def rows(self, numbered: Iterable[tuple[int, list[str]]]) -> dict[int, list[str]]:
        """Those that are not blank."""
        kept = {}
        for number, row in numbered:
            self.count(next((len(row) - at for at, cell in enumerate(reversed(row)) if cell), 1))
            if any(cells := row[:MOST_COLUMNS]):
                kept[number] = cells
                self.filled_rows += 1
                within(self.filled_rows, MOST_ROWS, "rows")
        return kept

    def count(self, cells: int) -> None:
        self.cells += cells
        within(self.cells, self.most_cells, "cells")


def within(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise Malformed.at("file", f"it is over the limit of {limit:,} {unit}")
