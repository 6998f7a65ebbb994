"""What a group brings: its nations, the hexes that matter to these rules, and the opening forces."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.global_war.forces import (
    MOST_NATIONS,
    SHIPS,
    Kind,
    SentForce,
    SentPoints,
    lines,
    part,
    strength,
    tidy,
)
from rules.global_war.settings import WarSettings
from rules.malformed import Inconsistent
from rules.ruleset import Scenario
from rules.values import Count, Id, Name, Strict

Side = Literal["axis", "allies"]
Footing = Literal["peace", "limited", "full"]

# The rules name these nations and regions, so a scenario that has them must use these IDs.
GERMANY, ITALY, JAPAN, COMMONWEALTH, USSR, USA = "germany", "italy", "japan", "commonwealth", "ussr", "usa"
SWEDEN, TURKEY, BRITAIN, SIBERIA, SUEZ, GIBRALTAR = (
    "sweden",
    "turkey",
    "britain",
    "siberia",
    "suez",
    "gibraltar",
)
NAMED_SIDES = dict.fromkeys((GERMANY, ITALY, JAPAN), "axis") | dict.fromkeys(
    (COMMONWEALTH, USSR, USA), "allies"
)

ISLAND_FORTS = 6  # GW-13
MOST_HEXES = 5000
MOST_FLEETS = 200
# Stand-ins of our own: the printed game has its own prices.
BUILD_COSTS: dict[Kind, int] = {
    "infantry": 1,
    "mechanized": 3,
    "fort": 1,
    "air": 2,
    "bomber": 4,
    "submarine": 2,
    "asw": 2,
    "surface_a": 8,
    "surface_b": 6,
}


class NationSetup(Strict):
    name: Name
    side: Side
    war: Footing = "full"
    peacetime_percent: Annotated[int, Field(ge=0, le=100)] = Field(
        50, description="How much of its centres' output it gets until full war."
    )
    unbuilt: SentPoints = Field({}, description="The counters that it has besides those in play.")
    turns_of_combat: Count = Field(0, description="Full turns of land combat before the scenario opens.")


class RegionSetup(Strict):
    name: Name
    nation: Id | None = Field(None, description="Whose territory it is. A neutral country has none.")


class MapHex(Strict):
    name: Name | None = None
    terrain: Literal["land", "port", "small_island", "sea"] = Field(
        "land", description="A small island is a port too."
    )
    region: Id | None = None
    centre: Count | None = Field(None, description="A centre's output. A supply centre has 0.")
    pacific: bool = False
    adjacent: Annotated[tuple[Id, ...], Field(max_length=12)] = Field(
        (), description="Saying it on one of two hexes is enough. With none, the players' word is taken."
    )


class FleetSetup(Strict):
    name: Name | None = None
    nation: Id
    hex: Id
    ships: SentPoints


class WarScenario(Scenario):
    turns: Annotated[int, Field(ge=1, le=1000)] = 23
    nations: Annotated[dict[Id, NationSetup], Field(min_length=2, max_length=MOST_NATIONS)]
    regions: Annotated[dict[Id, RegionSetup], Field(max_length=200)] = {}
    hexes: Annotated[dict[Id, MapHex], Field(max_length=MOST_HEXES)] = {}
    open_map: bool = Field(False, description="Play may use hexes that are not listed, as plain land or sea.")
    stacks: Annotated[dict[Id, SentForce], Field(max_length=MOST_HEXES)] = {}
    fleets: Annotated[dict[Id, FleetSetup], Field(max_length=MOST_FLEETS)] = {}
    build_costs: SentPoints = Field(
        BUILD_COSTS, description="For each point. A kind left out cannot be built."
    )
    settings: WarSettings = WarSettings()

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if faults := [
            *self._nation_faults(),
            *self._map_faults(),
            *self._stack_faults(),
            *self._fleet_faults(),
        ]:
            raise Inconsistent(faults)
        return self

    def _nation_faults(self) -> Iterator[tuple[str, str]]:
        if len({nation.side for nation in self.nations.values()}) < 2:
            yield "nations", "each side needs a nation"
        for key, nation in self.nations.items():
            if NAMED_SIDES.get(key, nation.side) != nation.side:
                yield f"nations.{key}.side", f"should be {NAMED_SIDES[key]}"
        for key, region in self.regions.items():
            if region.nation and region.nation not in self.nations:
                yield f"regions.{key}.nation", f"'{region.nation}' is not a nation"

    def _map_faults(self) -> Iterator[tuple[str, str]]:
        for key, place in self.hexes.items():
            if place.region and place.region not in self.regions:
                yield f"hexes.{key}.region", f"'{place.region}' is not a region"
            if place.terrain == "sea" and (place.region or place.centre is not None):
                yield f"hexes.{key}.terrain", "a sea hex has no region and no centre"
            for other in place.adjacent:
                if other == key or other not in self.hexes:
                    yield f"hexes.{key}.adjacent", f"'{other}' is not another listed hex"

    def _stack_faults(self) -> Iterator[tuple[str, str]]:
        for key, sent in self.stacks.items():
            force, field = tidy(sent), f"stacks.{key}"
            yield from self._ground_faults(field, key, unfit="sea")
            yield from ((field, f"'{each}' is not a nation") for each in sent if each not in self.nations)
            if len({self.nations[each].side for each in force if each in self.nations}) > 1:
                yield field, "both sides cannot start in one hex"
            if part(force, SHIPS):
                yield field, "ships go in fleets"
            island = key in self.hexes and self.hexes[key].terrain == "small_island"
            if island and strength(part(force, ["fort"])) > ISLAND_FORTS:
                yield field, f"a small island holds at most {ISLAND_FORTS} fort points (GW-13)"

    def _fleet_faults(self) -> Iterator[tuple[str, str]]:
        for key, fleet in self.fleets.items():
            yield from self._ground_faults(f"fleets.{key}.hex", fleet.hex, unfit="land")
            if fleet.nation not in self.nations:
                yield f"fleets.{key}.nation", f"'{fleet.nation}' is not a nation"
            kinds = {kind for _, kind, _ in lines(tidy({fleet.nation: fleet.ships}))}
            if not kinds or kinds - set(SHIPS):
                yield f"fleets.{key}.ships", "should have ships, and nothing else"

    def _ground_faults(self, field: str, key: str, unfit: str) -> Iterator[tuple[str, str]]:
        if key not in self.hexes and not self.open_map:
            yield field, f"'{key}' is not a listed hex"
        elif key in self.hexes and self.hexes[key].terrain == unfit:
            yield field, f"'{key}' is a {unfit} hex"
