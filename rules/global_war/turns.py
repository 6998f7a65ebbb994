"""The sequence of play: maintenance, then each side's phases, the Axis first (GW-1)."""

from collections.abc import Iterator
from typing import Self

from rules import turns
from rules.dice import Dice
from rules.global_war.exchanges import require_no_exchange, unsettled
from rules.global_war.fleets import stranded
from rules.global_war.movement import overstacked
from rules.global_war.orders import (
    PLAY,
    PLAYER_PHASES,
    TurnOrder,
    phase_name,
    require_phase,
    require_side,
    season_of,
)
from rules.global_war.production import produce
from rules.global_war.scenario import Side
from rules.global_war.state import Phase, State
from rules.prose import listed, sentence
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import Seat


class PhaseBegan(Event[State]):
    tag = "phase_began"
    rules = ("GW-1",)
    turn: int
    side: Side
    phase: Phase

    def evolve(self, state: State) -> None:
        state.cut_short += unsettled(state)
        state.turn, state.side, state.phase = self.turn, self.side, self.phase
        state.battles, state.engagements, state.attacks_closed = {}, {}, False
        for nation in state.nations.values():
            nation.unspent = 0
        for fleet in state.fleets.values():
            fleet.shown, fleet.movement_spent, fleet.withdrawn = None, 0, False
            fleet.searched_for, fleet.attacked = set(), set()

    def subjects(self) -> tuple[str, ...]:
        return ("turn", "side", "phase")

    def describe(self, state: State) -> str:
        return sentence(f"{season_of(self.turn)}: {phase_name(self.side, self.phase)}")


class TurnEnded(turns.TurnEnded[State]):
    rules = ("GW-1",)

    def evolve(self, state: State) -> None:
        for nation in state.nations.values():
            nation.capacity, nation.upkeep_paid = nation.produced, None
        for stack in (*state.stacks.values(), *state.fleets.values()):
            stack.idle = {}


class EndPhase(TurnOrder):
    """End the side's phase. Production that is unspent lapses."""

    tag = "end_phase"
    side: Side
    phase: Phase

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(seat, self.side, "GW-1")
        require_phase(state, self.side, self.phase)
        self._require_finished(state)
        turn, (side, phase) = PLAY.after(self.turn, (self.side, self.phase))
        if turn > self.turn:
            yield TurnEnded(turn=self.turn)
            if turn > state.last_turn:
                turn, side, phase = self.turn, "allies", "over"
        yield PhaseBegan(turn=turn, side=side, phase=phase)
        if phase == "production":
            yield produce(state, side)

    def _require_finished(self, state: State) -> None:
        if self.phase not in PLAYER_PHASES:
            raise Refused("wrong_phase", "GW-1", f"phase: a side can end only {listed(PLAYER_PHASES, 'or')}.")
        require_no_exchange(state)
        if fights := [state.hex(key).name for key, each in state.battles.items() if each.step != "done"]:
            raise Refused("combat_unfinished", "GW-5", f"There is still fighting at {listed(fights)}.")
        if crowded := [state.hex(key).name for key in overstacked(state)]:
            raise Refused("overstacked", "GW-4", f"First remove the excess points from {listed(crowded)}.")
        if at_sea := [state.fleet_name(key) for key in stranded(state)]:
            raise Refused(
                "still_at_sea", "GW-9", f"With no US unit in the hex, {listed(at_sea)} must make port."
            )

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        yield cls(turn=state.turn, side=side, phase=state.phase)


class OpenTurn(TurnOrder):
    tag = "open_turn"
    system = True

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield PhaseBegan(turn=self.turn, side="axis", phase="naval")


def due(state: State) -> Iterator[OpenTurn]:
    if state.phase == "maintenance" and all(each.upkeep_paid is not None for each in state.nations.values()):
        yield OpenTurn(turn=state.turn)
