"""Losses under the printed rules, which players report."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.forces import Force, SentPoints, tidy
from rules.global_war.orders import (
    NationEvent,
    TurnOrder,
    find_hex,
    own_nation,
    require_present,
    require_some,
)
from rules.global_war.scenario import Side
from rules.global_war.state import State
from rules.refusals import look_up
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Id


class LossesReported(NationEvent):
    tag = "losses_reported"
    rules = ("GW-14", "GW-15")
    hex: str
    fleet: str | None
    units: Force
    in_combat: bool

    def evolve(self, state: State) -> None:
        if self.fleet:
            state.sink(self.fleet, self.units)
        else:
            state.take(self.hex, self.units, idle_first=True)
        if self.in_combat:
            state.count_losses(self.units)

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"fleets.{self.fleet}" if self.fleet else f"stacks.{self.hex}")

    def describe(self, state: State) -> str:
        how = "in combat" if self.in_combat else "outside combat"
        return f"Lost {how} in {state.hex(self.hex).name}: {state.spell(self.units)}."


class ReportLosses(TurnOrder):
    """Remove points lost under the printed rules, such as to air combat or to lack of supply."""

    tag = "report_losses"
    fact = True
    editable = ("units", "in_combat")
    nation: Id
    hex: Id
    units: SentPoints
    fleet: Id | None = Field(None, description="For ships: their fleet.")
    in_combat: bool = Field(True, description="Only combat losses count towards war entry.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        own_nation(state, seat, self.nation)
        find_hex(state, self.hex)
        there = {
            key: each
            for key, each in state.fleets.items()
            if (each.nation, each.hex) == (self.nation, self.hex)
        }
        stack = look_up("fleet", self.fleet, there) if self.fleet else state.stack(self.hex)
        require_some(units := tidy({self.nation: self.units}))
        require_present(state, units, stack.units)
        yield LossesReported(
            nation=self.nation, hex=self.hex, fleet=self.fleet, units=units, in_combat=self.in_combat
        )

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        """An example for each nation with points on land."""
        for nation in state.nations_of(side):
            if at := next((at for at, stack in state.stacks.items() if nation in stack.units), None):
                kind = next(iter(state.stacks[at].units[nation]))
                yield cls(turn=state.turn, nation=nation, hex=at, units={kind: 1})
