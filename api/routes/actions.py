"""The one way to change a campaign."""

from django.http import HttpResponse
from pydantic import Field
from pydantic_core import from_json
from rest_framework.request import Request

from api.endpoint import SeatEndpoint, answer
from api.openapi import documented
from api.problems import refusal
from api.routes.history import PageQuery
from campaigns import log, receipts
from campaigns.receipts import Receipt, Refusal
from rules.submissions import ActionRequest
from rules.values import Frozen


class RefusalPage(Frozen):
    refusals: list[Refusal]
    next: int | None = Field(description="The `after` of the next page, or null if this is the last.")


class ActionsRoute(SeatEndpoint):
    @documented("send_action", {201: Receipt}, body=ActionRequest, token="seat", problems=(403, 409, 422))
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """Take one action. The same action sent again gets the same status and body."""
        text = log.submit(self.seat, self.body(ActionRequest))
        receipt = from_json(text)
        if receipt["status"] == "refused":
            raise refusal(receipt["code"], receipt["rule"], receipt["detail"])
        return answer(text, 201)


class RefusalsRoute(SeatEndpoint):
    @documented("list_refusals", {200: RefusalPage}, query=PageQuery, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """What was tried and refused: a seat's own attempts or, for an umpire, those of its seats."""
        page = self.query(PageQuery)
        found = receipts.refusals(self.seat, page.after, page.limit + 1)
        more = len(found) > page.limit
        return answer(
            RefusalPage(refusals=found[: page.limit], next=page.after + page.limit if more else None)
        )
