"""The shape of an entry's body. docs/log-format.md is the specification."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue, SerializeAsAny

from rules.dice import Draw, Roll
from rules.values import Frozen


class Input(Frozen):
    """What was asked for. Kept because a ruling decides the action again."""

    type: str
    data: dict[str, JsonValue]
    dice: tuple[int, ...] = ()
    occurred_at: datetime | None = Field(None, description="The client's own time: evidence, never trusted.")


class Opened(Frozen):
    """An earlier secret entry's exact body, to hold against the digest that its face-down entry showed."""

    seq: int
    body: str


class Fact(BaseModel):
    """As much of a body as replay reads."""

    type: str
    version: int
    data: Any
    action: str
    recorded_at: datetime
    dice: tuple[Roll, ...] = ()
    draws: tuple[Draw, ...] = ()
    seal: str | None = None


class Record(Fact):
    """A whole body, but for its salt."""

    audience: str
    seat: str | None = Field(None, description="Who sent the action. Null for the system.")
    on_behalf_of: str | None = None
    hour: int = Field(description="The hour that it is about, or else was recorded in; 0 before the start.")
    text: str
    rules: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    input: Input | None = Field(None, description="On the first event of each action.")
    opened: tuple[Opened, ...] = ()


class ShownEvent(Record):
    """An event as its audience gets it."""

    seq: int
    digest: str
    hash: str


class FaceDown(Frozen):
    """An event as everybody else gets it."""

    seq: int
    sealed: Literal[True] = True
    digest: str
    hash: str


Shown = SerializeAsAny[ShownEvent] | FaceDown
