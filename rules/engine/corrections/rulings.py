"""An umpire's ruling: it upholds, adjusts, corrects the past or overturns another."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Annotated, Any, Self

from pydantic import Field

from rules.dice import TRIAL_SEED, Dice
from rules.engine.campaign import CampaignAction, CampaignEvent, CampaignState, Moment
from rules.engine.corrections.disputes import DisputeSettled, open_dispute, require_rules
from rules.engine.corrections.history import History, as_public
from rules.engine.corrections.orders import Orders
from rules.engine.corrections.overturning import RULING
from rules.engine.corrections.plan import Plan, plan_correction, work_ahead
from rules.engine.corrections.preview import Preview, preview_of
from rules.engine.corrections.shares import every_reader, resealed, shares
from rules.engine.corrections.summaries import summary
from rules.prose import listed, quoted, said
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Audience, Seat, common_to
from rules.values import ActionId, Digest, Prose, RuleId


class RulingIssued(CampaignEvent):
    """Its orders are the action's input, and what came of them is in the entries that follow."""

    tag = RULING
    to: Audience
    by: str
    reason: str
    summary: str
    cited: tuple[str, ...]
    dispute: str | None
    overturns: str | None

    def audience(self) -> Audience:
        return self.to

    def cites(self) -> tuple[str, ...]:
        return self.cited

    def describe(self, state: CampaignState[Any]) -> str:
        return f"A ruling by {state.seat_name(self.by)} {self.summary}: {said(self.reason)}"


class IssueRuling(Orders, CampaignAction):
    """Rule on a dispute, or unasked. With only a reason it upholds what was played."""

    tag = "issue_ruling"
    fact = True
    editable = ("reason", "rules", "dispute", *Orders.model_fields)
    reason: Prose
    rules: Annotated[tuple[RuleId, ...], Field(max_length=20)] = Field(
        (), description="Besides those of the dispute and of the actions that it changes."
    )
    dispute: ActionId | None = None
    preview: Digest | None = Field(None, description="The `digest` of its preview.")

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        plan = None
        with suppress(Refused):
            plan = self._plan(state, seat, state.seed)
        trial = cache(lambda: plan if plan and not plan.rolls else self._plan(state, seat, TRIAL_SEED))
        if self.preview and self.preview != preview_of(trial(), self._audience(trial())).digest:
            raise Refused(
                "stale_preview", None, "preview: play has changed the result since. Preview it again."
            )
        if plan is None or plan.obstacles.found:
            raise Refused("breaks_invariant", None, _why_not(trial()))
        disputed = open_dispute(state, seat, self.dispute) if self.dispute else None
        of_targets = (rule for key in self.targets for rule in plan.named[key].head.rules)
        yield RulingIssued(
            to=self._audience(plan),
            by=seat.name,
            reason=self.reason,
            summary=summary(plan, self.dispute),
            cited=tuple(dict.fromkeys(filter(None, (*self.rules, disputed and disputed.rule, *of_targets)))),
            dispute=self.dispute,
            overturns=self.overturn,
        )
        if self.dispute and disputed:
            yield DisputeSettled(dispute=self.dispute, to=disputed.audience, by=disputed.seat)
        if self.reach_back or self.adjust:
            before = 2 if disputed else 1
            yield from (seals := resealed(plan, before))
            yield from shares(plan, every_reader(plan.history), before + len(seals))

    def previewed(self, moment: Moment, seat: Seat) -> Preview:
        """New dice come from another seed here, so that an umpire cannot fish for them."""
        plan = self._plan(moment, seat, TRIAL_SEED)
        return preview_of(plan, self._audience(plan))

    def work_ahead(self, moment: Moment, seat: Seat) -> None:
        """Leaves in the moment's workings all that need not wait for the lock."""
        if work_ahead(History(moment, seat, moment.seed), self):
            work_ahead(History(moment, seat, TRIAL_SEED), self)

    def choice_label(self, state: Moment) -> str:
        if raised := state.campaign.disputes.get(self.dispute or ""):
            return (
                f"Rule on the dispute of {state.campaign.seat_name(raised.seat)}: {quoted(raised.complaint)}"
            )
        return "Issue ruling"

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(reason="Why")
        yield from (cls(reason="Why", dispute=key) for key in state.campaign.disputes)

    def _plan(self, moment: Moment, seat: Seat, seed: bytes) -> Plan:
        require_rules(moment, self.rules)
        if self.dispute:
            open_dispute(moment, seat, self.dispute)
        return plan_correction(History(moment, seat, seed), self)

    def _audience(self, plan: Plan) -> Audience:
        """As narrow as anything that the ruling names or adds."""
        audiences = {
            each.head.audience for each in plan.named.values() if not as_public(plan.history.log, each)
        }
        for change in plan.changes:
            old, new = change.played.now.events, change.new.events
            if new and new[0].seat and change.new.basis == plan.history.moment.action:
                audiences |= {new[0].audience} - {old[0].audience if old else None}
        if self.dispute:
            audiences.add(plan.history.present.disputes[self.dispute].audience)
        return common_to(*audiences)


def _why_not(trial: Plan) -> str:
    """What the preview would say, which tells nothing of the real dice or of a secret."""
    heads = (change.played.head for change in trial.changes if change.refusal)
    flagged = [quoted(head.text) for head in heads if trial.history.seat.sees(head.audience)]
    hint = [f"Consider voiding or amending {listed(flagged[:10])} as well."] if flagged else []
    return " ".join([*trial.obstacles.reasons()[:10], *hint])
