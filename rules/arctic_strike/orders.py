"""What most actions and events share: a side or a battlegroup, and who may speak for it."""

from collections.abc import Collection, Iterable
from typing import ClassVar, Self

from pydantic import Field

from rules.arctic_strike.scenario import Arm
from rules.arctic_strike.state import Battlegroup, State, Unit
from rules.dice import Dice
from rules.piece_orders import PieceOrder
from rules.prose import listed
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Role, Seat
from rules.values import Id


def commands(seat: Seat, key: str, group: Battlegroup) -> bool:
    return seat.speaks_for(group.side) if seat.role is Role.UMPIRE else seat.name == key


def sides_of(state: State, seat: Seat) -> list[str]:
    return [side for side in state.sides if seat.speaks_for(side)]


def require_turn(state: State, key: str, turn: int, side: str, rule: str) -> None:
    table = state.tables[key]
    if (turn, side) != (table.turn, table.to_play):
        now = f"turn {table.turn}, with {state.sides[table.to_play].name} to play"
        raise Refused("wrong_turn", rule, f"turn: on {table.name} it is {now}.")


def require_on_table(state: State, group: Battlegroup) -> None:
    """The battlegroup is where it can move and fight."""
    if group.broken:
        raise Refused("broken", "AS-20", f"{group.name} is broken, and cannot move or fight until rallied.")
    if group.transit:
        to = state.tables[group.transit.to].name
        raise Refused("in_transit", "AS-23", f"{group.name} is on its way to {to}.")
    if group.must_deploy:
        raise Refused("must_deploy", "AS-24", f"{group.name} has arrived, and must first deploy.")


def unit_of(group: Battlegroup, name: str, rule: str | None = None) -> tuple[str, Unit]:
    """A line of the roster, named in any letter case."""
    name = next((known for known in group.units if known.casefold() == name.casefold()), name)
    return name, look_up("unit", name, group.units, rule)


def surviving(group: Battlegroup, name: str, arms: Collection[Arm], rule: str) -> tuple[str, Unit]:
    name, unit = unit_of(group, name, rule)
    if unit.arm not in arms:
        raise Refused("wrong_arm", rule, f"unit: {name} cannot do this; it takes {listed(arms, 'or')}.")
    if unit.left < 1:
        raise Refused("unit_lost", rule, f"unit: {group.name} has no {name} left.")
    return name, unit


class StaffOrder(Action[State]):
    roles: ClassVar[tuple[Role, ...]] = (Role.STAFF,)
    side: Id | None = Field(None, description="Needed only from an umpire who has no side.")

    def own_side(self, state: State, seat: Seat) -> str:
        side = self.side or seat.side
        if side is None:
            raise Refused("side_needed", None, "side: name the side, or act on behalf of its staff.")
        name = look_up("side", side, state.sides).name
        seat.require_side(side, name)
        return side


class BattlegroupOrder(PieceOrder[State]):
    pieces = "battlegroups"
    roles: ClassVar[tuple[Role, ...]] = (Role.COMMANDER,)
    fact = True  # No bell shows a commander anything that would change such an order.
    battlegroup: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        group = look_up("battlegroup", self.battlegroup, state.battlegroups)
        if not self.is_for(state, seat, group):
            raise Forbidden(f"This seat cannot act for {group.name}.")
        return self.carry_out(state, group, dice)

    def is_for(self, state: State, seat: Seat, group: Battlegroup) -> bool:
        return commands(seat, self.battlegroup, group)

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        raise NotImplementedError

    @classmethod
    def candidates_for(cls, state: State, seat: Seat, key: str) -> Iterable[Self]:
        group = state.battlegroups[key]
        return cls.options(state, key, group) if commands(seat, key, group) else ()

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterable[Self]:
        yield cls(battlegroup=key)


class SideEvent(Event[State]):
    side: str

    def subjects(self) -> tuple[str, ...]:
        return (f"sides.{self.side}",)


class BattlegroupEvent(Event[State]):
    battlegroup: str

    def evolve(self, state: State) -> None:
        self.change(state.battlegroups[self.battlegroup])

    def change(self, group: Battlegroup) -> None:
        """For an event that changes nothing but its battlegroup."""

    def describe(self, state: State) -> str:
        return self.tell(state, state.battlegroups[self.battlegroup].name)

    def tell(self, state: State, name: str) -> str:
        raise NotImplementedError

    def subjects(self) -> tuple[str, ...]:
        return (f"battlegroups.{self.battlegroup}",)
