"""Centres produce, and nations build (GW-1, GW-7, GW-13, GW-14)."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.fleets import require_free_name, spare_name
from rules.global_war.forces import NOUNS, SHIPS, Kind, Points, minus, part, strength
from rules.global_war.orders import NationEvent, TurnOrder, find_hex, own_nation, require_phase
from rules.global_war.scenario import USSR, Side
from rules.global_war.state import Fleet, Nation, Stack, State
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id


def centres_of(state: State, key: str) -> list[str]:
    """The nation's own centres that its side still holds."""
    side = state.nations[key].side
    return [
        at
        for at, place in state.hexes.items()
        if place.centre is not None and place.holder == side and state.owner_of(at) == key
    ]


def production(state: State, key: str) -> int:
    nation, output = state.nations[key], sum(state.hexes[at].centre or 0 for at in centres_of(state, key))
    return output if nation.war == "full" else output * nation.peacetime_percent // 100


def buildable(state: State, key: str) -> Points:
    nation = state.nations[key]
    return minus(minus({key: nation.counters}, {key: state.in_play(key)}), {key: nation.annihilated}).get(
        key, {}
    )


def is_site(state: State, key: str, kind: Kind, at: str) -> bool:
    """Forts go wherever the nation has ground or troops, ships in its ports, and the rest at its centres."""
    place = state.hex(at)
    home = state.owner_of(at) == key and place.holder == state.nations[key].side
    if kind == "fort":
        return home or key in state.land(at, state.nations[key].side)
    return home and (place.terrain in ("port", "small_island") if kind in SHIPS else place.centre is not None)


class Produced(Event[State]):
    tag = "produced"
    rules = ("GW-1",)
    points: dict[str, int]

    def evolve(self, state: State) -> None:
        for key, points in self.points.items():
            state.nations[key].produced = state.nations[key].unspent = points

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"nations.{key}" for key in self.points)

    def describe(self, state: State) -> str:
        return f"Production: {listed(f'{state.nations[key].name} {n}' for key, n in self.points.items())}."


def produce(state: State, side: Side) -> Produced:
    return Produced(points={key: production(state, key) for key in state.nations_of(side)})


class UnitsBuilt(NationEvent):
    tag = "units_built"
    rules = ("GW-1",)
    kind: Kind
    points: int
    hex: str
    fleet: str | None
    cost: int

    def evolve(self, state: State) -> None:
        state.nations[self.nation].unspent -= self.cost
        built = Stack(units={self.nation: {self.kind: self.points}})
        if self.fleet:
            state.fleets.setdefault(self.fleet, Fleet(nation=self.nation, hex=self.hex)).add(built)
        else:
            state.put(self.hex, built)

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"fleets.{self.fleet}" if self.fleet else f"stacks.{self.hex}")

    def describe(self, state: State) -> str:
        name, place = state.nations[self.nation].name, state.hex(self.hex).name
        joining = f" They join {state.fleet_name(self.fleet)}." if self.fleet else ""
        return f"{name} builds {self.points} {NOUNS[self.kind]} in {place} for {self.cost}.{joining}"


class Build(TurnOrder):
    """Spend production on new points."""

    tag = "build"
    editable = ("points", "hex", "fleet")
    nation: Id
    kind: Kind
    points: Annotated[int, Field(ge=1, le=1000)]
    hex: Id
    fleet: Id | None = Field(None, description="For ships: a fleet in that port, or a name for a new one.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        nation, place = own_nation(state, seat, self.nation), find_hex(state, self.hex)
        require_phase(state, nation.side, "production")
        if self.kind == "fort" and self.nation == USSR and nation.war == "limited":
            raise Refused("no_forts", "GW-14", f"{nation.name} builds no forts while in limited war.")
        self._require_counters(state, nation)
        if not is_site(state, self.nation, self.kind, self.hex):
            raise Refused(
                "wrong_site", None, f"hex: {nation.name} cannot build {NOUNS[self.kind]} in {place.name}."
            )
        forts = strength(part(state.stack(self.hex).units, ["fort"])) + self.points
        if self.kind == "fort" and place.terrain == "small_island" and forts > state.island_forts:
            raise Refused(
                "too_many_forts", "GW-13", f"A small island holds at most {state.island_forts} fort points."
            )
        cost = state.build_costs[self.kind] * self.points
        if cost > nation.unspent:
            raise Refused(
                "over_production", None, f"That costs {cost}, and {nation.name} has {nation.unspent}."
            )
        fleet = self._fleet(state) if self.kind in SHIPS else None
        yield UnitsBuilt(
            nation=self.nation, kind=self.kind, points=self.points, hex=self.hex, fleet=fleet, cost=cost
        )

    def _require_counters(self, state: State, nation: Nation) -> None:
        spare, gone = buildable(state, self.nation).get(self.kind, 0), nation.annihilated.get(self.kind, 0)
        if self.kind not in state.build_costs:
            raise Refused("no_counters", None, f"kind: this scenario has no price for {NOUNS[self.kind]}.")
        if self.points <= spare:
            return
        only = f"{nation.name} has {spare} {NOUNS[self.kind]} to build"
        if self.points <= spare + gone:
            raise Refused("annihilated", "GW-7", f"{only}: {gone} died standing fast, and are never rebuilt.")
        raise Refused("no_counters", None, f"{only}.")

    def _fleet(self, state: State) -> str:
        there = [
            key for key, each in state.fleets.items() if (each.nation, each.hex) == (self.nation, self.hex)
        ]
        key = self.fleet or next(iter(there), None) or spare_name(state, self.nation)
        if key not in there:
            require_free_name(state, key)
        return key

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key in state.nations_of(side):
            for kind in buildable(state, key) if state.nations[key].unspent else ():
                if at := next((at for at in state.hexes if is_site(state, key, kind, at)), None):
                    yield cls(turn=state.turn, nation=key, kind=kind, points=1, hex=at)
