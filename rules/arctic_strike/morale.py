"""Breaking, falling back and rallying (AS-20 to AS-22)."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from rules.arctic_strike.command import modifier, require_co
from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder, commands
from rules.arctic_strike.state import Battlegroup, State
from rules.days import this_hour
from rules.dice import Dice
from rules.refusals import Refused, look_up
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Id


def rallies_on(co: Battlegroup) -> int:
    """Half the modified command value, rounded down (AS-21)."""
    return (co.cv + modifier(co)) // 2


class BreakTestPassed(BattlegroupEvent):
    tag = "break_test_passed"
    rules = ("AS-20",)

    def change(self, group: Battlegroup) -> None:
        group.break_test_due = False

    def tell(self, state: State, name: str) -> str:
        return f"{name} passes its break test, and fights on."


class BattlegroupBroke(BattlegroupEvent):
    tag = "battlegroup_broke"
    rules = ("AS-20",)
    hour: int
    fled: str
    to: str

    def change(self, group: Battlegroup) -> None:
        group.broken, group.broke_in, group.break_test_due = True, (self.hour, self.fled), False
        group.table, group.transit, group.must_deploy = self.to, None, False
        group.leave_table()

    def tell(self, state: State, name: str) -> str:
        return f"{name} breaks, and falls back to {state.tables[self.to].name}."


class RallyRolled(BattlegroupEvent):
    tag = "rally_rolled"
    by: str = Field(description="The battlegroup whose CO rolled.")
    roll: int
    needed: int
    rallied: bool

    def change(self, group: Battlegroup) -> None:
        group.rally_tried = not self.rallied
        if self.rallied:
            group.broken, group.regrouped = False, True

    def cites(self) -> tuple[str, ...]:
        return ("AS-21", "AS-22") if self.rallied else ("AS-21",)

    def tell(self, state: State, name: str) -> str:
        co = "its CO" if self.by == self.battlegroup else f"the CO of {state.battlegroups[self.by].name}"
        result = "rallies" if self.rallied else "stays broken"
        return f"{name} {result}: {co} rolls {self.roll}, needing {self.needed} or less."


class PassBreakTest(BattlegroupOrder):
    """The battlegroup tested on the table, and held."""

    tag = "pass_break_test"

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if not group.break_test_due:
            raise Refused("no_test_due", "AS-20", f"{group.name} has no break test to take.")
        yield BreakTestPassed(battlegroup=self.battlegroup)


class BreakBattlegroup(BattlegroupOrder):
    """The battlegroup has broken, and goes at once to a rear table."""

    tag = "break_battlegroup"
    to: Id | None = Field(None, description="If not given, its table's default rear table.")

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if group.broken:
            raise Refused("broken", "AS-20", f"{group.name} is already broken.")
        here = group.transit.rear if group.transit else group.table
        to = self.to or (here if state.tables[here].rear_of else state.tables[here].falls_back_to[group.side])
        if (table := look_up("table", to, state.tables, "AS-1")).rear_of != group.side:
            raise Refused("not_a_rear_table", "AS-20", f"to: {table.name} is not a rear table of its side.")
        fled = group.transit.main if group.transit else group.table
        yield BattlegroupBroke(battlegroup=self.battlegroup, hour=state.hour, fled=fled, to=to)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        yield cls(battlegroup=key)
        yield from (
            cls(battlegroup=key, to=to) for to, table in state.tables.items() if table.rear_of == group.side
        )


class RallyBattlegroup(BattlegroupOrder):
    """Roll to rally a broken battlegroup. If it has no CO, another's commander sends this, with `by`."""

    tag = "rally_battlegroup"
    by: Id | None = None

    def is_for(self, state: State, seat: Seat, group: Battlegroup) -> bool:
        by = self.by or self.battlegroup
        return commands(seat, by, look_up("battlegroup", by, state.battlegroups))

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        by = self.by or self.battlegroup
        co = state.battlegroups[by]
        if not group.broken:
            raise Refused("not_broken", "AS-21", f"{group.name} is not broken.")
        if co is not group and group.has_co:
            raise Refused("has_co", "AS-21", f"{group.name} has a CO of its own to rally it.")
        if co is not group and (co.side != group.side or co.broken):
            raise Refused("cannot_rally", "AS-21", "by: it takes the CO of a friendly, unbroken battlegroup.")
        require_co(co)
        if group.rally_tried:
            raise Refused("already_tried", "AS-21", f"{group.name} has had this turn's try.")
        roll, needed = sum(dice.roll(2, "rally", self.battlegroup, this_hour(state), "total")), rallies_on(co)
        yield RallyRolled(
            battlegroup=self.battlegroup, by=by, roll=roll, needed=needed, rallied=roll <= needed
        )

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        for other, broken in state.battlegroups.items():
            if broken.broken:
                yield cls(battlegroup=other, by=None if other == key else key)
