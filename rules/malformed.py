"""Input that does not have the right shape, told field by field."""

from collections.abc import Sequence
from json import detect_encoding
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from rules.values import ID_PATTERN, LINE_PATTERN, PROSE_PATTERN, Frozen

M = TypeVar("M", bound=BaseModel)

MOST_FAULTS = 1000
_PATTERNS = {
    ID_PATTERN: "should be an ID: lower-case letters and digits, joined by single hyphens",
    LINE_PATTERN: "should be one line of text, with no control characters",
    PROSE_PATTERN: "should be text with no control characters",
}


class Fault(Frozen):
    field: str
    message: str
    row: int | None = None  # Both for a cell of a spreadsheet.
    column: str | None = None

    def __str__(self) -> str:
        return f"{self.field}: {self.message}."


class Malformed(Exception):
    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = faults[:MOST_FAULTS]
        self.untold = len(faults) - len(self.faults)
        more = f" And {len(faults) - 5} more." if len(faults) > 5 else ""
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


def parse(model: type[M], text: bytes | str, within: str = "") -> M:
    try:
        # Windows editors save JSON with a mark, or as UTF-16.
        return model.model_validate_json(
            text if isinstance(text, str) else text.decode(detect_encoding(text))
        )
    except UnicodeDecodeError as error:
        raise Malformed.at(
            within or "body", f"byte {error.start} is not Unicode text; save it as UTF-8"
        ) from None
    except ValidationError as error:
        raise Malformed.of(error, within) from None


def _faults(detail: ErrorDetails, within: str) -> list[Fault]:
    path = [within, *(str(step)[:64] for step in detail["loc"] if step != "[key]")]
    context = detail.get("ctx", {})
    if isinstance(error := context.get("error"), Inconsistent):
        found = error.faults
    elif detail["type"] == "extra_forbidden":
        found = [("", "unknown field")]
    else:
        message = _PATTERNS.get(context.get("pattern", "")) or detail["msg"].removeprefix("Value error, ")
        message = message.replace("Tuple should", "List should").replace(" after validation", "")
        found = [("", message[0].lower() + message[1:])]
    return [Fault(field=".".join(filter(None, [*path, at])) or "body", message=text) for at, text in found]
