"""Turns and phases, and the markers that come and go with them."""

from collections.abc import Iterator

from rules import turns
from rules.dice import Dice
from rules.next_war.orders import Fields, Order, living, names
from rules.next_war.scenario import Side
from rules.next_war.state import PHASE_NAMES, PLAY, SIDES, Phase, State
from rules.refusals import Forbidden
from rules.ruleset import Event, Events
from rules.seats import Seat


class PhaseBegan(Event[State]):
    tag = "phase_began"
    turn: int
    phase: Phase

    def evolve(self, state: State) -> None:
        if state.phase != "air":
            state.penalties[state.phase].clear()
        state.turn, state.phase = self.turn, self.phase
        for unit in state.units.values():
            unit.attacked = unit.suppressed = False
        for ship in state.ships.values():
            ship.engaged = None

    def describe(self, state: State) -> str:
        return f"Turn {self.turn}: {PHASE_NAMES[self.phase]} begins."

    def subjects(self) -> tuple[str, ...]:
        return ("turn", "phase")


class TurnEnded(turns.TurnEnded[State]):
    def evolve(self, state: State) -> None:
        for unit in state.units.values():
            unit.resupplied = unit.shaken = False
        for squadron in state.squadrons.values():
            squadron.aborted = False
        for ship in state.ships.values():
            ship.spotted = False


class NoZocLifted(Event[State]):
    tag = "no_zoc_lifted"
    rules = ("NW-19",)

    def evolve(self, state: State) -> None:
        state.no_zoc.clear()

    def describe(self, state: State) -> str:
        return "The chemical no-ZOC markers come off."

    def subjects(self) -> tuple[str, ...]:
        return ("no_zoc",)


class FuelMarked(Event[State]):
    tag = "fuel_marked"
    rules = ("NW-14",)
    units: tuple[str, ...]

    def evolve(self, state: State) -> None:
        for key in self.units:
            state.units[key].fuel_1 = True

    def describe(self, state: State) -> str:
        return f"Fuel-1 goes on {names(state.units, self.units)}, out of supply as the phase begins."

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"units.{key}" for key in self.units)


class EndPhase(Order):
    """End the phase. A side ends its own, and either can end the air phase."""

    tag = "end_phase"

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        if state.phase != "air" and not seat.speaks_for(state.phase):
            raise Forbidden(f"Only {SIDES[state.phase]} can end its phase.")
        turn, phase = PLAY.after(state.turn, state.phase)
        if turn > state.turn:
            yield TurnEnded(turn=state.turn)
        yield PhaseBegan(turn=turn, phase=phase)
        if phase == "pact" and state.no_zoc:
            yield NoZocLifted()
        units = {} if phase == "air" else living(state.units, phase)
        if dry := tuple(key for key, unit in units.items() if not (unit.supplied or unit.fuel_1)):
            yield FuelMarked(units=dry)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        yield {}
