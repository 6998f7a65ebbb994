"""Reads what the log holds for its shape alone.

It was checked when it was written. A bound or a validator that is tightened later judges new input only, so
it can never bar an old game.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import SchemaValidator

_BOUNDS = {"ge", "gt", "le", "lt", "multiple_of", "min_length", "max_length", "pattern"}
_NOT_SCHEMAS = {"default", "expected", "members", "metadata", "serialization"}


@cache
def reader_of(shape: Any) -> Callable[[str | bytes], Any]:
    # The models' own validators are built with their bounds, so none of them may be used again.
    return SchemaValidator(_unbounded(TypeAdapter(shape).core_schema), _use_prebuilt=False).validate_json


def _unbounded(node: Any) -> Any:
    if type(node) in (list, tuple):
        return type(node)(map(_unbounded, node))
    if not isinstance(node, dict):
        return node
    if not isinstance(kind := node.get("type"), str):  # A model's fields, or a union's choices.
        return {key: _unbounded(value) for key, value in node.items()}
    schema = {
        key: value if key in _NOT_SCHEMAS else _unbounded(value)
        for key, value in node.items()
        if key not in _BOUNDS
    }
    if kind in ("function-before", "function-after"):
        schema["function"]["function"] = _overruled(schema["function"]["function"])
    return schema


def _overruled(validator: Callable[..., Any]) -> Callable[..., Any]:
    """It still runs, since it may also tidy or complete the value."""

    def run(value: Any, *info: Any) -> Any:
        try:
            return validator(value, *info)
        except Exception:  # It was never meant for this value, and may fail on it in any way.
            return value

    return run
