"""The values that a ruling can set from now on."""

from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.global_war.forces import (
    AIR,
    LAND,
    MOST_NATIONS,
    SHIPS,
    Force,
    SentForce,
    SentPoints,
    minus,
    part,
    tidy,
)
from rules.global_war.orders import (
    FleetSecret,
    NationEvent,
    fleet_secrets,
    own_fleet,
    require_land,
    require_some,
)
from rules.global_war.scenario import Footing, Side
from rules.global_war.state import SIDES, Stack, Stance, State
from rules.global_war.war_entry import FOOTINGS
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Seat
from rules.values import Count, Id


class StackAdjusted(Event[State]):
    tag = "stack_adjusted"
    hex: str
    added: Force
    removed: Force

    def evolve(self, state: State) -> None:
        state.take(self.hex, self.removed, idle_first=True)
        state.put(self.hex, Stack(units=self.added))

    def subjects(self) -> tuple[str, ...]:
        return (f"stacks.{self.hex}",)

    def describe(self, state: State) -> str:
        place = state.hex(self.hex).name
        return f"By ruling, {place} gains {state.spell(self.added)} and loses {state.spell(self.removed)}."


class FleetAdjusted(FleetSecret):
    tag = "fleet_adjusted"
    fleet: str
    added: Force
    removed: Force

    def evolve(self, state: State) -> None:
        if fleet := state.fleets.get(self.fleet):
            fleet.add(Stack(units=self.added))
            fleet.take(self.removed, idle_first=True)

    def subjects(self) -> tuple[str, ...]:
        return (f"fleets.{self.fleet}",)

    def describe(self, state: State) -> str:
        name = state.fleet_name(self.fleet)
        return f"By ruling, {name} gains {state.spell(self.added)} and loses {state.spell(self.removed)}."


class WarAdjusted(NationEvent):
    tag = "war_adjusted"
    rules = ("GW-14", "GW-15")
    war: Footing
    enemies: tuple[str, ...] | None

    def evolve(self, state: State) -> None:
        nation = state.nations[self.nation]
        nation.war = self.war
        if self.enemies is not None:
            nation.enemies = set(self.enemies)

    def describe(self, state: State) -> str:
        return f"By ruling, {state.nations[self.nation].name} is {FOOTINGS[self.war]}."


class LedgerAdjusted(NationEvent):
    tag = "ledger_adjusted"
    rules = ("GW-1", "GW-15")
    capacity: int
    unspent: int
    lost: int

    def evolve(self, state: State) -> None:
        nation = state.nations[self.nation]
        nation.capacity += self.capacity
        nation.unspent += self.unspent
        nation.lost += self.lost

    def describe(self, state: State) -> str:
        changes = f"capacity {self.capacity:+}, unspent production {self.unspent:+}, losses {self.lost:+}"
        return f"By ruling, the ledger of {state.nations[self.nation].name} changes: {changes}."


class StanceAdjusted(Event[State]):
    tag = "stance_adjusted"
    rules = ("GW-8",)
    region: str
    stance: Stance

    def evolve(self, state: State) -> None:
        region = state.regions[self.region]
        region.stance = self.stance
        if self.stance == "neutral":
            region.violated_by.clear()

    def subjects(self) -> tuple[str, ...]:
        return (f"regions.{self.region}",)

    def describe(self, state: State) -> str:
        return f"By ruling, {state.regions[self.region].name} is {self.stance.replace('_axis', '-Axis')}."


class HolderAdjusted(Event[State]):
    tag = "holder_adjusted"
    rules = ("GW-8",)
    hex: str
    holder: Side
    forfeited: bool

    def evolve(self, state: State) -> None:
        place = state.hexes[self.hex]
        place.holder, place.forfeited = self.holder, self.forfeited

    def subjects(self) -> tuple[str, ...]:
        return (f"hexes.{self.hex}", "victory")

    def describe(self, state: State) -> str:
        forfeited = ", and is forfeited to the Axis" if self.forfeited else ""
        return f"By ruling, {state.hexes[self.hex].name} is held by {SIDES[self.holder]}{forfeited}."


class WarAdjustment(Action[State]):
    adjustment = True


class SetStack(WarAdjustment):
    """Set all the land and air points in a hex."""

    tag = "set_stack"
    hex: Id
    units: SentForce

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_land(state, self.hex)
        units, now = tidy(self.units), state.stack(self.hex).units
        for nation in units:
            look_up("nation", nation, state.nations)
        if units != part(units, (*LAND, *AIR)):
            raise Refused("wrong_kind", None, "units: ships go in fleets.")
        yield StackAdjusted(hex=self.hex, added=minus(units, now), removed=minus(now, units))


class SetShips(WarAdjustment):
    """Set the ships in a fleet."""

    tag = "set_ships"
    fleet: Id
    ships: SentPoints

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        fleet = own_fleet(state, seat, self.fleet)
        require_some(ships := tidy({fleet.nation: self.ships}))
        if ships != part(ships, SHIPS):
            raise Refused("wrong_kind", None, "ships: a fleet holds only ships.")
        yield FleetAdjusted(
            seen_by=fleet_secrets(state, state.side_of(self.fleet)),
            fleet=self.fleet,
            added=minus(ships, fleet.units),
            removed=minus(fleet.units, ships),
        )


class SetWar(WarAdjustment):
    """Set a nation's war status. An entry that the rules compel happens again at once."""

    tag = "set_war"
    nation: Id
    war: Footing
    enemies: Annotated[tuple[Id, ...], Field(max_length=MOST_NATIONS)] | None = Field(
        None, description="For the US: the nations that it is at war with."
    )

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        for key in (self.nation, *(self.enemies or ())):
            look_up("nation", key, state.nations)
        yield WarAdjusted(nation=self.nation, war=self.war, enemies=self.enemies)


class SetLedger(WarAdjustment):
    """Set a nation's maintenance capacity, unspent production or points lost in combat."""

    tag = "set_ledger"
    nation: Id
    capacity: Count | None = None
    unspent: Count | None = None
    lost: Count | None = None

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        nation = look_up("nation", self.nation, state.nations)
        yield LedgerAdjusted(
            nation=self.nation,
            capacity=0 if self.capacity is None else self.capacity - nation.capacity,
            unspent=0 if self.unspent is None else self.unspent - nation.unspent,
            lost=0 if self.lost is None else self.lost - nation.lost,
        )


class SetStance(WarAdjustment):
    """Set where a neutral country stands."""

    tag = "set_stance"
    region: Id
    stance: Stance

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        look_up(
            "region", self.region, {key: each for key, each in state.regions.items() if each.stance}, "GW-8"
        )
        yield StanceAdjusted(region=self.region, stance=self.stance)


class SetHolder(WarAdjustment):
    """Set who holds a listed hex, and whether its centre is forfeited."""

    tag = "set_holder"
    hex: Id
    holder: Side
    forfeited: bool = False

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        look_up("hex", self.hex, state.hexes)
        require_land(state, self.hex)
        yield HolderAdjusted(hex=self.hex, holder=self.holder, forfeited=self.forfeited)
