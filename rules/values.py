"""The bounded values that actions, scenarios and events are made of."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

Json = Mapping[str, Any]


class Frozen(BaseModel):
    """A value that the program made itself."""

    model_config = ConfigDict(frozen=True)


class Strict(Frozen):
    """A value that a user sent: nothing is coerced, and no field is ignored."""

    model_config = ConfigDict(strict=True, extra="forbid")


PATTERNS: dict[str, str] = {}  # What to tell someone whose text does not match.


def pattern(expression: str, should_be: str) -> str:
    """For `StringConstraints`, so that no user is shown the expression."""
    PATTERNS[expression] = f"should be {should_be}"
    return expression


ID_PATTERN = pattern(
    r"^[a-z0-9]+(-[a-z0-9]+)*$", "an ID: lower-case letters and digits, joined by single hyphens"
)
LINE_PATTERN = pattern(r"^[^\x00-\x1f\x7f-\x9f]*$", "one line of text, with no control characters")
PROSE_PATTERN = pattern(r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]*$", "text with no control characters")
_ACTION = pattern(r"^[A-Za-z0-9_-]+$", "an action's ID, as its events give it")
_DIGEST = pattern(r"^[0-9a-f]{64}$", "64 hexadecimal digits, in lower case")
_TAG = pattern(r"^[a-z_]+$", "lower-case words joined by underscores, such as ring_bell")

Id = Annotated[str, StringConstraints(max_length=64, pattern=ID_PATTERN)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=LINE_PATTERN)
]
Prose = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000, pattern=PROSE_PATTERN)
]
ActionId = Annotated[str, StringConstraints(max_length=100, pattern=_ACTION), AfterValidator(str.lower)]
Digest = Annotated[str, StringConstraints(pattern=_DIGEST)]
Tag = Annotated[str, StringConstraints(max_length=64, pattern=_TAG)]
RuleId = Annotated[str, StringConstraints(max_length=32, pattern=LINE_PATTERN), AfterValidator(str.upper)]
Hour = Annotated[int, Field(ge=1, le=100_000_000)]
Count = Annotated[int, Field(ge=0, le=1000)]
Face = Annotated[int, Field(ge=1, le=6)]
Faces = Annotated[tuple[Face, ...], Field(max_length=100)]
MOST_SIDES = 100
AnyFaces = Annotated[tuple[Annotated[int, Field(ge=1, le=MOST_SIDES)], ...], Field(max_length=100)]
Turn = Annotated[int, Field(ge=1, le=1_000_000)]
LONGEST_HOUR = 31_536_000  # A year, which is as good as no timer. The pages show none.
HourSeconds = Annotated[int, Field(ge=1, le=LONGEST_HOUR)]
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
