"""The values that a ruling can set from now on. Each is recorded as a change, like any other outcome."""

from typing import Annotated

from pydantic import Field

from rules.arctic_strike.losses import NOUNS
from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder, SideEvent, StaffOrder
from rules.arctic_strike.scenario import MOST_SQUADRONS
from rules.arctic_strike.state import LORIS, POOLS, Battlegroup, Casualties, Pool, State
from rules.dice import Dice
from rules.prose import counted
from rules.refusals import look_up
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Count, Id


class SquadronsAdjusted(SideEvent):
    tag = "squadrons_adjusted"
    rules = ("AS-2",)
    by: int

    def evolve(self, state: State) -> None:
        state.sides[self.side].squadrons += self.by

    def describe(self, state: State) -> str:
        return f"By ruling, {state.sides[self.side].name} {_gains(self.by, 'squadron')}."


class LorisAdjusted(BattlegroupEvent):
    tag = "loris_adjusted"
    rules = ("AS-15", "AS-16")
    at_base: int
    lost: int

    def change(self, group: Battlegroup) -> None:
        group.loris -= self.at_base + self.lost
        group.base.loris += self.at_base
        group.loris_lost += self.lost

    def tell(self, state: State, name: str) -> str:
        return f"By ruling, the CO of {name} {_gains(-self.at_base - self.lost, 'LORI')}."


class LossesAdjusted(BattlegroupEvent):
    tag = "losses_adjusted"
    rules = ("AS-20",)
    kind: Pool
    by: Casualties

    def change(self, group: Battlegroup) -> None:
        group.add_losses(self.by)

    def tell(self, state: State, name: str) -> str:
        lost = sum(self.by.named.values()) + sum(self.by.unnamed.values())
        return f"By ruling, {name} {_gains(-lost, NOUNS[self.kind])}."


class CvAdjusted(BattlegroupEvent):
    tag = "cv_adjusted"
    rules = ("AS-19",)
    cv: int

    def change(self, group: Battlegroup) -> None:
        group.cv = self.cv

    def tell(self, state: State, name: str) -> str:
        return f"By ruling, {name} has CV {self.cv} before modifiers."


class BattlegroupPlaced(BattlegroupEvent):
    tag = "battlegroup_placed"
    rules = ("AS-23",)
    table: str

    def change(self, group: Battlegroup) -> None:
        group.table, group.transit, group.must_deploy = self.table, None, False
        group.leave_table()

    def tell(self, state: State, name: str) -> str:
        return f"By ruling, {name} is on {state.tables[self.table].name}."


class SetSquadrons(StaffOrder):
    """Set a side's fighter squadrons."""

    tag = "set_squadrons"
    adjustment = True
    squadrons: Annotated[int, Field(ge=0, le=MOST_SQUADRONS)]

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        yield SquadronsAdjusted(side=side, by=self.squadrons - state.sides[side].squadrons)


class BattlegroupAdjustment(BattlegroupOrder):
    adjustment = True


class SetLoris(BattlegroupAdjustment):
    """Set the LORIs with a CO. They come from its base before its losses, and go to its base if any."""

    tag = "set_loris"
    loris: Annotated[int, Field(ge=0, le=LORIS)]

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        leaving = group.loris - self.loris
        at_base = 0 if group.base.lost else max(leaving, -group.base.loris)
        yield LorisAdjusted(battlegroup=self.battlegroup, at_base=at_base, lost=leaving - at_base)


class SetLosses(BattlegroupAdjustment):
    """Set the vehicles or infantry lost. Unnamed losses come back first, then the roster's in order."""

    tag = "set_losses"
    kind: Pool
    lost: Count

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        more = self.lost - group.lost(self.kind)
        by = Casualties(unnamed={self.kind: max(more, -group.unnamed_losses.get(self.kind, 0))})
        more -= by.unnamed[self.kind]
        for name, unit in group.units.items():
            if unit.arm is POOLS[self.kind] and (back := min(-more, unit.lost)):
                by.named[name], more = -back, more + back
        yield LossesAdjusted(battlegroup=self.battlegroup, kind=self.kind, by=by)


class SetCv(BattlegroupAdjustment):
    """Set the command value on the roster."""

    tag = "set_cv"
    cv: Annotated[int, Field(ge=2, le=12)]

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        yield CvAdjusted(battlegroup=self.battlegroup, cv=self.cv)


class SetTable(BattlegroupAdjustment):
    """Put a battlegroup on a table at once, deployed."""

    tag = "set_table"
    table: Id

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        look_up("table", self.table, state.tables, "AS-1")
        yield BattlegroupPlaced(battlegroup=self.battlegroup, table=self.table)


def _gains(number: int, noun: str) -> str:
    return f"{'gains' if number >= 0 else 'loses'} {counted(abs(number), noun)}"
