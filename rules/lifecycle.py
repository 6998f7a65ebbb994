"""Events with which a game changes the campaign around it."""

from typing import Protocol

from rules.ruleset import Event
from rules.seats import Seat


class Campaign(Protocol):
    """As much of the engine's state as these events touch."""

    def admit(self, seat: Seat, player: str | None) -> None: ...

    def seat_name(self, name: str) -> str: ...


class SeatAdded(Event[Campaign]):
    """A ruleset may yield this too, beside the force that the seat commands."""

    tag = "seat_added"
    of_campaign = True
    seat: Seat
    player: str | None = None

    def evolve(self, state: Campaign) -> None:
        state.admit(self.seat, self.player)

    def describe(self, state: Campaign) -> str:
        return f"There is a new {self.seat.role}'s seat, {state.seat_name(self.seat.name)}."
