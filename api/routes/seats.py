"""The umpire's seat cards."""

from django.http import HttpResponse
from rest_framework.request import Request

from api.endpoint import UmpireEndpoint, answer
from api.openapi import documented
from campaigns import seating
from rules.seats import Seat
from rules.values import Frozen


class SeatCard(Seat):
    join_code: str


class SeatList(Frozen):
    seats: list[SeatCard]


class SeatsRoute(UmpireEndpoint):
    @documented("list_seats", {200: SeatList}, token="seat", problems=(403,))
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The join codes of the seats that this umpire looks after."""
        cards = [
            SeatCard(**dict(seat.at_table), join_code=seating.join_code(seat))
            for seat in seating.in_care_of(self.seat)
        ]
        return answer(SeatList(seats=cards))
