"""Everything that Arctic Strike remembers, secrets included."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from rules.arctic_strike.scenario import AirRole, Arm
from rules.arctic_strike.settings import HouseRules
from rules.refusals import Pieces
from rules.ruleset import Game
from rules.turns import OrderOfPlay

LORIS = 3  # AS-13
BASE_HITS = 6  # AS-17


class Superiority(StrEnum):
    PENDING = "pending"
    UNCONTESTED = "uncontested"
    CONTESTED = "contested"
    PARTIAL = "partial"
    FULL = "full"
    SUPREMACY = "supremacy"


@dataclass(slots=True)
class Sky:
    name: str
    table: str
    status: Superiority = Superiority.PENDING
    holder: str | None = None


@dataclass(slots=True)
class Allocation:
    hour: int
    squadrons: dict[str, int]
    forfeit: bool = False


@dataclass(slots=True)
class Strike:
    hour: int
    sector: str
    note: str | None
    flown: bool = False


@dataclass(slots=True)
class Side:
    name: str
    squadrons: int
    face_down: Allocation | None = None
    last_allocation: Allocation | None = None  # The last one revealed that was not a forfeit.
    flights_hour: int = 0  # The last hour for which it drew cards.
    strikes: dict[str, Strike] = field(default_factory=dict)


@dataclass(slots=True)
class Card:
    name: str
    side: str
    role: AirRole
    place: Literal["deck", "hand", "down", "lost"] = "deck"  # Down: lost, but back at the bell.
    battlegroup: str | None = None
    flown: bool = False
    last_served: tuple[int, str | None] | None = None  # Hour and battlegroup, for a loss reported late.


@dataclass(slots=True)
class TableState:
    name: str
    rear_of: str | None
    adjacent: tuple[str, ...]
    falls_back_to: dict[str, str]
    players: tuple[str, str]
    naval_gunfire: list[str]
    closed_to_naval_gunfire: bool
    player_turns: int = 0  # How many have ended.

    @property
    def turn(self) -> int:
        return OrderOfPlay(self.players).reached(self.player_turns)[0]

    @property
    def to_play(self) -> str:
        return OrderOfPlay(self.players).reached(self.player_turns)[1]


@dataclass(slots=True)
class Base:
    loris: int = 0  # At the base, or driving back from it.
    hits: int = 0
    suppressed: bool = False
    lost: bool = False
    in_contact: bool = True


@dataclass(slots=True)
class Transit:
    to: str
    main: str  # The table whose turns it counts.
    rear: str
    turns_left: int


@dataclass(slots=True)
class Unit:
    """One line of the roster."""

    arm: Arm
    count: int
    calibre_mm: int | None
    lost: int = 0
    hits: int = 0  # On a medical unit.
    available: bool = True  # For fire missions.
    acted: int = 0  # How many have used this turn's recce action.

    @property
    def left(self) -> int:
        return self.count - self.lost


Pool = Literal["vehicles", "infantry"]
POOLS: dict[Pool, Arm] = {"vehicles": Arm.VEHICLE, "infantry": Arm.INFANTRY}


@dataclass(slots=True)
class Casualties:
    """Some of a battlegroup's units: by their name on the roster, or only counted."""

    named: dict[str, int] = field(default_factory=dict)
    unnamed: dict[Pool, int] = field(default_factory=dict)


@dataclass(slots=True)
class Hours:
    """A set of hours as bits, so that a long game's state stays small."""

    words: list[int] = field(default_factory=list)

    def add(self, hour: int) -> None:
        word, bit = divmod(hour, 60)
        if word >= len(self.words):
            self.words += [0] * (word + 1 - len(self.words))
        self.words[word] |= 1 << bit

    def __contains__(self, hour: int) -> bool:
        word, bit = divmod(hour, 60)
        return word < len(self.words) and bool(self.words[word] >> bit & 1)


@dataclass(slots=True)
class Battlegroup:
    name: str
    side: str
    table: str  # While in transit, the one that it left.
    kind: str
    cv: int
    breakpoint: int
    units: Pieces[Unit]
    loris: int  # With the CO.
    loris_lost: int = 0
    base: Base = field(default_factory=Base)
    fought: set[int] = field(default_factory=set)  # Hours reported, and not yet charged.
    charged: Hours = field(default_factory=Hours)
    unpaid: int = 0  # The last hour of combat for which it had no LORI left.
    transit: Transit | None = None
    must_deploy: bool = False
    unnamed_losses: dict[Pool, int] = field(default_factory=dict)
    recovering: Casualties = field(default_factory=Casualties)  # Still lost, but back in the morning.
    recovery_rolls: dict[Pool, int] = field(default_factory=dict)  # Made tonight.
    break_test_due: bool = False
    broken: bool = False
    broke_in: tuple[int, str] | None = None  # The hour and the table.
    rally_tried: bool = False
    regrouped: bool = False
    has_co: bool = True
    co_replaced: bool = False
    boost: Literal["recce", "eccm"] | None = None
    jamming: Literal["coming", "in_force"] | None = None

    def strength(self, pool: Pool) -> int:
        return sum(unit.count for unit in self.units.values() if unit.arm is POOLS[pool])

    def lost(self, pool: Pool) -> int:
        named = sum(unit.lost for unit in self.units.values() if unit.arm is POOLS[pool])
        return named + self.unnamed_losses.get(pool, 0)

    @property
    def units_lost(self) -> int:
        return sum(unit.lost for unit in self.units.values()) + sum(self.unnamed_losses.values())

    def add_losses(self, units: Casualties, sign: int = 1) -> None:
        for name, number in units.named.items():
            self.units[name].lost += sign * number
        for pool, number in units.unnamed.items():
            self.unnamed_losses[pool] = self.unnamed_losses.get(pool, 0) + sign * number

    def leave_table(self) -> None:
        """What lasts only for a turn of one table does not travel."""
        self.boost = self.jamming = None
        for unit in self.units.values():
            unit.acted = 0

    @property
    def airborne(self) -> bool:
        return self.kind == "airborne"


@dataclass(kw_only=True, slots=True)
class State(Game):
    settings: HouseRules
    sides: dict[str, Side]
    sectors: dict[str, Sky]
    tables: dict[str, TableState]
    cards: dict[str, Card]
    battlegroups: Pieces[Battlegroup]
    loris_issued: int  # To each battlegroup, a latecomer's too.
    most_squadrons: int
    day: int = 1
    free_hours: set[int] = field(default_factory=set)  # Part-hours whose combat is not charged.
    hour_to_allocate: int = 1
    revealed: dict[str, dict[str, int]] = field(default_factory=dict)  # This hour's squadrons, by side.

    def name_of(self, key: str) -> str | None:
        named = self.battlegroups.get(key) or self.sides.get(key)
        return named.name if named else None

    def enemy_of(self, side: str) -> str:
        return next(other for other in self.sides if other != side)
