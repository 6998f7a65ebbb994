"""A seat challenges an action, and play goes on. A dispute's ID is that of the action that raised it."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, Moment, OpenDispute
from rules.engine.corrections.history import as_public, find, unknown
from rules.prose import quoted
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Events
from rules.seats import EVERYONE, Audience, Role, Seat
from rules.values import ActionId, Prose, RuleId

PLAYERS = (Role.STAFF, Role.COMMANDER)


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
    action: str
    challenged: str = Field(description="The sentence of the action's first event that the audience can see.")
    appeal: bool = Field(description="Whether the action is a ruling.")
    complaint: str
    rule: str | None

    def evolve(self, state: CampaignState[Any]) -> None:
        state.disputes[self.dispute] = OpenDispute(self.by, self.to, self.rule, self.complaint)

    def cites(self) -> tuple[str, ...]:
        return (self.rule,) if self.rule else ()

    def describe(self, state: CampaignState[Any]) -> str:
        verb = "appeals against" if self.appeal else "disputes"
        return f"{state.seat_name(self.by)} {verb} “{self.challenged}” It says: “{self.complaint}”."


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
    """Challenge an action that this seat can see. Disputing a ruling is an appeal."""

    tag = "raise_dispute"
    fact = True
    roles = PLAYERS
    editable = ("action", "complaint", "rule")
    action: ActionId
    complaint: Prose
    rule: RuleId | None = None

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_rules(state, filter(None, [self.rule]))
        played = find(state.log, self.action)
        public = as_public(state.log, played)
        if not public and not seat.sees(played.head.audience):
            public = next((each for each in played.now.events if each.audience == EVERYONE), None)
            if not public:
                raise unknown(self.action)
        event, audience = (public, EVERYONE) if public else (played.head, Audience(played.head.audience))
        yield DisputeRaised(
            dispute=state.action,
            to=audience,
            by=seat.name,
            action=self.action,
            challenged=event.text[:500],
            appeal=event.type == "ruling_issued",
            complaint=self.complaint,
            rule=self.rule,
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
        look_up("rule", rule, {each.id: each for each in moment.log.ruleset.citable})
