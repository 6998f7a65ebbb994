"""Once all attacks are declared, the defender may hold at all costs (GW-6, GW-7)."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.land_attacks import (
    defenders,
)
from rules.global_war.orders import (
    TurnOrder,
    require_side,
)
from rules.global_war.scenario import MOST_HEXES, Side
from rules.global_war.state import Nation, State, enemy_of
from rules.prose import counted, listed, sentence
from rules.refusals import Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id

TURNS_TO_STAND_FAST = 3


def full_turns_of_combat(state: State, nation: Nation) -> int:
    return nation.earlier_combat + sum(turn < state.turn for turn in nation.combat_turns)


def bar_to_standing_fast(state: State, key: str) -> str | None:
    """GW-7"""
    if state.battles[key].overrun:
        return "nobody stands fast against an overrun"
    if state.hex(key).terrain == "small_island":
        return f"{state.hex(key).name} is a small island"
    for nation in map(state.nations.__getitem__, defenders(state, key)):
        if (turns := full_turns_of_combat(state, nation)) < TURNS_TO_STAND_FAST:
            return f"{nation.name} has had {counted(turns, 'full turn')} of land combat, and needs three"
    return None


def may_stand_fast(state: State) -> list[str]:
    waiting = [key for key, battle in state.battles.items() if battle.step == "orders"]
    return [key for key in waiting if not bar_to_standing_fast(state, key)]


class AttacksClosed(Event[State]):
    tag = "attacks_closed"
    rules = ("GW-6",)

    def evolve(self, state: State) -> None:
        for battle in state.battles.values():
            if battle.step == "declared":
                battle.step, state.attacks_closed = "orders", True

    def describe(self, state: State) -> str:
        return "All attacks are declared."


class DefenceOrdered(Event[State]):
    tag = "defence_ordered"
    rules = ("GW-6", "GW-7")
    stand_fast: tuple[str, ...]

    def evolve(self, state: State) -> None:
        for key, battle in state.battles.items():
            if battle.step == "orders":
                battle.step, battle.stand_fast = "attack", key in self.stand_fast

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"battles.{key}" for key in self.stand_fast)

    def describe(self, state: State) -> str:
        return f"Standing fast: {listed(state.hex(key).name for key in self.stand_fast)}."


class CloseAttacks(TurnOrder):
    """Say that all attacks are declared, so that the defender can give his orders."""

    tag = "close_attacks"

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(seat, state.side, "GW-6")
        if all(battle.step != "declared" for battle in state.battles.values()):
            raise Refused("out_of_turn", "GW-6", "No declared attack is waiting.")
        yield AttacksClosed()

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        yield cls(turn=state.turn)


class OrderDefence(TurnOrder):
    """Name the attacked stacks that stand fast, or none."""

    tag = "order_defence"
    editable = ("stand_fast",)
    stand_fast: Annotated[tuple[Id, ...], Field(max_length=MOST_HEXES)] = ()

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(seat, enemy_of(state.side), "GW-6")
        for key in self.stand_fast:
            look_up("battle", key, state.battles, "GW-6")
            if bar := bar_to_standing_fast(state, key):
                raise Refused("cannot_stand_fast", "GW-7", sentence(bar))
        if all(battle.step != "orders" for battle in state.battles.values()):
            raise Refused("out_of_turn", "GW-6", "Orders come once, after all attacks are declared.")
        yield DefenceOrdered(stand_fast=tuple(dict.fromkeys(self.stand_fast)))

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        yield cls(turn=state.turn)
        yield from (cls(turn=state.turn, stand_fast=(key,)) for key in may_stand_fast(state))


class SkipOrders(TurnOrder):
    """A defender who cannot stand fast anywhere is not asked."""

    tag = "skip_orders"
    system = True

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield DefenceOrdered(stand_fast=())


def due(state: State) -> Iterator[SkipOrders]:
    if any(battle.step == "orders" for battle in state.battles.values()) and not may_stand_fast(state):
        yield SkipOrders(turn=state.turn)
