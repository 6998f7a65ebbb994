"""The things of a campaign, their values, and what each starts as. No formula is needed for any of it.

Every replay builds the opening position from this, so what it makes of a sound workbook must never change.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from rules.homebrew.book.grids import spread
from rules.homebrew.book.rows import Flaw, Row, unknown
from rules.homebrew.language.grammar import KEYWORDS
from rules.homebrew.language.kinds import (
    CAMPAIGN,
    THINGS,
    YES_NO,
    Kind,
    Number,
    Seen,
    Stored,
    a,
    key_of,
    label_of,
    number_in,
    number_of,
    stored,
)
from rules.homebrew.layout import KINDS, OF, SHEETS, YES_OR_NO
from rules.seats import COLOURS, staff_of
from rules.sheets import slug

Things = dict[Kind, dict[str, dict[str, Stored]]]
GROUPS: dict[str, Kind] = {
    "sides": "side",
    "areas": "area",
    "links": "link",
    "forces": "force",
    "enemies": "force",
    "bids": "bid",
}
BUILT_IN: dict[Kind, dict[str, Kind]] = {
    "campaign": {"name": "text"},
    "side": {"name": "text", "points": "number"},
    "area": {"name": "text", "x": "number", "y": "number", "table": "text", "owner": "side"},
    "link": {
        "name": "text", "from": "area", "to": "area", "cost": "number", "one_way": "yes/no",
        "closed": "yes/no",
    },
    "force": {
        "name": "text", "side": "side", "area": "area", "arrives": "number", "hidden": "yes/no",
        "speed": "number", "sight": "number", "on_map": "yes/no", "in_battle": "yes/no",
    },
    "bid": {
        "name": "text", "side": "side", "amount": "number", "rival": "number", "area": "area", "link": "link",
        "force": "force", "target": "side",
    },
}  # fmt: skip
OPEN_TO_CHANGE = ("speed", "sight", "cost")  # On the Values sheet. They start as 1.
FIXED = ("name", "from", "to", "side", "on_map", "in_battle")
PICTURE = re.compile(r"([0-9a-f]{64})-([1-9][0-9]{0,3})x([1-9][0-9]{0,3})")  # Its hash, width and height.
NOT_VALUES = {"side": ("colour", "allies"), "area": ("grid",)}


@dataclass(eq=False, slots=True)
class Value:
    of: Kind
    key: str
    label: str
    kind: Kind = "any"  # Until a cell, its formula or a rule shows it.
    seen: Seen = Seen.EVERYONE
    least: Number | None = None
    most: Number | None = None
    start: Stored = None
    row: Row | None = None  # On the Values sheet.
    shown: bool = True  # Among a thing's `values`.
    tells_score: bool = False  # It is the points, or is worked out from them.
    divided: bool = False  # Between the parts of a force that splits.
    derive: Callable[[Any], Any] | None = None
    derive_for: dict[str, Callable[[Any], Any]] = field(
        default_factory=dict
    )  # By a formula in a thing's cell.

    @property
    def formula(self) -> str:
        return self.row["formula"] if self.row else ""

    @property
    def fixed(self) -> bool:
        return self.of == "bid" or (self.key in FIXED and self.key in BUILT_IN[self.of])

    def held(self, number: Any) -> Any:
        number = number if self.least is None else max(self.least, number)
        return number if self.most is None else min(self.most, number)


@dataclass
class Cast:
    sheets: Mapping[str, list[Row]]
    flaws: list[Flaw]
    rows: dict[Kind, dict[str, Row]] = field(default_factory=dict)
    names: dict[Kind, dict[str, str]] = field(default_factory=dict)
    values: dict[Kind, dict[str, Value]] = field(default_factory=dict)
    cells: Things = field(default_factory=dict)  # What the things' own rows say.
    friends: dict[str, set[str]] = field(default_factory=dict)  # Each side with its allies.
    colours: dict[str, str] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)  # The IDs that no further force can have.
    cost_formulas: dict[str, Row] = field(default_factory=dict)  # By link.

    def __post_init__(self) -> None:
        self._name_things()
        self._ally()
        for kind, own in BUILT_IN.items():
            self.values[kind] = {
                key: Value(
                    kind,
                    key,
                    label_of(key),
                    of_kind,
                    start=1 if key in OPEN_TO_CHANGE else None,
                    shown=key == "points",
                    tells_score=key == "points",
                )
                for key, of_kind in own.items()
            }
        self.values["force"]["in_battle"].derive = lambda place: place.this in place.world.fighting
        for row in self.sheets["values"]:
            self._declare(row)
        for kind in ("campaign", *THINGS):
            self._read_values(kind)

    @cached_property
    def beside(self) -> dict[str, list[tuple[str, str]]]:
        """Each area's neighbours, with the link to each, whichever way it leads."""
        found: dict[Any, list[Any]] = {area: [] for area in self.names["area"]}
        for key, link in self.cells["link"].items():
            if link.get("from") and link.get("to"):
                found[link["from"]].append((link["to"], key))
                found[link["to"]].append((link["from"], key))
        return found

    def starts(self, kind: Kind) -> dict[str, Stored]:
        return {key: each.start for key, each in self.values[kind].items() if each.start is not None}

    def opening(self) -> Things:
        things: Things = {}
        for kind, rows in self.cells.items():
            starts = self.starts(kind)
            things[kind] = {key: starts | cells for key, cells in rows.items()}
        for force in things["force"].values():
            force["on_map"] = number_of(force.get("arrives")) <= 1
        return things

    def literal(self, text: str, value: Value, in_play: Things | None = None) -> Stored:
        """What a cell stands for. Raises ValueError with the reason. Play may have added forces."""
        if value.kind in THINGS:
            known = self.names[value.kind]
            if in_play and slug(text) not in known:
                known = {key: str(each["name"]) for key, each in in_play[value.kind].items()}
            if slug(text) not in known and slug(text) != "none":
                raise ValueError(unknown(value.kind, text, known.values()))
            return slug(text) if slug(text) in known else None
        found = {"number": number_in(text), "yes/no": YES_NO.get(text.lower())}.get(value.kind, text)
        if found is None:
            raise ValueError(f"{value.label} is {a(value.kind)}, and “{text[:40]}” is not")
        if value.kind == "number" and value.held(found) != found:
            raise ValueError(f"{text} is outside the Least and Most of {value.label}")
        return stored(found)

    def _name_things(self) -> None:
        areas, links = spread(self.sheets["areas"], self.sheets["links"])
        taken = self.taken = {"umpire", "umpires", "hall", "everyone", "none", CAMPAIGN}
        taken |= {staff_of(slug(row["name"])) for row in self.sheets["sides"]}
        named: dict[Kind, list[Row]] = {
            "side": self.sheets["sides"],
            "area": areas,
            "force": self.sheets["forces"],
        }
        for kind, rows in named.items():
            self.rows[kind] = {}
            for row in rows:
                if key := row.id_at("name", taken):
                    self.rows[kind][key] = row
                    taken.add(key)
            self.names[kind] = {key: row["name"] for key, row in self.rows[kind].items()}
        self.rows["link"], self.names["link"] = {}, {}
        for row in links:
            ends = [self.names["area"].get(slug(row[end]), row[end]) for end in ("from", "to")]
            name, back = " to ".join(ends), self.rows["link"].get(slug(" to ".join(ends[::-1])))
            one_way = back and all(YES_NO.get(each["one_way"].lower()) for each in (row, back))
            if ends[0] == ends[1] or slug(name) in self.rows["link"] or (back and not one_way):
                row.fault("to", "a link joins two areas that no other link joins")
            else:
                self.rows["link"][slug(name)], self.names["link"][slug(name)] = row, name
        head = next(iter(self.sheets["campaign"]), None) or Row("campaign", 0, {}, self.flaws)
        if head["picture"] and not PICTURE.fullmatch(head["picture"]):
            head.fault(
                "picture", "leave this to the builder, which fills it in when you drop a picture there"
            )
        self.rows["campaign"], self.names["campaign"] = (
            {CAMPAIGN: head},
            {CAMPAIGN: head["name"] or "Campaign"},
        )

    def _ally(self) -> None:
        sides = self.names["side"]
        self.friends = {side: {side} for side in sides}
        for side, row in self.rows["side"].items():
            if row["colour"]:
                self.colours[side] = row.pick("colour", (*COLOURS, "gray")).replace("gray", "grey")
            for name in (
                [row["allies"]] if slug(row["allies"]) in sides else re.split(r"[,;/]| and ", row["allies"])
            ):
                if slug(name) in sides:
                    self.friends[side].add(slug(name))
                    self.friends[slug(name)].add(side)
                elif name.strip():
                    row.fault("allies", unknown("side", name.strip(), sides.values()))

    def _declare(self, row: Row) -> None:
        of: Any = row.pick("of", OF)
        key, known = key_of(row["name"]), self.values[of]
        own = key in BUILT_IN[of]
        if why := _unusable(key):
            return row.fault("name", why)
        if key in known and (known[key].row or key not in (*OPEN_TO_CHANGE, "points")):
            return row.fault("name", f"{a(of)} has a value “{row['name']}” already")
        value = known[key] = known.get(key) or Value(of, key, row["name"])
        value.row, value.shown = row, True
        value.divided = row.pick("divided", YES_OR_NO, "no") == "yes"
        value.least, value.most = row.number_at("least"), row.number_at("most")
        value.seen = next(
            each for each in Seen if str(each) == row.pick("seen_by", [*map(str, Seen)], "everyone")
        )
        if value.least is not None and value.most is not None and value.least > value.most:
            row.fault("most", "it is below Least")
        if value.seen is Seen.OWN_SIDE and of in ("campaign", "link"):
            row.fault("seen_by", f"{a(of)} belongs to no side")
        if value.seen is Seen.UMPIRES and own and key == "cost":
            row.fault("seen_by", "routes are planned by it, so everyone sees it")
        if own and key == "points" and (value.seen or value.formula):
            row.fault(
                "name", "points are the score: they take no Formula, and the umpire's desk can hide them"
            )
        if not own:
            kind: Any = row.pick("kind", KINDS, "any")
            value.kind = "number" if kind == "any" and (row["least"] or row["most"]) else kind
        return None

    def _read_values(self, kind: Kind) -> None:
        rows, values = self.rows[kind], self.values[kind]
        self.cells[kind] = {key: {"name": self.names[kind][key]} for key in rows}
        columns = {
            column: row for row in reversed(rows.values()) for column in row.cells if kind != "campaign"
        }
        known = [*(key for key, each in values.items() if not each.formula), *NOT_VALUES.get(kind, ())]
        for column, row in columns.items():
            if column not in values and column not in NOT_VALUES.get(kind, ()):
                if why := _unusable(column) or (column != key_of(column) and "should be in snake_case"):
                    row.fault(column, why)
                else:
                    values[column] = Value(kind, column, label_of(column))
                    for near in get_close_matches(column, known, 1, 0.82):  # A slip would publish a secret.
                        row.fault(
                            column,
                            f"did you mean “{label_of(near)}”? If not, give it a row on the Values sheet",
                        )
        for value in (each for each in values.values() if each.key != "name"):
            given = {key: row for key, row in rows.items() if row[value.key] and kind != "campaign"}
            cells = [(key, row, value.key) for key, row in given.items()]
            cells += [("", value.row, "start")] if value.row and value.row["start"] else []
            value.shown |= bool(given) and value.key in OPEN_TO_CHANGE
            if value.kind == "any" and cells and not value.formula:
                value.kind = self._kind_of([row[column] for _, row, column in cells])
            for key, found in self._read_cells(value, cells):
                if key:
                    self.cells[kind][key][value.key] = found
                else:
                    value.start = found
            if value.kind == "number" and value.start is None and not value.formula and value.held(0):
                value.start = stored(value.held(0))
        for row in rows.values():
            for column in SHEETS[row.sheet].needed:
                if not row[column] and (kind != "link" or row.sheet == "links"):
                    row.fault(column, "fill this in")

    def _read_cells(self, value: Value, cells: list[tuple[str, Row, str]]) -> Iterator[tuple[str, Stored]]:
        for key, row, column in cells:
            try:
                if value.formula or (value.of == "force" and value.key in ("on_map", "in_battle")):
                    raise ValueError(f"{value.label} is worked out, so leave this blank")
                if (value.of, column) == ("link", "cost") and number_in(row[column]) is None:
                    self.cost_formulas[key] = row
                else:
                    yield key, self.literal(row[column], value)
            except ValueError as error:
                row.fault(column, str(error))

    def _kind_of(self, texts: list[str]) -> Kind:
        """That of most of them, so that one slip is a fault and does not turn a column into text."""
        fitting: dict[Kind, int] = {
            "number": sum(bool(re.fullmatch(r"[-+]?[0-9.][0-9.,/ ]*", text)) for text in texts),
            "yes/no": sum(text.lower() in YES_NO for text in texts),
        }
        fitting |= {kind: sum(slug(text) in self.names[kind] for text in texts) for kind in THINGS}
        best = max(fitting, key=fitting.__getitem__)
        return best if 2 * fitting[best] >= len(texts) else "text"


def _unusable(key: str) -> str:
    if not re.fullmatch(r"[a-z]\w{0,49}", key):
        return "a value's name begins with a letter, and has at most 50 characters"
    return f"“{key}” is a word of formulas, so call it something else" * (key in KEYWORDS or key in GROUPS)
