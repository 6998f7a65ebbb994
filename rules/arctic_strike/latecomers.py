"""A latecomer's battlegroup, added in play."""

from collections.abc import Iterator
from typing import Self

from rules.arctic_strike.opening import muster
from rules.arctic_strike.orders import sides_of
from rules.arctic_strike.scenario import MOST_BATTLEGROUPS, RosterBattlegroup
from rules.arctic_strike.state import State
from rules.dice import Dice
from rules.lifecycle import SeatAdded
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

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        number = len(state.battlegroups) + 1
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
