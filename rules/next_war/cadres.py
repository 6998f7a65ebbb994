"""New cadre ratings, which are the game's one secret (NW-5)."""

from collections.abc import Iterable, Iterator
from typing import Any

from rules.dice import Dice
from rules.next_war.orders import Fields, Order, UnitEvent, living, side_of, unit_named
from rules.next_war.scenario import Cadre, Side
from rules.next_war.state import State, Unit
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import Audience, Seat, only
from rules.values import Id


class CadreLodged(UnitEvent):
    tag = "cadre_lodged"
    rules = ("NW-5",)
    side: Side
    cadre: int

    def change(self, unit: Unit) -> None:
        if unit.cadre_up_to:
            unit.lodged = self.cadre

    def tell(self, state: State) -> str:
        return f"has cadre {self.cadre}, face down"

    def audience(self) -> Audience:
        return only(self.side)

    def seal(self) -> str:
        return f"cadre/{self.unit}"


class CadreRevealed(UnitEvent):
    tag = "cadre_revealed"
    rules = ("NW-5",)
    cadre: int
    lodged: bool

    def change(self, unit: Unit) -> None:
        unit.cadre, unit.cadre_up_to, unit.lodged = self.cadre, None, None

    def tell(self, state: State) -> str:
        return f"turns out to have cadre {self.cadre}"

    def opens(self) -> tuple[str, ...]:
        return (f"cadre/{self.unit}",) if self.lodged else ()

    def side_revealed(self, state: State) -> str:
        return state.units[self.unit].side  # That no cadre was lodged is a secret too.

    def agrees_with(self, sealed: Event[Any]) -> bool:
        return isinstance(sealed, CadreLodged) and sealed.cadre == self.cadre


def revealing(state: State, keys: Iterable[str]) -> Iterator[CadreRevealed]:
    for key in keys:
        if (unit := state.units[key]).cadre_up_to:
            yield CadreRevealed(unit=key, cadre=unit.true_cadre, lodged=unit.lodged is not None)


class LodgeCadre(Order):
    """Lodge a unit's new cadre rating face down, before it first fights."""

    tag = "lodge_cadre"
    unit: Id
    cadre: Cadre

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = side_of(seat, unit := unit_named(state, self.unit))
        if unit.tried or not unit.cadre_up_to:
            raise Refused("cadre_settled", "NW-5", f"The cadre of {unit.name} is settled.")
        if not unit.cadre <= self.cadre <= unit.cadre_up_to:
            raise Refused("wrong_cadre", "NW-5", f"cadre: it is from {unit.cadre} to {unit.cadre_up_to}.")
        yield CadreLodged(unit=self.unit, side=side, cadre=self.cadre)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, unit in living(state.units, side).items():
            if unit.cadre_up_to and not unit.tried:
                ratings = range(unit.cadre_up_to, unit.cadre - 1, -1)
                yield from ({"unit": key, "cadre": cadre} for cadre in ratings if cadre != unit.lodged)
