"""Form fields from a model's JSON Schema, so that any ruleset's actions and settings have forms.

A ruleset's `asks` say what things are picked from. `forms.js` reads the fields back into JSON.
"""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from secrets import token_hex
from typing import Any

from rules.asks import Ask, Draft, things
from rules.names import Names
from rules.prose import capitalised, words
from rules.values import ID_PATTERN, PROSE_PATTERN, Json
from web.shapes import Shape, for_players
from web.tags import plain

Path = tuple[str, ...]


@dataclass
class Field:
    control: str  # hidden, select, stepper, text, prose, instant, group, rows or one_of.
    name: str | None = None  # None in a row, which gives it its place.
    label: str = ""
    kind: str = "json"  # How forms.js reads it. For rows: list or mapping.
    value: Any = ""
    required: bool = False
    help: str = ""
    example: str = ""
    least: float | None = None
    most: float | None = None
    options: list[tuple[str, str]] = field(default_factory=list)  # Values, and their labels.
    members: list["Field"] = field(default_factory=list)
    rows: list[list["Field"]] = field(default_factory=list)
    blank: list["Field"] = field(default_factory=list)  # A new row.
    is_key: bool = False  # Of its row, in a mapping.
    given: bool = False  # So it is kept when the form is drawn again.

    @property
    def path(self) -> list[str]:
        return [] if self.name is None else [self.name]

    @property
    def basis(self) -> str:
        """It changes when the field must be drawn again, whatever has been typed into it."""
        parts = [self.control, self.options, [each.basis for each in (*self.members, *self.blank)]]
        return sha256(json.dumps(parts).encode()).hexdigest()[:12]

    @cached_property
    def id(self) -> str:
        return f"field-{token_hex(6)}"


