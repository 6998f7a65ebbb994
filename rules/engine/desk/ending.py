"""A campaign's last event."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, ClockStatus, Moment
from rules.refusals import Forbidden
from rules.ruleset import Events
from rules.seats import Seat


class CampaignEnded(CampaignEvent):
    tag = "campaign_ended"
    seed: str = Field(description="The dice seed, in hex.")

    def evolve(self, state: CampaignState[Any]) -> None:
        state.clock.stop(ClockStatus.ENDED)

    def describe(self, state: CampaignState[Any]) -> str:
        return "The campaign ends: every secret is open, and the dice seed is published."


class EndCampaign(CampaignAction):
    """End play for good, and open every secret."""

    tag = "end_campaign"

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        if not seat.neutral_umpire:
            raise Forbidden("Ending opens the other side's secrets, so it is for an umpire with no side.")
        yield CampaignEnded(seed=state.seed.hex())

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls()
