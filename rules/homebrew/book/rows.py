"""A row of a sheet, which knows its place and so can say where a fault is."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from rules.homebrew.language.kinds import Number, key_of, number_in
from rules.prose import listed
from rules.sheets import slug


class Flaw(NamedTuple):
    sheet: str
    row: int | None  # Counted from 0 among the sheet's own. None for the whole sheet.
    column: str
    message: str


@dataclass(frozen=True, slots=True)
class Row:
    sheet: str
    number: int
    cells: Mapping[str, str]
    flaws: list[Flaw]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def fault(self, column: str, message: str) -> None:
        self.flaws.append(Flaw(self.sheet, self.number, column, message))

    def pick(self, column: str, among: Collection[str], usual: str | None = None) -> str:
        """One of these words, in any case. Blank is `usual`. If it is none of them, the first stands in."""
        typed = key_of(self[column])
        for word in among:
            if typed in (key_of(word), f"{key_of(word)}s"):
                return word
        if self[column] or usual is None:
            self.fault(column, f"should be {listed(among, 'or')}")
        return usual or next(iter(among))

    def number_at(self, column: str) -> Number | None:
        if (number := number_in(self[column])) is None and self[column]:
            self.fault(column, f"“{self[column][:40]}” should be a number, of at most 12 digits")
        return number

    def id_at(self, column: str, taken: Collection[str] = ()) -> str | None:
        """The ID of what this cell names, unless it has a fault."""
        key = slug(self[column])
        if not key:
            self.fault(column, "needs a name, with some letters or digits")
        elif len(key) > 50 or len(self[column]) > 100:
            self.fault(column, "a name has at most 50 characters")
        elif key in taken:
            self.fault(column, f"the name “{self[column]}” is in use already")
        else:
            return key
        return None


def unknown(what: str, typed: str, known: Iterable[str]) -> str:
    by_key = {key_of(name): name for name in known}
    near = get_close_matches(key_of(typed)[:60], by_key, 1)
    return f"there is no {what} “{typed[:60]}”" + (f"; did you mean “{by_key[near[0]]}”" if near else "")
