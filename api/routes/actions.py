"""The one way to change a campaign."""

from typing import Annotated, Any

from django.http import HttpResponse
from pydantic import Field
from pydantic_core import from_json
from rest_framework.request import Request

from api import limits, throttles
from api.endpoint import SeatEndpoint, answer
from api.openapi import documented
from api.problems import ProblemError, refusal
from api.routes.history import PageQuery
from campaigns import lost, receipts, submitting
from campaigns.receipts import Receipt, Refusal
from rules.engine.desk.recovery import RecoverLost
from rules.engine.play.submissions import ActionRequest
from rules.malformed import Malformed, refuse_repeats
from rules.malformed.repeats import read_json
from rules.refusals import Refused
from rules.values import Frozen, Strict


class RefusalPage(Frozen):
    refusals: list[Refusal]
    next: int | None = Field(description="The `after` of the next page, or null if this is the last.")


class Batch(Strict):
    actions: list[Any]


class ActionBatch(Strict):
    """An item that is no valid action gets a refused receipt, and does not hold up the rest."""

    actions: Annotated[list[ActionRequest], Field(max_length=limits.BATCH_ACTIONS)]


class Receipts(Frozen):
    receipts: list[Receipt]


def items_of(request: Request) -> list[Any]:
    try:  # Not pydantic's parser, which would refuse them all for half an emoji in one.
        actions = Batch.model_validate(sent := read_json(request.body)).actions
    except (ValueError, RecursionError):
        raise Malformed.at("body", 'should be JSON of the form {"actions": [...]}') from None
    sent["actions"] = []  # Each is refused by itself.
    refuse_repeats(sent)
    if len(actions) > limits.BATCH_ACTIONS:
        raise ProblemError(413, "too_large", f"A batch takes at most {limits.BATCH_ACTIONS} actions.")
    return actions


def _require_play_goes_on(route: SeatEndpoint) -> None:
    """A client that sends stamps knows to wait, so that new taps do not get in before the lost ones."""
    if route.stamp and lost.holds_up(route.seat.campaign):
        raise ProblemError(503, "recovery_waits", "The umpire has yet to recover what a restore lost.")


class BatchRoute(SeatEndpoint):
    @documented("send_batch", {200: Receipts}, body=ActionBatch, token="seat")
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """Take an offline queue, in order. Sending any part of it again is safe."""
        actions = items_of(request)
        _require_play_goes_on(self)
        throttles.SEATS.take(self.seat.pk, len(actions))
        return answer(f'{{"receipts":[{",".join(submitting.submit_all(self.seat, actions, self._pace))}]}}')

    def _pace(self, request: ActionRequest) -> None:
        """A 429 for the whole batch would hold up the game actions in it."""
        try:
            throttles.pace(self.seat, request)
        except ProblemError as error:
            raise Refused(error.problem.code, None, error.problem.detail) from None


class ActionsRoute(SeatEndpoint):
    @documented("send_action", {201: Receipt}, body=ActionRequest, token="seat", problems=(403, 409, 422))
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """Take one action. The same action sent again gets the same status and body."""
        throttles.pace(self.seat, action := self.body(ActionRequest))
        if action.type != RecoverLost.tag:
            _require_play_goes_on(self)
        text = submitting.submit(self.seat, action)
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
