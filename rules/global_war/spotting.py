"""The option of hidden fleets: searching for one, and turning it over (GW-12).

Each hidden fleet's ships are sealed in the log whenever they change, and spotting opens that seal. So
`verify` can check what was shown, and an umpire who plays cannot look by previewing a search.
"""

from collections.abc import Iterator
from typing import Any

from rules.dice import Dice
from rules.global_war.fleets import FleetEvent
from rules.global_war.forces import Force, strength
from rules.global_war.orders import FleetSecret, TurnOrder
from rules.global_war.state import Fleet, State
from rules.refusals import look_up
from rules.ruleset import Event, Events
from rules.seats import Seat, only
from rules.turns import this_turn
from rules.values import Id

SPOTS_ON = 2


def spots_on(state: State, searcher: Fleet) -> int:
    per_pip = state.settings.searchers_per_pip
    return SPOTS_ON + (strength(searcher.maintained) // per_pip if per_pip else 0)


class FleetSealed(FleetSecret, FleetEvent):
    tag = "fleet_sealed"
    rules = ("GW-12",)
    ships: Force

    def evolve(self, state: State) -> None:
        if fleet := state.fleets.get(self.fleet):
            fleet.sealed = self.ships

    def seal(self) -> str:
        return f"fleet/{self.fleet}"

    def describe(self, state: State) -> str:
        return f"The fleet {state.fleet_name(self.fleet)} lies face down with {state.spell(self.ships)}."


class FleetShown(FleetEvent):
    tag = "fleet_shown"
    rules = ("GW-12",)
    ships: Force
    was_sealed: bool

    def evolve(self, state: State) -> None:
        if fleet := state.fleets.get(self.fleet):
            fleet.shown = self.ships

    def opens(self) -> tuple[str, ...]:
        return (f"fleet/{self.fleet}",) if self.was_sealed else ()

    def side_revealed(self, state: State) -> str:
        return state.side_of(self.fleet)

    def agrees_with(self, sealed: Event[Any]) -> bool:
        return isinstance(sealed, FleetSealed) and (sealed.fleet, sealed.ships) == (self.fleet, self.ships)

    def describe(self, state: State) -> str:
        return f"The fleet {state.fleet_name(self.fleet)} is turned over: {state.spell(self.ships)}."


class SearchRolled(FleetEvent):
    tag = "search_rolled"
    rules = ("GW-12",)
    target: str
    roll: int
    spotted: bool

    def describe(self, state: State) -> str:
        verb = "spots" if self.spotted else "misses"
        searcher, sought = map(state.fleet_name, (self.fleet, self.target))
        return f"The fleet {searcher} rolls {self.roll}, and {verb} {sought}."


def search(state: State, key: str, target: str, dice: Dice) -> SearchRolled:
    (roll,) = dice.roll(1, "search", key, this_turn(state))
    return SearchRolled(
        fleet=key, target=target, roll=roll, spotted=roll <= spots_on(state, state.fleets[key])
    )


def show(state: State, *keys: str) -> Iterator[FleetShown]:
    for key in keys:
        if (fleet := state.fleets[key]).shown is None:
            yield FleetShown(fleet=key, ships=fleet.units, was_sealed=fleet.sealed == fleet.units)


class SealFleet(TurnOrder):
    tag = "seal_fleet"
    system = True
    fleet: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        ships = look_up("fleet", self.fleet, state.fleets).units
        yield FleetSealed(seen_by=only(state.side_of(self.fleet)), fleet=self.fleet, ships=ships)


def due(state: State) -> Iterator[SealFleet]:
    for key, fleet in state.fleets.items() if state.settings.spotting else ():
        if fleet.shown is None and fleet.sealed != fleet.units:
            yield SealFleet(turn=state.turn, fleet=key)
