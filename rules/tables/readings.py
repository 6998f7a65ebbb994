"""One use of a table: its exact odds beforehand, and the roll with its working."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from pydantic import Field

from rules.dice import Dice
from rules.refusals import look_up
from rules.tables.columns import Column
from rules.tables.headings import written
from rules.tables.table import NO_EFFECT, Table
from rules.values import Frozen


class Modifier(Frozen):
    """A column shift or a change to the roll, and why."""

    reason: str
    by: int

    def __str__(self) -> str:
        return f"{self.reason} {self.by:+}"


class Chance(Frozen):
    result: str
    chance: str = Field(description="An exact fraction, such as `7/36`.")
    or_better: str = Field(description="The chance of this result or a better one.")
    percent: float = Field(description="`chance`, rounded for display.")


def chances_shown(chances: Mapping[str, Fraction]) -> tuple[Chance, ...]:
    shown, left = [], Fraction(1)
    for result, chance in chances.items():
        percent = round(float(100 * chance), 1)
        shown.append(Chance(result=result, chance=str(chance), or_better=str(left), percent=percent))
        left -= chance
    return tuple(shown)


class Approach(Frozen):
    """How an attack comes to its column, and what will be added to its roll."""

    table: str
    stand_in: bool = Field(description="The table is Watchkeeper's own, not the game's.")
    value: str = Field(description="The ratio, differential or level before any shift.")
    shifts: tuple[Modifier, ...]
    column: str
    modifiers: tuple[Modifier, ...] = Field(description="In steps, on a continuous table.")


class Odds(Approach):
    chances: tuple[Chance, ...] = Field(description="Each result that can come up, worst first.")


class Working(Approach):
    faces: tuple[int, ...]
    roll: int
    modified_roll: int
    border_die: int | None = Field(description="Rolled on a border between two results: 1 to 3 is the lower.")
    result: str

    def sentence(self) -> str:
        """Such as `Land (our stand-in table) at 2.37:1, air +1, read at 3.37:1: rolled 21, giving D1.`"""
        column = [f"at {self.value}", *map(str, self.shifts)]
        if self.column != self.value:
            column.append(f"read at {self.column}")
        roll = [f"rolled {self.roll}", *map(str, self.modifiers)]
        if self.modifiers:
            roll.append(f"modified to {self.modified_roll}")
        if self.border_die:
            roll.append(f"then {self.border_die} on a border")
        whose = " (our stand-in table)" if self.stand_in else ""
        result = "no effect" if self.result == NO_EFFECT else self.result
        return f"{self.table}{whose} {', '.join(column)}: {', '.join(roll)}, giving {result}."


@dataclass(frozen=True)
class Reading:
    """A table at a ratio, differential, level or column's name. One that takes no modifiers ignores them."""

    table: Table
    value: Fraction | int | str
    shifts: Sequence[Modifier] = ()  # Plus is towards the stronger columns.
    modifiers: Sequence[Modifier] = ()  # In the table's own steps: see `Table.drm`.

    @cached_property
    def column(self) -> Column:
        value = self.value
        if isinstance(value, str):
            value = look_up("column", value, dict(zip(self.table.columns, self.table.values, strict=True)))
        return Column.at(self.table, Fraction(value), sum(shift.by for shift in self.shifts))

    def chances(self) -> dict[str, Fraction]:
        """Each result that can come up, worst first."""
        throw, halves = self.table.throw, dict.fromkeys(self.table.results, 0)
        for step, ways in throw.ways.items():
            for result in self.column.results_at(step + self._modifier):
                halves[result] += ways
        return {result: Fraction(count, 2 * throw.outcomes) for result, count in halves.items() if count}

    def at_least(self, result: str) -> Fraction:
        ranks = self.table.ranks
        good = (chance for each, chance in self.chances().items() if ranks[each] >= ranks[result])
        return sum(good, Fraction(0))

    def odds(self) -> Odds:
        return Odds(**vars(self._approach()), chances=chances_shown(self.chances()))

    def roll(self, dice: Dice, purpose: str, subject: str, when: str, faces: Sequence[int] = ()) -> Working:
        """Pass `faces` if they were thrown already, as when both sides throw before any border die."""
        throw = self.table.throw
        faces = faces or dice.roll(throw.dice, purpose, subject, when, throw.read)
        step = throw.step_of(throw.roll_of(faces)) + self._modifier
        lower, higher = self.column.results_at(step)
        border_die = dice.roll(1, f"{purpose}-border", subject, when)[0] if lower != higher else None
        return Working(
            **vars(self._approach()),
            faces=tuple(faces),
            roll=throw.roll_of(faces),
            modified_roll=throw.roll_at(step),
            border_die=border_die,
            result=higher if border_die and border_die > 3 else lower,
        )

    @cached_property
    def _modifiers(self) -> tuple[Modifier, ...]:
        return () if self.table.modifiers == "none" else tuple(each for each in self.modifiers if each.by)

    @cached_property
    def _modifier(self) -> int:
        return sum(each.by for each in self._modifiers)

    def _approach(self) -> Approach:
        table, value = self.table, self.value
        return Approach(
            table=table.title,
            stand_in=table.stand_in,
            value=value if isinstance(value, str) else written(Fraction(value), table.axis),
            shifts=tuple(shift for shift in self.shifts if shift.by),
            column=self.column.heading,
            modifiers=self._modifiers,
        )
