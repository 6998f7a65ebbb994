"""Creating a campaign, and taking a seat in it."""

from typing import Annotated

from django.db import transaction
from django.http import HttpResponse
from pydantic import StringConstraints
from rest_framework.request import Request

from api.endpoint import Endpoint, OrganiserEndpoint, answer
from api.openapi import documented
from api.problems import not_found
from campaigns import log, seating
from rules.founding import NewCampaign
from rules.seats import Role
from rules.values import LINE_PATTERN, Frozen, Strict


class IssuedSeat(Frozen):
    token: str
    join_code: str
    role: Role
    side: str | None


class CreatedCampaign(Frozen):
    id: str
    seats: dict[str, IssuedSeat]


class JoinRequest(Strict):
    code: Annotated[str, StringConstraints(max_length=64, pattern=LINE_PATTERN)]


class Joined(Frozen):
    campaign: str
    seat: str
    token: str


class CampaignsRoute(OrganiserEndpoint):
    @documented("create_campaign", {201: CreatedCampaign}, body=NewCampaign, token="organiser")
    def post(self, request: Request) -> HttpResponse:
        """Set a campaign up. The tokens are shown only here; a join code gives a new one at any time."""
        new = self.body(NewCampaign)
        with transaction.atomic():
            campaign = log.create(new)
            seats = {
                seat.name: IssuedSeat(
                    token=seating.new_token(seat),
                    join_code=seating.join_code(seat),
                    role=Role(seat.role),
                    side=seat.side or None,
                )
                for seat in campaign.seats.order_by("id")
            }
        return answer(CreatedCampaign(id=str(campaign.id), seats=seats), 201)


class JoinRoute(Endpoint):
    @documented("join", {200: Joined}, body=JoinRequest, problems=(404,))
    def post(self, request: Request) -> HttpResponse:
        """Trade a join code, in any case or spacing, for a token of its seat."""
        seat = seating.by_code(self.body(JoinRequest).code)
        if seat is None:
            raise not_found("code: no seat has this join code.")
        return answer(Joined(campaign=str(seat.campaign_id), seat=seat.name, token=seating.new_token(seat)))
