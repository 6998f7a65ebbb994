"""The position.

A ruling can lay a recorded move or loss on a stack that has since changed, so whatever takes points here
takes only those that are there.
"""

from dataclasses import dataclass, field
from typing import Literal

from rules.global_war.forces import (
    LAND,
    MOBILE,
    Force,
    Points,
    common,
    minus,
    part,
    plus,
    spelt,
    strength,
)
from rules.global_war.scenario import JAPAN, USA, Footing, Side
from rules.global_war.settings import WarSettings
from rules.global_war.tables import SLOTS
from rules.prose import listed, titled
from rules.refusals import Pieces
from rules.seats import staff_of
from rules.tables import TableGame

Phase = Literal["maintenance", "naval", "air", "land", "combat", "production", "over"]
Stance = Literal["neutral", "invaded", "occupied", "pro_axis"]
LandStep = Literal[
    "declared",
    "orders",
    "attack",
    "defender_losses",
    "counterattack",
    "attacker_losses",
    "retreat",
    "advance",
    "done",
]
NavalStep = Literal[
    "intercept",
    "first_choice",
    "air_strike",
    "close_in",
    "second_choice",
    "closing_fire",
    "gunnery",
    "parting_fire",
    "retreat",
    "done",
]
SIDES: dict[Side, str] = {"axis": "the Axis", "allies": "the Allies"}


def enemy_of(side: Side) -> Side:
    return "allies" if side == "axis" else "axis"


@dataclass(slots=True)
class Nation:
    name: str
    side: Side
    war: Footing
    peacetime_percent: int
    counters: Points  # All that it could ever have in play.
    capacity: int  # For this turn's maintenance.
    produced: int  # In its latest production phase.
    earlier_combat: int
    unspent: int = 0
    upkeep_paid: int | None = None  # None until it has allocated this turn.
    combat_turns: set[int] = field(default_factory=set)
    lost: int = 0
    land_lost_in_axis_turns: dict[int, int] = field(default_factory=dict)
    annihilated: Points = field(default_factory=dict)
    chosen_war: Footing | None = None
    enemies: set[str] = field(default_factory=set)  # Only the US picks its wars (GW-15).
    attacked_by: set[str] = field(default_factory=set)


@dataclass(slots=True)
class Region:
    name: str
    nation: str | None
    stance: Stance | None  # Only a neutral country has one.
    violated_by: set[str] = field(default_factory=set)  # Axis nations.


@dataclass(slots=True)
class Hex:
    name: str
    terrain: str = "unlisted"
    region: str | None = None
    centre: int | None = None
    pacific: bool = False
    adjacent: list[str] = field(default_factory=list)
    holder: Side | None = None
    forfeited: bool = False  # GW-8
    cut_off: bool = False  # GW-13


@dataclass(kw_only=True, slots=True)
class Stack:
    units: Force = field(default_factory=dict)
    idle: Force = field(default_factory=dict)  # Those of them that are not maintained.

    @property
    def maintained(self) -> Force:
        return minus(self.units, self.idle)

    def add(self, other: "Stack") -> None:
        self.units, self.idle = plus(self.units, other.units), plus(self.idle, other.idle)

    def take(self, wanted: Force, *, idle_first: bool = False) -> "Stack":
        units = common(wanted, self.units)
        idle = common(units, self.idle) if idle_first else minus(units, self.maintained)
        self.units, self.idle = minus(self.units, units), minus(self.idle, idle)
        return Stack(units=units, idle=idle)


@dataclass(kw_only=True, slots=True)
class Fleet(Stack):
    nation: str
    hex: str
    sealed: Force | None = None  # Its ships, as last sealed in the log.
    shown: Force | None = None  # What everybody has seen of it in this phase.
    movement_spent: int = 0
    searched_for: set[str] = field(default_factory=set)
    attacked: set[str] = field(default_factory=set)
    withdrawn: bool = False

    @property
    def ships(self) -> Points:
        return self.units.get(self.nation, {})


@dataclass(slots=True)
class Battle:
    attacker: Side
    stacks: dict[str, Force]  # What attacks, by the hex that it comes from.
    overrun: bool
    step: LandStep
    stand_fast: bool = False
    must_retreat: bool = False
    owed: int = 0
    counterattacked: str = ""


@dataclass(slots=True)
class Engagement:
    """Kept under the phasing fleet's ID."""

    target: str  # Empty when that fleet is only passing.
    step: NavalStep
    watchers: list[str] = field(default_factory=list)  # Those that may yet fire on the passing fleet.
    path: list[str] = field(default_factory=list)
    owed: dict[str, int] = field(default_factory=dict)
    lost: dict[str, int] = field(default_factory=dict)


