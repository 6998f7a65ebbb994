"""The values that a ruling can set from now on. Each is recorded as a change, like any other outcome."""

from typing import Annotated, Literal

from pydantic import Field

from rules.dice import Dice
from rules.next_war.mines import HIGHEST_LEVEL, raise_mines
from rules.next_war.orders import UnitEvent, side_of
from rules.next_war.scenario import Hex, Points
from rules.next_war.state import Piece, State, Unit, nation_name
from rules.prose import counted
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Seat
from rules.values import Count, Id

Force = Literal["units", "squadrons", "ships"]


def _piece(state: State, among: Force, key: str) -> Piece:
    pieces: dict[str, Piece] = getattr(state, among)
    return look_up("piece", key, pieces)


class StepsAdjusted(Event[State]):
    tag = "steps_adjusted"
    among: Force
    piece: str
    by: int

    def evolve(self, state: State) -> None:
        getattr(state, self.among)[self.piece].lost -= self.by
        if self.among == "squadrons":
            state.squadrons[self.piece].damaged = False

    def describe(self, state: State) -> str:
        return f"By ruling, {_piece(state, self.among, self.piece).name} {_gains(self.by, 'step')}."

    def subjects(self) -> tuple[str, ...]:
        return (f"{self.among}.{self.piece}",)


class AmmoAdjusted(UnitEvent):
    tag = "ammo_adjusted"
    rules = ("NW-16",)
    ammo: int
    flak_ammo: int

    def change(self, unit: Unit) -> None:
        unit.ammo += self.ammo
        unit.flak_ammo += self.flak_ammo

    def tell(self, state: State) -> str:
        return f"{_gains(self.ammo, 'ammo point')} and {_gains(self.flak_ammo, 'flak point')}, by ruling"


class MinesAdjusted(Event[State]):
    tag = "mines_adjusted"
    rules = ("NW-10",)
    hex: str
    by: int

    def evolve(self, state: State) -> None:
        raise_mines(state, self.hex, self.by)

    def describe(self, state: State) -> str:
        return f"By ruling, {self.hex} {_gains(self.by, 'level')} of mines."

    def subjects(self) -> tuple[str, ...]:
        return (f"mines.{self.hex}",)


class ReplacementsAdjusted(Event[State]):
    tag = "replacements_adjusted"
    rules = ("NW-18",)
    nation: str
    by: int

    def evolve(self, state: State) -> None:
        state.replacements[self.nation] += self.by

    def describe(self, state: State) -> str:
        return f"By ruling, the {nation_name(self.nation)} pool {_gains(self.by, 'replacement point')}."

    def subjects(self) -> tuple[str, ...]:
        return (f"replacements.{self.nation}",)


class SetSteps(Action[State]):
    """Set the steps that a unit, squadron or ship has left. A squadron's damage is mended."""

    tag = "set_steps"
    adjustment = True
    among: Force = "units"
    piece: Id
    steps: Points

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, piece := _piece(state, self.among, self.piece))
        if self.steps > piece.steps:
            raise Refused("full_strength", None, f"steps: {piece.name} has at most {piece.steps}.")
        yield StepsAdjusted(among=self.among, piece=self.piece, by=self.steps - piece.steps + piece.lost)


class SetAmmo(Action[State]):
    """Set a unit's ammo, its flak ammo or both."""

    tag = "set_ammo"
    adjustment = True
    unit: Id
    ammo: Points | None = None
    flak_ammo: Points | None = None

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, unit := look_up("unit", self.unit, state.units))
        yield AmmoAdjusted(
            unit=self.unit,
            ammo=0 if self.ammo is None else self.ammo - unit.ammo,
            flak_ammo=0 if self.flak_ammo is None else self.flak_ammo - unit.flak_ammo,
        )


class SetMines(Action[State]):
    """Set the level of mines in a hex."""

    tag = "set_mines"
    adjustment = True
    hex: Hex
    level: Annotated[int, Field(ge=0, le=HIGHEST_LEVEL)]

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield MinesAdjusted(hex=self.hex, by=self.level - state.mines.get(self.hex, 0))


class SetReplacements(Action[State]):
    """Set a nation's replacement points."""

    tag = "set_replacements"
    adjustment = True
    nation: Id
    points: Count

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield ReplacementsAdjusted(
            nation=self.nation, by=self.points - look_up("nation", self.nation, state.replacements)
        )


def _gains(number: int, noun: str) -> str:
    return f"{'gains' if number >= 0 else 'loses'} {counted(abs(number), noun)}"
