"""Where a campaign's play comes from: the release that decides it, and the campaign that it is a fork of."""

from typing import Any

from rules.dice import Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, ClockStatus, Moment
from rules.prose import quoted
from rules.ruleset import Events
from rules.seats import Seat


class ReleaseChanged(CampaignEvent):
    tag = "release_changed"
    routine = True
    release: str

    def evolve(self, state: CampaignState[Any]) -> None:
        state.release = self.release

    def describe(self, state: CampaignState[Any]) -> str:
        return f"From here on, the rules are those of Watchkeeper {self.release}."


class NoteRelease(CampaignAction):
    tag = "note_release"
    system = True
    release: str

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        yield ReleaseChanged(release=self.release)


class ForkMade(CampaignEvent):
    tag = "fork_made"
    by: str
    name: str
    as_of: int

    def describe(self, state: CampaignState[Any]) -> str:
        return (
            f"{state.seat_name(self.by)} makes a new campaign, {quoted(self.name)}, from this one as it "
            f"stood at entry {self.as_of}, secrets included."
        )


class NoteFork(CampaignAction):
    """In the parent."""

    tag = "note_fork"
    system = True
    by: str
    name: str
    as_of: int

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        yield ForkMade(by=self.by, name=self.name, as_of=self.as_of)


class ForkBegan(CampaignEvent):
    """The parent's times and people mean nothing here."""

    tag = "fork_began"
    parent: str
    release: str
    seconds_left: float | None

    def evolve(self, state: CampaignState[Any]) -> None:
        state.release, state.players, state.desk.sittings = self.release, {}, []
        if self.seconds_left is not None:
            state.clock.stop(ClockStatus.PAUSED, self.seconds_left)

    def describe(self, state: CampaignState[Any]) -> str:
        return f"All before this was played in {quoted(self.parent)}. Now it has its own seats and dice."


class BeginFork(CampaignAction):
    tag = "begin_fork"
    system = True
    parent: str
    release: str

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        clock, then = state.campaign.clock, state.campaign.recorded_at
        left = (
            max(0.0, (clock.next_bell_at - then).total_seconds())
            if clock.next_bell_at
            else clock.seconds_left
        )
        yield ForkBegan(parent=self.parent, release=self.release, seconds_left=left)
