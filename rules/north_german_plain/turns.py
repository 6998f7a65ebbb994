"""The sequence of play, the objectives and the end of the game (NGP-11, NGP-14)."""

from collections.abc import Collection, Iterator, Mapping
from itertools import product
from typing import Self, get_args

from pydantic import Field

from rules.dice import Dice
from rules.north_german_plain.orders import TurnOrder, require_no_combat, require_phase, require_side
from rules.north_german_plain.state import Phase, State
from rules.north_german_plain.units import ALLIANCES, ENEMY, Alliance
from rules.prose import counted
from rules.ruleset import Event, Events, Verdict
from rules.seats import Seat
from rules.turns import OrderOfPlay


def points(state: State, side: Alliance) -> int:
    return sum(objective.points for objective in state.objectives.values() if objective.held_by == side)


def leader(state: State) -> Alliance | None:
    """A side with no unit left loses, whatever it holds."""
    standing = {side: (bool(state.army(side)), points(state, side)) for side in ALLIANCES}
    return next((side for side in ALLIANCES if standing[side] > standing[ENEMY[side]]), None)


def verdict(
    winner: Alliance | None,
    points: Mapping[Alliance, int],
    wiped_out: Collection[Alliance],
    names: Mapping[Alliance, str],
) -> str:
    """Who won and why, for the log and the pages alike."""
    if winner and len(wiped_out) == 1:
        return f"{names[winner]} wins, because {names[ENEMY[winner]]} has no unit left."
    both = "Neither side has a unit left. " if wiped_out else ""
    most, least = counted(max(points.values()), "point"), min(points.values())
    if winner:
        return f"{both}{names[winner]} wins, because its objectives are worth more: {most} to {least}."
    return f"{both}It is a draw, because each side's objectives are worth {most}."


def final_verdict(state: State) -> Verdict | None:
    if not state.over:
        return None
    score, names = (
        {side: points(state, side) for side in ALLIANCES},
        {s: state.sides[s].name for s in ALLIANCES},
    )
    wiped_out = [side for side in ALLIANCES if not state.army(side)]
    return Verdict(leader(state), verdict(leader(state), score, wiped_out, names))


class TurnBegan(Event[State]):
    tag = "game_turn_began"
    rules = ("NGP-11",)
    turn: int

    def evolve(self, state: State) -> None:
        state.turn = self.turn
        state.begin(state.first_player, "movement")

    def subjects(self) -> tuple[str, ...]:
        return ("turn", "to_play", "phase")

    def describe(self, state: State) -> str:
        return f"Turn {self.turn} of {state.turns} begins, with {state.sides[state.to_play].name} to move."


class PlayerPhaseBegan(Event[State]):
    tag = "player_phase_began"
    rules = ("NGP-11",)
    side: Alliance
    phase: Phase

    def evolve(self, state: State) -> None:
        state.begin(self.side, self.phase)

    def subjects(self) -> tuple[str, ...]:
        return ("to_play", "phase")

    def describe(self, state: State) -> str:
        return f"The {self.phase} phase of {state.sides[self.side].name} begins."


class BattleDecided(Event[State]):
    tag = "battle_decided"
    rules = ("NGP-14",)
    winner: Alliance | None
    points: dict[Alliance, int]
    wiped_out: tuple[Alliance, ...] = Field((), description="The sides that have no unit left.")

    def evolve(self, state: State) -> None:
        state.leave_combat()
        state.over = True

    def subjects(self) -> tuple[str, ...]:
        return ("over", "winner")

    def describe(self, state: State) -> str:
        names = {side: army.name for side, army in state.sides.items()}
        return f"The game is over. {verdict(self.winner, self.points, self.wiped_out, names)}"


class EndPlayerPhase(TurnOrder):
    """End a movement or combat phase. Naming it keeps two taps from ending two."""

    tag = "end_phase"
    side: Alliance
    phase: Phase

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(state, seat, self.side)
        require_phase(state, self.turn, self.side, self.phase)
        require_no_combat(state)
        play = OrderOfPlay([*product((state.first_player, ENEMY[state.first_player]), get_args(Phase))])
        turn, (side, phase) = play.after(self.turn, (self.side, self.phase))
        wiped_out = tuple(side for side in ALLIANCES if not state.army(side))
        if turn > state.turns or wiped_out:
            score = {side: points(state, side) for side in ALLIANCES}
            yield BattleDecided(winner=leader(state), points=score, wiped_out=wiped_out)
        else:
            yield TurnBegan(turn=turn) if turn > self.turn else PlayerPhaseBegan(side=side, phase=phase)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        yield cls(turn=state.turn, side=state.to_play, phase=state.phase)
