"""A campaign's first and last events, and the seats in between."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import Field, JsonValue, ValidationError
from pydantic_core import to_json

from rules.campaign import CampaignAction, CampaignEvent, CampaignState, Clock, ClockStatus, Moment
from rules.dice import Dice
from rules.recorded import reader_of
from rules.refusals import Forbidden
from rules.ruleset import Events, G, Ruleset
from rules.seats import Seat


class CampaignCreated(CampaignEvent):
    """Everything that a replay or a verifier needs, with every default written out."""

    tag = "campaign_created"
    log_format: Literal[1] = 1
    id: str
    name: str
    ruleset: str
    scenario: dict[str, JsonValue]
    figures: dict[str, JsonValue] = Field({}, description="The rules' own numbers in the opening position.")
    seats: tuple[Seat, ...]
    public_key: str = Field(description="The Ed25519 key that signs checkpoints, in hex.")
    seed_hash: str = Field(description="SHA-256 of the dice seed, which is published at the end.")
    seed_chosen: bool = Field(description="Whether the organiser chose the seed, and so knows the dice.")

    def opening_state(self, ruleset: Ruleset[G], at: datetime) -> CampaignState[G]:
        scenario = reader_of(ruleset.scenario_type)(to_json(self.scenario))
        return CampaignState(
            id=self.id,
            name=self.name,
            game=ruleset.initial(scenario, **self.figures),
            clock=Clock(scenario.hour_seconds),
            seats={seat.name: seat for seat in self.seats},
            recorded_at=at,
        )

    def fits(self, ruleset: Ruleset[Any]) -> bool:
        """Whether today's rules would take its scenario. If not, their `check` may be too strict."""
        try:
            ruleset.scenario_type.model_validate_json(to_json(self.scenario))
        except ValidationError:
            return False
        return True

    def describe(self, state: CampaignState[Any]) -> str:
        remark = ", with dice from a seed that the organiser chose" if self.seed_chosen else ""
        return f"The campaign {self.name} is set up{remark}."


class SeatAdded(CampaignEvent):
    """A ruleset may yield this too, beside the force that the seat commands."""

    tag = "seat_added"
    seat: Seat

    def evolve(self, state: CampaignState[Any]) -> None:
        state.seats[self.seat.name] = self.seat

    def describe(self, state: CampaignState[Any]) -> str:
        return f"There is a new {self.seat.role}'s seat, {state.seat_name(self.seat.name)}."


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
