"""Form fields from a model's JSON Schema, so that any ruleset's actions and settings have forms."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import BaseModel

from rules.bots import Json
from rules.prose import listed
from rules.values import ID_PATTERN
from web.tags import plain, words

Path = tuple[str | int, ...]


@dataclass
class Field:
    path: Path
    kind: str  # As forms.js reads it: text, id, number, json, texts or numbers. Or a group of fields.
    value: str = ""
    required: bool = False
    help: str = ""
    options: list[tuple[str, str]] = field(default_factory=list)  # Values as JSON, and their labels.
    suggestions: list[str] = field(default_factory=list)
    bounds: Json = field(default_factory=dict)
    members: list["Field"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return words(self.path[-1])

    @property
    def id(self) -> str:
        return "field-" + "-".join(map(str, self.path))


def fields_of(model: type[BaseModel], value: Json, others: Sequence[Json] = (), at: Path = ()) -> list[Field]:
    """Filled in from `value`. What the `others` have in a field is suggested."""
    schema = _schema(model)
    return list(_members(schema, schema.get("$defs", {}), value, others, at))


@cache
def _schema(model: type[BaseModel]) -> Json:
    return model.model_json_schema()


def _members(shape: Json, known: Json, value: Json, others: Sequence[Any], at: Path) -> Iterator[Field]:
    each: Json = shape.get("additionalProperties", {})
    # A group's keys come only from choices about the same things: one force's units, not every force's.
    named = {name: text for name, text in value.items() if isinstance(text, str)}
    kin = [other for other in others if isinstance(other, dict) and named.items() <= other.items()]
    for name, member in (shape.get("properties") or dict.fromkeys(value, each)).items():
        pool = kin if isinstance(value.get(name, {}), dict) else others
        alike = [other[name] for other in pool if isinstance(other, dict) and name in other]
        made = _field(_resolved(member, known), known, value.get(name), alike, (*at, name))
        made.required, made.help = (
            name in shape.get("required", ()),
            f"{member.get('description', '')} {made.help}".strip(),
        )
        yield made


def _field(shape: Json, known: Json, value: Any, others: list[Any], path: Path) -> Field:
    kind, shown = shape.get("type"), "" if value is None else json.dumps(value, ensure_ascii=False)
    if values := [True, False] if kind == "boolean" else shape.get("enum"):
        return Field(
            path,
            "json",
            shown,
            options=[(json.dumps(each, ensure_ascii=False), words(plain(each))) for each in values],
        )
    if kind in ("integer", "number"):
        return Field(path, "number", shown, bounds=shape)
    if kind == "string":
        return Field(
            path,
            "id" if shape.get("pattern") == ID_PATTERN else "text",
            value or "",
            suggestions=list(dict.fromkeys(map(str, others))),
            bounds=shape,
        )
    if kind == "object" and ("properties" in shape or (value and _is_flat(value))):
        keys = {key: None for other in others[:50] if isinstance(other, dict) for key in other}
        each = next(iter(shape.get("patternProperties", {}).values()), shape.get("additionalProperties"))
        shape = {**shape, "additionalProperties": each if isinstance(each, dict) else {}}
        return Field(path, "group", members=list(_members(shape, known, keys | (value or {}), others, path)))
    item = _resolved(shape.get("items", {}), known).get("type")
    if kind == "array" and item in ("string", "integer"):
        return Field(path, "texts" if item == "string" else "numbers", ", ".join(map(str, value or ())))
    parts = _resolved(shape.get("items", {}), known).get("properties")
    return Field(path, "json", shown, help=f"A JSON list of objects with {listed(parts)}." if parts else "")


def _resolved(shape: Json, known: Json) -> Json:
    """Through references, and past the null of an optional value."""
    if len(either := [each for each in shape.get("anyOf", ()) if each.get("type") != "null"]) == 1:
        shape = either[0]
    return _resolved(known[shape["$ref"].rpartition("/")[2]], known) if "$ref" in shape else shape


def _is_flat(value: Json) -> bool:
    return not any(isinstance(each, dict) for each in value.values())
