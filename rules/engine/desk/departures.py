"""Seats and forces that leave. A seat's name is never given out again, since its secrets go by that name."""

from collections.abc import Iterator
from typing import Any, Self

from rules.dice import Dice
from rules.engine.campaign import CampaignEvent, CampaignState, DeskAction, Moment
from rules.engine.desk.seat_changes import require_care
from rules.refusals import CannotApply, Refused, look_up
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Id


class SeatRemoved(CampaignEvent):
    tag = "seat_removed"
    seat: str

    def evolve(self, state: CampaignState[Any]) -> None:
        if self.seat not in state.seats:
            raise CannotApply(f"there is no seat '{self.seat}'")
        state.departed[self.seat] = state.seats.pop(self.seat)
        state.desk.postings.pop(self.seat, None)
        if not any(each.neutral_umpire for each in state.seats.values()):
            raise CannotApply("no umpire would be left")

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The seat of {state.seat_name(self.seat)} is removed, and its code and tokens stop working."


class RemoveSeat(DeskAction):
    """Its card and its phones stop working at once. Its force stays, and an umpire can give the orders."""

    tag = "remove_seat"
    after_the_end = True
    seat: Id

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        seats = state.campaign.seats
        require_care(seat, leaving := look_up("seat", self.seat, seats))
        if leaving.neutral_umpire and sum(each.neutral_umpire for each in seats.values()) == 1:
            raise Refused(
                "last_umpire", None, "seat: this is the last umpire with no side. Add another first."
            )
        yield SeatRemoved(seat=self.seat)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(seat=name) for name in state.campaign.seats)


class WithdrawForce(DeskAction):
    """Take a seat's own force out of the game, and the seat with it, as when its player never came."""

    tag = "withdraw_force"
    seat: Id

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        campaign = state.campaign
        require_care(seat, look_up("seat", self.seat, campaign.seats | campaign.departed))
        if not (withdrawn := state.log.ruleset.withdrawal(campaign.game, self.seat)):
            raise Refused(
                "no_force", None, f"seat: {campaign.seat_name(self.seat)} has no force to withdraw."
            )
        if self.seat in campaign.seats:
            yield SeatRemoved(seat=self.seat)
        yield withdrawn

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(seat=name) for name in state.campaign.seats | state.campaign.departed)
