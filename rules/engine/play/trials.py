"""Trying an action out, to learn which dice it takes and what it will cost. No outcome is told."""

from collections.abc import Sequence
from typing import Any

from rules.dice import TRIAL_SEED, Dice, Ledger, Read
from rules.engine.campaign import CampaignState, Log
from rules.engine.play.decisions import costs_of, decide
from rules.engine.play.offers import trial_moment
from rules.ruleset import Action
from rules.seats import Seat
from rules.values import Frozen


class Throw(Frozen):
    dice: int
    purpose: str
    subject: str
    read: Read
    sides: int
    name: str | None = None  # Of its subject, if it has one.


class Trial(Frozen):
    throws: list[Throw]  # One that depends on an earlier throw is certain only once that has been entered.
    costs: list[str]


class _Watched(Dice):
    """It bears with dice that are only half entered."""

    def __init__(self, ledger: Ledger, entered: Sequence[int]) -> None:
        super().__init__(TRIAL_SEED, ledger, entered)
        self.throws: list[Throw] = []

    def roll(
        self, dice: int, purpose: str, subject: str, when: str, read: Read = "faces", sides: int = 6
    ) -> tuple[int, ...]:
        self.throws.append(Throw(dice=dice, purpose=purpose, subject=subject, read=read, sides=sides))
        if len(self._entered) < dice:
            self._entered = []
        return super().roll(dice, purpose, subject, when, read, sides)

    def refuse_leftovers(self) -> None:
        pass


def try_out(
    log: Log, state: CampaignState[Any], seat: Seat, action: Action[Any], entered: Sequence[int] = ()
) -> Trial:
    """Raises Refused if the action would be."""
    if action.of_campaign:
        return Trial(throws=[], costs=[])
    dice = _Watched(state.ledger, entered)
    outcomes = decide(trial_moment(log, state), action, seat, dice)
    named = [each.model_copy(update={"name": state.game.name_of(each.subject)}) for each in dice.throws]
    return Trial(throws=[] if dice.unseen else named, costs=costs_of(state, action, outcomes))
