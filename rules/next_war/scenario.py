"""What an organiser sets up: the forces, and the numbers that the article leaves to the printed rules."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from rules.malformed import Inconsistent
from rules.ruleset import Scenario, Settings
from rules.values import Id, Name, Strict, pattern

Side = Literal["nato", "pact"]
Flak = Literal["A", "B", "C", "D"]
Terrain = Literal["clear", "rough", "woods", "urban", "city", "mountain"]
River = Literal["none", "minor", "major"]
Arm = Literal["mechanized", "tank", "airborne", "other"]
Kind = Literal[
    "division", "brigade", "regiment", "special_forces", "base", "hq", "artillery", "air_defence", "engineers"
]
COMBAT: tuple[Kind, ...] = ("division", "brigade", "regiment")
SUPPORT: tuple[Kind, ...] = ("artillery", "air_defence", "engineers")
SUPPORT_CADRE = 5


def _tidied(typed: object) -> str:
    """`c 27.01` is `C2701`."""
    return re.sub(r"[ .](?=\d\d)", "", str(typed).strip().upper())


_HEX = pattern(r"^[A-Z]{1,2}[0-9]{4}$", "a map's letter and four digits, such as C2701")
_PRINTED = pattern(r"^[0-9]{1,2}[A-D][1-9][0-9]?$", "attack, flak and defence, such as 13B15")
Hex = Annotated[str, StringConstraints(pattern=_HEX), BeforeValidator(_tidied), Field(examples=["C2701"])]
Printed = Annotated[
    str,
    StringConstraints(pattern=_PRINTED),
    BeforeValidator(_tidied),
    Field(description="Attack, flak and defence, as printed: 13B15."),
]
Cadre = Annotated[int, Field(ge=1, le=9)]
Rating = Annotated[int, Field(ge=0, le=99)]
Points = Annotated[int, Field(ge=0, le=20)]
Steps = Annotated[int, Field(ge=1, le=6)]
Drm = Annotated[int, Field(ge=-20, le=20)]
MineLevel = Annotated[int, Field(ge=1, le=6)]


class HouseRules(Settings):
    bloodier_air_war: bool = Field(False, description="NW-7: both sides add 3 steps in air combat.")
    nato_air_edge: bool = Field(False, description="NW-7: NATO adds 3 steps in air combat.")


class BaseGame(Strict):
    """Values of the printed rules that the article does not give. Every default is ours."""

    terrain: dict[Terrain, Drm] = Field({}, description="DRMs that replace ours.")
    river: dict[River, Drm] = Field({}, description="DRMs that replace ours.")
    unsupplied: Points = Field(2, description="This and the next five are DRMs against whoever suffers them.")
    chemical: Points = 2
    ew: Points = 1
    engineers: Points = 1
    first_turn: Points = 2
    wave_assault: Points = 1
    no_ammo_drm: Points = Field(2, description="Case 8.46: the DRM against a Pact attack without ammo.")
    no_ammo_steps: Points = Field(0, description="Case 8.46: the steps that each such attacker loses.")
    supply_range: Annotated[int, Field(ge=1, le=200)] = 12
    search_finds_on: Annotated[int, Field(ge=1, le=6)] = Field(3, description="This or less, on one die.")
    replacement_cost: Annotated[int, Field(ge=1, le=20)] = Field(2, description="Points for one step.")

    def terrain_drm(self, terrain: Terrain) -> int:
        ours = {"clear": 0, "rough": 1, "woods": 1, "urban": 2, "city": 3, "mountain": 4}
        return self.terrain.get(terrain, ours[terrain])

    def river_drm(self, river: River) -> int:
        return self.river.get(river, {"none": 0, "minor": 1, "major": 3}[river])


class Listed(Strict):
    id: Annotated[Id, Field(max_length=50)]  # Leaves room for the suffix of a regiment.
    name: Name
    side: Side


class ListedUnit(Listed):
    nation: Id = Field(description="The rules single out `soviet` and `french`.")
    kind: Kind
    arm: Arm = "other"
    counter: Printed
    hex: Hex
    steps: Steps = 2
    cadre: Cadre = SUPPORT_CADRE
    cadre_up_to: Cadre | None = Field(None, description="Makes it a new rating, from `cadre` to this.")
    ammo: Points = 3
    flak_ammo: Points = 2
    tank_regiment: Printed = "4D2"
    mechanized_regiment: Printed = Field("2D2", description="For a division that case 12.14 does not list.")

    def faults(self) -> Iterator[tuple[str, str]]:
        if self.cadre_up_to is not None and self.cadre_up_to <= self.cadre:
            yield "cadre_up_to", "should be more than cadre"
        if self.kind in SUPPORT and (self.cadre, self.cadre_up_to) != (SUPPORT_CADRE, None):
            yield "cadre", "should be 5 for a support unit (NW-17)"


class ListedSquadron(Listed):
    kind: Literal["plane", "helicopter", "transport"] = "plane"
    air: Rating = 0
    ground: Rating = 0
    naval: Rating = 0
    steps: Steps = 2
    airfield: Id | None = None


class ListedShip(Listed):
    hex: Hex
    submarine: bool = False
    attack: Rating = 0
    defence: Rating = 1
    ew: Annotated[int, Field(ge=0, le=5)] = 0
    flak: Flak | None = None
    sweep: Points = 0
    mines: Points = 0
    transport: bool = False
    steps: Steps = 2


class ListedSite(Listed):
    kind: Literal["airfield", "port"]
    hex: Hex


class NextWarScenario(Scenario):
    settings: HouseRules = HouseRules()
    base_game: BaseGame = BaseGame()
    units: Annotated[tuple[ListedUnit, ...], Field(max_length=1000)] = ()
    squadrons: Annotated[tuple[ListedSquadron, ...], Field(max_length=500)] = ()
    ships: Annotated[tuple[ListedShip, ...], Field(max_length=500)] = ()
    sites: Annotated[tuple[ListedSite, ...], Field(max_length=200)] = ()
    mines: Annotated[dict[Hex, MineLevel], Field(max_length=500)] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if faults := list(self._faults()):
            raise Inconsistent(faults)
        return self

    def _faults(self) -> Iterator[tuple[str, str]]:
        for part in ("units", "squadrons", "ships", "sites"):
            seen = Counter[str]()
            for index, each in enumerate(getattr(self, part)):
                seen[each.id] += 1
                if seen[each.id] > 1:
                    yield f"{part}.{index}.id", f"'{each.id}' is used twice"
        for index, unit in enumerate(self.units):
            yield from ((f"units.{index}.{field}", message) for field, message in unit.faults())
        airfields = {(site.id, site.side) for site in self.sites if site.kind == "airfield"}
        for index, squadron in enumerate(self.squadrons):
            if squadron.airfield and (squadron.airfield, squadron.side) not in airfields:
                yield f"squadrons.{index}.airfield", f"its side has no airfield '{squadron.airfield}'"
