"""Creating a campaign, and taking a seat in it."""

from datetime import datetime
from typing import Annotated

from django.db import transaction
from django.http import HttpResponse
from pydantic import Field, StringConstraints
from rest_framework.request import Request

from api import throttles
from api.endpoint import Endpoint, OrganiserEndpoint, answer
from api.openapi import documented
from campaigns import credentials, log
from campaigns.models import Campaign, Seat
from rules.engine.desk.founding import NewCampaign
from rules.seats import Role
from rules.values import Frozen, Strict


class IssuedSeat(Frozen):
    token: str
    join_code: str
    role: Role
    side: str | None


class CreatedCampaign(Frozen):
    id: str
    seats: dict[str, IssuedSeat]


class JoinRequest(Strict):
    code: Annotated[str, StringConstraints(max_length=64)]


class Joined(Frozen):
    campaign: str
    seat: str
    token: str


class CampaignSummary(Frozen):
    id: str
    name: str
    ruleset: str
    created_at: datetime
    ended: bool
    umpire_code: str = Field(description="The join code of its first umpire, in case that card is lost.")


class CampaignList(Frozen):
    campaigns: list[CampaignSummary]


def summaries() -> list[CampaignSummary]:
    umpires = Seat.objects.filter(role=Role.UMPIRE, side="").select_related("campaign").order_by("-id")
    return [
        CampaignSummary(
            id=str(each.id),
            name=each.name,
            ruleset=each.ruleset_name,
            created_at=each.created_at,
            ended=each.ended,
            umpire_code=credentials.join_code(seat),
        )
        for each, seat in {seat.campaign: seat for seat in umpires}.items()
    ]


def with_its_seats(campaign: Campaign) -> CreatedCampaign:
    seats = {
        seat.name: IssuedSeat(
            token=credentials.new_token(seat),
            join_code=credentials.join_code(seat),
            role=Role(seat.role),
            side=seat.side or None,
        )
        for seat in campaign.seats.order_by("id")
    }
    return CreatedCampaign(id=str(campaign.id), seats=seats)


class CampaignsRoute(OrganiserEndpoint):
    @documented("list_campaigns", {200: CampaignList}, token="organiser")
    def get(self, request: Request) -> HttpResponse:
        """This installation's campaigns."""
        return answer(CampaignList(campaigns=summaries()))

    @documented("create_campaign", {201: CreatedCampaign}, body=NewCampaign, token="organiser")
    def post(self, request: Request) -> HttpResponse:
        """Set a campaign up. The tokens are shown only here; a join code gives a new one at any time."""
        new = self.body(NewCampaign)
        with transaction.atomic():
            return answer(with_its_seats(log.create(new)), 201)


class JoinRoute(Endpoint):
    @documented("join", {200: Joined}, body=JoinRequest, problems=(404, 429, 503))
    def post(self, request: Request) -> HttpResponse:
        """Trade a join code, in any case or spacing, for a token of its seat."""
        seat, token = throttles.join(self.body(JoinRequest).code, request.META.get("REMOTE_ADDR", ""))
        return answer(Joined(campaign=str(seat.campaign_id), seat=seat.name, token=token))
