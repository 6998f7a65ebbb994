"""Events with which a game changes the campaign around it."""

from typing import Protocol

from rules.ruleset import Event
from rules.seats import Seat


class Campaign(Protocol):
    """As much of the engine's state as these events touch."""

    seats: dict[str, Seat]

    def seat_name(self, name: str) -> str: ...


class SeatAdded(Event[Campaign]):
    """A ruleset may yield this too, beside the force that the seat commands."""

    tag = "seat_added"
    of_campaign = True
    seat: Seat

    def evolve(self, state: Campaign) -> None:
        state.seats[self.seat.name] = self.seat

    def describe(self, state: Campaign) -> str:
        return f"There is a new {self.seat.role}'s seat, {state.seat_name(self.seat.name)}."
