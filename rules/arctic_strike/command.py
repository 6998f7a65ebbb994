"""The command value, its modifiers, command rolls and the CO (AS-15, AS-19, AS-21, AS-22)."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder, require_on_table
from rules.arctic_strike.state import Battlegroup, State
from rules.days import this_hour
from rules.dice import Dice
from rules.refusals import Refused
from rules.ruleset import Events
from rules.values import Frozen


class Modifier(Frozen):
    value: int
    rule: str
    reason: str


def modifiers(group: Battlegroup) -> Iterator[Modifier]:
    if group.loris == 1:
        yield Modifier(value=-1, rule="AS-15", reason="One LORI left")
    if group.loris == 0:
        yield Modifier(value=-2, rule="AS-15", reason="No LORI left")
    if group.regrouped:
        yield Modifier(value=-1, rule="AS-22", reason="Regrouped")
    if group.boost == "recce":
        yield Modifier(value=1, rule="AS-28", reason="Recce report")
    if group.boost == "eccm":
        yield Modifier(value=1, rule="AS-30", reason="ECCM")
    if group.jamming == "in_force":
        yield Modifier(value=-1, rule="AS-30", reason="Enemy ECM")


def modifier(group: Battlegroup) -> int:
    return sum(each.value for each in modifiers(group))


def blunders_from(group: Battlegroup) -> int:
    return 12 if group.loris else 11


class CommandRolled(BattlegroupEvent):
    tag = "command_rolled"
    roll: int
    needed: int
    modifiers: tuple[Modifier, ...]
    result: Literal["success", "failure", "blunder"]

    def cites(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(("AS-19", *(each.rule for each in self.modifiers))))

    def tell(self, state: State, name: str) -> str:
        return f"{name} rolls {self.roll} for command, needing {self.needed} or less: a {self.result}."


class CoLost(BattlegroupEvent):
    tag = "co_lost"
    rules = ("AS-21",)

    def change(self, group: Battlegroup) -> None:
        group.has_co = False

    def tell(self, state: State, name: str) -> str:
        return f"{name} loses its CO."


class CoReplaced(BattlegroupEvent):
    tag = "co_replaced"
    rules = ("AS-21",)

    def change(self, group: Battlegroup) -> None:
        group.has_co = group.co_replaced = True

    def tell(self, state: State, name: str) -> str:
        return f"{name} gets its one replacement CO."


class RollCommand(BattlegroupOrder):
    """Make a command roll on the record."""

    tag = "roll_command"
    cv: Annotated[int, Field(ge=2, le=12)] | None = Field(
        None, description="For an HQ, in place of the CO's."
    )
    modifier: Annotated[int, Field(ge=-12, le=12)] = Field(
        0, description="What the table adds, such as distance or earlier orders."
    )

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if not group.must_deploy:  # Deploying may well take an order.
            require_on_table(state, group)
        if self.cv is None:
            require_co(group)
        needed = (self.cv or group.cv) + modifier(group) + self.modifier
        roll = sum(dice.roll(2, "command", self.battlegroup, this_hour(state), "total"))
        yield CommandRolled(
            battlegroup=self.battlegroup,
            roll=roll,
            needed=needed,
            modifiers=tuple(modifiers(group)),
            result="blunder" if roll >= blunders_from(group) else "success" if roll <= needed else "failure",
        )


class LoseCo(BattlegroupOrder):
    """The CO has been destroyed."""

    tag = "lose_co"

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        require_co(group)
        yield CoLost(battlegroup=self.battlegroup)


class ReplaceCo(BattlegroupOrder):
    """Bring on the one replacement for a destroyed CO."""

    tag = "replace_co"

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if group.has_co:
            raise Refused("has_co", "AS-21", f"{group.name} still has its CO.")
        if group.co_replaced:
            raise Refused("already_replaced", "AS-21", f"{group.name} has had its one replacement.")
        yield CoReplaced(battlegroup=self.battlegroup)


def require_co(group: Battlegroup) -> None:
    if not group.has_co:
        raise Refused("no_co", "AS-21", f"{group.name} has no CO.")
