"""What lies on the umpire's desk. Messages that have arrived, rolls and notes are only in the log."""

from dataclasses import dataclass, field
from datetime import datetime

from rules.refusals import Pieces
from rules.seats import Audience


@dataclass(slots=True)
class Letter:
    """A message that is on its way."""

    sender: str
    to: tuple[str, ...]
    text: str
    readers: Audience  # Once it has arrived.
    thread: Audience
    due: float | None  # In game time. None if it needs no courier.
    held: bool  # For the umpire.


@dataclass(slots=True)
class Briefing:
    readers: Audience
    text: str


@dataclass(slots=True)
class Called:
    """One seat's part in a call for orders."""

    alone: Audience
    orders: str | None = None
    answer: str | None = None


@dataclass(slots=True)
class Call:
    title: str
    seats: Pieces[Called]
    closed: bool = False
    opened: bool = False

    @property
    def orders(self) -> dict[str, str]:
        return {name: each.orders for name, each in self.seats.items() if each.orders}


@dataclass(slots=True)
class Objective:
    name: str
    points: int
    holder: str | None


@dataclass(slots=True)
class Award:
    action: str
    side: str
    points: int
    reason: str


@dataclass(slots=True)
class Result:
    winner: str | None
    reason: str | None


@dataclass(slots=True)
class Posting:
    """Where a table umpire stands."""

    table: str
    seats: tuple[str, ...]  # Besides those that the game itself puts there.


@dataclass(slots=True)
class Span:
    start: datetime
    end: datetime
    begun: bool = False


@dataclass(slots=True)
class Desk:
    letters: Pieces[Letter] = field(default_factory=Pieces)
    briefings: dict[str, Briefing] = field(default_factory=dict)
    calls: Pieces[Call] = field(default_factory=Pieces)
    house_rules: dict[str, str] = field(default_factory=dict)
    objectives: Pieces[Objective] = field(default_factory=Pieces)
    awards: list[Award] = field(default_factory=list)
    result: Result | None = None
    postings: dict[str, Posting] = field(default_factory=dict)  # By umpire.
    sittings: list[Span] = field(default_factory=list)  # Those that have not ended, in order.
