"""A latecomer's battlegroup, or more units for any battlegroup, added in play."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Annotated, Self

from pydantic import Field

from rules.arctic_strike.opening import muster
from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder, sides_of
from rules.arctic_strike.scenario import (
    MOST_BATTLEGROUPS,
    MOST_UNIT_TYPES,
    Arm,
    RosterBattlegroup,
    RosterUnit,
)
from rules.arctic_strike.state import Battlegroup, State, Unit
from rules.dice import Dice
from rules.lifecycle import SeatAdded
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Action, Event, Events
from rules.seats import Role, Seat


class BattlegroupAdded(Event[State]):
    tag = "battlegroup_added"
    rules = ("AS-13",)
    battlegroup: RosterBattlegroup

    def evolve(self, state: State) -> None:
        state.battlegroups[self.battlegroup.id] = muster(self.battlegroup, state.loris_issued)

    def subjects(self) -> tuple[str, ...]:
        return (f"battlegroups.{self.battlegroup.id}",)

    def describe(self, state: State) -> str:
        group = self.battlegroup
        return f"{group.name} joins {state.sides[group.side].name} on {state.tables[group.table].name}."


class UnitsAdded(BattlegroupEvent):
    tag = "units_added"
    units: tuple[RosterUnit, ...]

    def change(self, group: Battlegroup) -> None:
        group.units |= {unit.name: Unit(unit.arm, unit.count, unit.calibre_mm) for unit in self.units}

    def tell(self, state: State, name: str) -> str:
        return f"{name} gains {listed(f'{unit.count} × {unit.name}' for unit in self.units)}."


class AddBattlegroup(Action[State]):
    """Bring in a latecomer's battlegroup, with a seat of its own."""

    tag = "add_battlegroup"
    fact = True
    editable = ("battlegroup",)
    battlegroup: RosterBattlegroup

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        group = self.battlegroup
        rear_of = {key: table.rear_of for key, table in state.tables.items()}
        if faults := [f"battlegroup.{field}: {why}." for field, why in group.faults(state.sides, rear_of)]:
            raise Refused("faulty_battlegroup", None, " ".join(faults))
        seat.require_side(group.side, state.sides[group.side].name)
        if group.id in state.battlegroups:
            raise Refused("name_taken", None, f"battlegroup.id: '{group.id}' is already in the game.")
        if len(state.battlegroups) >= MOST_BATTLEGROUPS:
            raise Refused("too_many", None, f"A game has at most {MOST_BATTLEGROUPS} battlegroups.")
        yield BattlegroupAdded(battlegroup=group)
        yield SeatAdded(seat=Seat(name=group.id, role=Role.COMMANDER, side=group.side))

    def costs(self, state: State, events: Sequence[Event[State]]) -> Iterator[str]:
        name = self.battlegroup.name
        if any(each.name.casefold() == name.casefold() for each in state.battlegroups.values()):
            yield f"Another battlegroup is called {name} already, so nobody could tell them apart."

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        number = next(
            n for n in count(len(state.battlegroups) + 1) if f"battlegroup-{n}" not in state.battlegroups
        )
        for side in sides_of(state, seat):
            rear = next(key for key, table in state.tables.items() if table.rear_of == side)
            example = RosterBattlegroup(
                id=f"battlegroup-{number}",
                name=f"Battlegroup {number}",
                side=side,
                table=rear,
                kind="infantry",
                cv=8,
                breakpoint=6,
            )
            yield cls(battlegroup=example)


class AddUnits(BattlegroupOrder):
    """Add lines to a battlegroup's roster, so that their losses can be recorded."""

    tag = "add_units"
    roles = ()
    editable = ("units",)
    units: Annotated[tuple[RosterUnit, ...], Field(min_length=1, max_length=100)]

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        taken = {name.casefold() for name in group.units}
        for number, unit in enumerate(self.units):
            if unit.name.casefold() in taken:
                raise Refused(
                    "name_taken", None, f"units.{number}.name: {group.name} already has {unit.name}."
                )
            taken.add(unit.name.casefold())
        if len(taken) > MOST_UNIT_TYPES:
            raise Refused(
                "too_many", None, f"A battlegroup has at most {MOST_UNIT_TYPES} lines on its roster."
            )
        yield UnitsAdded(battlegroup=self.battlegroup, units=self.units)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        example = RosterUnit(name=f"Unit {len(group.units) + 1}", arm=Arm.INFANTRY, count=1)
        yield cls(battlegroup=key, units=(example,))
