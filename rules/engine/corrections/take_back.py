"""A seat withdraws its own slip of the finger, with no umpire."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, Self

from rules.dice import TRIAL_SEED, Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, Moment
from rules.engine.corrections.history import History, find
from rules.engine.corrections.orders import Orders, named_actions
from rules.engine.corrections.overturning import TAKE_BACK
from rules.engine.corrections.plan import Plan, plan_correction
from rules.engine.corrections.shares import shares
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import EVERYONE, PLAYERS, Audience, Seat
from rules.values import ActionId

WINDOW = timedelta(minutes=2)
ASK = "so only a ruling can undo it."


class ActionTakenBack(CampaignEvent):
    tag = TAKE_BACK
    to: Audience
    by: str
    action: str
    withdrawn: str

    def audience(self) -> Audience:
        return self.to

    def describe(self, state: CampaignState[Any]) -> str:
        return f"{state.seat_name(self.by)} takes this back: {self.withdrawn}"


class TakeBack(CampaignAction):
    """Withdraw this seat's last action within two minutes, if nothing has come of it."""

    tag = "take_back"
    fact = True
    roles = PLAYERS
    action: ActionId

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        if self.action != state.log.last_action_of(seat.name):
            raise Refused("not_last_action", None, "action: a seat can take back only its own last action.")
        played = find(state.log, self.action)
        if state.now > played.head.recorded_at + WINDOW:
            raise Refused("too_late", None, f"More than two minutes have passed, {ASK}")
        if len(played.versions) > 1:
            raise Refused("ruled_on_since", None, f"A ruling has changed this action, {ASK}")
        if any(event.labels for event in played.now.events):
            raise Refused("dice_rolled", None, f"This action rolled dice, {ASK}")
        if any(event.data.opens() for event in played.now.events):
            raise Refused("secret_revealed", None, f"This action revealed a secret, {ASK}")
        history, orders = History(state, seat, TRIAL_SEED), Orders(void=(self.action,))
        named_actions(state.log, orders, seat)  # It refuses what no correction may touch.
        # Nothing depends on the log's last action. So its offer, which stops at one event, needs no plan.
        plan = None if played.place.last == state.campaign.seq else _plan(history, orders)
        head = played.head
        yield ActionTakenBack(
            to=Audience(head.audience), by=seat.name, action=self.action, withdrawn=head.text
        )
        secret = (Audience(each.audience) for each in played.now.events if each.audience != EVERYONE)
        yield from shares(plan or _plan(history, orders), secret, after=1)

    def offered_until(self, state: Moment) -> datetime:
        return find(state.log, self.action).head.recorded_at + WINDOW

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        if action := state.log.last_action_of(seat.name):
            yield cls(action=action)


def _plan(history: History, orders: Orders) -> Plan:
    plan = plan_correction(history, orders, most_changes=1)
    if len(plan.changes) > 1 or plan.obstacles.found:
        raise Refused("depended_on", None, f"Later play depends on this action, {ASK}")
    return plan
