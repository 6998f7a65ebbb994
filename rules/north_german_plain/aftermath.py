"""From the roll to the end of a combat. Whatever leaves a player no choice is done for them."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field

from rules.dice import Dice
from rules.north_german_plain.hexes import Facing, Hex
from rules.north_german_plain.losses import UnitReduced, require_legal, spreads, steps_owed
from rules.north_german_plain.movement import HexPath
from rules.north_german_plain.orders import TurnOrder, own_unit, require_room, require_side
from rules.north_german_plain.retreats import (
    UnitAdvanced,
    UnitCutOff,
    UnitRetreated,
    advancing,
    require_retreat,
    retreat_routes,
    retreating,
)
from rules.north_german_plain.state import Combat, State
from rules.north_german_plain.units import ENEMY, Alliance
from rules.refusals import Refused
from rules.ruleset import Action, Event, Events
from rules.seats import Seat
from rules.values import Id, Turn

Stage = Literal["defence", "losses", "retreat", "advance"]
EXAMPLE_SPREADS = 12


class Wait(NamedTuple):
    stage: Stage
    side: Alliance


def waiting_for(state: State, combat: Combat) -> Wait:
    """Losses, then retreats, each with the defender first; then the advance (NGP-11)."""
    sides = (ENEMY[combat.attacker], combat.attacker)
    if combat.result is None:
        return Wait("defence", sides[0])
    for side in sides:
        if steps_owed(state, combat, side):
            return Wait("losses", side)
    for side in sides:
        if retreating(state, combat, side):
            return Wait("retreat", side)
    return Wait("advance", combat.attacker)


def at_stage(state: State, seat: Seat, stage: Stage) -> Iterator[tuple[Combat, Alliance]]:
    """The combat and the side that it waits for, if it waits at this stage for this seat."""
    if (
        state.combat
        and (wait := waiting_for(state, state.combat)).stage == stage
        and seat.speaks_for(wait.side)
    ):
        yield state.combat, wait.side


class CombatFinished(Event[State]):
    tag = "combat_finished"
    rules = ("NGP-13",)
    hex: str

    def evolve(self, state: State) -> None:
        state.combat = None

    def subjects(self) -> tuple[str, ...]:
        return ("combat",)

    def describe(self, state: State) -> str:
        return f"The combat at {self.hex} is over."


def forced(state: State) -> list[Event[State]]:
    """What happens next, if there is only one thing that can."""
    if not (combat := state.combat):
        return []
    stage, side = waiting_for(state, combat)
    if stage == "losses":
        only, *others = islice(spreads(state, combat, side), 2)
        return [] if others else [UnitReduced(unit=key) for key in only]
    if stage == "retreat":
        units = retreating(state, combat, side)
        # One unit's retreat may make room for another's, so none is lost while any can go.
        if not any(retreat_routes(state, combat, key) for key in units):
            return [UnitCutOff(unit=key) for key in units]
    if stage == "advance" and not advancing(state, combat):
        return [CombatFinished(hex=combat.hex)]
    return []


def and_what_follows(state: State, *events: Event[State]) -> Events:
    """They are all one action's, so a ruling on an attack takes its forced losses along with it."""
    ahead, coming = state.scratch(), list(events)
    while coming:
        for event in coming:
            event.evolve(ahead)
            yield event
        coming = forced(ahead)


class CombatOrder(TurnOrder):
    hex: Hex = Field(description="The hex under attack.")

    def awaited(self, state: State, seat: Seat, stage: Stage) -> tuple[Combat, Alliance]:
        combat = state.combat
        if combat is None or (self.turn, self.hex) != (state.turn, combat.hex):
            raise Refused("no_such_combat", "NGP-11", f"No combat of turn {self.turn} is open at {self.hex}.")
        wait = waiting_for(state, combat)
        if wait.stage != stage:
            waits = f"waits for the {wait.stage} of {state.sides[wait.side].name}"
            raise Refused("out_of_turn", "NGP-11", f"The combat at {self.hex} {waits}.")
        require_side(state, seat, wait.side)
        return combat, wait.side


class PlaceStepLosses(CombatOrder):
    """Say which units lose the steps. It is asked only where there is more than one way."""

    tag = "take_losses"
    editable = ("units",)
    units: Annotated[tuple[Id, ...], Field(max_length=100)] = Field(
        description="A unit for each step, in the order that they fall."
    )

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_legal(state, *self.awaited(state, seat, "losses"), self.units)
        return and_what_follows(state, *(UnitReduced(unit=key) for key in self.units))

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for combat, side in at_stage(state, seat, "losses"):
            for spread in islice(spreads(state, combat, side), EXAMPLE_SPREADS):
                yield cls(turn=state.turn, hex=combat.hex, units=spread)


class RetreatCounter(CombatOrder):
    """Retreat one unit as far as the result says, and face it."""

    tag = "retreat_unit"
    editable = ("path", "facing")
    unit: Id
    path: HexPath
    facing: Facing

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        unit = own_unit(state, seat, self.unit)
        combat, side = self.awaited(state, seat, "retreat")
        if self.unit not in retreating(state, combat, side):
            raise Refused("wrong_retreat", "NGP-12", f"unit: {unit.name} has no retreat to make now.")
        require_retreat(state, combat, self.unit, self.path)
        return and_what_follows(state, UnitRetreated(unit=self.unit, path=self.path, facing=self.facing))

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for combat, side in at_stage(state, seat, "retreat"):
            for key in retreating(state, combat, side):
                for route in islice(retreat_routes(state, combat, key).values(), 1):
                    facing = state.units[key].facing
                    yield cls(turn=state.turn, hex=combat.hex, unit=key, path=route.path, facing=facing)


class AdvanceCounter(CombatOrder):
    """Move one of the attackers into the emptied hex, and face it."""

    tag = "advance_unit"
    editable = ("facing",)
    unit: Id
    facing: Facing

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        unit = own_unit(state, seat, self.unit)
        combat, side = self.awaited(state, seat, "advance")
        if self.unit in state.engaged(combat, side):
            require_room(state, self.hex, unit)
        if self.unit not in advancing(state, combat):
            raise Refused("cannot_advance", "NGP-13", f"unit: {unit.name} cannot advance into {self.hex}.")
        return and_what_follows(state, UnitAdvanced(unit=self.unit, hex=self.hex, facing=self.facing))

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for combat, _ in at_stage(state, seat, "advance"):
            for key in advancing(state, combat):
                yield cls(turn=state.turn, hex=combat.hex, unit=key, facing=state.units[key].facing)


class DeclineAdvance(CombatOrder):
    """End the combat without advancing any more units."""

    tag = "decline_advance"

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        self.awaited(state, seat, "advance")
        yield CombatFinished(hex=self.hex)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        return (cls(turn=state.turn, hex=combat.hex) for combat, _ in at_stage(state, seat, "advance"))


class ResumeCombat(Action[State]):
    """A ruling can leave a combat at a point where nobody has a choice."""

    tag = "resume_combat"
    system = True
    turn: Turn
    hex: Hex

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        if self not in due(state):
            raise Refused("no_such_combat", "NGP-11", f"Nothing is left to settle at {self.hex}.")
        return and_what_follows(state, *forced(state))


def due(state: State) -> Iterable[Action[State]]:
    return [ResumeCombat(turn=state.turn, hex=state.combat.hex)] if state.combat and forced(state) else []
