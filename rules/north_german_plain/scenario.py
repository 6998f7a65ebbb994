"""What an organiser brings: a map, two armies, objectives, and the figures that the variant leaves open."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator
from pydantic_core import to_json

from rules.malformed import Inconsistent, M
from rules.north_german_plain.hexes import Facing, Hex
from rules.north_german_plain.map import Columns, Faults, HexMap
from rules.north_german_plain.units import ARTILLERY, STACKING_LIMIT, STEPS, Alliance, UnitKind, UnitSize
from rules.ruleset import Scenario, Settings
from rules.values import Count, Face, Id, Json, Name, Strict

MOST_UNITS = 500
_HEX = re.compile("[0-9]{4}")
Rating = Annotated[int, Field(ge=0, le=99)]
SupportKind = Literal["air", "chemical", "ew"]
SUPPORT: dict[SupportKind, str] = {"air": "air", "chemical": "chemical", "ew": "EW"}


class ArmySetup(Strict):
    name: Name
    pools: dict[SupportKind, Count] = Field({}, description="Support points for the whole game.")
    disengages_on: Face = Field(3, description="The least roll of one die that breaks contact.")


class Armies(Strict):
    nato: ArmySetup
    pact: ArmySetup


class CounterSetup(Strict):
    id: Id
    name: Name
    side: Alliance
    size: UnitSize
    kind: UnitKind
    mobile: Rating
    close: Rating
    movement: Annotated[int, Field(ge=0, le=60)]
    range: Rating = Field(0, description="In hexes. Artillery has one, and nothing else does.")
    hex: Hex
    facing: Facing


class ObjectiveHex(Strict):
    name: Name
    points: Annotated[int, Field(ge=1, le=1000)]
    held_by: Alliance | None = None


class Disengagement(Strict):
    when: Literal["in_enemy_zone", "facing_each_other", "never"] = Field(
        "in_enemy_zone", description="Where a unit must start its move to need the roll."
    )
    exempt: Annotated[tuple[UnitKind, ...], Field(max_length=20)] = ()


class ColumnShifts(Strict):
    """Columns for an attack on a flank or the rear, and for each point of support."""

    flank: Columns = 1
    rear: Columns = 2
    air: Columns = 1
    chemical: Columns = 2
    ew: Columns = 1
    most_points: Columns = Field(2, description="Of each kind, for one side in one combat.")


class PlainScenario(Scenario):
    turns: Annotated[int, Field(ge=1, le=1000)]
    first_player: Alliance = "pact"
    sides: Armies
    map: HexMap
    units: Annotated[tuple[CounterSetup, ...], Field(max_length=MOST_UNITS)]
    objectives: Annotated[dict[Hex, ObjectiveHex], Field(max_length=100)] = {}
    disengagement: Disengagement = Disengagement()
    shifts: ColumnShifts = ColumnShifts()
    settings: Settings = Settings()

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        if faults := list(_faults(self.map, self.units, self.objectives, self.sides)):
            raise Inconsistent(faults)
        return self

    @classmethod
    def faults_among_sound_parts(cls, sent: Json) -> Faults:
        units, objectives = sent.get("units"), sent.get("objectives")
        return _faults(
            _sound(HexMap, sent.get("map")),
            [_sound(CounterSetup, each) for each in units[:MOST_UNITS]]
            if isinstance(units, list)
            else [None],
            filter(_HEX.fullmatch, objectives) if isinstance(objectives, dict) else (),
            _sound(Armies, sent.get("sides")),
        )


def _sound(model: type[M], sent: object) -> M | None:
    try:
        return model.model_validate_json(to_json(sent))
    except ValidationError:
        return None


def _faults(
    board: HexMap | None,
    units: Sequence[CounterSetup | None],
    objectives: Iterable[str],
    sides: Armies | None,
) -> Faults:
    """A part that is None is malformed, and is left out of the checks."""
    yield from ((f"map.{field}", message) for field, message in (board.faults() if board else ()))
    yield from _unit_faults(board, units)
    for hex in objectives:
        yield from board.standing_faults(f"objectives.{hex}", hex) if board else ()
    if sides and sides.nato.pools.get("chemical"):
        yield "sides.nato.pools.chemical", "only the Pact uses chemicals (NGP-8)"


def _unit_faults(board: HexMap | None, units: Sequence[CounterSetup | None]) -> Faults:
    ids, holders, points = set[str](), dict[str, Alliance](), Counter[str]()
    for number, unit in enumerate(units):
        if unit is None:
            continue
        at, limit = f"units.{number}", STACKING_LIMIT[unit.side]
        if unit.id in ids:
            yield f"{at}.id", f"an earlier unit is '{unit.id}' too"
        ids.add(unit.id)
        if (unit.kind in ARTILLERY) != bool(unit.range):
            yield f"{at}.range", "artillery has a range, and nothing else does (NGP-7)"
        yield from board.standing_faults(f"{at}.hex", unit.hex) if board else ()
        if holders.setdefault(unit.hex, unit.side) != unit.side:
            yield f"{at}.hex", f"the other side is in {unit.hex}"
            continue
        points[unit.hex] += STEPS[unit.size]
        if (held := points[unit.hex]) > limit:
            yield (
                f"{at}.hex",
                f"{unit.hex} would hold {held} stacking points, and the limit is {limit} (NGP-2)",
            )
    for side in STACKING_LIMIT:
        if all(unit and unit.side != side for unit in units):
            yield "units", f"there is no unit of the side '{side}'"
