"""Finds the parts of a table in a sheet: its headings, its rows, and the notes that say how to read it."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.sheets import Sheet, slug, whole_number
from rules.sheets.cells import Unclear
from rules.tables.throws import DiceKind

NOTES = ("title", "results", "modifiers", "effect", "stand-in")
_ROLL_HEADING = re.compile(r"(modified-)?(die|dice|dr|roll|[12]?d66?)(-(rolls?|[12]?d66?))*")
_DICE: dict[str, DiceKind] = {"d6": "1d6", "1d6": "1d6", "2d6": "2d6", "d66": "d66"}
_ROLL = r"([-+]?\d{1,3})(?:[.,]0+)?"
_SPAN = re.compile(rf"(?:[<>]=|[≤≥])? ?{_ROLL}(?: ?(?:-|to) ?{_ROLL}| ?\+| (?:or|and) [a-z]+)?")
_BEYOND = re.compile(rf"(?:(<|under|below)|>|over|above) ?{_ROLL}")


class Line(NamedTuple):
    """A row of the spreadsheet, or the part of it from `start` on."""

    number: int
    cells: list[str]
    start: int = 0

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[tuple[int, str]]:
        return [(column, cell) for column, cell in enumerate(self.cells) if cell and column >= self.start]


@dataclass
class Layout:
    sheet: Sheet
    roll_column: int
    heading: Line
    body: list[Line]
    caption: str  # Whatever stands alone above the headings.
    notes: dict[str, list[Line]] = field(default_factory=dict)

    @property
    def dice(self) -> DiceKind | None:
        """As the heading over the rolls says, such as `Roll (2d6)`."""
        words = slug(self.heading.at(self.roll_column)).split("-")
        return next((_DICE[word] for word in words if word in _DICE), None)

    def note(self, name: str) -> list[str]:
        return [cell for line in self.notes.get(name, ()) for _, cell in line.filled()]


def span_of(cell: str) -> tuple[int, int] | None:
    """The first and last roll of a row, which may be headed `7`, `2-4`, `12+` or `1 or less`."""
    if (roll := whole_number(cell)) is not None and roll < 1000:
        return roll, roll
    found = _SPAN.fullmatch(_plain(cell))
    return (int(found[1]), int(found[2] or found[1])) if found else None


def beyond(cell: str) -> tuple[str, int] | None:
    """`under 11` or `>96`, as a side of the table and the roll at its edge."""
    found = _BEYOND.fullmatch(_plain(cell))
    return ("under" if found[1] else "over", int(found[2])) if found else None


def layout_of(sheet: Sheet) -> Layout | None:
    """None if the sheet has nothing like a table."""
    lines, notes = [], dict[str, list[Line]]()
    for number, cells in sheet.rows.items():
        line = Line(number, [*map(_unmarked, cells)])
        for column, first in line.filled()[:1]:
            if slug(first) in NOTES:
                notes.setdefault(slug(first), []).append(line._replace(start=column + 1))
            else:
                lines.append(line)
    if (corner := _named_corner(lines) or _corner_over_rolls(lines)) is None:
        return None
    top, column = corner
    body = [line for line in lines[top + 1 :] if line.cells != lines[top].cells and not _is_remark(line)]
    remarks = (line.filled()[0][1] for line in lines[:top] if _is_remark(line))
    remarks = (text for text in remarks if not isinstance(text, Unclear))
    caption = next((text for text in remarks if not text.startswith(("sep=", "```"))), "")
    return Layout(sheet, column, lines[top], body, caption, notes)


def _unmarked(cell: str) -> str:
    """Without a spreadsheet's mark for text."""
    return cell[1:] if cell.startswith("'") else cell


def _named_corner(lines: list[Line]) -> tuple[int, int] | None:
    """The heading over the rolls. It may be merged down through two rows, of which the lower counts."""
    for top, line in enumerate(lines[:-1][:50]):
        for column, cell in line.filled():
            if _ROLL_HEADING.fullmatch(slug(cell)) and len(line.filled()) > 1:
                if lines[top + 1].at(column) != cell:
                    return top, column
                break
    return None


def _corner_over_rolls(lines: list[Line]) -> tuple[int, int] | None:
    """Whatever it is called, the leftmost column of rolls."""
    firsts = [line.filled()[0] for line in lines]
    counts = Counter(column for column, cell in firsts if span_of(cell))
    if (column := min((column for column, count in counts.items() if count > 1), default=None)) is None:
        return None
    first = next(row for row, line in enumerate(lines) if span_of(line.at(column)) or beyond(line.at(column)))
    return (first - 1, column) if first else None


def _is_remark(line: Line) -> bool:
    texts = {cell for _, cell in line.filled()}
    return len(texts) == 1 and not any(span_of(text) or beyond(text) for text in texts)


def _plain(cell: str) -> str:
    return re.sub("[−–—]", "-", cell.lower())
