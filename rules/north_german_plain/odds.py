"""Who may take part in a combat, and the column that it is fought on (NGP-7, NGP-8)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor

from rules.north_german_plain.map import StrengthKind
from rules.north_german_plain.orders import on_the_map
from rules.north_german_plain.scenario import SUPPORT, SupportKind
from rules.north_german_plain.state import CombatSupport, State
from rules.north_german_plain.units import ENEMY, Alliance, Unit
from rules.north_german_plain.zones import Aspect, aspects, zone_of
from rules.prose import counted
from rules.refusals import Refused
from rules.tables import Modifier, Reading

EXPOSURE: tuple[Aspect, ...] = ("front", "flank", "rear")


def rounded(attack: int, defence: int) -> Fraction:
    """The larger side over the smaller, to the nearest with halves up: 5 to 2 is 3:1, and 2 to 5 is 1:3."""
    times = floor(Fraction(max(attack, defence), min(attack, defence)) + Fraction(1, 2))
    return Fraction(times) if attack >= defence else Fraction(1, times)


def attackers_of(state: State, hex: str) -> list[str]:
    around = state.board.grid.neighbours(hex).values()
    fresh = ((key, unit) for key, unit in state.army(state.to_play).items() if not unit.fought)
    return [key for key, unit in fresh if unit.hex in around and hex in zone_of(state, unit)]


def guns_for(state: State, side: Alliance, hex: str) -> list[str]:
    return [
        key for key, unit in state.army(side).items() if unit.is_artillery and not _silenced(state, unit, hex)
    ]


def points_for(state: State, side: Alliance) -> dict[SupportKind, int]:
    """The most that the side can put into one combat."""
    return {kind: min(left, state.shifts.most_points) for kind, left in state.sides[side].pools.items()}


def can_support(state: State, side: Alliance, hex: str) -> bool:
    return any(points_for(state, side).values()) or bool(guns_for(state, side, hex))


def require_attackers(state: State, hex: str, keys: Sequence[str]) -> None:
    if not keys:
        raise Refused("no_attackers", "NGP-11", f"units: an attack needs a unit that faces {hex}.")
    for unit in _each_once(state, state.to_play, keys):
        if unit.is_artillery:
            raise Refused("cannot_attack", "NGP-7", f"units: {unit.name} can only fire in support.")
        if unit.fought:
            raise Refused(
                "cannot_attack", "NGP-11", f"units: {unit.name} has already attacked in this phase."
            )
        if hex not in zone_of(state, unit):
            raise Refused(
                "cannot_attack", "NGP-3", f"units: {hex} is not one of the hexes that {unit.name} faces."
            )


def require_support(state: State, side: Alliance, hex: str, support: CombatSupport) -> None:
    for unit in _each_once(state, side, support.artillery):
        if why := _silenced(state, unit, hex):
            raise Refused("cannot_fire", "NGP-7", f"artillery: {unit.name} {why}.")
    for kind, most in points_for(state, side).items():
        if support.points[kind] > most:
            allowed = f"can use {counted(most, f'{SUPPORT[kind]} point')} at {hex}"
            detail = f"{kind}: {state.sides[side].name} {allowed}, not {support.points[kind]}."
            raise Refused("too_many_points", "NGP-8", detail)


def _silenced(state: State, unit: Unit, hex: str) -> str | None:
    if not unit.is_artillery:
        return "is not artillery"
    if unit.hex == hex:
        return f"is in {hex}, and already counts as a defender"
    if unit.fought:
        return "has already fired in this phase"
    away = state.board.grid.distance(unit.hex, hex)
    return f"has a range of {unit.range}, and {hex} is {away} away" if away > unit.range else None


def _each_once(state: State, side: Alliance, keys: Sequence[str]) -> Iterator[Unit]:
    for key, times in Counter(keys).items():
        unit = on_the_map(state, key)
        if unit.side != side:
            raise Refused("wrong_side", "NGP-11", f"{unit.name} is not a unit of {state.sides[side].name}.")
        if times > 1:
            raise Refused("named_twice", "NGP-11", f"{unit.name} is named more than once.")
        yield unit


@dataclass(frozen=True)
class Engagement:
    """An attack, with all that both sides have put into it."""

    state: State
    hex: str
    attacker: Alliance
    units: Sequence[str]
    support: CombatSupport
    defence: CombatSupport

    @property
    def kind(self) -> StrengthKind:
        return self.state.board.terrain_at(self.hex).strength

    @property
    def attack_strength(self) -> int:
        return self._total(*self.units, *self.support.artillery)

    @property
    def defence_strength(self) -> int:
        return self._total(*self.state.stack(self.hex), *self.defence.artillery)

    @property
    def aspect(self) -> Aspect:
        """A stack meets each attacker with its best-placed unit, and the best-placed attacker counts."""
        shown = [aspects(self.state, unit) for unit in self.state.stack(self.hex).values()]
        met = (
            min((EXPOSURE.index(each.get(self.state.units[key].hex, "front")) for each in shown), default=0)
            for key in self.units
        )
        return EXPOSURE[max(met, default=0)]

    def reading(self) -> Reading:
        table, attack, defence = self.state.table("combat"), self.attack_strength, self.defence_strength
        if not (attack and defence):
            odds = table.values[-1 if attack else 0]
        else:
            odds = Fraction(attack, defence) if table.continuous else rounded(attack, defence)
        return Reading(table, odds, shifts=list(self._shifts()))

    def _shifts(self) -> Iterator[Modifier]:
        state, sizes, aspect = self.state, self.state.shifts, self.aspect
        terrain = state.board.terrain_at(self.hex)
        yield Modifier(reason=terrain.name, by=-terrain.shift)
        yield Modifier(reason="river", by=-min(map(self._river_shift, self.units), default=0))
        yield Modifier(reason=aspect, by={"front": 0, "flank": sizes.flank, "rear": sizes.rear}[aspect])
        for side, support, sign in (
            (self.attacker, self.support, 1),
            (ENEMY[self.attacker], self.defence, -1),
        ):
            for kind, points in support.points.items():
                reason = f"{state.sides[side].name} {SUPPORT[kind]}"
                yield Modifier(reason=reason, by=sign * points * getattr(sizes, kind))

    def _river_shift(self, key: str) -> int:
        board = self.state.board
        side = board.grid.side_towards(self.hex, self.state.units[key].hex)
        return (
            0
            if side is None
            else max((river.shift for river in board.rivers_along(self.hex, side)), default=0)
        )

    def _total(self, *keys: str) -> int:
        return sum(self.state.units[key].strength(self.kind) for key in keys)
