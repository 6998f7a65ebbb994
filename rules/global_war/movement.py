"""Reported moves of land and air units, overstacking and island supply (GW-3, GW-4, GW-13)."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.exchanges import require_no_exchange
from rules.global_war.forces import AIR, MOBILE, NOUNS, Force, SentForce, part, strength, tidy, ways_to_lose
from rules.global_war.neutrality import closed_to, crossings
from rules.global_war.orders import (
    TurnOrder,
    about,
    entry_rule,
    find_hex,
    require_able,
    require_land,
    require_phase,
    require_present,
    require_side,
    require_some,
)
from rules.global_war.scenario import Side
from rules.global_war.state import State, enemy_of
from rules.global_war.violations import Forfeit, MayViolate
from rules.prose import counted, listed, sentence
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id

Path = Annotated[tuple[Id, ...], Field(max_length=100, description="The hexes passed on the way, in order.")]


def overstacked(state: State) -> dict[str, int]:
    """The mover's excess land points, by hex."""
    if state.phase != "land":
        return {}
    excess = {
        key: strength(state.land(key, state.side)) - state.settings.stacking_limit for key in state.stacks
    }
    return {key: points for key, points in excess.items() if points > 0}


class UnitsMoved(Event[State]):
    tag = "units_moved"
    rules = ("GW-3",)
    units: Force
    origin: str
    through: tuple[str, ...]
    to: str

    def evolve(self, state: State) -> None:
        moving = state.take(self.origin, self.units)
        for key in self.through:
            if state.hex(key).terrain != "sea":
                state.occupy(key, moving.units)
        state.put(self.to, moving)

    def subjects(self) -> tuple[str, ...]:
        return (f"stacks.{self.origin}", f"stacks.{self.to}")

    def describe(self, state: State) -> str:
        return f"From {state.hex(self.origin).name} to {state.hex(self.to).name}: {state.spell(self.units)}."


class OverstackRemoved(Event[State]):
    tag = "overstack_removed"
    rules = ("GW-4",)
    hex: str
    units: Force

    def evolve(self, state: State) -> None:
        state.take(self.hex, self.units, idle_first=True)

    def subjects(self) -> tuple[str, ...]:
        return (f"stacks.{self.hex}",)

    def describe(self, state: State) -> str:
        return f"{state.hex(self.hex).name} is overstacked, and gives up {state.spell(self.units)}."


class SeaSupplyReported(Event[State]):
    tag = "sea_supply_reported"
    rules = ("GW-13",)
    hex: str
    supplied: bool

    def evolve(self, state: State) -> None:
        state.hexes[self.hex].cut_off = not self.supplied

    def subjects(self) -> tuple[str, ...]:
        return (f"hexes.{self.hex}",)

    def describe(self, state: State) -> str:
        return f"{state.hexes[self.hex].name} is {'supplied by sea again' if self.supplied else 'cut off'}."


class MoveUnits(MayViolate):
    """Report a move, by land, sea or air, in the air or land phase. The players measure the distance."""

    tag = "move_units"
    editable = ("units", "to", "through")
    origin: Id
    to: Id
    units: SentForce
    through: Path = ()
    forfeit: Forfeit = None

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side, units, flying = state.side, tidy(self.units), state.phase == "air"
        require_side(seat, side, "GW-1")
        require_phase(state, side, "air", "land")
        require_no_exchange(state)
        require_able(state, self.origin, side, units)
        kinds = AIR if flying else MOBILE
        if units != part(units, kinds):
            raise Refused(
                "wrong_kind", "GW-1", f"units: only {listed(NOUNS[k] for k in kinds)} points move now."
            )
        if self.to == self.origin and not self.through:
            raise Refused("same_hex", None, "to: the units are already there.")
        with about("to"):
            require_land(state, self.to)
        for index, key in enumerate(self.through):
            with about(f"through.{index}"):
                find_hex(state, key)
                if not flying:
                    self._require_open(state, units, key)
        with about("to"):
            self._require_open(state, units, self.to)
        if flying and closed_to(state, self.to, side):
            raise Refused("neutral", "GW-8", f"to: only land units can violate {state.hex(self.to).name}.")
        violations = [] if flying else crossings(state, side, units, (*self.through, self.to), self.forfeit)
        yield UnitsMoved(units=units, origin=self.origin, through=self.through, to=self.to)
        yield from violations

    def _require_open(self, state: State, units: Force, key: str) -> None:
        place = state.hex(key)
        if state.land(key, enemy_of(state.side)):
            raise Refused("enemy_held", "GW-5", f"The enemy holds {place.name}: attack or overrun it.")
        for nation in units:
            abroad = place.terrain not in ("sea", "unlisted") and state.owner_of(key) != nation
            if abroad and state.nations[nation].war == "peace":
                stays = sentence(f"{state.nations[nation].name} is at peace, and keeps to its own territory")
                raise Refused("not_at_war", entry_rule(nation), stays)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key in state.stacks if state.side == side and state.phase in ("air", "land") else ():
            if units := part(state.able(key, side), AIR if state.phase == "air" else MOBILE):
                for to in state.hex(key).adjacent:
                    if state.hexes[to].terrain != "sea":
                        yield cls(turn=state.turn, origin=key, to=to, units=units)


class RemoveOverstack(TurnOrder):
    """Give up points of your choice, forts included, from a hex that is over the limit."""

    tag = "remove_overstack"
    editable = ("units",)
    hex: Id
    units: SentForce

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(seat, state.side, "GW-4")
        require_phase(state, state.side, "land")
        require_no_exchange(state)
        place, units, excess = (
            find_hex(state, self.hex),
            tidy(self.units),
            overstacked(state).get(self.hex, 0),
        )
        require_some(units)
        require_present(state, units, state.land(self.hex, state.side), "GW-4")
        if strength(units) > excess:
            raise Refused(
                "wrong_total", "GW-4", f"units: {place.name} is {counted(excess, 'point')} over the limit."
            )
        yield OverstackRemoved(hex=self.hex, units=units)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key, excess in overstacked(state).items() if state.side == side else ():
            for units in ways_to_lose(state.land(key, side), excess):
                yield cls(turn=state.turn, hex=key, units=units)


class ReportSeaSupply(TurnOrder):
    """Say whether a small island that you hold can be supplied by sea. Its forts need no supply."""

    tag = "report_sea_supply"
    fact = True
    hex: Id
    supplied: bool

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        place = find_hex(state, self.hex)
        if place.terrain != "small_island":
            raise Refused("wrong_terrain", "GW-13", f"hex: {place.name} is not a small island.")
        require_side(seat, place.holder or state.side, "GW-13")
        yield SeaSupplyReported(hex=self.hex, supplied=self.supplied)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key, place in state.hexes.items():
            if place.terrain == "small_island" and place.holder == side:
                yield cls(turn=state.turn, hex=key, supplied=place.cut_off)
