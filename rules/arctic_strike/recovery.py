"""Overnight, repair units bring back vehicles and medical units infantry (AS-31, AS-32)."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil
from typing import Annotated, Self

from pydantic import Field

from rules.arctic_strike.losses import told
from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder, unit_of
from rules.arctic_strike.scenario import Arm
from rules.arctic_strike.state import POOLS, Battlegroup, Casualties, Pool, State
from rules.dice import Dice
from rules.refusals import Refused
from rules.ruleset import Events
from rules.values import Name

RECOVERED_BY: dict[Pool, tuple[Arm, str]] = {
    "vehicles": (Arm.REPAIR, "AS-31"),
    "infantry": (Arm.MEDICAL, "AS-32"),
}


def recovered(lost: int, face: int) -> int:
    return ceil(lost * Fraction(face, 10))


def recovering(group: Battlegroup, pool: Pool) -> int:
    named = sum(n for name, n in group.recovering.named.items() if group.units[name].arm is POOLS[pool])
    return named + group.recovering.unnamed.get(pool, 0)


def _crews(group: Battlegroup, pool: Pool) -> int:
    return sum(unit.left for unit in group.units.values() if unit.arm is RECOVERED_BY[pool][0])


def rolls_unmade(group: Battlegroup, pool: Pool) -> bool:
    left = _crews(group, pool) > group.recovery_rolls.get(pool, 0)
    return left and group.lost(pool) > recovering(group, pool)


class UnitsRecovered(BattlegroupEvent):
    tag = "units_recovered"
    kind: Pool
    lost: int
    percent: int
    units: Casualties

    def change(self, group: Battlegroup) -> None:
        group.recovery_rolls[self.kind] = group.recovery_rolls.get(self.kind, 0) + 1
        named, unnamed = group.recovering.named, group.recovering.unnamed
        named |= {name: named.get(name, 0) + number for name, number in self.units.named.items()}
        unnamed |= {pool: unnamed.get(pool, 0) + number for pool, number in self.units.unnamed.items()}

    def cites(self) -> tuple[str, ...]:
        return (RECOVERED_BY[self.kind][1],)

    def tell(self, state: State, name: str) -> str:
        return f"{name} recovers {self.percent}% of {self.lost} lost, for the morning: {told(self.units)}."


class UnitsReturned(BattlegroupEvent):
    tag = "units_returned"
    rules = ("AS-31", "AS-32")
    units: Casualties

    def change(self, group: Battlegroup) -> None:
        group.add_losses(self.units, sign=-1)
        group.break_test_due &= group.units_lost >= group.breakpoint

    def tell(self, state: State, name: str) -> str:
        return f"{name} gets back {told(self.units)}, within 10 cm of the unit that recovered them."


class RecoverUnits(BattlegroupOrder):
    """Make one repair or medical unit's roll for the night."""

    tag = "recover_units"
    kind: Pool
    first: Annotated[tuple[Name, ...], Field(max_length=100)] | None = Field(
        None,
        description="Roster units to recover before others. Then come unnamed losses, then roster order.",
    )

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        arm, rule = RECOVERED_BY[self.kind]
        crews = _crews(group, self.kind)
        lost = group.lost(self.kind) - recovering(group, self.kind)
        first = [unit_of(group, name, rule)[0] for name in self.first or ()]
        if not state.night:
            raise Refused("not_overnight", rule, "Units are recovered after the day has ended.")
        if not crews:
            raise Refused("no_recovery_unit", rule, f"{group.name} has no surviving {arm} unit.")
        if group.recovery_rolls.get(self.kind, 0) >= crews:
            raise Refused("already_rolled", rule, f"{group.name} has made tonight's {arm} roll.")
        if lost < 1:
            raise Refused("nothing_lost", rule, f"{group.name} has no {self.kind} to recover.")
        (face,) = dice.roll(1, f"recover-{self.kind}", self.battlegroup, f"day-{state.day}")
        units = _pick(group, self.kind, recovered(lost, face), first)
        yield UnitsRecovered(
            battlegroup=self.battlegroup, kind=self.kind, lost=lost, percent=10 * face, units=units
        )

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        return (cls(battlegroup=key, kind=pool) for pool in POOLS if state.night)


def _pick(group: Battlegroup, pool: Pool, number: int, first: list[str]) -> Casualties:
    picked = Casualties()
    for name in dict.fromkeys([*first, None, *group.units]):
        if name is None:
            waiting = group.unnamed_losses.get(pool, 0) - group.recovering.unnamed.get(pool, 0)
        else:
            unit = group.units[name]
            waiting = unit.lost - group.recovering.named.get(name, 0) if unit.arm is POOLS[pool] else 0
        if (taken := min(number, waiting)) > 0:
            number -= taken
            if name is None:
                picked.unnamed[pool] = taken
            else:
                picked.named[name] = taken
    return picked
