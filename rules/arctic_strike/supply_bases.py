"""A supply base is moved, shelled, suppressed and overrun (AS-17, AS-18)."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field

from rules.arctic_strike.orders import BattlegroupEvent, BattlegroupOrder
from rules.arctic_strike.scenario import AirRole
from rules.arctic_strike.state import BASE_HITS, Battlegroup, State
from rules.days import this_hour
from rules.dice import Dice
from rules.prose import counted
from rules.refusals import Refused
from rules.ruleset import Events

Attacks = Annotated[int, Field(ge=1, le=100, description="The attack dice of the blast.")]


class BaseMoved(BattlegroupEvent):
    tag = "base_moved"
    card: str | None = Field(description="The transport that lifted an airborne base.")

    def evolve(self, state: State) -> None:
        if self.card:
            card = state.cards[self.card]
            card.flown, card.battlegroup = True, self.battlegroup

    def cites(self) -> tuple[str, ...]:
        return ("AS-12", "AS-18") if self.card else ("AS-17",)

    def tell(self, state: State, name: str) -> str:
        return f"{name} moves its base{f' by {state.cards[self.card].name}' if self.card else ''}."


class BaseShelled(BattlegroupEvent):
    tag = "base_shelled"
    rules = ("AS-17",)
    hits: int

    def change(self, group: Battlegroup) -> None:
        group.base.hits += self.hits

    def tell(self, state: State, name: str) -> str:
        return f"The base of {name} is caught in a blast and takes {counted(self.hits, 'hit')}."


class BaseSuppressionReported(BattlegroupEvent):
    tag = "base_suppression_reported"
    rules = ("AS-17",)
    suppressed: bool

    def change(self, group: Battlegroup) -> None:
        group.base.suppressed = self.suppressed

    def tell(self, state: State, name: str) -> str:
        return f"The base of {name} is {'' if self.suppressed else 'no longer '}suppressed."


class BaseContactReported(BattlegroupEvent):
    tag = "base_contact_reported"
    rules = ("AS-18",)
    in_contact: bool

    def change(self, group: Battlegroup) -> None:
        group.base.in_contact = self.in_contact

    def tell(self, state: State, name: str) -> str:
        return f"The CO of {name} is {'in' if self.in_contact else 'out of'} contact with its base."


class BaseLost(BattlegroupEvent):
    tag = "base_lost"
    rules = ("AS-17",)
    cause: Literal["overrun", "destroyed"]
    loris: int

    def change(self, group: Battlegroup) -> None:
        group.base.lost = True
        group.base.loris -= self.loris
        group.loris_lost += self.loris

    def tell(self, state: State, name: str) -> str:
        return f"The base of {name} is {self.cause} with {counted(self.loris, 'LORI')}, and resupply ends."


class MoveBase(BattlegroupOrder):
    """Move the base as infantry or, if it is airborne, with a transport card."""

    tag = "move_base"

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        _require_base(group)
        if group.broken:
            raise Refused("broken", "AS-20", f"{group.name} is broken, and cannot move until rallied.")
        if group.base.suppressed:
            raise Refused("suppressed", "AS-17", f"The base of {group.name} is suppressed and cannot move.")
        lifts = [
            key
            for key, card in state.cards.items()
            if card.role is AirRole.TRANSPORT and card.battlegroup == self.battlegroup
        ]
        if group.airborne and not lifts:
            raise Refused("no_transport", "AS-18", "An airborne base moves only with a transport card.")
        yield BaseMoved(battlegroup=self.battlegroup, card=lifts[0] if lifts else None)


class ShellBase(BattlegroupOrder):
    """The base is caught in a blast: each 6 is a hit, and there is no save."""

    tag = "shell_base"
    editable = ("attacks",)
    attacks: Attacks

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        _require_base(group)
        hits = dice.roll(self.attacks, "base-blast", self.battlegroup, this_hour(state)).count(6)
        yield BaseShelled(battlegroup=self.battlegroup, hits=hits)
        if group.base.hits + hits >= BASE_HITS:
            yield BaseLost(battlegroup=self.battlegroup, cause="destroyed", loris=group.base.loris)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        yield cls(battlegroup=key, attacks=3)


class ReportBaseSuppression(BattlegroupOrder):
    """The base has been suppressed, or has recovered."""

    tag = "report_base_suppression"
    suppressed: bool

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        _require_base(group)
        yield BaseSuppressionReported(battlegroup=self.battlegroup, suppressed=self.suppressed)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        yield cls(battlegroup=key, suppressed=not group.base.suppressed)


class ReportBaseContact(BattlegroupOrder):
    """An airborne CO has left its base, or is back with it."""

    tag = "report_base_contact"
    in_contact: bool

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        if not group.airborne:
            raise Refused("not_airborne", "AS-18", f"{group.name} is not airborne, so contact saves no LORI.")
        _require_base(group)
        yield BaseContactReported(battlegroup=self.battlegroup, in_contact=self.in_contact)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        yield cls(battlegroup=key, in_contact=not group.base.in_contact)


class LoseBase(BattlegroupOrder):
    """The base has been overrun."""

    tag = "lose_base"

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        _require_base(group)
        yield BaseLost(battlegroup=self.battlegroup, cause="overrun", loris=group.base.loris)


def _require_base(group: Battlegroup) -> None:
    if group.base.lost:
        raise Refused("base_lost", "AS-17", f"{group.name} has lost its base.")
