"""Who loses the steps (NGP-9)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from rules.north_german_plain.orders import on_the_map
from rules.north_german_plain.state import Combat, State
from rules.north_german_plain.units import Alliance
from rules.prose import counted, listed
from rules.refusals import CannotApply, Refused
from rules.ruleset import Event

Spread = tuple[str, ...]  # A unit for each step, in the order that they fall.


class UnitReduced(Event[State]):
    tag = "unit_reduced"
    rules = ("NGP-1", "NGP-9", "NGP-10")
    unit: str

    def evolve(self, state: State) -> None:
        unit, combat = state.living(self.unit), state.fighting()
        if combat.losses.get(unit.side, 0) < 1:
            raise CannotApply("no step is owed")
        unit.steps -= 1
        combat.losses[unit.side] -= 1

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.unit}",)

    def describe(self, state: State) -> str:
        unit = state.units[self.unit]
        if not unit.steps:
            return f"{unit.name} loses its last step, and is eliminated."
        return f"{unit.name} loses a step, and is now {unit.strengths}."


def steps_owed(state: State, combat: Combat, side: Alliance) -> int:
    """Losses beyond what the side has in the combat are ignored."""
    return min(combat.losses.get(side, 0), sum(unit.steps for unit in state.engaged(combat, side).values()))


def strongest(state: State, combat: Combat, side: Alliance) -> list[str]:
    kind = state.board.terrain_at(combat.hex).strength
    strengths = {key: unit.strength(kind) for key, unit in state.engaged(combat, side).items()}
    return [key for key, strength in strengths.items() if strength == max(strengths.values())]


def spreads(state: State, combat: Combat, side: Alliance) -> Iterator[Spread]:
    """Each legal way to take the losses that leaves the units differently."""
    units, owed = state.engaged(combat, side), steps_owed(state, combat, side)
    firsts = strongest(state, combat, side)
    order = [*firsts, *(key for key in units if key not in firsts)]
    if owed < len(order):
        for number, first in enumerate(firsts):
            yield from ((first, *rest) for rest in combinations(order[number + 1 :], owed - 1))
    else:
        spare = [(key, units[key].steps - 1) for key in order]
        yield from ((*order, *rest) for rest in _shares(spare, owed - len(order)))


def require_legal(state: State, combat: Combat, side: Alliance, spread: Sequence[str]) -> None:
    units, owed = state.engaged(combat, side), steps_owed(state, combat, side)
    firsts, taken = strongest(state, combat, side), Counter[str]()
    if len(spread) != owed:
        loses = f"{state.sides[side].name} loses {counted(owed, 'step')} at {combat.hex}"
        raise Refused("wrong_losses", "NGP-9", f"units: {loses}, not {len(spread)}.")
    for key in spread:
        name = on_the_map(state, key).name
        if key not in units:
            why = f"{name} is not among those that take these losses"
        elif not taken and key not in firsts:
            strong = listed((units[first].name for first in firsts), "or")
            why = f"the first step falls on the strongest unit, {strong}, and not on {name}"
        elif taken[key] and (spared := [unit.name for other, unit in units.items() if not taken[other]]):
            why = f"{name} cannot lose a second step before {spared[0]} has lost one"
        elif taken[key] == units[key].steps:
            why = f"{name} has only {counted(units[key].steps, 'step')}"
        else:
            taken[key] += 1
            continue
        raise Refused("wrong_losses", "NGP-9", f"units: {why}.")


def _shares(spare: Sequence[tuple[str, int]], steps: int) -> Iterator[Spread]:
    if not steps:
        yield ()
    elif steps <= sum(left for _, left in spare):
        (key, left), *others = spare
        for taken in range(min(left, steps), -1, -1):
            yield from ((key,) * taken + rest for rest in _shares(others, steps - taken))