@dataclass(kw_only=True, slots=True)
class State(TableGame):
    slots = SLOTS
    settings: WarSettings
    island_forts: int
    last_turn: int
    open_map: bool
    build_costs: Points
    nations: dict[str, Nation]
    regions: dict[str, Region]
    hexes: dict[str, Hex]
    stacks: dict[str, Stack]
    fleets: Pieces[Fleet]
    fleet_names: dict[str, str] = field(default_factory=dict)  # They outlast their fleets.
    turn: int = 1
    side: Side = "axis"
    phase: Phase = "maintenance"
    attacks_closed: bool = False
    battles: dict[str, Battle] = field(default_factory=dict)  # Of this phase, by the hex attacked.
    engagements: dict[str, Engagement] = field(default_factory=dict)
    cut_short: list[str] = field(default_factory=list)  # Only a ruling can end a phase in mid-exchange.

    def name_of(self, key: str) -> str | None:
        return "Allied staff" if key == staff_of("allies") else None

    def fleet_name(self, key: str) -> str:
        return self.fleet_names.get(key) or titled(key)

    def hex(self, key: str) -> Hex:
        return self.hexes.get(key) or Hex(key)

    def stack(self, key: str) -> Stack:
        return self.stacks.get(key) or Stack()

    def nations_of(self, side: Side) -> list[str]:
        return [key for key, nation in self.nations.items() if nation.side == side]

    def side_of(self, fleet: str) -> Side:
        return self.nations[self.fleets[fleet].nation].side

    def owner_of(self, key: str) -> str | None:
        region = self.hex(key).region
        return self.regions[region].nation if region else None

    def land(self, key: str, side: Side) -> Force:
        return part(self.stack(key).units, LAND, self.nations_of(side))

    def able(self, key: str, side: Side) -> Force:
        """The side's points in a hex that can move, attack or counterattack (GW-3, GW-13, GW-15)."""
        awake = [nation for nation in self.nations_of(side) if not self.inactive(nation, key)]
        force = part(self.stack(key).maintained, nations=awake)
        return part(force, ["fort"]) if self.hex(key).cut_off else force

    def inactive(self, nation: str, key: str) -> bool:
        return nation == USA and self.hex(key).pacific and JAPAN not in self.nations[USA].enemies

    def touching(self, one: str, other: str) -> bool:
        """Where the scenario does not say, the players' word is taken."""
        near, far = self.hex(one).adjacent, self.hex(other).adjacent
        return one == other or other in near or not (near and far)

    def attackers(self, battle: Battle) -> dict[str, Force]:
        left = {
            key: common(force, part(self.stack(key).units, MOBILE)) for key, force in battle.stacks.items()
        }
        return {key: force for key, force in left.items() if force}

    def in_play(self, nation: str) -> Points:
        everywhere = (*self.stacks.values(), *self.fleets.values())
        return plus(*({nation: each.units[nation]} for each in everywhere if nation in each.units)).get(
            nation, {}
        )

    def spell(self, force: Force) -> str:
        return (
            listed(f"{spelt(points)} ({self.nations[key].name})" for key, points in force.items())
            if force
            else "nothing"
        )

    def put(self, key: str, arriving: Stack) -> None:
        if arriving.units:
            self.stacks.setdefault(key, Stack()).add(arriving)
            self.occupy(key, arriving.units)

    def take(self, key: str, wanted: Force, *, idle_first: bool = False) -> Stack:
        taken = self.stack(key).take(wanted, idle_first=idle_first)
        if not self.stack(key).units:
            self.stacks.pop(key, None)
        return taken

    def occupy(self, key: str, force: Force) -> None:
        for nation in part(force, LAND):
            self.hex(key).holder = self.nations[nation].side

    def sink(self, key: str, ships: Force) -> None:
        if fleet := self.fleets.get(key):
            fleet.take(ships, idle_first=True)
            fleet.shown = fleet.shown and minus(fleet.shown, ships)
            if not fleet.units:
                del self.fleets[key]

    def count_losses(self, force: Force) -> None:
        """Combat losses are what war entry turns on (GW-14, GW-15)."""
        for key, points in force.items():
            nation, land = self.nations[key], strength(part(force, LAND, [key]))
            nation.lost += sum(points.values())
            if land and self.side == "axis":
                by_turn = nation.land_lost_in_axis_turns
                by_turn[self.turn] = by_turn.get(self.turn, 0) + land
