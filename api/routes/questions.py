"""What a seat may ask of the rules without playing, such as odds."""

from django.http import HttpResponse
from pydantic import JsonValue
from rest_framework.request import Request

from api.endpoint import SeatEndpoint, answer
from api.openapi import documented
from campaigns import reading
from rules.values import Frozen, Strict, Tag


class QuestionRequest(Strict):
    type: Tag
    data: dict[str, JsonValue] = {}


class Answer(Frozen):
    """Each question has a model of its own."""


class QuestionsRoute(SeatEndpoint):
    @documented("ask", {200: Answer}, body=QuestionRequest, token="seat", problems=(403, 422))
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """Ask one of the ruleset's questions. Nothing is rolled or written."""
        asked = self.body(QuestionRequest)
        return answer(reading.ask(self.seat, asked.type, asked.data))
