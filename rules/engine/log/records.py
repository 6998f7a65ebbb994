"""The shape of an entry's body. docs/log-format.md is the specification."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field, JsonValue, SerializeAsAny

from rules.dice import Draw, Roll
from rules.values import Frozen


class Input(Frozen):
    """What was asked for. Kept because a ruling decides the action again."""

    type: str
    version: int = Field(1, description="That of the action, whose `data` may have another shape in each.")
    data: dict[str, JsonValue]
    dice: tuple[int, ...] = ()
    total: int | None = Field(
        None, exclude_if=lambda value: value is None, description="Of the first roll, if only that was given."
    )
    hour: int | None = Field(None, description="The hour of the tap, as the client saw it.")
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
    player: str | None = Field(None, description="Who held that seat, if it had been handed over.")
    on_behalf_of: str | None = None
    hour: int = Field(description="The hour that it is about, or else was recorded in; 0 before the start.")
    text: str
    rules: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    input: Input | None = Field(None, description="On the first event of each action.")
    opened: tuple[Opened, ...] = ()
    sealed_at: int | None = Field(
        None, description="For a secret that a ruling set: the entry that seals it."
    )

    @property
    def labels(self) -> list[str]:
        return [roll.label for roll in self.dice] + [draw.label for draw in self.draws]


How = Literal["voided", "amended", "rerolled", "inserted", "recalculated", "flagged", "cleared", "restored"]


class Flag(Frozen):
    """Why an action that stands would now be refused."""

    code: str
    rule: str | None


class Correction(Frozen):
    """What a ruling, or a take-back, did to an event's action."""

    ruling: str = Field(description="The ID of that action.")
    seq: int = Field(description="The `history_corrected` entry that says so.")
    place: int = Field(description="The entry at which the action stands in the history.")
    how: How
    flag: Flag | None


class ShownEvent(Record):
    """An event as its audience gets it."""

    seq: int
    digest: str
    hash: str
    voided: bool = Field(False, description="A ruling took it out of the history, or replaced it.")
    correction: Correction | None = None


class FaceDown(Frozen):
    """An event as everybody else gets it."""

    seq: int
    sealed: Literal[True] = True
    digest: str
    hash: str


Shown = SerializeAsAny[ShownEvent] | FaceDown


def is_about(event: Record, subject: str) -> bool:
    """`battlegroups` takes in `battlegroups.brigade-nord`."""
    return any(each == subject or each.startswith(f"{subject}.") for each in event.subjects)
