"""Input that does not have the right shape, told field by field."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import ErrorDetails

from rules.values import PATTERNS, Frozen

M = TypeVar("M", bound=BaseModel)

MOST_FAULTS = 1000
DEEPEST = 201  # pydantic refuses JSON that is nested further.


class Fault(Frozen):
    field: str
    message: str
    row: int | None = None  # Both for a cell of a spreadsheet.
    column: str | None = None
    of: str | None = Field(None, description="The name of the unit, or other item of a list, that it is in.")

    def __str__(self) -> str:
        return f"{self.field}{f' ({self.of})' if self.of else ''}: {self.message}."

    def named(self, sent: Any, within: str = "") -> Self:
        """Nobody can find `units.13` in a file. `sent` is the JSON that has the fault."""
        name = self.of
        with suppress(LookupError, TypeError, ValueError):
            for step in self.field.removeprefix(within).strip(".").split("."):
                in_list = isinstance(sent, list)
                sent = sent[int(step) if in_list else step]
                if in_list and isinstance(sent, dict):
                    name = sent.get("name") or sent.get("id") or name
        return self.model_copy(update={"of": name and _printable(name)})


class Malformed(Exception):
    def __init__(self, faults: Sequence[Fault], untold: int = 0) -> None:
        self.faults = faults[:MOST_FAULTS]
        self.untold = untold + len(faults) - len(self.faults)
        more = f" And {untold + len(faults) - 5} more." if len(faults) > 5 else ""
        super().__init__(" ".join(map(str, faults[:5])) + more)

    @classmethod
    def at(cls, field: str, message: str) -> Self:
        return cls([Fault(field=field, message=message)])

    @classmethod
    def of(cls, error: ValidationError, within: str = "") -> Self:
        details = error.errors(include_url=False, include_input=False)
        return cls([fault for detail in details for fault in _faults(detail, within)])


class Inconsistent(ValueError):
    """Raised by a model's validator to report several faults at once, each at a field of its own."""

    def __init__(self, faults: Sequence[tuple[str, str]]) -> None:
        super().__init__("; ".join(f"{field}: {message}" for field, message in faults))
        self.faults = faults


class _Repeating(dict[str, Any]):
    repeated: list[str]


def read_json(text: bytes | str) -> Any:
    """As `json.loads`, but it remembers what `refuse_repeats` looks for."""
    return json.loads(text, object_pairs_hook=_object_of)


def refuse_repeats(sent: Any, within: str = "") -> None:
    """JSON parsers keep the last of two values for one key, and say nothing."""
    paths = islice(_repeats(sent, 0), MOST_FAULTS)
    fields = (".".join(filter(None, [within, *map(_printable, path)])) for path in paths)
    if faults := [Fault(field=at, message="it is given twice; keep one") for at in fields]:
        raise Malformed([fault.named(sent, within) for fault in faults])


def parse(model: type[M], text: bytes | str, within: str = "") -> M:
    try:
        # Windows editors save JSON with a mark, or as UTF-16.
        text = text if isinstance(text, str) else text.decode(json.detect_encoding(text))
    except UnicodeDecodeError as error:
        raise Malformed.at(
            within or "body", f"byte {error.start} is not Unicode text; save it as UTF-8"
        ) from None
    sent = None
    with suppress(ValueError, RecursionError):  # The model says what is wrong, and where.
        refuse_repeats(sent := read_json(text), within)
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        malformed = Malformed.of(error, within)
        named = Malformed([fault.named(sent, within) for fault in malformed.faults], malformed.untold)
        raise named from None


def _object_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) == len(pairs):
        return found
    repeating = _Repeating(found)
    repeating.repeated = [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]
    return repeating


def _repeats(node: Any, depth: int) -> Iterator[list[str]]:
    if isinstance(node, _Repeating):
        yield from ([key] for key in node.repeated)
    if isinstance(node, dict | list) and depth < DEEPEST:
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            if child and isinstance(child, dict | list):
                yield from ([str(key), *path] for path in _repeats(child, depth + 1))


def _printable(text: object) -> str:
    return "".join(filter(str.isprintable, str(text)[:100]))


def _faults(detail: ErrorDetails, within: str) -> list[Fault]:
    path = [within, *(str(step)[:64] for step in detail["loc"] if step != "[key]")]
    context = detail.get("ctx", {})
    if isinstance(error := context.get("error"), Inconsistent):
        found = error.faults
    elif detail["type"] == "extra_forbidden":
        found = [("", "unknown field")]
    else:
        message = PATTERNS.get(context.get("pattern", "")) or detail["msg"].removeprefix("Value error, ")
        message = message.replace("Tuple should", "List should").replace(" after validation", "")
        found = [("", message[0].lower() + message[1:])]
    return [Fault(field=".".join(filter(None, [*path, at])) or "body", message=text) for at, text in found]
