"""Reading disputes and rulings. They are raised and issued as actions, like everything else."""

from typing import Annotated

from django.http import HttpResponse
from pydantic import Field, StringConstraints
from rest_framework.request import Request

from api.endpoint import Query, SeatEndpoint, UmpireEndpoint, answer
from api.openapi import documented
from campaigns import docket
from rules.engine.corrections.preview import Preview
from rules.engine.corrections.rulings import IssueRuling
from rules.engine.proof.fairness import Fairness
from rules.ruleset import Rule
from rules.values import Frozen, RuleId


class DisputeQuery(Query):
    status: docket.Status | None = Field(None, description="`open` gives the umpires' queue.")


class DisputeList(Frozen):
    disputes: list[docket.Dispute]


class RulingQuery(Query):
    rule: RuleId | None = None
    q: Annotated[str, StringConstraints(max_length=200)] = Field("", description="Words that must all occur.")


class RulingList(Frozen):
    rulings: list[docket.Ruling]
    house_rules: list[Rule] = Field(description="Those of the event's own that the search finds.")


class ProposedRuling(IssueRuling):
    """The data of `issue_ruling`. The reason can wait."""

    reason: Annotated[str, StringConstraints(max_length=2000)] = ""


class DisputesRoute(SeatEndpoint):
    @documented("list_disputes", {200: DisputeList}, query=DisputeQuery, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The disputes that this seat may see, oldest first."""
        status = self.query(DisputeQuery).status
        return answer(
            DisputeList(disputes=[d for d in docket.disputes(self.seat) if status in (None, d.status)])
        )


class RulingsRoute(SeatEndpoint):
    @documented("list_rulings", {200: RulingList}, query=RulingQuery, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The rulings that this seat may see, newest first."""
        query = self.query(RulingQuery)
        sought = self.seat, query.rule, query.q
        return answer(RulingList(rulings=docket.rulings(*sought), house_rules=docket.house_rules(*sought)))


class PreviewRoute(UmpireEndpoint):
    @documented("preview_ruling", {200: Preview}, body=ProposedRuling, token="seat", problems=(403, 422))
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """What a ruling would change. Nothing is written."""
        return answer(docket.preview(self.seat, self.body(ProposedRuling)))


class FairnessRoute(SeatEndpoint):
    @documented("get_fairness", {200: Fairness, 304: None}, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The dice against their expectation, and each umpire's rulings, as far as this seat may see them."""
        return self.unless_known(lambda: docket.fairness(self.seat))
