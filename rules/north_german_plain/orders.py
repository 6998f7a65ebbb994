"""What every order checks first: whose it is, and whether this is its moment."""

from rules import turns
from rules.north_german_plain.state import Phase, State
from rules.north_german_plain.units import Alliance, Unit
from rules.refusals import Refused, look_up
from rules.seats import Seat


class TurnOrder(turns.TurnOrder[State, Alliance]):
    """Each checks its moment itself, after the side: see `require_phase`."""


def require_side(state: State, seat: Seat, side: Alliance) -> None:
    seat.require_side(side, state.sides[side].name)


def require_phase(state: State, turn: int, side: Alliance, phase: Phase) -> None:
    """An order that missed its phase never slides into a later one."""
    if state.over:
        raise Refused("game_over", "NGP-14", "The game is over.")
    if (turn, side, phase) != (state.turn, state.to_play, state.phase):
        now = f"the {state.phase} phase of {state.sides[state.to_play].name} in turn {state.turn}"
        raise Refused("wrong_phase", "NGP-11", f"It is {now}.")


def require_no_combat(state: State) -> None:
    if state.combat:
        raise Refused(
            "combat_unfinished", "NGP-11", f"The combat at {state.combat.hex} must be finished first."
        )


def on_the_map(state: State, key: str) -> Unit:
    unit = look_up("unit", key, state.units)
    if not unit.steps:
        raise Refused("out_of_play", "NGP-10", f"{unit.name} has been eliminated.")
    return unit


def own_unit(state: State, seat: Seat, key: str) -> Unit:
    unit = on_the_map(state, key)
    require_side(state, seat, unit.side)
    return unit


def require_on_map(state: State, hex: str, rule: str) -> None:
    if hex not in state.board.grid:
        raise Refused("off_map", rule, f"{hex} is off the map.")


def points_with(state: State, hex: str, *arriving: Unit) -> int:
    """The stacking points in a hex once these units are in it too (NGP-1)."""
    there = sum(unit.steps for unit in state.units.values() if unit.hex == hex)
    return there + sum(unit.steps for unit in arriving if unit.hex != hex)


def has_room(state: State, hex: str, *arriving: Unit) -> bool:
    return points_with(state, hex, *arriving) <= state.stacking_limit[arriving[0].side]


def require_room(state: State, hex: str, *arriving: Unit) -> None:
    if not has_room(state, hex, *arriving):
        side, points = arriving[0].side, points_with(state, hex, *arriving)
        limit = f"the limit for {state.sides[side].name} is {state.stacking_limit[side]}"
        raise Refused("overstacked", "NGP-2", f"{hex} would hold {points} stacking points, and {limit}.")
