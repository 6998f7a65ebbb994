"""A table from a CSV or xlsx file. Every fault is told at once, with its cell."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, get_args

from pydantic import Field, StringConstraints, ValidationError

from rules.malformed import Fault, Malformed
from rules.prose import listed
from rules.sheets import read_sheets, slug
from rules.tables.headings import Axis, axis_of, value_of, was_mangled
from rules.tables.layout import Layout, Line, beyond, layout_of, span_of
from rules.tables.merit import code_in, evident_order, order_for
from rules.tables.replacing import Slot, installed_slots
from rules.tables.table import LONGEST_LABEL, MOST_ROWS, NO_EFFECT, Modifiers, Table
from rules.tables.throws import THROWS, DiceKind
from rules.values import LINE_PATTERN, Name, Strict

MOST_CELLS = 60_000  # Twice the largest table. Anyone may send a file, so it must be read quickly.
MARGINS = ("note", "notes", "comment", "comments", "remarks")
EXAMPLES = {"ratio": "3:1 or 3-1", "differential": "+3", "level": "3"}


class Hints(Strict):
    """What the file does not say, or says wrongly."""

    title: Name | None = None
    dice: DiceKind | None = None
    results: Annotated[str, StringConstraints(max_length=2500, pattern=LINE_PATTERN)] | None = Field(
        None, description="The order of merit, worst first, with commas between: `-,S`."
    )
    modifiers: Modifiers | None = None
    sheet: Name | None = Field(None, description="Which one, if a workbook has several tables.")


def read_table(data: bytes, hints: Hints | None = None, slot: Slot | None = None, name: str = "") -> Table:
    """With a slot, what the file leaves unsaid is as on the stand-in. `name` is the title of last resort."""
    hints = hints or Hints()
    table = _Reader(_only_table(data, hints.sheet), hints, slot).table(name)
    namesakes = [each for each in installed_slots() if each.stand_in.title == table.title]
    if namesakes and not any(each.is_ours(table) for each in namesakes):
        return table.revised(stand_in=False)
    return table


def _only_table(data: bytes, wanted: str | None) -> Layout:
    sheets = read_sheets(data, across=True, most_cells=MOST_CELLS)
    found = [layout for sheet in sheets if (layout := layout_of(sheet))]
    if not found:
        raise Malformed.at("file", "it has no table: a row of headings, and under it a row for each roll")
    chosen = [each for each in found if each.sheet.name.casefold() == (wanted or "").casefold()] or found
    if len(chosen) > 1:
        raise Malformed.at("sheet", f"choose one of {listed((each.sheet.name for each in found), 'or')}")
    return chosen[0]


class _Reader:
    def __init__(self, layout: Layout, hints: Hints, slot: Slot | None) -> None:
        self.layout, self.hints, self.slot = layout, hints, slot
        self.ours = slot.stand_in if slot else None
        self.faults: list[Fault] = []

    def table(self, name: str) -> Table:
        layout = self.layout
        if len(layout.body) > 2 * MOST_ROWS:
            raise Malformed.at("file", f"a table has at most {MOST_ROWS} rows")
        if unclear := list(self._unclear()):
            raise Malformed(sorted(unclear, key=lambda fault: fault.row or 0))
        axis, columns = self._columns()
        dice, modifiers = self._dice(), self._modifiers()
        lines = self._lines(dice, modifiers)
        edges = self._edges(lines, columns, dice)
        cells = [
            (line, column)
            for line in {each.number: each for each in lines.values()}.values()
            for column in columns
        ]
        self._gaps(cells, columns)
        results = self._results([*cells, *edges.values()], columns)
        effects = dict(self._effects(results))
        if self.faults:
            raise Malformed(sorted(self.faults, key=lambda fault: fault.row or 0))

        def result(line: Line, column: int) -> str:
            return results[code_in(line.at(column)).casefold()]

        title = self.hints.title or " ".join(layout.note("title")[:1]) or layout.caption or layout.sheet.name
        try:
            return Table(
                title=(title or name or "Combat table")[:100],
                dice=dice,
                axis=axis,
                columns=tuple(columns.values()),
                first_roll=THROWS[dice].roll_at(min(lines)),
                rows=tuple(tuple(result(lines[step], each) for each in columns) for step in sorted(lines)),
                results=tuple(results.values()),
                modifiers=modifiers,
                under=result(*edges["under"]) if "under" in edges else None,
                over=result(*edges["over"]) if "over" in edges else None,
                effects=effects,
                stand_in=slug(" ".join(layout.note("stand-in"))).startswith(("yes", "true")),
            )
        except ValidationError as error:
            raise Malformed.of(error) from None

    def _fault(self, line: Line, column: int | None, message: str, heading: str = "") -> None:
        self.faults.append(self.layout.sheet.fault(line.number, column, message, heading))

    def _unclear(self) -> Iterator[Fault]:
        """A heading that became a date is left for `_columns`, which knows what it may have been."""
        layout, top = self.layout, self.layout.heading
        used = {layout.roll_column, *(at for at, cell in top.filled() if slug(cell) not in MARGINS)}
        yield from layout.sheet.unclear(top.number, (at for at in used if not was_mangled(top.at(at))))
        for line in layout.body:
            yield from layout.sheet.unclear(line.number, used)
        for line in (line for lines in layout.notes.values() for line in lines):
            yield from layout.sheet.unclear(line.number, range(len(line.cells)))

    def _columns(self) -> tuple[Axis, dict[int, str]]:
        """The headings by their place in the sheet, weakest first."""
        top, rolls = self.layout.heading, self.layout.roll_column
        for line in self.layout.body:
            for column, cell in line.filled():
                if column > rolls and not top.at(column):
                    self._fault(line, column, f"'{_short(cell)}' has no heading above it")
        headings = {at: cell for at, cell in top.filled() if at != rolls and slug(cell) not in MARGINS}
        if not headings:
            self._fault(top, None, "this row should have the columns' headings")
        sound = [heading for heading in headings.values() if not was_mangled(heading)]
        axis = self.ours.axis if self.ours else axis_of(sound)
        seen: dict[object, str] = {}
        for column, heading in headings.items():
            value = heading.casefold() if axis == "name" else value_of(heading, axis)
            if was_mangled(heading):
                advice = "format the row as text and type it again, or write it as '3 to 1'"
                self._fault(top, column, f"'{heading[:40]}' is a ratio turned into a date or time; {advice}")
            elif value is None:
                self._fault(top, column, f"'{_short(heading)}' should be a {axis}, such as {EXAMPLES[axis]}")
            elif len(heading) > LONGEST_LABEL:
                self._fault(top, column, f"a heading has at most {LONGEST_LABEL} characters")
            elif value in seen:
                self._fault(top, column, f"'{heading}' is the same column as '{seen[value]}' before it")
            seen[value] = heading
        if axis == "name":
            return axis, self._named(headings)
        order = sorted(headings, key=lambda column: value_of(headings[column], axis) or 0)
        return axis, {
            at: re.sub("(?i) to ", ":" if axis == "ratio" else " to ", headings[at]) for at in order
        }

    def _named(self, headings: dict[int, str]) -> dict[int, str]:
        """Names have no order of their own, so it is the stand-in's, or else the file's."""
        ours = {name.casefold(): name for name in (self.ours.columns if self.ours else ())}
        order = sorted(
            headings, key=lambda at: [*ours, headings[at].casefold()].index(headings[at].casefold())
        )
        return {at: ours.get(headings[at].casefold(), headings[at]) for at in order}

    def _modifiers(self) -> Modifiers:
        if self.hints.modifiers:
            return self.hints.modifiers
        if "modifiers" not in self.layout.notes:
            return self.ours.modifiers if self.ours else "none"
        kinds: dict[str, Modifiers] = {slug(kind): kind for kind in get_args(Modifiers)} | {"no": "none"}
        if (said := slug(" ".join(self.layout.note("modifiers")))) not in kinds:
            line = self.layout.notes["modifiers"][0]
            self._fault(line, line.start, "should be 'none', 'plus helps' or 'plus hurts'", "Modifiers")
        return kinds.get(said, "plus_helps")

    def _dice(self) -> DiceKind:
        if said := self.hints.dice or self.layout.dice:
            return said
        spans = filter(None, (span_of(line.at(self.layout.roll_column)) for line in self.layout.body))
        rolls = {roll for first, last in spans for roll in range(first, last + 1)}
        natural = {kind: set(map(throw.roll_at, throw.ways)) for kind, throw in THROWS.items()}
        if self.ours and natural[self.ours.dice] <= rolls and self.ours.modifiers != "none":
            return self.ours.dice  # With rows for modified rolls, one die and two can look alike.
        return max(natural, key=lambda kind: len(natural[kind] & rolls) - len(natural[kind] - rolls))

    def _lines(self, dice: DiceKind, modifiers: Modifiers) -> dict[int, Line]:
        """Each step's row."""
        throw, at = THROWS[dice], self.layout.roll_column
        lines: dict[int, Line] = {}
        for line in self.layout.body:
            cell = line.at(at)
            if beyond(cell):
                continue
            span = span_of(cell)
            if span is None or span[0] > span[1] or not all(map(throw.is_roll, span)):
                why = "; a spreadsheet turned it into a date or time" if was_mangled(cell) else ""
                self._fault(line, at, f"'{_short(cell)}' is not a roll of {dice}{why}")
                continue
            steps = range(throw.step_of(span[0]), throw.step_of(span[1]) + 1)
            if modifiers == "none" and any(step not in throw.ways for step in steps):
                advice = "if modifiers can, add a row that says 'Modifiers' and 'plus helps' or 'plus hurts'"
                self._fault(line, at, f"{dice} cannot roll {cell}; {advice}")
            elif twice := [step for step in steps if step in lines]:
                self._fault(
                    line, at, f"roll {throw.roll_at(twice[0])} is in row {lines[twice[0]].number} too"
                )
            else:
                lines |= dict.fromkeys(steps, line)
        ends = [*throw.ways, *lines]
        if missing := [step for step in range(min(ends), max(ends) + 1) if step not in lines]:
            before = lines.get(missing[0] - 1, self.layout.heading)
            rolls = [str(throw.roll_at(step)) for step in missing]
            some = listed([*rolls[:11], "others"] if len(rolls) > 12 else rolls)
            self._fault(before, at, f"after this, the row is missing for a roll of {some} on {dice}")
        return lines

    def _edges(
        self, lines: dict[int, Line], columns: dict[int, str], dice: DiceKind
    ) -> dict[str, tuple[Line, int]]:
        """The cells that say what comes of a roll under the first row, or over the last."""
        edges, at = {}, self.layout.roll_column
        for line in self.layout.body:
            if lines and (found := beyond(line.at(at))):
                side, roll = found
                end = THROWS[dice].roll_at(min(lines) if side == "under" else max(lines))
                filled = {cell: column for column, cell in line.filled() if column in columns}
                if roll != end or len(filled) != 1 or side in edges:
                    self._fault(line, at, f"one row may say '{side} {end}', with one result for all columns")
                else:
                    edges[side] = (line, min(filled.values()))
        return edges

    def _gaps(self, cells: list[tuple[Line, int]], columns: dict[int, str]) -> None:
        """A row that stops short means no effect only if the table uses blanks for that."""
        written = {line.at(column).casefold() for line, column in cells} - {""}
        lines, places = {line.number: line for line, _ in cells}.values(), sorted(columns)
        blank_within = any(line.at(b) and not line.at(a) for line in lines for a, b in pairwise(places))
        if len(written) < 2 or blank_within:
            return
        for line in lines:
            if blanks := [column for column in columns if not line.at(column)]:
                message = "this row stops short; give its result, or a dash for no effect"
                self._fault(line, blanks[0], message, _short(columns[blanks[0]]))

    def _results(self, cells: list[tuple[Line, int]], columns: dict[int, str]) -> dict[str, str]:
        """Worst first, each by its code in lower case."""
        found = Counter(code_in(line.at(column)) for line, column in cells)
        said = [self.hints.results] if self.hints.results else self.layout.note("results")
        order = [code_in(code.strip()) for cell in said for code in cell.split(",")]
        if not order:
            order = order_for(self.slot, found) if self.slot else evident_order(found)
        ours = {result.casefold(): result for result in (self.ours.results if self.ours else ())}
        results = {code.casefold(): ours.get(code.casefold(), code) for code in order}
        unknown = sum(count for code, count in found.items() if code.casefold() not in results)
        if not (said or self.slot) and unknown >= max(2, found.total() - found[NO_EFFECT] - unknown):
            some = listed(map(_short, list(found)[:20]))
            message = f"the order of {some} is not evident; list them in a 'Results' row, worst first"
            self._fault(self.layout.heading, None, message)
            return results
        known = listed(map(_short, list((results if said else ours or results).values())[:20]))
        advice = "" if said or self.slot else "; to add it, list them all in a 'Results' row, worst first"
        for line, column in cells:
            if (code := code_in(line.at(column))).casefold() not in results:
                message = f"'{_short(code)}' is an unknown result, not among {known}{advice}"
                self._fault(line, column, message, _short(columns[column]))
            elif len(code) > LONGEST_LABEL:
                self._fault(line, column, f"a result has at most {LONGEST_LABEL} characters")
        return results

    def _effects(self, results: dict[str, str]) -> Iterator[tuple[str, dict[str, int]]]:
        for line in self.layout.notes.get("effect", ()):
            if (result := results.get(code_in(line.at(line.start)).casefold())) is None:
                self._fault(line, line.start, "should be one of the table's results", "Effect")
                continue
            effect = {}
            for column, cell in line._replace(start=line.start + 1).filled():
                if found := re.fullmatch(r"([a-z][a-z_ ]{0,63}?) ?[=:]? ?(-?\d{1,3})", cell.lower()):
                    effect[found[1].replace(" ", "_")] = int(found[2])
                else:
                    self._fault(line, column, "should be like 'defender steps 2'", "Effect")
            yield result, effect


def _short(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:39]}…"
