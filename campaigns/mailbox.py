"""The messages that a seat can read. They are taken from the log, so that they never weigh on the state."""

from datetime import datetime
from itertools import islice
from typing import Any, Literal

from pydantic import ConfigDict, Field

from campaigns.models import Seat
from campaigns.timeline import standing
from rules.engine.desk.messages import MessageDelivered, MessageLost, MessageSent, MessageShown
from rules.engine.log.records import ShownEvent
from rules.values import Frozen


class Message(Frozen):
    model_config = ConfigDict(serialize_by_alias=True)
    id: str = Field(description="That of the action that sent it.")
    sender: str = Field(alias="from")
    to: tuple[str, ...]
    text: str = Field(description="As it was sent or, for a recipient, as it arrived.")
    thread: str = Field(description="The same for all messages among the same sides and seats.")
    recorded_at: datetime = Field(description="When this seat last had news of it.")
    status: Literal["sent", "delivered", "lost"] = Field(
        description="It stays `sent` for a sender who gave it to a courier or an umpire."
    )
    arrived_as: str | None = Field(description="If it was garbled, and this seat can read both.")


def messages(seat: Seat, most: int | None = None) -> list[Message]:
    """Oldest first. `most` limits them to about that many of the latest."""
    found: dict[str, list[ShownEvent]] = {}
    for event in islice(standing(seat, (MessageSent, MessageDelivered, MessageLost)), most):
        found.setdefault(event.data.message, []).append(event)
    return [
        _message(events) for events in reversed(found.values()) if isinstance(events[-1].data, MessageShown)
    ]


def _message(events: list[ShownEvent]) -> Message:
    last, first = events[0].data, events[-1].data
    on_its_way = isinstance(last, MessageSent) and last.for_readers
    arrived = last.text if isinstance(last, MessageDelivered) else first.text
    parts: dict[str, Any] = {
        "id": first.message,
        "from": first.sender,
        "recorded_at": events[0].recorded_at,
        "status": "lost" if isinstance(last, MessageLost) else "sent" if on_its_way else "delivered",
        "arrived_as": None if arrived == first.text else arrived,
    }
    return Message(**parts, to=first.to, text=first.text, thread=first.thread)
