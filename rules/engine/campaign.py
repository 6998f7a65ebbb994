"""A whole campaign's state: the ruleset's game, and what the engine keeps around it."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, ClassVar, Generic, Protocol

from rules.dice import TRIAL_SEED, Ledger
from rules.engine.desk.papers import Desk
from rules.engine.log.chain import GENESIS, Entry
from rules.prose import titled, words
from rules.refusals import Forbidden
from rules.ruleset import Action, Event, G, Ruleset
from rules.seats import Audience, Role, Seat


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
    hour_ends: float = 0  # In game time, which is seconds from the start, and passes only as the hours do.

    @property
    def paused_with(self) -> float | None:
        return self.seconds_left if self.status is ClockStatus.PAUSED else None

    def game_time(self, now: datetime) -> float:
        left = (self.next_bell_at - now).total_seconds() if self.next_bell_at else self.seconds_left or 0
        return self.hour_ends - max(0, left)

    def time_of(self, game_time: float) -> datetime | None:
        """None unless the clock is running towards it in this hour."""
        if self.next_bell_at and game_time <= self.hour_ends:
            return self.next_bell_at - timedelta(seconds=self.hour_ends - game_time)
        return None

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
    table: str | None


@dataclass(kw_only=True, slots=True)
class CampaignState(Generic[G]):
    id: str
    name: str
    game: G
    clock: Clock
    recorded_at: datetime
    seats: dict[str, Seat] = field(default_factory=dict)
    departed: dict[str, Seat] = field(default_factory=dict)
    sides: list[str] = field(default_factory=list)  # Also those whose seats have all gone.
    desk: Desk = field(default_factory=Desk)
    release: str | None = None  # The one whose rules decide it, if the log says.
    inherited: int = 0  # Of a fork: so many entries were played in its parent.
    seq: int = 0
    hash: str = GENESIS
    ledger: Ledger = field(default_factory=Ledger)
    seals: dict[str, int] = field(default_factory=dict)  # Where each secret that may be opened is logged.
    players: dict[str, str] = field(default_factory=dict)  # By seat, for those who were named.
    disputes: dict[str, OpenDispute] = field(default_factory=dict)
    corrections: dict[str, int] = field(default_factory=dict)  # Where each audience's past last changed.

    @property
    def ended(self) -> bool:
        return self.clock.status is ClockStatus.ENDED

    def admit(self, seat: Seat, player: str | None = None) -> None:
        self.seats[seat.name] = seat
        if seat.side and seat.side not in self.sides:
            self.sides.append(seat.side)
        if player:
            self.players[seat.name] = player

    def side_name(self, side: str) -> str:
        return self.game.name_of(side) or titled(side)

    def seat_name(self, name: str) -> str:
        """`Warsaw Pact staff`, for `pact-staff`. An umpire who was named signs with that name too."""
        seat, own = self.seats.get(name) or self.departed.get(name), self.game.name_of(name)
        if seat and seat.side and name.startswith(f"{seat.side}-") and not own:
            own = f"{self.side_name(seat.side)} {words(name.removeprefix(f'{seat.side}-').replace('-', '_'))}"
        player = self.players.get(name) if seat and seat.role is Role.UMPIRE else None
        return f"{own or titled(name)} ({player})" if player else own or titled(name)


class Log(Protocol):
    """A campaign's stored entries, secrets included. Each search gives them in order."""

    @property
    def ruleset(self) -> Ruleset[Any]: ...

    def between(self, first: int, last: int) -> Iterable[Entry]: ...

    def of_action(self, action: str) -> Sequence[Entry]: ...

    def of_type(self, tag: str, after: int = 0) -> Iterable[Entry]: ...

    def places_of(self, tags: Collection[str], first: int, last: int) -> Iterable[int]:
        """Where the entries of these types are, in any order."""

    def containing(self, text: str, after: int) -> Iterable[Entry]: ...

    def last_action_of(self, seat: str) -> str | None:
        """Other than a recovery, among whose actions may be the take-back of the one before."""

    def state_at(self, seq: int) -> CampaignState[Any]:
        """As corrected by every ruling so far, and the caller's own."""


Workings = dict[Hashable, Any]  # What corrections have worked out already. Emptying it changes no answer.
CORRECTED = "corrected"  # Under this, one that is being logged leaves the present as it makes it.


@dataclass(frozen=True, slots=True)
class Moment:
    """What the engine's own actions are decided on."""

    campaign: CampaignState[Any]
    now: datetime
    seed: bytes
    log: Log
    action: str = ""  # The ID of the action being decided.
    workings: Workings = field(default_factory=dict)
    folds_in: bool = (
        True  # A ruling takes in what it makes due at the end. In release 0.1.0 that followed it.
    )

    @property
    def is_trial(self) -> bool:
        return self.seed == TRIAL_SEED


class CampaignAction(Action[Moment]):
    """An action of every campaign, whatever its ruleset."""

    of_campaign = True
    after_the_end: ClassVar[bool] = (
        False  # It can still be sent then. It rolls nothing, as the seed is known.
    )


class DeskAction(CampaignAction):
    """One that a ruling can void or amend. It is never recalculated: what was read or rolled stays so."""

    fact = True


class CampaignEvent(Event[CampaignState[Any]]):
    of_campaign = True


class AddressedEvent(CampaignEvent):
    readers: Audience

    def audience(self) -> Audience:
        return self.readers


def is_correctable(kind: type[Action[Any]]) -> bool:
    return issubclass(kind, DeskAction) or not (kind.of_campaign or kind.final)


def require_neutral(seat: Seat, what: str) -> None:
    if not seat.neutral_umpire:
        raise Forbidden(f"{what} is for an umpire with no side.")
