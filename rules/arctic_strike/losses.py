"""Units lost, by name or by count, and the breakpoint that they lead to (AS-20, AS-32)."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field

from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder, surviving, unit_of
from rules.arctic_strike.scenario import Arm
from rules.arctic_strike.state import BASE_HITS, POOLS, Battlegroup, Casualties, Pool, State
from rules.arctic_strike.supply_bases import Attacks
from rules.days import this_hour
from rules.dice import Dice
from rules.prose import counted, listed
from rules.refusals import Refused
from rules.ruleset import Events
from rules.values import Count, Name

NOUNS: dict[Pool, str] = {"vehicles": "vehicle", "infantry": "infantry unit"}


def told(units: Casualties) -> str:
    named = (f"{number} × {name}" for name, number in units.named.items())
    return listed([*named, *(counted(number, NOUNS[pool]) for pool, number in units.unnamed.items())])


class UnitsLost(BattlegroupEvent):
    tag = "units_lost"
    rules = ("AS-20",)
    units: Casualties

    def change(self, group: Battlegroup) -> None:
        group.add_losses(self.units)
        for name, number in self.units.named.items():  # It may well be the one that had acted.
            group.units[name].acted = max(0, group.units[name].acted - number)

    def tell(self, state: State, name: str) -> str:
        return f"{name} loses {told(self.units)}."


class BreakpointReached(BattlegroupEvent):
    tag = "breakpoint_reached"
    rules = ("AS-20",)

    def change(self, group: Battlegroup) -> None:
        group.break_test_due = True

    def tell(self, state: State, name: str) -> str:
        return f"{name} has reached its breakpoint: test on the table whether it breaks."


class MedicalUnitShelled(BattlegroupEvent):
    tag = "medical_unit_shelled"
    rules = ("AS-32",)
    unit: str
    hits: int
    destroyed: bool

    def change(self, group: Battlegroup) -> None:
        unit = group.units[self.unit]
        unit.hits = 0 if self.destroyed else unit.hits + self.hits

    def tell(self, state: State, name: str) -> str:
        return f"The {self.unit} of {name} is caught in a blast and takes {counted(self.hits, 'hit')}."


class ReportLosses(BattlegroupOrder):
    """Report units knocked out: as counts, by their names on the roster, or both."""

    tag = "report_losses"
    editable = ("vehicles", "infantry", "units")
    vehicles: Count | None = None
    infantry: Count | None = None
    units: Annotated[dict[Name, Count], Field(max_length=100)] | None = None

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        counts: dict[Pool, int | None] = {"vehicles": self.vehicles, "infantry": self.infantry}
        named = Counter[str]()
        for name, number in (self.units or {}).items():
            named[unit_of(group, name)[0]] += number
        units = Casualties(dict(+named), {pool: number for pool, number in counts.items() if number})
        if not units.named and not units.unnamed:
            raise Refused("nothing_lost", None, "Give a number of vehicles or infantry, or name units.")
        for name, number in units.named.items():
            _require_left(group, name, number, group.units[name].left)
        for pool, arm in POOLS.items():
            number = units.unnamed.get(pool, 0) + sum(
                n for name, n in named.items() if group.units[name].arm is arm
            )
            _require_left(group, pool, number, group.strength(pool) - group.lost(pool))
        return _lose(self.battlegroup, group, units)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        yield from (cls(battlegroup=key, vehicles=1), cls(battlegroup=key, infantry=1))
        yield from (cls(battlegroup=key, units={name: 1}) for name in group.units)


class ShellMedicalUnit(BattlegroupOrder):
    """A medical unit is caught in a blast: each 6 is a hit, and there is no save."""

    tag = "shell_medical_unit"
    editable = ("attacks",)
    unit: Name
    attacks: Attacks

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        name, unit = surviving(group, self.unit, [Arm.MEDICAL], "AS-32")
        hits = dice.roll(self.attacks, "medical-blast", self.battlegroup, this_hour(state)).count(6)
        destroyed = unit.hits + hits >= BASE_HITS
        yield MedicalUnitShelled(battlegroup=self.battlegroup, unit=name, hits=hits, destroyed=destroyed)
        if destroyed:
            yield from _lose(self.battlegroup, group, Casualties({name: 1}))

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        for name, unit in group.units.items():
            if unit.arm is Arm.MEDICAL:
                yield cls(battlegroup=key, unit=name, attacks=3)


def _require_left(group: Battlegroup, what: str, number: int, left: int) -> None:
    if number > left:
        raise Refused(
            "too_many_lost", "AS-20", f"{what}: {group.name} has {left} left, and cannot lose {number}."
        )


def _lose(key: str, group: Battlegroup, units: Casualties) -> Events:
    yield UnitsLost(battlegroup=key, units=units)
    total = group.units_lost + sum(units.named.values()) + sum(units.unnamed.values())
    if total >= group.breakpoint and not group.broken and not group.break_test_due:
        yield BreakpointReached(battlegroup=key)
