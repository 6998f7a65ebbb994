"""The tables in force in a campaign: a ruleset's stand-ins, until an umpire loads the owner's."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from pydantic import Field

from rules import registry
from rules.dice import Dice
from rules.prose import counted, listed
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events, Game, Question, Ruleset
from rules.seats import Seat
from rules.tables.audits import audit
from rules.tables.table import Table
from rules.tables.throws import THROWS, DiceKind
from rules.values import Frozen, Id

# Given a result's code: a key that sorts worse results first, or None if the ruleset cannot apply it.
Merit = Callable[[str], tuple[int, ...] | None]


@dataclass(frozen=True)
class Slot:
    """A table that a ruleset rolls on, and what an owner's table must be like to take its place.

    Without `merit`, an owner's results are the stand-in's, or come with effects of the kinds that it has.
    """

    stand_in: Table
    rule: str | None = None
    dice: tuple[DiceKind, ...] = tuple(THROWS)
    merit: Merit | None = None

    def understands(self, result: str) -> bool:
        return self.merit(result) is not None if self.merit else result in self.stand_in.ranks

    def is_ours(self, table: Table) -> bool:
        """A file that was typed over our stand-in may still say that it is one."""
        cells = ("dice", "values", "first_roll", "rows", "under", "over")
        return table.stand_in and all(getattr(table, each) == getattr(self.stand_in, each) for each in cells)

    @property
    def kinds_of_effect(self) -> list[str]:
        return sorted({kind for effect in self.stand_in.effects.values() for kind in effect})

    def strange(self, table: Table) -> list[str]:
        """The results that the rules cannot apply."""
        return [each for each in table.results if not (self.understands(each) or each in table.effects)]

    def misfits(self, table: Table) -> Iterator[str]:
        ours = self.stand_in
        if table.dice not in self.dice:
            yield f"table.dice: this table is rolled with {listed(self.dice, 'or')}, not {table.dice}."
        if table.axis != ours.axis:
            yield f"table.axis: its columns go by {ours.axis}, such as {ours.columns[-1]}."
        elif ours.axis == "name" and set(table.columns) != set(ours.columns):
            yield f"table.columns: they should be {listed(ours.columns)}."
        if {table.modifiers, ours.modifiers} == {"plus_helps", "plus_hurts"}:
            yield f"table.modifiers: on this table {ours.modifiers.replace('_', ' ')} whoever rolls."
        if unknown := self.strange(table):
            yield f"table.results: the rules cannot apply {listed(unknown)}. Ours are {listed(ours.results)}."
        kinds = set(self.kinds_of_effect)
        for result, effect in table.effects.items():
            if not kinds:
                yield f"table.effects.{result}: the rules fix what this table's results do."
            elif not kinds.issuperset(effect) or min(effect.values(), default=0) < 0:
                yield f"table.effects.{result}: an effect gives 0 or more of {listed(sorted(kinds), 'or')}."

    def fitted(self, table: Table) -> Table:
        """Or raise Refused. A result that states no effect does what the stand-in's does."""
        if misfits := list(self.misfits(table)):
            raise Refused("table_does_not_fit", self.rule, " ".join(misfits[:5]))
        ours = {result: effect for result, effect in self.stand_in.effects.items() if result in table.ranks}
        return table.revised(effects=ours | table.effects, stand_in=self.is_ours(table))


class TableInForce(Frozen):
    title: str
    dice: DiceKind
    stand_in: bool = Field(description="Watchkeeper's own table, in place of the game's.")


@dataclass(kw_only=True, slots=True)
class TableGame(Game):
    """The state of a ruleset that rolls on tables. Only owners' tables are kept in it."""

    slots: ClassVar[Mapping[str, Slot]] = {}
    owners_tables: dict[str, Table] = field(default_factory=dict)

    def table(self, name: str) -> Table:
        return self.owners_tables.get(name) or self.slots[name].stand_in

    def tables_in_force(self) -> dict[str, TableInForce]:
        tables = {name: self.table(name) for name in self.slots}
        return {
            name: TableInForce(title=table.title, dice=table.dice, stand_in=table.stand_in)
            for name, table in tables.items()
        }


def slots_of(ruleset: Ruleset[Any]) -> Mapping[str, Slot]:
    return ruleset.state_type.slots if issubclass(ruleset.state_type, TableGame) else {}


def installed_slots() -> list[Slot]:
    return [slot for ruleset in registry.installed().values() for slot in slots_of(ruleset).values()]


class TableEvent(Event[TableGame]):
    name: str
    rule: str | None

    def cites(self) -> tuple[str, ...]:
        return (self.rule,) if self.rule else ()

    def subjects(self) -> tuple[str, ...]:
        return (f"tables.{self.name}",)


class TableLoaded(TableEvent):
    tag = "table_loaded"
    table: Table
    warps: int

    def evolve(self, state: TableGame) -> None:
        state.owners_tables[self.name] = self.table

    def describe(self, state: TableGame) -> str:
        verdict = f"is warped in {counted(self.warps, 'place')}" if self.warps else "passes the audit"
        ours = state.slots[self.name].stand_in.title
        kind = "our stand-in table" if self.table.stand_in else "the table"
        return f"{ours} is now rolled on {kind} '{self.table.title}', which {verdict}."


class StandInRestored(TableEvent):
    tag = "stand_in_restored"

    def evolve(self, state: TableGame) -> None:
        state.owners_tables.pop(self.name, None)

    def describe(self, state: TableGame) -> str:
        return f"{state.slots[self.name].stand_in.title} is rolled on our stand-in table again."


class LoadTable(Action[TableGame]):
    """Roll on an owner's table from now on. A warped one is accepted, and the log says so."""

    tag = "load_table"
    from_file = True
    name: Id
    table: Table

    def decide(self, state: TableGame, seat: Seat, dice: Dice) -> Events:
        slot = look_up("table", self.name, state.slots)
        table = slot.fitted(self.table)
        yield TableLoaded(name=self.name, rule=slot.rule, table=table, warps=len(audit(table).warps))


class RestoreStandIn(Action[TableGame]):
    """Put an owner's table aside, and roll on the stand-in again."""

    tag = "restore_stand_in"
    name: Id

    def decide(self, state: TableGame, seat: Seat, dice: Dice) -> Events:
        slot = look_up("table", self.name, state.slots)
        if self.name not in state.owners_tables:
            raise Refused("stand_in_in_force", slot.rule, f"name: {slot.stand_in.title} is on the stand-in.")
        yield StandInRestored(name=self.name, rule=slot.rule)

    @classmethod
    def candidates(cls, state: TableGame, seat: Seat) -> Iterator[Self]:
        return (cls(name=name) for name in state.owners_tables)


class ShowTable(Question[TableGame]):
    """One of the tables in force, in full."""

    tag = "show_table"
    name: Id

    def answer(self, state: TableGame, seat: Seat) -> Table:
        look_up("table", self.name, state.slots)
        return state.table(self.name)
