"""A combat table, and what makes one whole."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from rules.malformed import Inconsistent
from rules.prose import listed
from rules.tables.headings import Axis, value_of
from rules.tables.throws import THROWS, DiceKind, Throw
from rules.values import LINE_PATTERN, Name, Strict, Tag

MOST_COLUMNS = 200
MOST_ROWS = 120
MOST_RESULTS = 100
LONGEST_LABEL = 24
NO_EFFECT = "-"

Label = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_LABEL, pattern=LINE_PATTERN)]
Row = Annotated[tuple[Label, ...], Field(max_length=MOST_COLUMNS)]
Effect = Annotated[dict[Tag, Annotated[int, Field(ge=-1000, le=1000)]], Field(max_length=10)]
Modifiers = Literal["none", "plus_helps", "plus_hurts"]


class Table(Strict):
    """A combat table. Better and worse are as seen by whoever rolls on it."""

    title: Name
    dice: DiceKind = Field(description="One die, two added, or two read as digits (a continuous table).")
    axis: Axis = Field(description="What the columns' headings are.")
    columns: Annotated[Row, Field(min_length=1)] = Field(description="Headings, weakest attack first.")
    first_roll: Annotated[int, Field(ge=-200, le=200)] = Field(description="The roll of the first row.")
    rows: Annotated[tuple[Row, ...], Field(max_length=MOST_ROWS)] = Field(
        description="One for each roll from `first_roll` up, with a result for each column."
    )
    results: Annotated[tuple[Label, ...], Field(min_length=1, max_length=MOST_RESULTS)] = Field(
        description="The order of merit, worst first."
    )
    modifiers: Modifiers = Field("none", description="Whether the roll can be modified, and to whose good.")
    under: Label | None = Field(None, description="The result below the first row, if not that row's.")
    over: Label | None = Field(None, description="The result above the last row, if not that row's.")
    effects: Annotated[dict[Label, Effect], Field(max_length=MOST_RESULTS)] = Field(
        {}, description="What each result does, in the ruleset's terms, such as `defender_steps`."
    )
    stand_in: bool = Field(False, description="Made by Watchkeeper, in place of the game's own table.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if faults := [*self._column_faults(), *self._row_faults(), *self._result_faults()]:
            raise Inconsistent(faults)
        return self

    @property
    def continuous(self) -> bool:
        return self.dice == "d66"

    @property
    def throw(self) -> Throw:
        return THROWS[self.dice]

    @cached_property
    def steps(self) -> range:
        """Those that have a row."""
        first = self.throw.step_of(self.first_roll)
        return range(first, first + len(self.rows))

    @property
    def rolls(self) -> list[int]:
        return [self.throw.roll_at(step) for step in self.steps]

    @cached_property
    def values(self) -> list[Fraction]:
        """What each column stands for. Named columns count from 0."""
        if self.axis == "name":
            return [Fraction(number) for number in range(len(self.columns))]
        return [value for heading in self.columns if (value := value_of(heading, self.axis)) is not None]

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {result: rank for rank, result in enumerate(self.results)}

    def cell(self, column: int, step: int) -> str:
        """The result of a modified roll, which may be off the table."""
        row = step - self.steps.start
        if row < 0:
            return self.under or self.rows[0][column]
        if row >= len(self.rows):
            return self.over or self.rows[-1][column]
        return self.rows[row][column]

    def drm(self, points: int, steps: int = 6) -> int:
        """A die roll modifier in this table's terms: each point is `steps` steps on a continuous one."""
        return points * steps if self.continuous else points

    def or_better(self, result: str) -> str:
        return result if result == self.results[-1] else f"{result} or better"

    def summary(self) -> str:
        """How it is read, so that a wrong guess about a file shows."""
        modifiers = "no modifiers" if self.modifiers == "none" else self.modifiers.replace("_", " ")
        whose = " This is Watchkeeper's stand-in, not the game's own table." if self.stand_in else ""
        order = ", ".join(self.results)
        return f"Rolled on {self.dice}, {modifiers}. Results from worst to best: {order}.{whose}"

    def revised(self, **changes: Any) -> "Table":
        """Unlike `model_copy`, this checks the result and carries no cached value over."""
        return Table(**{name: getattr(self, name) for name in Table.model_fields} | changes)

    def _column_faults(self) -> Iterator[tuple[str, str]]:
        if self.axis == "name":
            if len(set(self.columns)) < len(self.columns):
                yield "columns", "two columns have the same name"
            return
        before = None
        for number, heading in enumerate(self.columns):
            if (value := value_of(heading, self.axis)) is None:
                yield f"columns.{number}", f"'{heading}' is not a {self.axis}"
            elif before is not None and value <= before:
                yield f"columns.{number}", f"'{heading}' should be stronger than the column before it"
            before = value

    def _row_faults(self) -> Iterator[tuple[str, str]]:
        if not self.throw.is_roll(self.first_roll):
            yield "first_roll", f"{self.first_roll} is not a roll of two dice read as digits"
        elif missing := [str(self.throw.roll_at(step)) for step in self.throw.ways if step not in self.steps]:
            yield "rows", f"there is no row for a roll of {listed(missing, 'or')}"
        for number, row in enumerate(self.rows):
            if len(row) != len(self.columns):
                yield f"rows.{number}", f"should have one result for each of {len(self.columns)} columns"

    def _result_faults(self) -> Iterator[tuple[str, str]]:
        known = set(self.results)
        if len(known) < len(self.results):
            yield "results", "a result is ranked twice"
        named = [("under", self.under), ("over", self.over), *(("effects", each) for each in self.effects)]
        for number, row in enumerate(self.rows):
            if not known.issuperset(row):
                named += [(f"rows.{number}.{column}", result) for column, result in enumerate(row)]
        for field, result in named:
            if result is not None and result not in known:
                yield field, f"'{result}' is not among the table's results"
