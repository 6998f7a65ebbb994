"""The fight for the hill. An action decides what happens, and its events change the state."""

from collections.abc import Iterator
from typing import Self

from rules.days import require_hour
from rules.dice import Dice
from rules.prose import counted
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Audience, Role, Seat, only
from rules.values import Count, Hour, Id

from .state import State


class SideEvent(Event[State]):
    side: str

    def subjects(self) -> tuple[str, ...]:
        return (f"sides.{self.side}",)


class TroopsSent(SideEvent):
    tag = "troops_sent"
    rules = ("R-1",)
    troops: int

    def evolve(self, state: State) -> None:
        state.sides[self.side].sent = self.troops

    def audience(self) -> Audience:
        return only(self.side)

    def describe(self, state: State) -> str:
        return f"{state.sides[self.side].name} sends {counted(self.troops, 'troop')}, face down."


class HillStormed(SideEvent):
    tag = "hill_stormed"
    rules = ("R-2",)
    troops: int
    roll: int

    def evolve(self, state: State) -> None:
        side = state.sides[self.side]
        side.troops, side.sent = side.troops - self.troops, None

    def describe(self, state: State) -> str:
        troops = counted(self.troops, "troop")
        return f"{state.sides[self.side].name} storms the hill with {troops}, and rolls {self.roll}."


class HillHeld(SideEvent):
    tag = "hill_held"
    rules = ("R-2",)

    def evolve(self, state: State) -> None:
        state.sides[self.side].points += 1

    def describe(self, state: State) -> str:
        return f"{state.sides[self.side].name} holds the hill, and scores a point."


class SendTroops(Action[State]):
    """Send troops to the hill, face down."""

    tag = "send_troops"
    roles = (Role.STAFF,)
    editable = ("troops",)
    hour: Hour
    side: Id
    troops: Count

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = look_up("side", self.side, state.sides)
        seat.require_side(self.side, side.name)
        require_hour(state, self.hour, "R-1")
        if self.troops > side.troops:
            raise Refused("too_few_troops", "R-1", f"troops: {side.name} has only {side.troops}.")
        yield TroopsSent(side=self.side, troops=self.troops)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for side in state.sides if state.hour else ():
            yield from (cls(hour=state.hour, side=side, troops=troops) for troops in range(4))


class Fight(Action[State]):
    """The bell fires this."""

    tag = "fight"
    system = True
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        totals = {}
        for key, side in state.sides.items():
            troops, (roll,) = side.sent or 0, dice.roll(1, "storm", key, f"hour-{self.hour}")
            totals[key] = troops + roll
            yield HillStormed(side=key, troops=troops, roll=roll)
        yield from (HillHeld(side=key) for key, total in totals.items() if total == max(totals.values()))
