"""A seat challenges an action, and play goes on. A dispute's ID is that of the action that raised it."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, Moment, OpenDispute
from rules.engine.corrections.history import as_public, find, unknown
from rules.engine.desk.house_rules import citable
from rules.engine.desk.table_umpires import table_meant
from rules.engine.log.records import Record
from rules.prose import quoted, said
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Events
from rules.seats import EVERYONE, PLAYERS, Audience, Seat
from rules.values import ActionId, Id, Prose, RuleId


class DisputeEvent(CampaignEvent):
    dispute: str
    to: Audience

    def evolve(self, state: CampaignState[Any]) -> None:
        state.disputes.pop(self.dispute, None)

    def audience(self) -> Audience:
        return self.to


class DisputeRaised(DisputeEvent):
    tag = "dispute_raised"
    by: str
    action: str = Field(description="Empty if it is about something on the table.")
    challenged: str = Field(description="The sentence of the action's first event that the audience can see.")
    appeal: bool = Field(description="Whether the action is a ruling.")
    complaint: str
    rule: str | None
    table: str | None = None

    def evolve(self, state: CampaignState[Any]) -> None:
        state.disputes[self.dispute] = OpenDispute(self.by, self.to, self.rule, self.complaint, self.table)

    def cites(self) -> tuple[str, ...]:
        return (self.rule,) if self.rule else ()

    def describe(self, state: CampaignState[Any]) -> str:
        verb = "appeals against" if self.appeal else "disputes"
        what = f"“{self.challenged}”" if self.action else "something on the table."
        return f"{state.seat_name(self.by)} {verb} {what} It says: {said(self.complaint)}"


class DisputeWithdrawn(DisputeEvent):
    tag = "dispute_withdrawn"
    by: str

    def describe(self, state: CampaignState[Any]) -> str:
        return f"{state.seat_name(self.by)} withdraws its dispute."


class DisputeSettled(DisputeEvent):
    """Apart from the ruling, whose audience may be narrower."""

    tag = "dispute_settled"
    by: str = Field(description="The seat that raised it.")

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The ruling settles the dispute that {state.seat_name(self.by)} raised."


class RaiseDispute(CampaignAction):
    """Challenge an action that this seat can see, or something on the table. On a ruling, it is an appeal."""

    tag = "raise_dispute"
    fact = True
    roles = PLAYERS
    editable = ("action", "complaint", "rule", "table")
    action: ActionId | None = None
    complaint: Prose
    rule: RuleId | None = None
    table: Id | None = Field(None, description="Without it, the one at which the seat is.")

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_rules(state, filter(None, [self.rule]))
        event, audience = _challenged(state, seat, self.action) if self.action else (None, EVERYONE)
        yield DisputeRaised(
            dispute=state.action,
            to=audience,
            by=seat.name,
            action=self.action or "",
            challenged=event.text[:500] if event else "",
            appeal=event is not None and event.type == "ruling_issued",
            complaint=self.complaint,
            rule=self.rule,
            table=table_meant(state, seat, self.table),
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(action="setup", complaint="What is wrong")


class WithdrawDispute(CampaignAction):
    """Drop this seat's own dispute."""

    tag = "withdraw_dispute"
    fact = True
    roles = PLAYERS
    dispute: ActionId

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        raised = open_dispute(state, seat, self.dispute)
        if raised.seat != seat.name:
            raise Forbidden(f"This dispute is for {state.campaign.seat_name(raised.seat)} to withdraw.")
        yield DisputeWithdrawn(dispute=self.dispute, to=raised.audience, by=seat.name)

    def choice_label(self, state: Moment) -> str:
        return f"Withdraw dispute: {quoted(state.campaign.disputes[self.dispute].complaint)}"

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(dispute=key) for key, each in state.campaign.disputes.items() if each.seat == seat.name)


def open_dispute(moment: Moment, seat: Seat, dispute: str) -> OpenDispute:
    raised = moment.campaign.disputes.get(dispute)
    if raised is None or not seat.sees(raised.audience):
        raise Refused("unknown_dispute", None, "dispute: there is no such open dispute.")
    return raised


def require_rules(moment: Moment, cited: Iterable[str]) -> None:
    for rule in cited:
        look_up("rule", rule, {each.id: each for each in citable(moment.log.ruleset, moment.campaign)})


def _challenged(moment: Moment, seat: Seat, action: str) -> tuple[Record, Audience]:
    """The first of its events that the seat can see, and who else can."""
    played = moment.workings.get(action) or find(moment.log, action)
    if (
        played.place.first == 1
    ):  # Each offer of a dispute asks for the set-up, which is long and never changes.
        moment.workings[action] = played
    if public := as_public(moment.log, played):
        return public, EVERYONE
    in_public = (each for each in played.now.events if each.audience == EVERYONE)
    for event in (played.head, *in_public, *played.now.events):
        if seat.sees(event.audience):
            return event, Audience(event.audience)
    raise unknown(action)
