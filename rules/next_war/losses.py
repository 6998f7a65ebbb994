"""Who loses what, and what goes down with them (NW-18, NW-22)."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle

from rules.next_war.orders import UnitEvent
from rules.next_war.scenario import COMBAT
from rules.next_war.state import State
from rules.prose import counted
from rules.ruleset import Event, Events


class StepsLost(UnitEvent):
    tag = "steps_lost"
    rules = ("NW-18",)
    steps: int
    replacements: int

    def evolve(self, state: State) -> None:
        unit = state.units[self.unit]
        unit.lost += self.steps
        state.replacements[unit.nation] = state.replacements.get(unit.nation, 0) + self.replacements

    def tell(self, state: State) -> str:
        fate = "" if state.units[self.unit].left else ", and is eliminated"
        return f"loses {counted(self.steps, 'step')}{fate}"


class SquadronHit(Event[State]):
    tag = "squadron_hit"
    squadron: str
    halves: int

    def evolve(self, state: State) -> None:
        state.squadrons[self.squadron].hit(self.halves)

    def describe(self, state: State) -> str:
        squadron, (steps, half) = state.squadrons[self.squadron], divmod(self.halves, 2)
        harm = [f"loses {counted(steps, 'step')}"] * bool(steps) + ["has a step damaged"] * half
        return f"{squadron.name} {' and '.join(harm)}{'' if squadron.left else ', and is destroyed'}."

    def subjects(self) -> tuple[str, ...]:
        return (f"squadrons.{self.squadron}",)


class ShipHit(Event[State]):
    tag = "ship_hit"
    ship: str
    steps: int

    def evolve(self, state: State) -> None:
        state.ships[self.ship].lost += self.steps

    def describe(self, state: State) -> str:
        ship = state.ships[self.ship]
        return f"{ship.name} loses {counted(self.steps, 'step')}{'' if ship.left else ', and sinks'}."

    def subjects(self) -> tuple[str, ...]:
        return (f"ships.{self.ship}",)


def shared_out(state: State, keys: Sequence[str], steps: int) -> Counter[str]:
    """A step from each in turn, for as long as they have any."""
    losses, turns = Counter[str](), cycle(keys)
    steps = min(steps, sum(state.units[key].left for key in keys))
    while losses.total() < steps:
        if losses[key := next(turns)] < state.units[key].left:
            losses[key] += 1
    return losses


def unit_losses(
    state: State, losses: Mapping[str, int], *, from_the_air: bool = False
) -> Iterator[StepsLost]:
    beside = Counter[str]()
    for key, steps in losses.items():
        unit = state.units[key]
        if unit.kind in COMBAT and not unit.aboard:
            stack = state.units_in(unit.hex, unit.side)
            beside.update({other: steps for other, each in stack.items() if each.kind == "artillery"})
    for key, steps in (Counter(losses) | beside).items():
        if steps := min(steps, state.units[key].left):
            yield StepsLost(unit=key, steps=steps, replacements=0 if from_the_air else steps)


def squadron_losses(state: State, keys: Sequence[str], halves: int) -> Iterator[SquadronHit]:
    """The first named takes all that it can, which is how a weak squadron shields a strong one."""
    for key in keys:
        if taken := min(halves, state.squadrons[key].halves_left):
            halves -= taken
            yield SquadronHit(squadron=key, halves=taken)


def ship_losses(state: State, key: str, steps: int) -> Events:
    left = state.ships[key].left
    if not (steps := min(steps, left)):
        return
    yield ShipHit(ship=key, steps=steps)
    aboard = {name: unit for name, unit in state.units.items() if unit.aboard == key}
    if steps == left:
        yield from unit_losses(state, {name: unit.left for name, unit in aboard.items()})
    else:
        yield from unit_losses(state, {name: steps for name, unit in aboard.items() if unit.kind != "base"})
