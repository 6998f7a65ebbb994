"""From the organiser's spreadsheet to the scenario's battlegroups. Every fault is reported at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError
from pydantic_core import to_json

from rules.arctic_strike.scenario import ArcticScenario, Arm, Kind, RosterBattlegroup, RosterUnit
from rules.malformed import Fault, Malformed, parse
from rules.prose import listed
from rules.sheets import Sheet, measure, slug, whole_number
from rules.values import Json, Strict

HEADINGS = {
    "side": "Side",
    "battlegroup": "Battlegroup",
    "table": "Table",
    "kind": "Kind",
    "cv": "CV",
    "breakpoint": "Breakpoint",
    "unit": "Unit",
    "arm": "Arm",
    "count": "Count",
    "calibre_mm": "Calibre (mm)",
}
TEMPLATE = ",".join(HEADINGS.values()) + "\r\n"
OF_BATTLEGROUP = ("side", "table", "kind", "cv", "breakpoint")
OF_UNIT = ("unit", "arm", "count", "calibre_mm")
RANGES = {
    name: (shape["minimum"], shape["maximum"])
    for model in (RosterUnit, RosterBattlegroup)
    for name, either in model.model_json_schema()["properties"].items()
    if "minimum" in (shape := either.get("anyOf", [either])[0])
}
NOTHING = ("-", "–", "—", "n/a")


def _key(text: str) -> str:
    return slug(text).replace("-", "")


COLUMNS = {_key(heading): name for name, heading in HEADINGS.items()} | {
    "commandvalue": "cv",
    "calibre": "calibre_mm",
    "cal": "calibre_mm",
    "caliber": "calibre_mm",
    "calibermm": "calibre_mm",
}
EXPLAINING = {"", "name", "text", "type", "id", *COLUMNS}
KINDS = {kind: kind for kind in get_args(Kind)} | {"armored": "armoured"}
ARMS = {_key(arm) + plural: arm for arm in Arm for plural in ("", "s")} | {"electronicwarfare": Arm.EW}


class Row(NamedTuple):
    sheet: Sheet
    number: int
    columns: Mapping[str, int]

    def text(self, name: str) -> str:
        cells, column = self.sheet.rows[self.number], self.columns.get(name)
        text = cells[column] if column is not None and column < len(cells) else ""
        return "" if text.lower() in NOTHING or (name, text) == ("calibre_mm", "0") else text

    def fault(self, name: str, message: str) -> Fault:
        return self.sheet.fault(self.number, self.columns.get(name), message, HEADINGS[name])


@dataclass
class Draft:
    """A battlegroup as far as it has been read. Each value keeps the row that gave it."""

    name: str
    first: Row
    values: dict[str, tuple[object, Row]] = field(default_factory=dict)
    units: dict[str, tuple[RosterUnit | None, Row]] = field(default_factory=dict)


def read(sheets: Sequence[Sheet], scenario: Json) -> Json:
    setting = parse(
        ArcticScenario, to_json({**scenario, "battlegroups": [], "settings": {}}), within="scenario"
    )
    return {"battlegroups": Reading(setting).battlegroups(sheets)}


class Reading:
    def __init__(self, scenario: ArcticScenario) -> None:
        self.scenario = scenario
        self.rear_of = {table.id: table.rear_of for table in scenario.map.tables}
        self.drafts: dict[str, Draft] = {}
        self.faults: list[Fault] = []
        self.headings = 0  # The last row that had them.
        self.doubts: list[Fault] = []  # About rows that may be headings, or may be a title or another list.
        self.names = {
            "side": {key: side.name for key, side in scenario.sides.items()},
            "table": {table.id: table.name for table in scenario.map.tables},
        }
        self.words: dict[str, Mapping[str, str]] = {
            **{column: _by_id_or_name(names) for column, names in self.names.items()},
            "kind": KINDS,
            "arm": ARMS,
        }

    def battlegroups(self, sheets: Sequence[Sheet]) -> list[dict[str, Any]]:
        for sheet in sheets:
            draft = None
            for row in self._rows(sheet):
                if unclear := sheet.unclear(row.number, row.columns.values()):
                    self.faults += unclear
                    draft = Draft("", row)  # The rows under it may be of any battlegroup.
                elif draft := self._draft_for(row, draft):
                    self._add_values(draft, row)
                    self._add_unit(draft, row)
        groups = [self._finish(key, draft) for key, draft in self.drafts.items()]
        if faults := self.faults or ([] if groups else self.doubts):
            raise Malformed(sorted(faults, key=lambda fault: fault.row or 0))
        if not groups:
            raise Malformed.at("file", f"it has no battlegroups, {self._why_empty(sheets)}")
        return [group.model_dump(mode="json", exclude_none=True) for group in groups if group]

    def _why_empty(self, sheets: Sequence[Sheet]) -> str:
        if self.headings:
            return f"since nothing stands under the headings in row {self.headings}"
        rows = (cells for sheet in sheets for cells in sheet.rows.values())
        begins = next((f"; the file begins '{', '.join(filter(None, cells))[:80]}'" for cells in rows), "")
        return f"since no row has the headings {listed(HEADINGS.values())}{begins}"

    def _rows(self, sheet: Sheet) -> Iterator[Row]:
        """Those below the headings. What stands above them is a title, unless it looks like a unit."""
        columns: dict[str, int] = {}
        doubts: list[Fault] = []
        for number, cells in sheet.rows.items():
            row = Row(sheet, number, columns)
            if (
                columns
                and _key(row.text("cv")) not in COLUMNS
                and _key(row.text("battlegroup")) not in COLUMNS
            ):
                if any(map(row.text, columns)) and not self._only_explains(row):
                    yield row
                continue
            keys = [_key(cell[:40]) for cell in cells]
            found = [(COLUMNS[key], at) for at, key in enumerate(keys) if key in COLUMNS]
            if len(dict(found)) >= 3:
                doubts = list(_heading_faults(sheet, number, found))
                columns = {} if doubts else dict(found)
                self.doubts += doubts
                self.headings = number
            elif columns:
                yield from () if self._only_explains(row) else [row]
            elif any(key in ARMS for key in keys) and any(map(str.isdigit, keys)) and len(keys) > 5:
                self.faults += doubts or [sheet.fault(number, None, "this unit has no headings above it")]
                return

    def _only_explains(self, row: Row) -> bool:
        """Straight under the headings, such as `mm` under Calibre: it names nothing and counts nothing."""
        return row.number == self.headings + 1 and all(
            whole_number(row.text(name)) is None if name in RANGES else _key(row.text(name)) in EXPLAINING
            for name in HEADINGS
        )

    def _draft_for(self, row: Row, above: Draft | None) -> Draft | None:
        if not (name := row.text("battlegroup")):
            if above is None:
                self.faults.append(row.fault("battlegroup", "it is empty, and no row above names one"))
            return above
        draft = self.drafts.setdefault(slug(name), Draft(name, row))
        if draft.name.casefold() != name.casefold():
            clash = f"'{name[:100]}' and '{draft.name[:100]}' in row {draft.first.number} give the same ID"
            self.faults.append(row.fault("battlegroup", f"{clash}; spell them alike, or rename one"))
            return Draft(name, row)
        return draft

    def _add_values(self, draft: Draft, row: Row) -> None:
        for name in filter(row.text, OF_BATTLEGROUP):
            value = self._value(row, name)
            known, source = draft.values.setdefault(name, (value, row))
            if value != known and None not in (value, known):
                earlier = f"{source.text(name)} in row {source.number}"
                self.faults.append(
                    row.fault(name, f"{draft.name[:100]} has {row.text(name)} here, but {earlier}")
                )

    def _add_unit(self, draft: Draft, row: Row) -> None:
        if not any(map(row.text, OF_UNIT)):
            return
        self.faults += [row.fault(name, "it is empty") for name in OF_UNIT[:3] if not row.text(name)]
        values = {name: self._value(row, name) for name in OF_UNIT[1:] if row.text(name)}
        name, unit = row.text("unit"), None
        if name and None not in values.values() and {"arm", "count"} <= values.keys():
            unit = self._build(RosterUnit, {"name": name, **values}, {"name": ("unit", row)}, row)
        if name and (source := draft.units.setdefault(name.casefold(), (unit, row))[1]) is not row:
            again = f"'{name[:100]}' is already in row {source.number}; add up the counts, or rename one"
            self.faults.append(row.fault("unit", again))

    def _value(self, row: Row, name: str) -> object:
        text = row.text(name)
        if words := self.words.get(name):
            value: object = words.get(_key(text))
            wanted = f"a known {name}: use {listed(self._known(name), 'or')}"
        else:
            number, (least, most) = (
                measure(text, "mm") if name == "calibre_mm" else whole_number(text),
                RANGES[name],
            )
            value = number if number is not None and least <= number <= most else None
            wanted = f"a whole number from {least} to {most:,}"
        if value is None:
            self.faults.append(row.fault(name, f"'{text[:100]}' is not {wanted}"))
        return value

    def _known(self, column: str) -> Iterator[str]:
        """What may stand in it. A name is offered in place of an ID, unless it would not be understood."""
        words = self.words[column]
        for value in dict.fromkeys(words.values()):
            name = self.names.get(column, {}).get(value, value)
            yield name if words.get(_key(name)) == value else value

    def _finish(self, key: str, draft: Draft) -> RosterBattlegroup | None:
        missing = [name for name in OF_BATTLEGROUP if name not in draft.values]
        self.faults += [draft.first.fault(name, f"no row of {draft.name[:100]} gives it") for name in missing]
        values = {name: value for name, (value, _) in draft.values.items()}
        if missing or None in values.values():
            return None
        sources = {name: (name, row) for name, (_, row) in draft.values.items()}
        sources["id"] = sources["name"] = ("battlegroup", draft.first)
        units = tuple(unit for unit, _ in draft.units.values() if unit)
        values |= {"id": key, "name": draft.name, "units": units}
        if group := self._build(RosterBattlegroup, values, sources, draft.first):
            for name, message in group.faults(self.scenario.sides, self.rear_of):
                column, row = sources[name]
                typed = f"'{row.text(column)[:100]}'"
                self.faults.append(row.fault(column, message.replace(f"'{group.table}'", typed)))
        return group  # type: ignore[no-any-return]

    def _build(
        self, model: type[Strict], values: Json, sources: Mapping[str, tuple[str, Row]], row: Row
    ) -> Any:
        """The scenario's own model judges each value, and its faults are traced back to their cells."""
        try:
            return model.model_validate(values)
        except ValidationError as error:
            for fault in Malformed.of(error).faults:
                name, source = sources.get(fault.field, (fault.field, row))
                self.faults.append(source.fault(name, fault.message))
            return None


def _heading_faults(sheet: Sheet, number: int, found: list[tuple[str, int]]) -> Iterator[Fault]:
    last = dict(found)
    for name, at in found:
        if last[name] != at:
            yield sheet.fault(number, at, "a later column has the same heading; keep one", HEADINGS[name])
    if missing := [
        heading for name, heading in HEADINGS.items() if name not in last and name != "calibre_mm"
    ]:
        yield sheet.fault(number, None, f"there is no column headed {listed(missing, 'or')}")


def _by_id_or_name(names: Mapping[str, str]) -> dict[str, str]:
    """IDs come first. A name that two share is left out, and so reported."""
    keys = [_key(name) for name in names.values()]
    by_name = {word: id for word, id in zip(keys, names, strict=True) if keys.count(word) == 1}
    return by_name | {_key(id): id for id in names}
