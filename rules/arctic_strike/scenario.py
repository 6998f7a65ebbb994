"""What an organiser brings: two sides, their aircraft, the order of battle and perhaps a map."""

from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from rules.arctic_strike.map import ARCTIC, Map, repeats
from rules.arctic_strike.settings import HouseRules
from rules.malformed import Inconsistent
from rules.prose import listed
from rules.ruleset import Scenario
from rules.seats import head_table
from rules.values import Id, Name, Strict

MOST_SQUADRONS = 15  # AS-2
MOST_BATTLEGROUPS = 200
MOST_UNIT_TYPES = 20_000


class AirRole(StrEnum):
    CLOSE_SUPPORT = "close_support"
    INTERDICTION = "interdiction"
    TRANSPORT = "transport"


class Arm(StrEnum):
    VEHICLE = "vehicle"
    INFANTRY = "infantry"
    GUN = "gun"
    ROCKET_LAUNCHER = "rocket_launcher"
    HEAVY_ROCKET = "heavy_rocket"
    RECCE = "recce"
    EW = "ew"
    REPAIR = "repair"
    MEDICAL = "medical"


Kind = Literal["infantry", "armoured", "artillery", "airborne"]


class AirCard(Strict):
    id: Id
    name: Name
    role: AirRole


class SideSetup(Strict):
    name: Name
    fighter_squadrons: Annotated[int, Field(ge=0, le=MOST_SQUADRONS)]
    air_cards: Annotated[tuple[AirCard, ...], Field(max_length=100)] = ()


class RosterUnit(Strict):
    name: Name
    arm: Arm
    count: Annotated[int, Field(ge=1, le=1000)]
    calibre_mm: Annotated[int, Field(ge=1, le=1000)] | None = None

    @model_validator(mode="after")
    def _a_gun_has_a_calibre(self) -> Self:
        if self.arm is Arm.GUN and self.calibre_mm is None:
            raise Inconsistent([("calibre_mm", "a gun needs its calibre, which sets its reach (AS-25)")])
        return self


class RosterBattlegroup(Strict):
    id: Id
    name: Name
    side: Id
    table: Id
    kind: Kind
    cv: Annotated[int, Field(ge=2, le=12)]
    breakpoint: Annotated[int, Field(ge=1, le=1000)]
    units: Annotated[tuple[RosterUnit, ...], Field(max_length=MOST_UNIT_TYPES)] = ()

    def faults(self, sides: Collection[str], rear_of: Mapping[str, str | None]) -> Iterator[tuple[str, str]]:
        """What is wrong with it, given the sides and whose rear each table is."""
        if any(seat.name == self.id for seat in head_table(sides)):
            yield "id", f"'{self.id}' is the name of another seat"
        if self.side not in sides:
            yield "side", f"'{self.side}' is not a side; the sides are {listed(sides)}"
        if self.table not in rear_of:
            yield "table", f"'{self.table}' is not a table; the tables are {listed(rear_of)}"
        elif rear_of[self.table] not in (None, self.side):
            yield "table", f"'{self.table}' is the other side's rear table"
        yield from repeats("units", "unit", [unit.name.casefold() for unit in self.units])


SideId = Annotated[Id, StringConstraints(max_length=32)]


class ArcticScenario(Scenario):
    sides: Annotated[dict[SideId, SideSetup], Field(min_length=2, max_length=2)]
    battlegroups: Annotated[tuple[RosterBattlegroup, ...], Field(max_length=MOST_BATTLEGROUPS)] = ()
    map: Map = ARCTIC
    settings: HouseRules = HouseRules()

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        cards = [card.id for side in self.sides.values() for card in side.air_cards]
        rear_of = {table.id: table.rear_of for table in self.map.tables}
        faults = [
            *self.map.faults(self.sides),
            *repeats("sides", "air card", cards),
            *repeats("battlegroups", "battlegroup", [group.id for group in self.battlegroups]),
            *(
                (f"battlegroups.{number}.{field}", message)
                for number, group in enumerate(self.battlegroups)
                for field, message in group.faults(self.sides, rear_of)
            ),
        ]
        if faults:
            raise Inconsistent(faults)
        return self
