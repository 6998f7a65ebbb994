"""The end of a campaign, and its result."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, ClockStatus, Moment
from rules.engine.desk.addresses import require_side
from rules.engine.desk.papers import Result
from rules.prose import said
from rules.refusals import Forbidden
from rules.ruleset import Events, Ruleset
from rules.seats import Seat
from rules.values import Id, Prose


class ResultEvent(CampaignEvent):
    winner: str | None = Field(None, description="A side. Null if none won.")
    reason: str | None = None

    def evolve(self, state: CampaignState[Any]) -> None:
        if self.winner or self.reason:
            state.desk.result = Result(self.winner, self.reason)

    def result(self, state: CampaignState[Any]) -> str:
        who = f"{state.side_name(self.winner)} wins" if self.winner else "No side wins"
        return f"{who}: {said(self.reason)}" if self.reason else f"{who}."


class CampaignEnded(ResultEvent):
    tag = "campaign_ended"
    seed: str = Field(description="The dice seed, in hex.")

    def evolve(self, state: CampaignState[Any]) -> None:
        super().evolve(state)
        state.clock.stop(ClockStatus.ENDED)

    def describe(self, state: CampaignState[Any]) -> str:
        ends = "The campaign ends: every secret is open, and the dice seed is published."
        return f"{ends} {self.result(state)}" if self.winner or self.reason else ends


class EndCampaign(CampaignAction):
    """End play for good, and open every secret: messages, orders and briefings too."""

    tag = "end_campaign"
    editable = ("winner", "reason")
    winner: Id | None = Field(None, description="Without one, it is the game's own winner, if it has one.")
    reason: Prose | None = None

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        if not seat.neutral_umpire:
            raise Forbidden("Ending opens the other side's secrets, so it is for an umpire with no side.")
        require_side(state.campaign, self.winner)
        own = result_of(state.log.ruleset, state.campaign)
        winner = self.winner or own.winner
        reason = self.reason or (own.reason if winner == own.winner else None)
        yield CampaignEnded(seed=state.seed.hex(), winner=winner, reason=reason)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls()


def result_of(ruleset: Ruleset[Any], state: CampaignState[Any]) -> Result:
    """The umpire's word, or else the game's own."""
    return state.desk.result or Result(*ruleset.verdict(state.game) or (None, None))
