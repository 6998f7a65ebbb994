"""From sheets as people save them to a scenario, and back."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from functools import partial
from importlib.resources import files
from itertools import islice
from typing import NamedTuple

from rules.homebrew.book.rows import Flaw, unknown
from rules.homebrew.language.kinds import YES_NO, key_of, label_of, number_in
from rules.homebrew.layout import SHEETS
from rules.homebrew.scenario import flaws_of
from rules.malformed import Fault, Malformed
from rules.prose import listed
from rules.ruleset import Workbooks
from rules.sheets import Sheet
from rules.sheets.writing import unguarded
from rules.values import LONGEST_HOUR, Json

NAME = "homebrew"
EXAMPLES = ("border-fires", "salt-road", "club-ladder", "arctic-air-war")
FORMULAS = {"formula", "only_if", "if", "do", "budget", "over"}
WORDS = {"name", "id", "text", "card", "deck", "asks", "when", "period"}
REMARKS = {"note", "notes", "comment", "comments", "remark", "remarks"}
OTHER_HEADINGS = {"color": "colour", "ally": "allies"}
_NUMBER = re.compile(r"[-−]?([0-9]{1,12}([.,][0-9]{1,20})?|[0-9]([.,][0-9]{1,20})?E[-+](0[0-9]|1[01]))")
_PLAIN = str.maketrans({"“": '"', "”": '"', "„": '"', "«": '"', "»": '"'})
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "<>"})


@dataclass
class Reading:
    """One sheet, with where each of its rows and columns was."""

    name: str
    sheet: Sheet
    faults: list[Fault]
    columns: dict[str, int] = field(default_factory=dict)
    numbers: list[int] = field(default_factory=list)
    rows: list[dict[str, str]] = field(default_factory=list)

    def read(self) -> None:
        layout = SHEETS[self.name]
        headed = (n for n, row in self.sheet.rows.items() if self._is_heading({*map(key_of, row)}))
        if (top := next(headed, None)) is None:
            if self.sheet.rows:
                headings = listed(map(label_of, layout.needed or layout.columns))
                self.faults.append(
                    Fault(field=f"sheet {self.sheet.name}", message=f"no row has the headings {headings}")
                )
            return
        headings_at = self.sheet.rows[top]
        for at, heading in enumerate(headings_at):
            self._take_heading(top, at, heading)
        for number, row in ((n, each) for n, each in self.sheet.rows.items() if n > top):
            self.faults += self.sheet.unclear(number, self.columns.values())
            for at in (at for at, cell in enumerate(row) if cell and not "".join(headings_at[at : at + 1])):
                self.faults.append(
                    self.sheet.fault(
                        number, at, "its column has no heading; call it Notes to have it left out"
                    )
                )
            cells = {
                key: self._cell(number, key, row[at])
                for key, at in self.columns.items()
                if "".join(row[at : at + 1])
            }
            if cells:
                self.numbers.append(number)
                self.rows.append(cells)
        if self.rows and self.name != "tables":  # A column of blanks is a value too.
            blank = (
                key
                for key in self.columns
                if key not in layout.columns and not any(key in row for row in self.rows)
            )
            self.rows[0] |= dict.fromkeys(list(blank), "")

    def fault_at(self, flaw: Flaw) -> Fault:
        if flaw.row is None or flaw.row >= len(self.numbers):
            return Fault(field=f"sheet {self.sheet.name}", message=flaw.message)
        return self.sheet.fault(
            self.numbers[flaw.row], self.columns.get(flaw.column), flaw.message, label_of(flaw.column)
        )

    def _is_heading(self, keys: set[str]) -> bool:
        layout = SHEETS[self.name]
        return keys.issuperset(layout.needed) and not keys.isdisjoint(layout.columns)

    def _take_heading(self, row: int, at: int, heading: str) -> None:
        layout, key = SHEETS[self.name], OTHER_HEADINGS.get(key_of(heading), key_of(heading))
        if not heading or key in REMARKS:
            return
        key = key if key in layout.columns or self.name != "tables" else unguarded(heading)
        self.faults += self.sheet.unclear(row, [at])
        if key in self.columns:
            self.faults.append(self.sheet.fault(row, at, "two columns have this heading", heading))
        elif key in layout.columns or layout.takes_more:
            self.columns[key] = at
        else:
            self.faults.append(
                self.sheet.fault(row, at, unknown("column", heading, map(label_of, layout.columns)))
            )

    def _cell(self, number: int, key: str, typed: str) -> str:
        text = "".join(filter(str.isprintable, unguarded(typed)))
        if (key in FORMULAS and not SHEETS[self.name].takes_more) or (
            (self.name, key) == ("links", "cost") and not _NUMBER.fullmatch(text)
        ):
            text = text if text.count('"') and not text.count('"') % 2 else text.translate(_PLAIN)
            return '"'.join(
                part if n % 2 else part.translate(_SIGNS) for n, part in enumerate(text.split('"'))
            )
        if key in WORDS:
            return text
        if text.lower() in YES_NO:
            return "yes" if YES_NO[text.lower()] else "no"
        if re.fullmatch(r"[-−]?[1-9][0-9]{0,2},[0-9]{3}", text):
            either = f"“{text}” may be {text.replace(',', '')} or {text.replace(',', '.')}; type one of those"
            self.faults.append(self.sheet.fault(number, self.columns[key], either, label_of(key)))
        if _NUMBER.fullmatch(text) and (key, self.name) != ("table", "tables"):
            return f"{round(Decimal(text.translate(_SIGNS).replace(',', '.')), 12).normalize():f}"
        return text.lower() if key in SHEETS[self.name].choices else text


class Read(NamedTuple):
    scenario: Json
    unclear: list[Fault]  # What could not be read, and so is not in the scenario.
    flaws: list[Fault]


def read(sheets: Sequence[Sheet]) -> Json:
    scenario, unclear, flaws = read_leniently(sheets)
    if unclear or flaws:
        raise Malformed(unclear + flaws)
    return _body(scenario)


def read_leniently(sheets: Sequence[Sheet]) -> Read:
    faults = list[Fault]()
    readings = {name: Reading(name, Sheet(label_of(name), {}), faults) for name in SHEETS}
    for name, sheet in _known(sheets, faults):
        readings[name] = Reading(name, sheet, faults)
        readings[name].read()
    if len(sheets) < 2:
        raise Malformed.at(
            "file",
            "a workbook has sheets of Sides and Forces; save it as .xlsx or .ods, or zip its CSVs",
        )
    scenario = {name: each.rows for name, each in readings.items() if each.rows}
    told = {fault.field.partition(" (")[0] for fault in faults}
    flaws = (readings[flaw.sheet].fault_at(flaw) for flaw in (*flaws_of(scenario), *_timing(scenario)))
    return Read(scenario, faults, [each for each in flaws if each.field.partition(" (")[0] not in told])


def columns_of(name: str, rows: Sequence[Json]) -> list[str]:
    return [*dict.fromkeys((*SHEETS[name].columns, *(column for row in rows for column in row)))]


def write(scenario: Json) -> list[Sheet]:
    sheets = []
    for name, layout in SHEETS.items():
        rows = scenario.get(name) or []
        columns = columns_of(name, rows)
        headings = [
            label_of(each) if each in layout.columns or name != "tables" else each for each in columns
        ]
        lines = [[layout.help], headings, *([row.get(column, "") for column in columns] for row in rows)]
        sheets.append(Sheet(label_of(name), dict(enumerate(lines, 1))))
    return sheets


def example(name: str) -> Json:
    """One of ours. The tests hold it sound, so it is not compiled here."""
    scenario = {}
    for sheet in SHEETS:
        if (file := files(__package__) / "workbooks" / name / f"{label_of(sheet)}.csv").is_file():
            rows = csv.reader(file.read_text(encoding="utf-8").splitlines())
            (reading := Reading(sheet, Sheet(sheet, dict(enumerate(rows, 1))), [])).read()
            scenario[sheet] = reading.rows
    return _body(scenario)


def _known(sheets: Sequence[Sheet], faults: list[Fault]) -> Iterator[tuple[str, Sheet]]:
    """Any other is somebody's notes. An export may put the workbook's name before the sheet's."""
    keys, seen = [key_of(sheet.name.rpartition(" - ")[2]) for sheet in sheets], set[str]()
    for key, sheet in zip(keys, sheets, strict=True):
        missing = sorted(SHEETS.keys() - keys)
        near = get_close_matches(key[:30], missing, 1, 0.8) or [*filter(partial(_looks_like, sheet), missing)]
        if key in seen or (key not in SHEETS and near and REMARKS.isdisjoint(key.split("_"))):
            why = (
                "two sheets have this name"
                if key in seen
                else f"did you mean {label_of(near[0])}? Rename it, or call it Notes to have it left out"
            )
            faults.append(Fault(field=f"sheet {sheet.name}", message=why))
        elif key in SHEETS:
            seen.add(key)
            yield key, sheet


def _looks_like(sheet: Sheet, name: str) -> bool:
    layout, tops = SHEETS[name], ({*map(key_of, row)} for row in islice(sheet.rows.values(), 5))
    return any(each.issuperset(layout.needed) and len(each.intersection(layout.columns)) > 2 for each in tops)


def _timing(scenario: Json) -> Iterator[Flaw]:
    typed = (scenario.get("campaign") or [{}])[0].get("minutes")
    if typed and not 1 <= 60 * (number_in(typed) or 0) <= LONGEST_HOUR:
        yield Flaw("campaign", 0, "minutes", "should be a number of minutes, or blank")


def _body(scenario: Json) -> Json:
    head = (scenario.get("campaign") or [{}])[0]
    seconds = round(60 * (number_in(head.get("minutes", "")) or 0)) or LONGEST_HOUR
    return {
        "name": head.get("name", "Our campaign")[:100],
        "ruleset": NAME,
        "scenario": {**scenario, "hour_seconds": seconds},
    }


WORKBOOKS = Workbooks(
    read=read,
    write=write,
    choices={
        label_of(name): {label_of(key): each for key, each in layout.choices.items()}
        for name, layout in SHEETS.items()
    },
    examples={name: partial(example, name) for name in EXAMPLES},
)
