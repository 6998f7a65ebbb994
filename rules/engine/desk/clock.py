"""The kitchen timer: start, pause, resume, extend, ring, hold and stop for the night."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, ClockStatus, Moment
from rules.prose import duration
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Hour, HourSeconds

# With very short hours, a hiccup of a few seconds would otherwise hold the clock.
SHORTEST_OUTAGE_SECONDS = 30
SHORTEST_REMAINDER_SECONDS = 60
SET_BACK = timedelta(seconds=30)  # Less than this may be only two servers that disagree.


class ClockEvent(CampaignEvent):
    def subjects(self) -> tuple[str, ...]:
        return ("clock",)


class ClockStarted(ClockEvent):
    tag = "clock_started"
    hour: int
    next_bell_at: datetime

    def evolve(self, state: CampaignState[Any]) -> None:
        state.game.hour = self.hour
        state.clock.hour_ends += state.clock.hour_seconds
        state.clock.run(self.next_bell_at)

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The clock starts, and {state.game.hour_word()} {self.hour} begins."


class ClockPaused(ClockEvent):
    tag = "clock_paused"
    seconds_left: float

    def evolve(self, state: CampaignState[Any]) -> None:
        state.clock.stop(ClockStatus.PAUSED, self.seconds_left)

    def describe(self, state: CampaignState[Any]) -> str:
        return "The clock is paused."


class ClockHeld(ClockEvent):
    tag = "clock_held"
    due_at: datetime
    seconds_left: float

    def evolve(self, state: CampaignState[Any]) -> None:
        state.clock.stop(ClockStatus.HELD, self.seconds_left)

    def describe(self, state: CampaignState[Any]) -> str:
        return "The bell is long overdue, so the clock holds until an umpire says whether play went on."


class ClockResumed(ClockEvent):
    tag = "clock_resumed"
    next_bell_at: datetime

    def evolve(self, state: CampaignState[Any]) -> None:
        state.clock.run(self.next_bell_at)

    def describe(self, state: CampaignState[Any]) -> str:
        return "The clock runs again."


class DeadlineMoved(ClockResumed):
    tag = "deadline_moved"

    def describe(self, state: CampaignState[Any]) -> str:
        return "The server's time has been set back, so the bell is moved to keep the time that was left."


class HourExtended(ClockEvent):
    tag = "hour_extended"
    seconds: int

    def evolve(self, state: CampaignState[Any]) -> None:
        clock = state.clock
        clock.hour_ends += self.seconds
        if clock.next_bell_at:
            clock.next_bell_at += timedelta(seconds=self.seconds)
        else:
            clock.seconds_left = (clock.seconds_left or 0) + self.seconds

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The {state.game.hour_word()} is extended by {duration(self.seconds)}."


class HourLengthSet(ClockEvent):
    tag = "hour_length_set"
    seconds: int

    def evolve(self, state: CampaignState[Any]) -> None:
        state.clock.hour_seconds = self.seconds

    def describe(self, state: CampaignState[Any]) -> str:
        return f"Each {state.game.hour_word()} that begins from now on lasts {duration(self.seconds)}."


class BellRang(ClockEvent):
    tag = "bell_rang"
    hour: int = Field(description="The hour that it ends.")
    cause: Literal["timer", "umpire", "outage"]
    next_bell_at: datetime | None = Field(description="Null if the clock stays paused.")

    def evolve(self, state: CampaignState[Any]) -> None:
        state.game.hour = self.hour + 1
        state.clock.hour_ends += state.clock.hour_seconds
        if self.next_bell_at:
            state.clock.run(self.next_bell_at)
        else:
            state.clock.stop(ClockStatus.PAUSED, float(state.clock.hour_seconds))

    def describe(self, state: CampaignState[Any]) -> str:
        hour = state.game.hour_word()
        return f"The bell ends {hour} {self.hour}, and {hour} {self.hour + 1} begins."


class ClockStopped(ClockEvent):
    tag = "clock_stopped"
    seconds_left: float = Field(0, description="Of the hour. They never pass, for a courier either.")

    def evolve(self, state: CampaignState[Any]) -> None:
        state.clock.hour_ends -= self.seconds_left
        state.clock.stop(ClockStatus.OVERNIGHT)

    def describe(self, state: CampaignState[Any]) -> str:
        return "The bells stop for the night."


class StartClock(CampaignAction):
    """Begin hour 1."""

    tag = "start_clock"

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        _require(state, ClockStatus.NOT_STARTED)
        yield ClockStarted(hour=1, next_bell_at=an_hour_on(state))

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls()


class PauseClock(CampaignAction):
    """Stop the countdown. Play can still be recorded."""

    tag = "pause_clock"

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        _require(state, ClockStatus.RUNNING)
        due = state.campaign.clock.next_bell_at or state.now
        yield outage(state, due) or ClockPaused(seconds_left=max(0, (due - state.now).total_seconds()))

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls()


class ResumeClock(CampaignAction):
    """Go on after a pause, or answer a held clock."""

    tag = "resume_clock"
    played_on: bool | None = Field(
        None, description="Needed when held. True rings one bell now; false goes on with the same hour."
    )

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        _require(state, ClockStatus.PAUSED, ClockStatus.HELD)
        clock = state.campaign.clock
        held = clock.status is ClockStatus.HELD
        if held and self.played_on is None:
            raise Refused(
                "played_on_needed", None, "played_on: the clock is held. Say whether play went on meanwhile."
            )
        if held and self.played_on:
            yield BellRang(hour=state.campaign.game.hour, cause="outage", next_bell_at=an_hour_on(state))
        else:
            yield ClockResumed(next_bell_at=state.now + timedelta(seconds=clock.seconds_left or 0))

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        if state.campaign.clock.status is ClockStatus.HELD:
            yield from (cls(played_on=True), cls(played_on=False))
        else:
            yield cls()


class ExtendHour(CampaignAction):
    """Put the next bell back."""

    tag = "extend_hour"
    editable = ("seconds",)
    seconds: Annotated[int, Field(ge=1, le=86_400)]

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        _require(state, ClockStatus.RUNNING, ClockStatus.PAUSED)
        yield HourExtended(seconds=self.seconds)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(seconds=300)


class SetHourLength(CampaignAction):
    """Change the length of the hours to come."""

    tag = "set_hour_length"
    editable = ("seconds",)
    seconds: HourSeconds

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        yield HourLengthSet(seconds=self.seconds)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(seconds=state.campaign.clock.hour_seconds)


class RingBell(CampaignAction):
    """End this hour now. Naming the hour keeps a race with the timer from ringing twice."""

    tag = "ring_bell"
    hour: Hour

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        _require(state, ClockStatus.RUNNING, ClockStatus.PAUSED)
        if self.hour != (hour := state.campaign.game.hour):
            raise Refused("wrong_hour", None, f"hour: it is hour {hour}, not hour {self.hour}.")
        running = state.campaign.clock.status is ClockStatus.RUNNING
        yield BellRang(hour=hour, cause="umpire", next_bell_at=an_hour_on(state) if running else None)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(hour=max(1, state.campaign.game.hour))


class TimerRanOut(CampaignAction):
    """The timer's bell. It may be delivered late or many times, so it checks that it is still due."""

    tag = "timer_ran_out"
    system = True
    hour: Hour

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        campaign = state.campaign
        due, length = campaign.clock.next_bell_at, campaign.clock.hour_seconds
        if due is None or due > state.now or self.hour != campaign.game.hour:
            raise Refused("not_due", None, f"The bell of hour {self.hour} is not due.")
        if held := outage(state, due):
            yield held
        else:
            # Counting from the deadline avoids drift, unless that would make the next bell due at once.
            began = due if (state.now - due).total_seconds() < length else state.now
            yield BellRang(hour=self.hour, cause="timer", next_bell_at=began + timedelta(seconds=length))


