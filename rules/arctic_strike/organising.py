"""What the umpire changes about the game itself in play: latecomers and house rules."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from pydantic import JsonValue

from rules.arctic_strike.opening import muster
from rules.arctic_strike.orders import sides_of
from rules.arctic_strike.scenario import MOST_BATTLEGROUPS, RosterBattlegroup
from rules.arctic_strike.settings import HouseRules
from rules.arctic_strike.state import State
from rules.dice import Dice
from rules.lifecycle import SeatAdded
from rules.prose import listed
from rules.refusals import Forbidden, Refused
from rules.ruleset import Action, Event, Events
from rules.seats import Role, Seat
from rules.values import partial_of

if TYPE_CHECKING:
    HouseRulesChange = HouseRules
else:
    HouseRulesChange = partial_of(HouseRules, "HouseRulesChange")


class BattlegroupAdded(Event[State]):
    tag = "battlegroup_added"
    rules = ("AS-13",)
    battlegroup: RosterBattlegroup

    def evolve(self, state: State) -> None:
        state.battlegroups[self.battlegroup.id] = muster(self.battlegroup)

    def subjects(self) -> tuple[str, ...]:
        return (f"battlegroups.{self.battlegroup.id}",)

    def describe(self, state: State) -> str:
        group = self.battlegroup
        return f"{group.name} joins {state.sides[group.side].name} on {state.tables[group.table].name}."


class SettingsChanged(Event[State]):
    tag = "settings_changed"
    changes: dict[str, JsonValue]

    def evolve(self, state: State) -> None:
        state.settings = state.settings.model_copy(update=self.changes)

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"settings.{name}" for name in self.changes)

    def describe(self, state: State) -> str:
        changes = listed(f"{name} is {str(value).lower()}" for name, value in self.changes.items())
        return f"From now on, {changes}."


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
        if not seat.speaks_for(group.side):
            raise Forbidden(f"This seat cannot act for {state.sides[group.side].name}.")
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


class ChangeSettings(Action[State]):
    """Change the house rules that are named, from now on."""

    tag = "change_settings"
    editable = ("settings",)
    settings: HouseRulesChange

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        if not (changes := self.settings.model_dump(exclude_none=True)):
            raise Refused("nothing_changed", None, "settings: name at least one.")
        yield SettingsChanged(changes=changes)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        yield cls(settings=HouseRulesChange(**dict(state.settings)))
