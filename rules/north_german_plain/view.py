"""What a seat sees. As on the printed map, both sides see everything."""

from functools import lru_cache
from typing import Literal

from pydantic import Field

from rules.north_german_plain.aftermath import Stage, waiting_for
from rules.north_german_plain.attacks import targets
from rules.north_german_plain.hexes import Facing, Grid
from rules.north_german_plain.losses import steps_owed, strongest
from rules.north_german_plain.map import Board, Hexside, HexTerrain, hexsides_in
from rules.north_german_plain.movement import is_engaged
from rules.north_german_plain.retreats import advancing, retreating
from rules.north_german_plain.scenario import ColumnShifts, Disengagement, SupportKind
from rules.north_german_plain.state import Combat, CombatSupport, Phase, State
from rules.north_german_plain.turns import leader, points
from rules.north_german_plain.units import Alliance, Unit, UnitKind, UnitSize
from rules.north_german_plain.zones import faces_all_round, zone_of
from rules.ruleset import GameView, Settings
from rules.seats import Seat
from rules.tables import TableInForce
from rules.values import Frozen


class CounterView(Frozen):
    name: str
    side: Alliance
    size: UnitSize
    kind: UnitKind
    hex: str | None = Field(description="Null once it is eliminated.")
    facing: Facing
    all_round: bool
    zone: list[str] = Field(description="Its zone of control.")
    steps: int = Field(description="Those left, which are also its stacking points.")
    steps_lost: int
    mobile: int
    close: int
    movement: int
    range: int
    moved: bool = Field(description="In this phase.")
    fought: bool = Field(description="It has attacked or fired in this phase.")
    engaged: bool = Field(
        description="It is its turn to move, but it cannot leave its hex without disengaging."
    )


class ArmyView(Frozen):
    name: str
    points: int = Field(description="For the objectives that it holds.")
    pools: dict[SupportKind, int]
    steps_lost: int
    disengages_on: int


class ObjectiveHexView(Frozen):
    name: str
    points: int
    held_by: Alliance | None


class OpenCombatView(Frozen):
    hex: str
    attacker: Alliance
    support: CombatSupport = Field(description="The attacker's.")
    result: str | None
    stage: Stage
    waiting_for: Alliance
    units: list[str] = Field(description="Those that the stage is about.")
    steps: int = Field(description="The losses to place, at that stage.")
    first_step: list[str] = Field(description="The units on which the first of them may fall.")


class RiverView(Frozen):
    name: str
    cost: float | None
    shift: int
    hexsides: tuple[Hexside, ...]


class HexMapView(Frozen):
    first_hex: str
    last_hex: str
    low_columns: Literal["even", "odd"]
    terrain: dict[str, HexTerrain]
    rows: list[str]
    road_cost: float
    roads: tuple[Hexside, ...] = Field(description="Each pair of hexes that a road joins.")
    rivers: dict[str, RiverView]


class PlainView(GameView):
    turn: int
    turns: int
    to_play: Alliance
    phase: Phase
    over: bool
    winner: Alliance | None = Field(description="Null until the game is over, and after a draw.")
    combat: OpenCombatView | None
    targets: list[str] = Field(description="The hexes that can be attacked now.")
    sides: dict[Alliance, ArmyView]
    units: dict[str, CounterView]
    objectives: dict[str, ObjectiveHexView]
    map: HexMapView
    shifts: ColumnShifts
    disengagement: Disengagement
    tables: dict[str, TableInForce]
    settings: Settings


def view(state: State, seat: Seat) -> PlainView:
    return PlainView(
        turn=state.turn,
        turns=state.turns,
        to_play=state.to_play,
        phase=state.phase,
        over=state.over,
        winner=leader(state) if state.over else None,
        combat=_combat(state, state.combat) if state.combat else None,
        targets=targets(state),
        sides={
            side: ArmyView(
                name=army.name,
                points=points(state, side),
                pools=army.pools,
                steps_lost=sum(_lost(unit) for unit in state.units.values() if unit.side == side),
                disengages_on=army.disengages_on,
            )
            for side, army in state.sides.items()
        },
        units={key: _counter(state, unit) for key, unit in state.units.items()},
        objectives={
            hex: ObjectiveHexView(name=each.name, points=each.points, held_by=each.held_by)
            for hex, each in state.objectives.items()
        },
        map=_map(state.board),
        shifts=state.shifts,
        disengagement=state.disengagement,
        tables=state.tables_in_force(),
        settings=state.settings,
    )


def _lost(unit: Unit) -> int:
    return unit.full_steps - unit.steps


def _counter(state: State, unit: Unit) -> CounterView:
    to_move = bool(unit.steps) and (unit.side, "movement") == (state.to_play, state.phase) and not unit.moved
    return CounterView(
        name=unit.name,
        side=unit.side,
        size=unit.size,
        kind=unit.kind,
        hex=unit.hex if unit.steps else None,
        facing=unit.facing,
        all_round=bool(unit.steps) and faces_all_round(state, unit),
        zone=zone_of(state, unit),
        steps=unit.steps,
        steps_lost=_lost(unit),
        mobile=unit.strength("mobile"),
        close=unit.strength("close"),
        movement=unit.movement,
        range=unit.range,
        moved=unit.moved,
        fought=unit.fought,
        engaged=to_move and is_engaged(state, unit),
    )


def _combat(state: State, combat: Combat) -> OpenCombatView:
    stage, side = waiting_for(state, combat)
    units = list(state.engaged(combat, side))
    if stage in ("retreat", "advance"):
        units = retreating(state, combat, side) if stage == "retreat" else advancing(state, combat)
    return OpenCombatView(
        hex=combat.hex,
        attacker=combat.attacker,
        support=combat.support,
        result=combat.result,
        stage=stage,
        waiting_for=side,
        units=units,
        steps=steps_owed(state, combat, side),
        first_step=strongest(state, combat, side) if stage == "losses" else [],
    )


def _map(board: Board) -> HexMapView:
    grid, width = board.grid, len(board.grid.columns)
    return HexMapView(
        first_hex=grid.first_hex,
        last_hex=grid.last_hex,
        low_columns=grid.low_columns,
        terrain=board.terrain,
        rows=[board.letters[start : start + width] for start in range(0, len(board.letters), width)],
        road_cost=board.road_cost,
        roads=_hexsides(grid, board.roads),
        rivers={
            key: RiverView(
                name=river.name, cost=river.cost, shift=river.shift, hexsides=_hexsides(grid, river.layer)
            )
            for key, river in board.rivers.items()
        },
    )


@lru_cache(maxsize=64)
def _hexsides(grid: Grid, layer: str) -> tuple[Hexside, ...]:
    """A map never changes, so it need not be unpacked for every view."""
    return tuple(hexsides_in(grid, layer))
