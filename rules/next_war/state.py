"""The position. Losses and spending are kept as running totals, so that a correction carries forward."""

import re
from dataclasses import dataclass, field
from typing import Literal

from rules.next_war.scenario import Arm, BaseGame, Flak, HouseRules, Kind, Side
from rules.next_war.stand_ins import SLOTS
from rules.prose import titled
from rules.refusals import Pieces
from rules.tables import TableGame
from rules.turns import OrderOfPlay, this_turn

Phase = Literal["air", "pact", "nato"]
SIDES: dict[Side, str] = {"nato": "NATO", "pact": "the Pact"}  # Within a sentence.
SIDE_NAMES: dict[str, str] = {"nato": "NATO", "pact": "Warsaw Pact"}
PHASE_NAMES = {"air": "the air phase", "pact": "the Pact's phase", "nato": "NATO's phase"}
PLAY = OrderOfPlay[Phase](("air", "pact", "nato"), PHASE_NAMES.__getitem__)
FLAK: tuple[Flak, ...] = ("D", "C", "B", "A")  # Weakest first.


def enemy_of(side: Side) -> Side:
    return "pact" if side == "nato" else "nato"


def nation_name(nation: str) -> str:
    return "US" if nation == "us" else titled(nation)


@dataclass(kw_only=True, slots=True)
class Piece:
    name: str
    side: Side
    steps: int
    lost: int = 0

    @property
    def left(self) -> int:
        return max(self.steps - self.lost, 0)


@dataclass(kw_only=True, slots=True)
class Unit(Piece):
    nation: str
    kind: Kind
    arm: Arm
    counter: str
    hex: str
    cadre: int  # While it is new, the lowest that it can be.
    cadre_up_to: int | None = None  # While it is new.
    lodged: int | None = None  # The secret.
    full_ammo: int
    full_flak_ammo: int
    ammo: int
    flak_ammo: int
    tank_regiment: str
    mechanized_regiment: str
    supplied: bool = True
    fuel_1: bool = False
    tactical: bool = True
    fatigue: int = 0
    jammed: bool = False
    shaken: bool = False
    suppressed: bool = False
    attacked: bool = False  # In this phase.
    resupplied: bool = False  # In this turn.
    tried: bool = False  # It has fought.
    aboard: str | None = None
    reorganised: bool = False  # Other counters have taken its place.

    @property
    def left(self) -> int:
        return 0 if self.reorganised else max(self.steps - self.lost, 0)

    @property
    def attack(self) -> int:
        return int(re.split("[A-D]", self.counter)[0])

    @property
    def defence(self) -> int:
        return int(re.split("[A-D]", self.counter)[1])

    @property
    def printed_flak(self) -> Flak:
        return next(flak for flak in FLAK if flak in self.counter)

    @property
    def spends_flak_ammo(self) -> bool:
        """NW-16"""
        return self.kind == "air_defence" or self.printed_flak in ("A", "B")

    @property
    def flak(self) -> Flak | None:
        """The class that it fires as, if it can fire (NW-23)."""
        if self.flak_ammo or not self.spends_flak_ammo:
            return self.printed_flak
        return "C" if (self.side, self.kind) == ("pact", "division") else None

    @property
    def true_cadre(self) -> int:
        return self.lodged or self.cadre

    @property
    def size(self) -> str:
        """NW-17"""
        if (self.nation, self.kind) == ("soviet", "engineers"):
            return "brigade"
        return self.kind if self.kind in ("division", "brigade", "regiment") else "support"


@dataclass(kw_only=True, slots=True)
class Squadron(Piece):
    kind: Literal["plane", "helicopter", "transport"]
    air: int
    ground: int
    naval: int
    airfield: str | None
    damaged: bool = False  # Half a step.
    aborted: bool = False

    @property
    def halves_left(self) -> int:
        return max(2 * self.left - self.damaged, 0)

    def hit(self, halves: int) -> None:
        self.lost, half = divmod(2 * self.lost + self.damaged + halves, 2)
        self.damaged = bool(half)


@dataclass(kw_only=True, slots=True)
class Ship(Piece):
    hex: str
    submarine: bool
    attack: int
    printed_defence: int
    printed_ew: int
    flak: Flak | None
    sweep: int
    full_mines: int
    mines: int
    transport: bool
    submerged: bool = False
    spotted: bool = False
    engaged: Literal["in_hex", "adjacent"] | None = None  # It has fought a round in this phase.

    @property
    def surfaced(self) -> bool:
        return self.submarine and not self.submerged

    @property
    def defence(self) -> int:
        """NW-21"""
        return 1 if self.surfaced else self.printed_defence

    @property
    def ew(self) -> int:
        """NW-21"""
        return self.printed_ew // 2 if self.surfaced else self.printed_ew


@dataclass(kw_only=True, slots=True)
class Site:
    name: str
    kind: Literal["airfield", "port"]
    hex: str
    side: Side
    damaged: bool = False


@dataclass(kw_only=True, slots=True)
class State(TableGame):
    slots = SLOTS
    settings: HouseRules
    base_game: BaseGame
    units: Pieces[Unit]
    squadrons: Pieces[Squadron]
    ships: Pieces[Ship]
    sites: dict[str, Site]
    mines: dict[str, int]
    highest_mine_level: int
    turn: int = 1
    phase: Phase = "air"
    no_zoc: list[str] = field(default_factory=list)
    contaminated: list[str] = field(default_factory=list)
    # By the side that is hindered, then by hex.
    penalties: dict[Side, dict[str, int]] = field(default_factory=lambda: {side: {} for side in SIDES})
    replacements: dict[str, int] = field(default_factory=dict)  # By nation.

    def name_of(self, key: str) -> str | None:
        return SIDE_NAMES.get(key)

    @property
    def when(self) -> str:
        """For a roll's label."""
        return this_turn(self)

    def units_in(self, hex: str, side: Side) -> dict[str, Unit]:
        return {
            key: unit
            for key, unit in self.units.items()
            if unit.hex == hex and unit.side == side and unit.left and not unit.aboard
        }

    def ships_in(self, hex: str, side: Side) -> dict[str, Ship]:
        return {
            key: ship
            for key, ship in self.ships.items()
            if (ship.hex, ship.side) == (hex, side) and ship.left
        }

    def closed(self, site: Site) -> bool:
        """NW-19"""
        return site.damaged or (site.kind == "airfield" and site.hex in self.no_zoc)
