"""The values that a ruling can set from now on."""

from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.north_german_plain.hexes import COMPASS, Facing, Hex
from rules.north_german_plain.orders import own_unit, require_on_map, require_side
from rules.north_german_plain.scenario import SUPPORT, SupportKind
from rules.north_german_plain.state import State
from rules.north_german_plain.units import Alliance
from rules.prose import counted
from rules.refusals import CannotApply, Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Seat
from rules.values import Count, Id


class UnitPlaced(Event[State]):
    tag = "unit_placed"
    rules = ("NGP-2", "NGP-3")
    unit: str
    hex: str
    facing: Facing

    def evolve(self, state: State) -> None:
        state.travel(state.living(self.unit), (self.hex,), self.facing)

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.unit}",)

    def describe(self, state: State) -> str:
        return f"By ruling, {state.units[self.unit].name} is in {self.hex}, facing {COMPASS[self.facing]}."


class UnitStepsAdjusted(Event[State]):
    tag = "unit_steps_adjusted"
    rules = ("NGP-1", "NGP-10")
    unit: str
    by: int

    def evolve(self, state: State) -> None:
        unit = state.units[self.unit]
        if not 0 <= unit.steps + self.by <= unit.full_steps:
            raise CannotApply(f"{self.unit} has no such step")
        unit.steps += self.by

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.unit}",)

    def describe(self, state: State) -> str:
        return f"By ruling, {state.units[self.unit].name} {_changes(self.by, 'step')}."


class SupportPoolAdjusted(Event[State]):
    tag = "support_pool_adjusted"
    rules = ("NGP-8",)
    side: Alliance
    kind: SupportKind
    by: int

    def evolve(self, state: State) -> None:
        state.sides[self.side].pools[self.kind] += self.by

    def subjects(self) -> tuple[str, ...]:
        return (f"sides.{self.side}",)

    def describe(self, state: State) -> str:
        return f"By ruling, {state.sides[self.side].name} {_changes(self.by, f'{SUPPORT[self.kind]} point')}."


class ObjectiveAwarded(Event[State]):
    tag = "objective_awarded"
    rules = ("NGP-14",)
    hex: str
    side: Alliance | None

    def evolve(self, state: State) -> None:
        state.objectives[self.hex].held_by = self.side

    def subjects(self) -> tuple[str, ...]:
        return (f"objectives.{self.hex}",)

    def describe(self, state: State) -> str:
        holder = state.sides[self.side].name if self.side else "nobody"
        return f"By ruling, {holder} holds {state.objectives[self.hex].name}."


class PlaceCounter(Action[State]):
    """Put a unit in a hex, at no cost."""

    tag = "set_position"
    adjustment = True
    unit: Id
    hex: Hex
    facing: Facing

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        own_unit(state, seat, self.unit)
        require_on_map(state, self.hex, "NGP-4")
        yield UnitPlaced(unit=self.unit, hex=self.hex, facing=self.facing)


class SetCounterSteps(Action[State]):
    """Set a unit's steps, and so its strengths. An eliminated unit comes back where it was lost."""

    tag = "set_steps"
    adjustment = True
    unit: Id
    steps: Annotated[int, Field(ge=0, le=3)]

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        unit = look_up("unit", self.unit, state.units)
        require_side(state, seat, unit.side)
        if self.steps > unit.full_steps:
            most = counted(unit.full_steps, "step")
            raise Refused(
                "too_many_steps", "NGP-1", f"steps: {unit.name} is a {unit.size}, which has {most}."
            )
        yield UnitStepsAdjusted(unit=self.unit, by=self.steps - unit.steps)


class SetSupportPool(Action[State]):
    """Set the air, chemical or EW points that a side has left."""

    tag = "set_pool"
    adjustment = True
    side: Alliance
    kind: SupportKind
    points: Count

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(state, seat, self.side)
        by = self.points - state.sides[self.side].pools[self.kind]
        yield SupportPoolAdjusted(side=self.side, kind=self.kind, by=by)


class AwardObjective(Action[State]):
    """Say who holds an objective. With no side, nobody does."""

    tag = "set_objective"
    adjustment = True
    hex: Hex
    side: Alliance | None = None

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        look_up("objective", self.hex, state.objectives, "NGP-14")
        yield ObjectiveAwarded(hex=self.hex, side=self.side)


def _changes(by: int, noun: str) -> str:
    return f"{'loses' if by < 0 else 'gains'} {counted(abs(by), noun)}"
