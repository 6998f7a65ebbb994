"""The rules as players get them on paper."""

from rules.homebrew.scenario import Rows
from rules.homebrew.state import State
from rules.ruleset import Question
from rules.seats import Seat
from rules.values import Frozen


class Sheets(Frozen):
    sheets: dict[str, Rows]


class Handout(Question[State]):
    """The workbook in force, without its secret cells."""

    tag = "handout"

    def answer(self, state: State, seat: Seat) -> Sheets:
        sheets = state.book.cast.sheets
        return Sheets(sheets={name: [dict(row.cells) for row in rows] for name, rows in sheets.items()})
