"""Input that does not have the right shape, told field by field."""

import json
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import ErrorDetails

from rules.malformed.repeats import read_json, repeated, respelt
from rules.values import PATTERNS, Frozen

M = TypeVar("M", bound=BaseModel)

MOST_FAULTS = 1000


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
        # A list whose items are faulty is also said to have too few.
        spoilt = {detail["loc"][:depth] for detail in details for depth in range(len(detail["loc"]))}
        details = [each for each in details if each["type"] != "too_short" or each["loc"] not in spoilt]
        return cls([fault for detail in details for fault in _faults(detail, within)])


class Inconsistent(ValueError):
    """Raised by a model's validator to report several faults at once, each at a field of its own."""

    def __init__(self, faults: Sequence[tuple[str, str]]) -> None:
        super().__init__("; ".join(f"{field}: {message}" for field, message in faults))
        self.faults = faults


def refuse_repeats(sent: Any, within: str = "", read: BaseModel | None = None) -> None:
    """`sent` is from `read_json`, and `read` is what a model made of it."""
    paths = islice(repeated(sent) if read is None else respelt(sent, read), MOST_FAULTS)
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
        read = model.model_validate_json(text)
    except ValidationError as error:
        malformed = Malformed.of(error, within)
        named = Malformed([fault.named(sent, within) for fault in malformed.faults], malformed.untold)
        raise named from None
    refuse_repeats(sent, within, read)
    return read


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
        if detail["type"] == "timezone_aware":
            message = "should have an offset from UTC at its end, such as +01:00 or Z"
        message = message.replace("Tuple should", "List should").replace(" after validation", "")
        found = [("", message[0].lower() + message[1:])]
    return [Fault(field=".".join(filter(None, [*path, at])) or "body", message=text) for at, text in found]
