"""Reading the umpire's desk. It is worked by actions, and the rest of it is the state's `desk`."""

from django.http import HttpResponse
from pydantic_core import to_json
from rest_framework.request import Request

from api.endpoint import Query, SeatEndpoint, UmpireEndpoint, answer
from api.openapi import documented
from campaigns import mailbox, presence, reading
from rules.engine.desk.view import Results
from rules.values import Frozen


class MessageList(Frozen):
    messages: list[mailbox.Message]


class PresenceList(Frozen):
    seats: list[presence.Presence]


class MessagesRoute(SeatEndpoint):
    @documented("list_messages", {200: MessageList, 304: None}, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """What this seat has sent or received, oldest first. An umpire with no side gets them all."""
        self.query(Query)
        return self.unless_known(lambda: MessageList(messages=mailbox.messages(self.seat)))


class ResultsRoute(SeatEndpoint):
    @documented("get_results", {200: Results, 304: None}, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The score, unless it is hidden from this seat, and who won."""
        self.query(Query)
        return self.unless_known(
            lambda: to_json(reading.present_state(self.seat).as_dict()["desk"]["results"])
        )


class PresenceRoute(UmpireEndpoint):
    @documented("list_presence", {200: PresenceList}, token="seat", problems=(403,))
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """Which of this umpire's seats are connected, and which have acted in this hour or turn."""
        self.query(Query)
        return answer(PresenceList(seats=presence.of_seats(self.seat)))