@dataclass
class Form:
    draft: Draft
    asks: Mapping[str, Ask] = field(default_factory=dict)
    action: str = ""
    doubtful: Collection[str] = ()  # Fields that were picked before another changed, and may no longer fit.

    def fields(self, shape: Shape, hidden: Collection[str] = (), one_of: Collection[str] = ()) -> list[Field]:
        made = self._members(shape, self.draft.data, (), hidden, one_of)
        if not (ways := [each for each in made if each.name in one_of]):
            return made
        chosen = next((name for name in one_of if name in self.draft.data), ways[0].name)
        choice = Field("one_of", "one_of", "Which?", value=chosen, members=ways)
        return [*(each for each in made if each not in ways), choice]

    @cached_property
    def _names(self) -> Names:
        return Names.in_state(self.draft.state)

    def _members(
        self,
        shape: Shape,
        data: dict[str, Any],
        at: Path,
        hidden: Collection[str] = (),
        needed: Collection[str] = (),
    ) -> list[Field]:
        made, members = [], shape.members
        for name, member in members.items():
            ask = self._ask((*at, name), member)
            value = data.get(
                name, ask.usual(self.draft) if ask.usual else None if ask.blank else member["default"]
            )
            if unnamed := name == "id" and "name" in members:  # People know it by its name.
                value = value or f"{at[-1] if at else 'item'}-{token_hex(3)}".replace("_", "-")
            if unnamed or ask.hidden or name in hidden:
                one = Field("hidden", value="" if value is None else _json(value))
            else:
                one = self._field(member, value, ask, (*at, name))
                one.required = member.required or name in needed or ask.blank
                one.help = ask.help or for_players(member["description"])
            one.name, one.label = name, one.label or self._label(name, ask)
            made.append(one)
            if not at and one.control == "select" and one.value:  # What follows may depend on it.
                data[name] = json.loads(one.value)
        return made

    def _field(self, shape: Shape, value: Any, ask: Ask, at: Path) -> Field:
        value = value if shape.holds(value) else None
        if shape["type"] == "array":
            items = [*(value or ()), *[None] * ((shape["minItems"] or shape.required) - len(value or ()))]
            rows = [self._item(shape.item, each, ask, at) for each in (None, *items)]
            return Field("rows", kind="list", blank=rows[0], rows=rows[1:])
        if shape.is_mapping:
            entries = list(_entries(shape, value or {})) or [()] * shape.required
            rows = [list(self._entry(shape, each, ask, at)) for each in ((), *entries)]
            return Field("rows", kind="mapping", blank=rows[0], rows=rows[1:])
        if shape["type"] == "object":
            return Field("group", members=self._members(shape, dict(value or {}), at))
        if shape["type"] in ("integer", "number"):
            return self._number(shape, value, ask, at[-1])
        if shape["format"] == "date-time":
            return Field("instant", kind="instant", value=value or "")
        options = self._options(shape, ask)
        if shape.values or (ask.among and not ask.open):
            if value is not None and value not in options and at[0] not in self.doubtful:
                options[value] = self._names.of(str(value))
            if not (options or shape.required):
                return Field("hidden")
            if value not in options:
                value = next(iter(options)) if shape.required and len(options) == 1 else None
            listed = [(_json(key), label) for key, label in options.items()]
            return Field("select", value="" if value is None else _json(value), options=listed)
        kind = _kind_of_text(shape["pattern"] or "")
        shown = options.get(value) or (self._names.of(value) if value and kind == "id" else value or "")
        most, listed = shape["maxLength"], list(options.items())
        control = "prose" if shape["pattern"] == PROSE_PATTERN and not listed else "text"
        return Field(control, kind=kind, value=shown, options=listed, example=ask.example, most=most)

    def _item(self, shape: Shape, value: Any, ask: Ask, at: Path) -> list[Field]:
        one = self._field(shape, value, ask, at)
        one.label, one.required = ask.each or self._label(at[-1], ask), True
        return one.members or [one]

    def _entry(self, shape: Shape, entry: tuple[Any, ...], ask: Ask, at: Path) -> Iterator[Field]:
        """One row for each innermost value, with a field for each key on the way to it."""
        key, *rest = entry or (None,)
        (one,) = self._item(shape.key, key, ask._replace(label=""), at)
        one.is_key, inner = True, ask.then or Ask()
        yield one
        if shape.item.is_mapping:
            yield from self._entry(shape.item, tuple(rest), inner, (*at, inner.label or "kind"))
        else:
            yield from self._item(shape.item, rest[0] if rest else None, inner, (*at, "how_many"))

    def _number(self, shape: Shape, value: Any, ask: Ask, name: str) -> Field:
        if name.endswith("seconds"):
            label = ask.label or capitalised(words(name.replace("seconds", "minutes")))
            minutes = "" if value is None else f"{round(value / 60, 3):g}"
            return Field("stepper", label=label, kind="minutes", value=minutes, least=0)
        shown = "" if value is None else str(value)
        return Field("stepper", kind="number", value=shown, least=shape["minimum"], most=shape["maximum"])

    def _options(self, shape: Shape, ask: Ask) -> dict[Any, str]:
        sides = self.draft.state["side_names"]
        every = {key: sides.get(key) or capitalised(words(plain(key))) for key in shape.values}
        if not ask.among:
            return every
        named = {key: _name(thing) or every.get(key) for key, thing in ask.among(self.draft).items()}
        is_id = shape["pattern"] == ID_PATTERN
        return {key: name or (self._names.of(key) if is_id else key) for key, name in named.items()}

    def _ask(self, at: Path, shape: Shape) -> Ask:
        """Unless the ruleset says otherwise, a `unit` or `units` is one of the view's `units`."""
        names = (".".join((self.action, *at)), ".".join(at), at[-1])
        ask = next((self.asks[name] for name in names if name in self.asks), Ask())
        inner = shape.item if shape["type"] == "array" else shape.key if shape.is_mapping else shape
        kinds = [name for name in (f"{at[-1]}s", f"{at[-1]}es", at[-1]) if name in self.draft.game]
        if ask.among is None and kinds and inner["pattern"] == ID_PATTERN:
            return (
                ask._replace(among=things(kinds[0])) if isinstance(self.draft.game[kinds[0]], dict) else ask
            )
        return ask

    def _label(self, name: str, ask: Ask) -> str:
        return ask.label or capitalised(re.sub(r" (cm|mm)$", r", in \1", words(name)))


def _entries(shape: Shape, mapping: Json) -> Iterator[tuple[Any, ...]]:
    for key, value in mapping.items():
        inner = (
            _entries(shape.item, value) if shape.item.is_mapping and isinstance(value, dict) else [(value,)]
        )
        yield from ((key, *rest) for rest in inner)


def _kind_of_text(pattern: str) -> str:
    return "id" if pattern == ID_PATTERN else "capitals" if re.search(r"\[A-[A-Z]\]", pattern) else "text"


def _name(thing: Any) -> str | None:
    return thing if isinstance(thing, str) else thing.get("name") if isinstance(thing, dict) else None


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
