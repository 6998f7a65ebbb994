"""The position: what is on the map, whose phase it is, and the combat in hand."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from rules.north_german_plain.hexes import Facing
from rules.north_german_plain.map import Board, lay_out
from rules.north_german_plain.scenario import (
    MOST_UNITS,
    SUPPORT,
    ColumnShifts,
    Disengagement,
    PlainScenario,
    SupportKind,
)
from rules.north_german_plain.table import COMBAT
from rules.north_german_plain.units import ALLIANCES, Alliance, Unit
from rules.refusals import CannotApply
from rules.tables import TableGame
from rules.values import Count, Id, Strict

Phase = Literal["movement", "combat"]
UnitIds = Annotated[tuple[Id, ...], Field(max_length=MOST_UNITS)]


class CombatSupport(Strict):
    """What a side adds to a combat from outside it."""

    artillery: UnitIds = ()
    air: Count = 0
    chemical: Count = 0
    ew: Count = 0

    @property
    def points(self) -> dict[SupportKind, int]:
        return {"air": self.air, "chemical": self.chemical, "ew": self.ew}


@dataclass(slots=True)
class Army:
    name: str
    pools: dict[SupportKind, int]
    disengages_on: int


@dataclass(slots=True)
class Objective:
    name: str
    points: int
    held_by: Alliance | None


@dataclass(kw_only=True, slots=True)
class Combat:
    hex: str
    attacker: Alliance
    units: list[str]  # Of both sides, until they retreat. Supporting artillery is not among them (NGP-7).
    support: CombatSupport  # The attacker's.
    result: str | None = None
    losses: dict[Alliance, int] = field(default_factory=dict)  # Steps yet to be taken.
    retreats: dict[str, int] = field(default_factory=dict)  # Hexes, by unit.


@dataclass(kw_only=True, slots=True)
class State(TableGame):
    slots = {"combat": COMBAT}

    board: Board
    disengagement: Disengagement
    shifts: ColumnShifts
    stacking_limit: dict[Alliance, int]
    turns: int
    first_player: Alliance
    sides: dict[Alliance, Army]
    units: dict[str, Unit]
    objectives: dict[str, Objective]
    to_play: Alliance
    turn: int = 1
    phase: Phase = "movement"
    over: bool = False
    attacked: list[str] = field(default_factory=list)  # Hexes, in this phase.
    combat: Combat | None = None

    def name_of(self, key: str) -> str | None:
        return next((army.name for side, army in self.sides.items() if side == key), None)

    def army(self, side: Alliance) -> dict[str, Unit]:
        return {key: unit for key, unit in self.units.items() if unit.side == side and unit.steps}

    def stack(self, hex: str) -> dict[str, Unit]:
        return {key: unit for key, unit in self.units.items() if unit.hex == hex and unit.steps}

    def engaged(self, combat: Combat, side: Alliance) -> dict[str, Unit]:
        units = ((key, self.units[key]) for key in combat.units)
        return {key: unit for key, unit in units if unit.side == side and unit.steps}

    def scratch(self) -> "State":
        """A copy on which to play out the rest of a combat. It shares whatever a combat cannot change."""
        combat = self.combat and replace(
            self.combat,
            units=list(self.combat.units),
            losses=dict(self.combat.losses),
            retreats=dict(self.combat.retreats),
        )
        return replace(
            self,
            sides={side: replace(army, pools=dict(army.pools)) for side, army in self.sides.items()},
            units={key: copy(unit) for key, unit in self.units.items()},
            objectives={hex: copy(objective) for hex, objective in self.objectives.items()},
            attacked=list(self.attacked),
            combat=combat,
        )

    # The rest serve events. They raise where a ruling has made an event impossible, which refuses the ruling.

    def living(self, key: str) -> Unit:
        if not self.units[key].steps:
            raise CannotApply(f"{key} is eliminated")
        return self.units[key]

    def fighting(self) -> Combat:
        if self.combat is None:
            raise CannotApply("there is no combat")
        return self.combat

    def retreated(self, key: str) -> Combat:
        if self.fighting().retreats.pop(key, None) is None:
            raise CannotApply(f"{key} owes no retreat")
        return self.fighting()

    def travel(self, unit: Unit, path: Sequence[str], facing: Facing) -> None:
        unit.facing = facing
        for hex in path:
            unit.hex = hex
            if hex in self.objectives:
                self.objectives[hex].held_by = unit.side

    def leave_combat(self) -> None:
        """The chance to advance can lapse, but losses and retreats cannot."""
        if combat := self.combat:
            losses = any(steps and self.engaged(combat, side) for side, steps in combat.losses.items())
            if combat.result is None or losses or any(self.units[key].steps for key in combat.retreats):
                raise CannotApply(f"the combat at {combat.hex} is unfinished")
        self.combat = None

    def begin(self, side: Alliance, phase: Phase) -> None:
        self.leave_combat()
        self.to_play, self.phase, self.attacked = side, phase, []
        for unit in self.units.values():
            unit.moved, unit.fought, unit.disengaged = False, False, None


def initial(
    scenario: PlainScenario,
    regiment: int = 3,
    battalion: int = 2,
    company: int = 1,
    nato_stack: int = 4,
    pact_stack: int = 3,
) -> State:
    steps = {"regiment": regiment, "battalion": battalion, "company": company}
    armies = zip(ALLIANCES, (scenario.sides.nato, scenario.sides.pact), strict=True)
    return State(
        settings=scenario.settings,
        board=lay_out(scenario.map),
        disengagement=scenario.disengagement,
        shifts=scenario.shifts,
        stacking_limit={"nato": nato_stack, "pact": pact_stack},
        turns=scenario.turns,
        first_player=scenario.first_player,
        to_play=scenario.first_player,
        sides={
            side: Army(army.name, dict.fromkeys(SUPPORT, 0) | army.pools, army.disengages_on)
            for side, army in armies
        },
        units={
            unit.id: Unit(
                name=unit.name,
                side=unit.side,
                size=unit.size,
                kind=unit.kind,
                printed={"mobile": unit.mobile, "close": unit.close},
                movement=unit.movement,
                range=unit.range,
                hex=unit.hex,
                facing=unit.facing,
                full_steps=steps[unit.size],
                steps=steps[unit.size],
            )
            for unit in scenario.units
        },
        objectives={
            hex: Objective(each.name, each.points, each.held_by) for hex, each in scenario.objectives.items()
        },
    )
