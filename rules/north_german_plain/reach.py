"""Where a unit can go now, so that a client needs no rules."""

from typing import Literal

from pydantic import Field

from rules.north_german_plain.aftermath import waiting_for
from rules.north_german_plain.movement import HexPath, can_pair, is_engaged, movers
from rules.north_german_plain.orders import on_the_map
from rules.north_german_plain.paths import STANDING, Going, Route
from rules.north_german_plain.retreats import advancing, retreat_routes, retreating
from rules.north_german_plain.state import Combat, State
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Question
from rules.seats import Seat
from rules.values import Frozen, Id


class ReachableHexes(Frozen):
    action: Literal["move_unit", "retreat_unit", "advance_unit"] = Field(description="What takes it there.")
    hexes: dict[str, Route] = Field(description="The cheapest way to each hex in which it may stop.")
    engaged: tuple[str, ...] = Field((), description="Those that can only pivot until they have disengaged.")
    partners: tuple[str, ...] = Field((), description="Those that could move with it as a pair (NGP-6).")


class Reachable(Question[State]):
    """The hexes in which a unit can end its move, retreat or advance, each with a path and its cost."""

    tag = "reachable"
    unit: Id
    partner: Id | None = Field(None, description="The other half of an airmobile pair, to move with it.")
    via: HexPath = Field((), description="Hexes that a move or a retreat must pass through, in order.")

    def answer(self, state: State, seat: Seat) -> ReachableHexes:
        found = self._after(state, state.combat) if state.combat else self._moving(state)
        if self.via and not found.hexes:
            why = f"{state.units[self.unit].name} cannot go by way of {listed(self.via, 'and then')}."
            raise Refused(*(("wrong_retreat", "NGP-12") if state.combat else ("too_far", "NGP-4")), why)
        return found

    def _moving(self, state: State) -> ReachableHexes:
        units = movers(state, state.turn, self.unit, self.partner)
        unit = units[0]
        engaged = tuple(
            key for key in (self.unit, self.partner) if key and is_engaged(state, state.units[key])
        )
        return ReachableHexes(
            action="move_unit",
            hexes={unit.hex: STANDING} if engaged else dict(Going(state, *units).routes(self.via)),
            engaged=engaged,
            partners=tuple(
                key
                for key, other in state.stack(unit.hex).items()
                if can_pair(unit, other) and not other.moved
            ),
        )

    def _after(self, state: State, combat: Combat) -> ReachableHexes:
        unit, (stage, side) = on_the_map(state, self.unit), waiting_for(state, combat)
        if stage == "retreat" and self.unit in retreating(state, combat, side):
            routes = retreat_routes(state, combat, self.unit, self.via)
            return ReachableHexes(action="retreat_unit", hexes=routes)
        if stage == "advance" and self.unit in advancing(state, combat):
            return ReachableHexes(
                action="advance_unit", hexes={combat.hex: Route(path=(combat.hex,), cost=0)}
            )
        raise Refused("out_of_turn", "NGP-11", f"{unit.name} has no retreat or advance to make now.")
