"""The umpire's seat cards."""

import io

import segno
from django.http import HttpRequest, HttpResponse
from drf_spectacular.types import OpenApiTypes
from pydantic import Field
from rest_framework.request import Request

from api.addresses import other_addresses, public_address
from api.endpoint import UmpireEndpoint, answer
from api.openapi import documented
from api.problems import not_found
from campaigns import credentials, models
from rules.seats import Seat
from rules.values import Frozen


class SeatCard(Seat):
    join_code: str
    join_url: str

    def qr_code(self) -> str:
        """As SVG."""
        image = io.BytesIO()
        segno.make_qr(self.join_url, error="m").save(
            image, "svg", light="white", omitsize=True, xmldecl=False
        )
        return image.getvalue().decode()


class SeatList(Frozen):
    seats: list[SeatCard]
    other_addresses: list[str] = Field(
        description="This machine's others, in case phones cannot reach that one."
    )


def cards_of(umpire: models.Seat, request: HttpRequest) -> list[SeatCard]:
    base, cards = public_address(request), []
    for seat in umpire.campaign.seats.order_by("id"):
        if umpire.at_table.looks_after(seat.at_table):
            code = credentials.join_code(seat)
            cards.append(SeatCard(**dict(seat.at_table), join_code=code, join_url=f"{base}/join/{code}"))
    return cards


class SeatsRoute(UmpireEndpoint):
    @documented("list_seats", {200: SeatList}, token="seat", problems=(403,))
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The join codes of the seats that this umpire looks after."""
        return answer(SeatList(seats=cards_of(self.seat, request), other_addresses=other_addresses(request)))


class QrCodeRoute(UmpireEndpoint):
    @documented("get_qr_code", {(200, "image/svg+xml"): OpenApiTypes.STR}, token="seat", problems=(403,))
    def get(self, request: Request, campaign: str, seat: str) -> HttpResponse:
        """A seat's `join_url` as a QR code."""
        for card in cards_of(self.seat, request):
            if card.name == seat:
                return HttpResponse(card.qr_code(), "image/svg+xml")
        raise not_found("This umpire looks after no such seat.")
