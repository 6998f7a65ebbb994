"""What must be true of any position, however it was reached."""

from collections.abc import Iterator

from rules.north_german_plain.orders import points_with
from rules.north_german_plain.scenario import SUPPORT
from rules.north_german_plain.state import State


def check(state: State) -> Iterator[str]:
    for hex in sorted({unit.hex for unit in state.units.values() if unit.steps}):
        side, *others = {unit.side for unit in state.stack(hex).values()}
        if others:
            yield f"Both sides would be in {hex} (NGP-4)."
        elif (points := points_with(state, hex)) > state.stacking_limit[side]:
            yield f"{hex} would hold {points} stacking points (NGP-2)."
        if state.board.terrain_at(hex).cost is None:
            yield f"A unit would be in {hex}, which none can enter (NGP-4)."
    for army in state.sides.values():
        for kind, left in army.pools.items():
            if left < 0:
                yield f"{army.name} would have spent more {SUPPORT[kind]} points than it had (NGP-8)."
    if state.sides["nato"].pools["chemical"] > 0:
        yield f"{state.sides['nato'].name} would have chemicals, which only the Pact uses (NGP-8)."
    if (combat := state.combat) and (
        state.over or (state.to_play, state.phase) != (combat.attacker, "combat")
    ):
        yield f"The combat at {combat.hex} would be open outside its attacker's combat phase (NGP-11)."
