"""Sittings start and pause the clock. They act only as they begin and end, so the umpire can override."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AwareDatetime, ConfigDict, Field

from rules.dice import Dice
from rules.engine.campaign import (
    CampaignAction,
    CampaignEvent,
    CampaignState,
    ClockStatus,
    DeskAction,
    Moment,
)
from rules.engine.desk.clock import BellRang, ClockPaused, ClockResumed, ClockStarted, outage
from rules.engine.desk.papers import Span
from rules.prose import counted
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import EARLIEST, LATEST, Strict

ON_TIME = timedelta(seconds=5)  # The sweep is never later than this, unless the server was down or asleep.
HallTime = Annotated[AwareDatetime, Field(ge=EARLIEST, lt=LATEST)]


class Sitting(Strict):
    model_config = ConfigDict(serialize_by_alias=True)
    start: HallTime = Field(alias="from")
    until: HallTime

    @classmethod
    def of(cls, span: Span) -> Self:
        return cls.model_validate({"from": span.start, "until": span.end})


class ScheduleSet(CampaignEvent):
    tag = "schedule_set"
    sittings: tuple[Sitting, ...] = Field(description="Those that have not ended, in order.")
    goes_on: bool = Field(
        description="The first is under way, so a clock that the umpire has paused stays so."
    )

    def evolve(self, state: CampaignState[Any]) -> None:
        begun = self.goes_on and any(each.begun for each in state.desk.sittings)
        state.desk.sittings = [
            Span(each.start, each.until, begun and not n) for n, each in enumerate(self.sittings)
        ]

    def describe(self, state: CampaignState[Any]) -> str:
        if not self.sittings:
            return "No sitting is scheduled, so the umpire runs the clock."
        first = self.sittings[0]
        times = f"from {first.start:%A %H:%M} until {first.until.astimezone(first.start.tzinfo):%H:%M}"
        return f"The schedule has {counted(len(self.sittings), 'sitting')} to play, the first {times}."


class SittingBegan(CampaignEvent):
    tag = "sitting_began"
    sitting: Sitting

    def evolve(self, state: CampaignState[Any]) -> None:
        for each in state.desk.sittings:  # A ruling may have left others than there were.
            each.begun |= each.start <= self.sitting.start

    def describe(self, state: CampaignState[Any]) -> str:
        return "A sitting begins."


class SittingEnded(CampaignEvent):
    tag = "sitting_ended"
    sitting: Sitting
    missed: bool = Field(description="It passed while the server was down or asleep.")

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.sittings = [each for each in state.desk.sittings if each.end > self.sitting.until]

    def describe(self, state: CampaignState[Any]) -> str:
        return (
            "A sitting has passed while the server was down or asleep."
            if self.missed
            else "The sitting ends."
        )


class SetSchedule(DeskAction):
    """The clock starts as each sitting begins, and pauses as it ends. You can still run it by hand."""

    tag = "set_schedule"
    editable = ("sittings",)
    sittings: Annotated[tuple[Sitting, ...], Field(max_length=200)]

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        in_order = sorted(enumerate(self.sittings), key=lambda each: each[1].start)
        for number, sitting in in_order:
            if sitting.until <= sitting.start:
                raise Refused("bad_sitting", None, f"sittings.{number}.until: it must end after it begins.")
        for (earlier, one), (later, other) in pairwise(in_order):
            if other.start < one.until:
                detail = f"sittings.{later}.from: sitting {later + 1} overlaps sitting {earlier + 1}."
                raise Refused("bad_sitting", None, detail)
        to_play = tuple(sitting for _, sitting in in_order if sitting.until > state.now)
        yield ScheduleSet(sittings=to_play, goes_on=bool(to_play) and to_play[0].start <= state.now)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(sittings=tuple(map(Sitting.of, state.campaign.desk.sittings)))


class FollowSchedule(CampaignAction):
    tag = "follow_schedule"
    system = True

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        sitting = state.campaign.desk.sittings[0]
        if state.now < sitting.end:
            yield SittingBegan(sitting=Sitting.of(sitting))
            yield from _start(state, sitting.start if state.now - sitting.start <= ON_TIME else state.now)
        else:
            yield SittingEnded(sitting=Sitting.of(sitting), missed=not sitting.begun)
            yield from _pause(state, max(sitting.end, state.campaign.recorded_at))


def due(campaign: CampaignState[Any], now: datetime) -> Iterator[FollowSchedule]:
    if (at := next_due(campaign)) and at <= now:
        yield FollowSchedule()


def next_due(campaign: CampaignState[Any]) -> datetime | None:
    return next((each.end if each.begun else each.start for each in campaign.desk.sittings), None)


def _start(moment: Moment, at: datetime) -> Events:
    """A night, or a held clock, needs the umpire's word."""
    clock = moment.campaign.clock
    if clock.status is ClockStatus.NOT_STARTED:
        yield ClockStarted(hour=1, next_bell_at=at.astimezone(UTC) + timedelta(seconds=clock.hour_seconds))
    elif clock.status is ClockStatus.PAUSED:
        yield ClockResumed(next_bell_at=at.astimezone(UTC) + timedelta(seconds=clock.seconds_left or 0))


def _pause(moment: Moment, at: datetime) -> Events:
    """As of the sitting's end, however much later that is noticed."""
    if (bell := moment.campaign.clock.next_bell_at) is None:
        return
    if bell > at:
        yield ClockPaused(seconds_left=(bell - at).total_seconds())
    elif moment.now - bell <= ON_TIME:
        yield BellRang(hour=moment.campaign.game.hour, cause="timer", next_bell_at=None)
    else:
        yield outage(moment, bell) or ClockPaused(seconds_left=0)
