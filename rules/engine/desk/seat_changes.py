"""Seats that an umpire adds, reissues or hands over in play. Their codes are never in the log."""

from collections.abc import Iterator
from typing import Any, Literal, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, Moment
from rules.engine.desk.addresses import require_side
from rules.lifecycle import SeatAdded
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Events
from rules.seats import Role, Seat
from rules.values import Id, Name

MOST_SEATS = 500


class SeatReissued(CampaignEvent):
    tag = "seat_reissued"
    seat: str
    player: str | None = Field(description="If it was handed over: who has it from now on.")

    def evolve(self, state: CampaignState[Any]) -> None:
        if self.player:
            state.players[self.seat] = self.player

    def describe(self, state: CampaignState[Any]) -> str:
        what = f"is handed over to {self.player}" if self.player else "gets a new join code"
        return f"The seat of {state.seat_name(self.seat)} {what}, and its old tokens stop working."


class AddSeat(CampaignAction):
    """Add a seat. The `seats` route then has its join code."""

    tag = "add_seat"
    fact = True
    after_the_end = True
    editable = ("name", "role", "side", "player")
    name: Id
    role: Literal["umpire", "staff", "spectator"]
    side: Id | None = None
    player: Name | None = Field(None, description="The seat's events carry this name.")

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        seats, new = state.campaign.seats, Seat(name=self.name, role=Role(self.role), side=self.side)
        if new.role is Role.STAFF and not self.side:
            raise Refused("side_needed", None, "side: a staff needs one.")
        if state.campaign.ended and new.role is not Role.SPECTATOR:
            raise Refused("campaign_ended", None, "role: the campaign has ended, so add a spectator.")
        require_side(state.campaign, self.side)
        require_care(seat, new)
        if self.name in seats | state.campaign.departed:
            raise Refused("name_taken", None, f"name: '{self.name}' is, or was, the name of another seat.")
        if len(seats) >= MOST_SEATS:
            raise Refused("too_many", None, f"A campaign has at most {MOST_SEATS} seats.")
        yield SeatAdded(seat=new, player=self.player)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(
            name=f"spectator-{len(state.campaign.seats | state.campaign.departed) + 1}", role="spectator"
        )


class ReissueSeat(CampaignAction):
    """After a lost phone, or to hand a force over: the seat's code, tokens and streams die at once."""

    tag = "reissue_seat"
    fact = True
    after_the_end = True
    editable = ("player",)
    seat: Id
    player: Name | None = Field(None, description="For a hand-over. The seat's later events carry this name.")

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_care(seat, look_up("seat", self.seat, state.campaign.seats))
        yield SeatReissued(seat=self.seat, player=self.player)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(seat=name) for name in state.campaign.seats)


def require_care(umpire: Seat, seat: Seat) -> None:
    if not umpire.looks_after(seat):
        raise Forbidden(
            "An umpire with a side cannot hand out or remove a seat that sees the other side's secrets."
        )