class FollowTime(CampaignAction):
    """Keep the time left as it was at the last entry, when the server's time is found to be before it."""

    tag = "follow_time"
    system = True

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        campaign = state.campaign
        left = (campaign.clock.next_bell_at or campaign.recorded_at) - campaign.recorded_at
        yield DeadlineMoved(next_bell_at=state.now + max(left, timedelta()))


def was_set_back(campaign: CampaignState[Any], now: datetime) -> bool:
    return campaign.clock.next_bell_at is not None and campaign.recorded_at > now + SET_BACK


class FollowDay(CampaignAction):
    """Stop the bells when the game says that it is night, and start a fresh hour when it says day."""

    tag = "follow_day"
    system = True

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        if state.campaign.game.night:
            clock = state.campaign.clock
            yield ClockStopped(seconds_left=clock.hour_ends - clock.game_time(state.now))
        else:
            yield ClockStarted(hour=state.campaign.game.hour + 1, next_bell_at=an_hour_on(state))


def due(campaign: CampaignState[Any]) -> Iterator[CampaignAction]:
    if campaign.game.night != (campaign.clock.status is ClockStatus.OVERNIGHT):
        yield FollowDay()


def outage(moment: Moment, due: datetime) -> ClockHeld | None:
    """The hold, if the bell is so late that the laptop must have slept or the worker been down."""
    campaign, late = moment.campaign, (moment.now - due).total_seconds()
    length = campaign.clock.hour_seconds
    if late <= campaign.game.settings.hold_after_seconds and late < max(length, SHORTEST_OUTAGE_SECONDS):
        return None
    return hold(campaign, due)


def hold(campaign: CampaignState[Any], due: datetime) -> ClockHeld:
    # If play stopped with the server, the last entry is the best evidence of when.
    unplayed, length = (due - campaign.recorded_at).total_seconds(), campaign.clock.hour_seconds
    return ClockHeld(due_at=due, seconds_left=max(unplayed, min(length, SHORTEST_REMAINDER_SECONDS)))


def an_hour_on(moment: Moment) -> datetime:
    return moment.now + timedelta(seconds=moment.campaign.clock.hour_seconds)


def _require(moment: Moment, *allowed: ClockStatus) -> None:
    status = moment.campaign.clock.status
    if status not in allowed:
        raise Refused(f"clock_{status}", None, _BECAUSE[status])


_BECAUSE = {
    ClockStatus.NOT_STARTED: "The clock has not been started.",
    ClockStatus.RUNNING: "The clock is already running.",
    ClockStatus.PAUSED: "The clock is paused.",
    ClockStatus.HELD: "The clock is held: resume it, saying whether play went on.",
    ClockStatus.OVERNIGHT: "The clock is stopped for the night.",
    ClockStatus.ENDED: "The campaign has ended.",
}
