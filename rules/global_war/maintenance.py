"""Each turn a nation chooses what to keep running (GW-1 to GW-3)."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from typing import Annotated, Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.forces import Force, Kind, Points, SentPoints, common, minus, part, plus, spelt, tidy
from rules.global_war.orders import (
    FleetSecret,
    NationEvent,
    TurnOrder,
    fleet_secrets,
    own_nation,
    require_phase,
    require_present,
)
from rules.global_war.scenario import MOST_FLEETS, MOST_HEXES, Side
from rules.global_war.state import Fleet, Stack, State
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id

COSTS: dict[Kind, Fraction] = {
    "mechanized": Fraction(1),
    "bomber": Fraction(1),
    "submarine": Fraction(1, 2),
    "asw": Fraction(1, 2),
    "surface_a": Fraction(3),
    "surface_b": Fraction(2),
}
ByPlace = dict[str, Points]


def upkeep(points: Points) -> int:
    """GW-2, with each kind rounded up."""
    return sum(ceil(COSTS.get(kind, 0) * number) for kind, number in points.items())


def costly(places: dict[str, Stack] | dict[str, Fleet], nation: str) -> ByPlace:
    """The nation's points that need upkeep."""
    return {key: own[nation] for key, stack in places.items() if (own := part(stack.units, COSTS, [nation]))}


def _turn_down(places: dict[str, Stack] | dict[str, Fleet], nation: str, idle: ByPlace) -> None:
    for key, stack in places.items():
        others = {each: points for each, points in stack.idle.items() if each != nation}
        wanted: Force = {nation: idle.get(key, {})}
        stack.idle = plus(others, common(wanted, stack.units))


class UpkeepPaid(FleetSecret, NationEvent):
    tag = "upkeep_paid"
    rules = ("GW-1", "GW-2", "GW-3")
    cost: int
    idle_fleets: ByPlace

    def evolve(self, state: State) -> None:
        state.nations[self.nation].upkeep_paid = self.cost
        _turn_down(state.fleets, self.nation, self.idle_fleets)

    def describe(self, state: State) -> str:
        idle = listed(
            f"{spelt(points)} in {state.fleet_name(key)}" for key, points in self.idle_fleets.items()
        )
        return f"{state.nations[self.nation].name} pays {self.cost} in upkeep. Ships unmaintained: {idle}."


class StacksMaintained(NationEvent):
    tag = "stacks_maintained"
    rules = ("GW-1", "GW-3")
    idle: ByPlace

    def evolve(self, state: State) -> None:
        _turn_down(state.stacks, self.nation, self.idle)

    def describe(self, state: State) -> str:
        idle = listed(f"{spelt(points)} in {state.hex(key).name}" for key, points in self.idle.items())
        return f"{state.nations[self.nation].name} has allocated. Land and air units unmaintained: {idle}."


class MaintainedInFull(Event[State]):
    tag = "maintained_in_full"
    rules = ("GW-1", "GW-2")
    costs: dict[str, int]

    def evolve(self, state: State) -> None:
        for key, cost in self.costs.items():
            state.nations[key].upkeep_paid = cost

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"nations.{key}" for key in self.costs)

    def describe(self, state: State) -> str:
        return f"Able to maintain everything: {listed(state.nations[key].name for key in self.costs)}."


class AllocateMaintenance(TurnOrder):
    """Name the points that the nation maintains. The rest, unless free, are unmaintained for the turn."""

    tag = "allocate_maintenance"
    editable = ("stacks", "fleets")
    nation: Id
    stacks: Annotated[dict[Id, SentPoints], Field(max_length=MOST_HEXES, description="By hex.")] = {}
    fleets: Annotated[dict[Id, SentPoints], Field(max_length=MOST_FLEETS)] = {}

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        key, nation = self.nation, own_nation(state, seat, self.nation)
        require_phase(state, nation.side, "maintenance")
        if nation.upkeep_paid is not None:
            raise Refused("already_allocated", "GW-1", f"{nation.name} has allocated for this turn.")
        for sent, places in ((self.stacks, state.stacks), (self.fleets, state.fleets)):
            for at, points in sent.items():
                require_present(state, tidy({key: points}), places[at].units if at in places else {}, "GW-2")
        kept = plus(*({key: points} for points in (*self.stacks.values(), *self.fleets.values())))
        cost = upkeep(kept.get(key, {}))
        if cost > nation.capacity:
            raise Refused(
                "over_capacity", "GW-2", f"That costs {cost}, and {nation.name} has {nation.capacity}."
            )
        idle_fleets = minus(costly(state.fleets, key), self.fleets)
        yield UpkeepPaid(
            nation=key, seen_by=fleet_secrets(state, nation.side), cost=cost, idle_fleets=idle_fleets
        )
        yield StacksMaintained(nation=key, idle=minus(costly(state.stacks, key), self.stacks))

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        """The army first, or the navy first."""
        for key in state.nations_of(side):
            if state.phase == "maintenance" and state.nations[key].upkeep_paid is None:
                army, navy = costly(state.stacks, key), costly(state.fleets, key)
                stacks, fleets = _afford(state.nations[key].capacity, army, navy)
                yield cls(turn=state.turn, nation=key, stacks=stacks, fleets=fleets)
                if army and navy:
                    fleets, stacks = _afford(state.nations[key].capacity, navy, army)
                    yield cls(turn=state.turn, nation=key, stacks=stacks, fleets=fleets)


def _afford(capacity: int, *services: ByPlace) -> Iterator[ByPlace]:
    """As much of each service in turn as the capacity covers."""
    kept: Points = {}
    for service in services:
        chosen: ByPlace = {}
        for at, points in service.items():
            for kind, number in points.items():
                left = capacity - upkeep({**kept, kind: 0})
                more = min(number, left // COSTS[kind] - kept.get(kind, 0))
                chosen.setdefault(at, {})[kind] = more
                kept[kind] = kept.get(kind, 0) + more
        yield chosen


class MaintainInFull(TurnOrder):
    """A nation that can afford everything has no choice to make."""

    tag = "maintain_in_full"
    system = True

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield MaintainedInFull(costs=_solvent(state))


def _solvent(state: State) -> dict[str, int]:
    costs = {
        key: upkeep(state.in_play(key)) for key, each in state.nations.items() if each.upkeep_paid is None
    }
    return {key: cost for key, cost in costs.items() if cost <= state.nations[key].capacity}


def due(state: State) -> Iterator[MaintainInFull]:
    if state.phase == "maintenance" and _solvent(state):
        yield MaintainInFull(turn=state.turn)
