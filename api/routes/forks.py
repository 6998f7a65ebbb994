"""New campaigns from the logs of others."""

import io
from typing import Annotated

from django.http import HttpResponse
from pydantic import Field
from rest_framework.request import Request

from api import throttles
from api.endpoint import OrganiserEndpoint, UmpireEndpoint, answer, require_organiser
from api.openapi import documented
from api.routes.campaigns import CreatedCampaign, with_its_seats
from api.routes.history import LAST_SEQ
from campaigns import forks
from rules.engine.log.export import text_of
from rules.engine.log.verification import Verifier
from rules.values import Name, Strict


class NewFork(Strict):
    as_of: Annotated[int, Field(ge=1, le=LAST_SEQ)] | None = Field(
        None,
        description="As it stood after this entry's action. Left out, as it is now or just before it ended.",
    )
    name: Name | None = None


class ForksRoute(UmpireEndpoint):
    @documented("fork", {201: CreatedCampaign}, body=NewFork, token="seat", problems=(403,))
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """A new campaign from a moment of this one. Until the end, only for an umpire with no side."""
        new = self.body(NewFork)
        throttles.FORKS.take(self.seat.campaign_id)
        return answer(with_its_seats(forks.fork(self.seat, new.as_of, new.name)), 201)


class ImportsRoute(OrganiserEndpoint):
    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        """The token comes first: without it, an export is over the limit too."""
        require_organiser(request.headers.get("Authorization", ""))
        super().initial(request, *args, **kwargs)

    @documented(
        "import_campaign",
        {201: CreatedCampaign},
        body={"application/octet-stream": {"type": "string", "format": "binary"}},
        token="organiser",
        problems=(422,),
    )
    def post(self, request: Request) -> HttpResponse:
        """Load a finished campaign's export, to read or to fork."""
        file = request._request.read()
        campaign = forks.load(Verifier(lambda: text_of(io.BytesIO(file)), io.BytesIO()))
        return answer(with_its_seats(campaign), 201)
