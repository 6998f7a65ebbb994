"""What must hold of any position, however it was reached.

A ruling may leave an overspent nation, or enemies in one hex. Both were played, and play can go on from them.
"""

from collections.abc import Iterator

from rules.global_war.forces import minus, part, strength
from rules.global_war.state import State


def check(state: State) -> Iterator[str]:
    for exchange in state.cut_short:
        yield f"{exchange}. Insert that choice, or void the attack."
    for key, stack in state.stacks.items():
        place = state.hex(key)
        if place.terrain == "small_island" and strength(part(stack.units, ["fort"])) > state.island_forts:
            yield f"{place.name} would hold more than {state.island_forts} fort points (GW-13)."
        if minus(stack.idle, stack.units):
            yield f"{place.name} would have more unmaintained points than points (GW-3)."
    for nation in state.nations.values():
        if min(nation.capacity, nation.lost) < 0:
            yield f"The ledger of {nation.name} would be below zero."
