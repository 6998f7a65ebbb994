"""Giving ground after a combat, and taking it (NGP-12, NGP-13)."""

from collections.abc import Sequence

from rules.north_german_plain.hexes import COMPASS, Facing
from rules.north_german_plain.orders import has_room, require_room
from rules.north_german_plain.paths import Going, Route
from rules.north_german_plain.state import Combat, State
from rules.north_german_plain.units import ENEMY, Alliance, Unit
from rules.prose import counted
from rules.refusals import Refused
from rules.ruleset import Event


class AfterCombat(Event[State]):
    unit: str

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.unit}",)


class UnitRetreated(AfterCombat):
    tag = "unit_retreated"
    rules = ("NGP-2", "NGP-12")
    path: tuple[str, ...]
    facing: Facing

    def evolve(self, state: State) -> None:
        state.retreated(self.unit).units.remove(self.unit)
        state.travel(state.living(self.unit), self.path, self.facing)

    def describe(self, state: State) -> str:
        return f"{state.units[self.unit].name} retreats to {self.path[-1]}, and faces {COMPASS[self.facing]}."


class UnitCutOff(AfterCombat):
    tag = "unit_cut_off"
    rules = ("NGP-12",)

    def evolve(self, state: State) -> None:
        state.retreated(self.unit)
        state.living(self.unit).steps = 0

    def describe(self, state: State) -> str:
        return f"{state.units[self.unit].name} has nowhere to retreat, and is eliminated."


class UnitAdvanced(AfterCombat):
    tag = "unit_advanced"
    rules = ("NGP-2", "NGP-13")
    hex: str
    facing: Facing

    def evolve(self, state: State) -> None:
        state.travel(state.living(self.unit), (self.hex,), self.facing)

    def describe(self, state: State) -> str:
        return f"{state.units[self.unit].name} advances into {self.hex}, and faces {COMPASS[self.facing]}."


def retreating(state: State, combat: Combat, side: Alliance) -> list[str]:
    return [key for key in state.engaged(combat, side) if key in combat.retreats]


def retreat_routes(state: State, combat: Combat, key: str, via: Sequence[str] = ()) -> dict[str, Route]:
    unit = state.units[key]
    going = Going(state, unit)
    ends: dict[str, tuple[str, ...]] = {unit.hex: ()}
    for _ in range(combat.retreats[key]):
        # Of two ways into a hex the later is kept, so those that pass more of `via` come last.
        ways = sorted(ends.items(), key=lambda way: len(set(via).intersection(way[1])))
        ends = {
            there: (*path, there)
            for here, path in ways
            for there in going.steps_from(here)
            if not _bars_retreat(going, combat, here, there)
        }
    return {
        hex: Route(path=path, cost=0)
        for hex, path in ends.items()
        if set(via).issubset(path) and has_room(state, hex, unit)
    }


def require_retreat(state: State, combat: Combat, key: str, path: Sequence[str]) -> None:
    unit, hexes = state.units[key], combat.retreats[key]
    if len(path) != hexes:
        owed = counted(hexes, "hex", "hexes")
        raise Refused("wrong_retreat", "NGP-12", f"path: {unit.name} retreats {owed}, not {len(path)}.")
    going, here = Going(state, unit), unit.hex
    for there, _ in going.prices(path, "NGP-12"):
        if why := _bars_retreat(going, combat, here, there):
            raise Refused("wrong_retreat", "NGP-12", f"path: {there} {why}.")
        here = there
    require_room(state, here, unit)


def _bars_retreat(going: Going, combat: Combat, here: str, there: str) -> str | None:
    if going.grid.distance(combat.hex, there) <= going.grid.distance(combat.hex, here):
        return f"is no further from the combat at {combat.hex}"
    return "is in an enemy zone of control" if there in going.zones else None


def advancing(state: State, combat: Combat) -> list[str]:
    """The attackers that could still move into the hex."""
    if any(unit.side == ENEMY[combat.attacker] for unit in state.stack(combat.hex).values()):
        return []
    return [
        key
        for key, unit in state.engaged(combat, combat.attacker).items()
        if _can_enter(state, unit, combat.hex)
    ]


def _can_enter(state: State, unit: Unit, hex: str) -> bool:
    side = state.board.grid.side_towards(unit.hex, hex)
    return (
        side is not None and state.board.cost(unit.hex, side, hex) is not None and has_room(state, hex, unit)
    )
