"""The parts of a model's JSON Schema that a form is made from."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel

from rules.values import Json


@dataclass(frozen=True)
class Shape:
    schema: Json
    definitions: Json
    required: bool = True

    def __getitem__(self, keyword: str) -> Any:
        return self.schema.get(keyword)

    @property
    def members(self) -> dict[str, "Shape"]:
        needed = self["required"] or ()
        return {name: self._inner(each, name in needed) for name, each in (self["properties"] or {}).items()}

    @property
    def values(self) -> list[Any]:
        """All that it can be, if they are few."""
        constant = [self["const"]] if "const" in self.schema else []
        return [True, False] if self["type"] == "boolean" else self["enum"] or constant

    def holds(self, value: Any) -> bool:
        """Whether the value is of the right kind. It may still be out of bounds."""
        kinds: dict[str, Any] = {"array": list, "object": dict, "integer": int | float, "number": int | float}
        return isinstance(value, kinds.get(self["type"], str | bool))

    @property
    def is_mapping(self) -> bool:
        return self["type"] == "object" and "properties" not in self.schema

    @property
    def key(self) -> "Shape":
        pattern = next(iter(self["patternProperties"] or {}), None)
        return self._inner({"type": "string", "pattern": pattern, **(self["propertyNames"] or {})})

    @property
    def item(self) -> "Shape":
        """Of a list or a mapping."""
        each = next(iter((self["patternProperties"] or {}).values()), self["additionalProperties"])
        return self._inner(self["items"] or (each if isinstance(each, dict) else {}))

    def _inner(self, schema: Json, required: bool = True) -> "Shape":
        """Through references, and past the null of an optional value."""
        own = {name: each for name, each in schema.items() if name not in ("anyOf", "$ref")}
        if either := [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]:
            return self._inner(either[0] | own, required)
        if "$ref" in schema:
            known = self.definitions[schema["$ref"].rpartition("/")[2]]
            return self._inner({**known, "description": "", **own}, required)
        return Shape(schema, self.definitions, required)


@cache
def shape_of(model: type[BaseModel]) -> Shape:
    schema = model.model_json_schema()
    return Shape(schema, schema.get("$defs", {}))


def for_players(description: str | None) -> str:
    """Without the sentences that are for programmers, who are shown names in backticks."""
    return " ".join(each for each in re.split(r"(?<=\.)\s+", description or "") if "`" not in each)
