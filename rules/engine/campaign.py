"""A whole campaign's state: the ruleset's game, and what the engine keeps around it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Generic, Protocol

from rules.dice import Ledger
from rules.engine.log.chain import GENESIS, Entry
from rules.prose import titled, words
from rules.ruleset import Action, Event, G, Ruleset
from rules.seats import Audience, Seat


class ClockStatus(StrEnum):
    NOT_STARTED = "not_started"
    RUNNING = "running"
    PAUSED = "paused"
    HELD = "held"
    OVERNIGHT = "overnight"
    ENDED = "ended"


@dataclass(slots=True)
class Clock:
    hour_seconds: int
    status: ClockStatus = ClockStatus.NOT_STARTED
    next_bell_at: datetime | None = None  # While running.
    seconds_left: float | None = None  # While paused or held.

    def run(self, until: datetime) -> None:
        self.status, self.next_bell_at, self.seconds_left = ClockStatus.RUNNING, until, None

    def stop(self, status: ClockStatus, seconds_left: float | None = None) -> None:
        self.status, self.next_bell_at, self.seconds_left = status, None, seconds_left


@dataclass(slots=True)
class OpenDispute:
    seat: str
    audience: Audience
    rule: str | None
    complaint: str


@dataclass(kw_only=True, slots=True)
class CampaignState(Generic[G]):
    id: str
    name: str
    game: G
    clock: Clock
    seats: dict[str, Seat]
    recorded_at: datetime
    seq: int = 0
    hash: str = GENESIS
    ledger: Ledger = field(default_factory=Ledger)
    seals: dict[str, int] = field(default_factory=dict)  # Where each secret that may be opened is logged.
    players: dict[str, str] = field(default_factory=dict)  # By seat, for those handed over.
    disputes: dict[str, OpenDispute] = field(default_factory=dict)
    corrections: dict[str, int] = field(default_factory=dict)  # Where each audience's past last changed.

    @property
    def ended(self) -> bool:
        return self.clock.status is ClockStatus.ENDED

    def side_name(self, side: str) -> str:
        return self.game.name_of(side) or titled(side)

    def seat_name(self, name: str) -> str:
        """`Warsaw Pact staff`, for `pact-staff`."""
        side = self.seats[name].side if name in self.seats else None
        if side and name.startswith(f"{side}-") and not self.game.name_of(name):
            return f"{self.side_name(side)} {words(name.removeprefix(f'{side}-').replace('-', '_'))}"
        return self.game.name_of(name) or titled(name)


class Log(Protocol):
    """A campaign's stored entries, secrets included. Each search gives them in order."""

    @property
    def ruleset(self) -> Ruleset[Any]: ...

    def between(self, first: int, last: int) -> Iterable[Entry]: ...

    def of_action(self, action: str) -> Sequence[Entry]: ...

    def of_type(self, tag: str, after: int = 0) -> Iterable[Entry]: ...

    def containing(self, text: str, after: int) -> Iterable[Entry]: ...

    def last_action_of(self, seat: str) -> str | None: ...

    def state_at(self, seq: int) -> CampaignState[Any]:
        """As corrected by every ruling so far, and the caller's own."""


@dataclass(frozen=True, slots=True)
class Moment:
    """What the engine's own actions are decided on."""

    campaign: CampaignState[Any]
    now: datetime
    seed: bytes
    log: Log
    action: str = ""  # The ID of the action being decided.


class CampaignAction(Action[Moment]):
    """An action of every campaign, whatever its ruleset."""

    of_campaign = True


class CampaignEvent(Event[CampaignState[Any]]):
    of_campaign = True
