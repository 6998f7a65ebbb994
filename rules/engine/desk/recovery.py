"""What the log says of a restore, and of taking back the play that it lost."""

from datetime import datetime, timedelta
from typing import Any

from rules.dice import Dice
from rules.engine.campaign import (
    CampaignAction,
    CampaignEvent,
    CampaignState,
    ClockStatus,
    Moment,
    require_neutral,
)
from rules.engine.desk import clock
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat

# A recovery works these out from any later receipt, so they are never missing.
SHOWN_BY_THE_CLOCK = (clock.StartClock, clock.PauseClock, clock.ResumeClock, clock.ExtendHour, clock.RingBell)


class CampaignRestored(CampaignEvent):
    tag = "campaign_restored"
    restored_at: datetime

    def describe(self, state: CampaignState[Any]) -> str:
        return "The game is restored from a backup, which ended just before this entry."


class RecoveryBegan(CampaignEvent):
    """Neither it nor its end counts the actions, since that would tell of secret ones."""

    tag = "recovery_began"
    by: str

    def describe(self, state: CampaignState[Any]) -> str:
        return f"{state.seat_name(self.by)} recovers what phones have handed in, which follows."


class RecoveryEnded(CampaignEvent):
    tag = "recovery_ended"

    def describe(self, state: CampaignState[Any]) -> str:
        return "The recovery is done."


class RecoverLost(CampaignAction):
    """Take back all that phones have handed in since a restore, in its first order."""

    tag = "recover_lost"
    fact = True
    after_the_end = True

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Recovering both sides' play")
        yield RecoveryBegan(by=seat.name)


class NoteRestore(CampaignAction):
    """A bell that ran out meanwhile may have rung on the old server, so it does not ring here unasked."""

    tag = "note_restore"
    system = True
    after_the_end = True
    restored_at: datetime

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        yield CampaignRestored(restored_at=self.restored_at)
        if (due := state.campaign.clock.next_bell_at) is None:
            return
        sittings = state.campaign.desk.sittings
        if sittings and sittings[0].end < min(due, state.now):
            yield clock.ClockPaused(seconds_left=(due - sittings[0].end).total_seconds())
        elif due <= self.restored_at:
            yield clock.hold(state.campaign, due)


class AwaitRecovery(CampaignAction):
    """In place of the timer's bell, which would end an hour whose play has not come back yet."""

    tag = "await_recovery"
    system = True

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        if (due := state.campaign.clock.next_bell_at) is None or due > state.now:
            raise Refused("not_due", None, "No bell is due.")
        yield clock.hold(state.campaign, due)


class EndRecovery(CampaignAction):
    tag = "end_recovery"
    system = True
    after_the_end = True

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        yield RecoveryEnded()
        if (due := state.campaign.clock.next_bell_at) and due <= state.now:
            yield clock.hold(state.campaign, due)


class FollowLostClock(CampaignAction):
    """A lost bell, start, pause or hold. No phone sent it, but a later receipt shows the clock after it."""

    tag = "follow_lost_clock"
    system = True
    rings: bool
    next_bell_at: datetime | None = None
    paused_with: float | None = None

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        hour, due = state.campaign.game.hour, state.campaign.clock.next_bell_at or state.now
        if self.rings and hour:
            yield clock.BellRang(hour=hour, cause="outage", next_bell_at=self.next_bell_at)
        elif self.rings:
            yield clock.ClockStarted(hour=1, next_bell_at=self.next_bell_at or clock.an_hour_on(state))
        elif self.next_bell_at:
            yield clock.ClockResumed(next_bell_at=self.next_bell_at)
        elif self.paused_with is not None:
            yield clock.ClockPaused(seconds_left=self.paused_with)
        elif due <= state.now:
            yield clock.hold(state.campaign, due)
        else:  # For the night, which the umpire must begin again.
            yield clock.ClockPaused(seconds_left=(due - state.now).total_seconds())


def step_towards(
    campaign: CampaignState[Any],
    hour: int,
    next_bell_at: datetime | None,
    paused_with: float | None,
    at: datetime,
) -> tuple[datetime, FollowLostClock] | None:
    """The next step, with its time, towards the clock as it was at `at`. A bell's time is reckoned back."""
    own, bells = campaign.clock, hour - campaign.game.hour
    if own.status in (ClockStatus.OVERNIGHT, ClockStatus.ENDED) or bells < 0:
        return None
    if not bells:
        step = FollowLostClock(rings=False, next_bell_at=next_bell_at, paused_with=paused_with)
        same = own.next_bell_at == next_bell_at and paused_with in (None, own.paused_with)
        return None if same else (at, step)
    length = timedelta(seconds=own.hour_seconds)
    rang = next_bell_at - bells * length if next_bell_at else own.next_bell_at
    return min(rang or at, at), FollowLostClock(rings=True, next_bell_at=rang and rang + length)
