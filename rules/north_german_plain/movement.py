"""Moves, and the roll to break contact (NGP-2, NGP-4 to NGP-6)."""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Self

from pydantic import Field

from rules.dice import Dice
from rules.north_german_plain.hexes import COMPASS, Facing, Hex
from rules.north_german_plain.orders import (
    TurnOrder,
    has_room,
    on_the_map,
    own_unit,
    require_phase,
    require_room,
)
from rules.north_german_plain.paths import Going
from rules.north_german_plain.state import State
from rules.north_german_plain.units import PAIR, Unit
from rules.north_german_plain.zones import enemies_facing, zone_of
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.turns import this_turn
from rules.values import Id

HexPath = Annotated[tuple[Hex, ...], Field(max_length=200)]
EXAMPLE_MOVES = 4  # Each is tried on every read of the state. The `reachable` question has them all.


def is_engaged(state: State, unit: Unit) -> bool:
    """Whether it may leave its hex only by passing a disengagement roll (NGP-5)."""
    rule = state.disengagement
    if rule.when == "never" or unit.kind in rule.exempt or unit.disengaged:
        return False
    enemies = enemies_facing(state, unit)
    if rule.when == "facing_each_other":
        return any(enemy.hex in zone_of(state, unit) for enemy in enemies)
    return bool(enemies)


def can_pair(unit: Unit, other: Unit) -> bool:
    return {unit.kind, other.kind} == PAIR and unit.hex == other.hex


def movers(state: State, turn: int, key: str, partner: str | None = None) -> list[Unit]:
    """A unit that may still move in this phase, and the other half of its pair if one is named."""
    units = [on_the_map(state, each) for each in (key, partner) if each]
    require_phase(state, turn, units[0].side, "movement")
    if partner and not can_pair(*units):
        names = listed(unit.name for unit in units)
        raise Refused(
            "not_a_pair", "NGP-6", f"{names} are not an airmobile unit and a helicopter in one hex."
        )
    for unit in units:
        if unit.moved:
            raise Refused("already_moved", "NGP-11", f"{unit.name} has already moved in this phase.")
    return units


class DisengagementRolled(Event[State]):
    tag = "disengagement_rolled"
    rules = ("NGP-5",)
    unit: str
    roll: int
    needed: int
    passed: bool

    def evolve(self, state: State) -> None:
        state.living(self.unit).disengaged = self.passed

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.unit}",)

    def describe(self, state: State) -> str:
        outcome = "is free to move" if self.passed else "is held in its hex"
        rolls = f"rolls {self.roll} to disengage, needing {self.needed}"
        return f"{state.units[self.unit].name} {rolls}, and {outcome}."


class UnitMoved(Event[State]):
    tag = "unit_moved"
    units: tuple[str, ...]
    path: tuple[str, ...]
    costs: tuple[float, ...] = Field(description="Of each step of the path.")
    facing: Facing
    disengaged: bool

    def evolve(self, state: State) -> None:
        for unit in map(state.living, self.units):
            state.travel(unit, self.path, self.facing)
            unit.moved = True

    def cites(self) -> tuple[str, ...]:
        applied = {
            "NGP-2": self.path,
            "NGP-3": True,
            "NGP-4": self.path,
            "NGP-5": self.path and self.disengaged,
            "NGP-6": len(self.units) > 1,
        }
        return tuple(rule for rule, applies in applied.items() if applies)

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"units.{key}" for key in self.units)

    def describe(self, state: State) -> str:
        who = ", with ".join(state.units[key].name for key in self.units) + "," * (len(self.units) - 1)
        if not self.path:
            return f"{who} pivots to face {COMPASS[self.facing]}."
        return f"{who} moves to {self.path[-1]} for {sum(self.costs):g} MP, and faces {COMPASS[self.facing]}."


class Disengage(TurnOrder):
    """Roll one die to leave the enemy zone of control in which a unit starts its move."""

    tag = "disengage"
    unit: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        unit = own_unit(state, seat, self.unit)
        movers(state, self.turn, self.unit)
        if unit.disengaged is not None:
            raise Refused("already_rolled", "NGP-5", f"{unit.name} has had its roll in this phase.")
        if not is_engaged(state, unit):
            raise Refused("not_engaged", "NGP-5", f"{unit.name} needs no roll to move.")
        (roll,) = dice.roll(1, "disengage", self.unit, this_turn(state))
        needed = state.sides[unit.side].disengages_on
        yield DisengagementRolled(unit=self.unit, roll=roll, needed=needed, passed=roll >= needed)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for key, unit in _yet_to_move(state, seat):
            if is_engaged(state, unit):
                yield cls(turn=state.turn, unit=key)


class MoveCounter(TurnOrder):
    """Move a unit along a path and face it, once in a phase. With no path, it pivots where it stands."""

    tag = "move_unit"
    editable = ("unit", "path", "facing")
    unit: Id
    path: HexPath = Field((), description="The hexes entered, in order, without the one that it starts in.")
    facing: Facing
    partner: Id | None = Field(None, description="The other half of an airmobile pair, to move with it.")

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        own_unit(state, seat, self.unit)
        units = movers(state, self.turn, self.unit, self.partner)
        for unit in units:
            if self.path and is_engaged(state, unit):
                why = "must pass a roll" if unit.disengaged is None else "failed its roll"
                raise Refused("engaged", "NGP-5", f"{unit.name} {why} to disengage from {unit.hex}.")
        costs = Going(state, *units).costs(self.path)
        if self.path:
            require_room(state, self.path[-1], *units)
        yield UnitMoved(
            units=tuple(filter(None, (self.unit, self.partner))),
            path=self.path,
            costs=costs,
            facing=self.facing,
            disengaged=any(unit.disengaged for unit in units),
        )

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        """One step forward if it can, and otherwise staying put."""
        for key, unit in islice(_yet_to_move(state, seat), EXAMPLE_MOVES):
            ahead = () if is_engaged(state, unit) else zone_of(state, unit)
            prices = Going(state, unit).steps_from(unit.hex) if ahead else {}
            steps = [
                hex
                for hex in sorted(prices, key=lambda hex: (prices[hex], hex))
                if hex in ahead and prices[hex] <= unit.movement and has_room(state, hex, unit)
            ]
            yield cls(turn=state.turn, unit=key, path=tuple(steps[:1]), facing=unit.facing)


def _yet_to_move(state: State, seat: Seat) -> Iterator[tuple[str, Unit]]:
    if state.phase == "movement" and seat.speaks_for(state.to_play):
        yield from ((key, unit) for key, unit in state.army(state.to_play).items() if not unit.moved)
