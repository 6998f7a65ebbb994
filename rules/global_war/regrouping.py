"""Fleets split, merge and exchange ships, which is how their contents become secret (GW-12)."""

from collections.abc import Iterator
from typing import Self

from rules.dice import Dice
from rules.global_war.exchanges import require_no_exchange
from rules.global_war.fleets import (
    FleetEvent,
    fleets_of,
    require_free_name,
    spare_name,
)
from rules.global_war.forces import Force, Points, SentPoints, spelt, tidy
from rules.global_war.orders import (
    FleetSecret,
    TurnOrder,
    about,
    fleet_secrets,
    own_fleet,
    require_present,
    require_some,
)
from rules.global_war.scenario import Side
from rules.global_war.state import Fleet, State, enemy_of
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Id


class ShipsTransferred(FleetSecret, FleetEvent):
    tag = "ships_transferred"
    rules = ("GW-12",)
    to: str
    ships: Points
    new_fleet: bool

    def evolve(self, state: State) -> None:
        source = state.fleets.get(self.fleet)
        if source and self.new_fleet:
            formed = Fleet(nation=source.nation, hex=source.hex, movement_spent=source.movement_spent)
            state.fleets.setdefault(self.to, formed)
        if source and (target := state.fleets.get(self.to)) and target.nation == source.nation:
            target.add(source.take({source.nation: self.ships}))

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"fleets.{self.to}")

    def describe(self, state: State) -> str:
        return f"From {state.fleet_name(self.fleet)} to {state.fleet_name(self.to)}: {spelt(self.ships)}."


class FleetFormed(FleetEvent):
    """The public half of a split."""

    tag = "fleet_formed"
    rules = ("GW-12",)
    source: str

    def describe(self, state: State) -> str:
        return f"The fleet {state.fleet_name(self.fleet)} is split off from {state.fleet_name(self.source)}."


class FleetsMerged(FleetEvent):
    tag = "fleets_merged"
    rules = ("GW-12",)
    to: str

    def evolve(self, state: State) -> None:
        source, target = state.fleets.get(self.fleet), state.fleets.get(self.to)
        if source and target and source.nation == target.nation:
            target.add(state.fleets.pop(self.fleet))
            target.movement_spent = max(target.movement_spent, source.movement_spent)

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"fleets.{self.to}")

    def describe(self, state: State) -> str:
        return f"The fleet {state.fleet_name(self.fleet)} joins {state.fleet_name(self.to)}."


class Regrouping(TurnOrder):
    fleet: Id
    to: Id

    def source(self, state: State, seat: Seat, key: str) -> Fleet:
        fleet = own_fleet(state, seat, key)
        if not _may_regroup(state, state.side_of(key)):
            raise Refused("wrong_phase", "GW-12", "Fleets cannot regroup during the enemy's naval phase.")
        require_no_exchange(state)
        if fleet.shown is not None or fleet.attacked or fleet.searched_for:
            raise Refused(
                "in_action",
                "GW-12",
                f"{state.fleet_name(key)} has been in action, and cannot regroup in this phase.",
            )
        return fleet

    def require_consorts(self, state: State, seat: Seat) -> Fleet:
        one, other = self.source(state, seat, self.fleet), self.source(state, seat, self.to)
        if one is other or (one.nation, one.hex) != (other.nation, other.hex):
            raise Refused(
                "not_stacked", "GW-12", "to: should be another fleet of that nation, in the same hex."
            )
        return one

    def transfer(self, state: State, fleet: Fleet, ships: Points, *, new_fleet: bool) -> ShipsTransferred:
        moving: Force = tidy({fleet.nation: ships})
        require_some(moving)
        require_present(state, moving, fleet.units)
        if moving == fleet.units:
            raise Refused(
                "fleet_emptied",
                "GW-12",
                f"ships: {state.fleet_name(self.fleet)} must keep a ship. Merge it instead.",
            )
        seen_by = fleet_secrets(state, state.side_of(self.fleet))
        return ShipsTransferred(
            seen_by=seen_by, fleet=self.fleet, to=self.to, ships=moving[fleet.nation], new_fleet=new_fleet
        )


def _may_regroup(state: State, side: Side) -> bool:
    return state.phase != "over" and (state.side, state.phase) != (enemy_of(side), "naval")


def _regrouping(state: State, side: Side) -> dict[str, Fleet]:
    return fleets_of(state, side) if _may_regroup(state, side) else {}


def _consorts(state: State, side: Side) -> Iterator[tuple[str, str]]:
    fleets = _regrouping(state, side)
    for key, fleet in fleets.items():
        for to, other in fleets.items():
            if to != key and (fleet.nation, fleet.hex) == (other.nation, other.hex):
                yield key, to


class TransferShips(Regrouping):
    """Move ships between two fleets in one hex, in secret if fleets are hidden. Maintained ones go first."""

    tag = "transfer_ships"
    editable = ("ships",)
    ships: SentPoints

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield self.transfer(state, self.require_consorts(state, seat), self.ships, new_fleet=False)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key, to in _consorts(state, side):
            yield from (
                cls(turn=state.turn, fleet=key, to=to, ships={kind: 1}) for kind in state.fleets[key].ships
            )


class SplitFleet(Regrouping):
    """Form a new fleet from some of a fleet's ships. Maintained ones go first. `to` is its ID."""

    tag = "split_fleet"
    editable = ("to", "ships")
    ships: SentPoints

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        fleet = self.source(state, seat, self.fleet)
        with about("to"):
            require_free_name(state, self.to)
        yield self.transfer(state, fleet, self.ships, new_fleet=True)
        yield FleetFormed(fleet=self.to, source=self.fleet)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key, fleet in _regrouping(state, side).items():
            for kind in fleet.ships:
                yield cls(turn=state.turn, fleet=key, to=spare_name(state, fleet.nation), ships={kind: 1})


class MergeFleets(Regrouping):
    """Put all of a fleet's ships into another in the same hex."""

    tag = "merge_fleets"

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        self.require_consorts(state, seat)
        yield FleetsMerged(fleet=self.fleet, to=self.to)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        return (cls(turn=state.turn, fleet=key, to=to) for key, to in _consorts(state, side))
