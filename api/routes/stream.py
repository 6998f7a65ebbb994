"""Live push."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from api import limits
from api.endpoint import SeatEndpoint
from api.openapi import documented
from api.problems import ProblemError, diverged
from api.routes.history import CursorQuery
from api.streaming.front import SUBSCRIPTION
from api.streaming.hub import HUB, Subscription
from rules.malformed import Malformed

RESUME = {"Last-Event-ID": "The last entry received. It goes before `after`."}


class StreamRoute(SeatEndpoint):
    @documented(
        "stream_events",
        {(200, "text/event-stream"): OpenApiTypes.STR},
        query=CursorQuery,
        headers=RESUME,
        token="seat",
        problems=(409,),
    )
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """Server-Sent Events: each entry after the cursor, as it was logged, with its `seq` as `id`."""
        seat, cursor = self.seat, self.query(CursorQuery)
        resume = request.headers.get("Last-Event-ID", "").strip()
        if resume and not (resume.isascii() and resume.isdigit() and len(resume) < 18):
            raise Malformed.at("Last-Event-ID", "should be a sequence number")
        after = int(resume or cursor.after)
        cursor.model_copy(update={"after": cursor.after or after}).require_ours(seat.campaign)
        if after > seat.campaign.seq:
            raise diverged(after)
        _ = seat.campaign.ruleset  # If it is missing, say so while there is still a status to send.
        if HUB.streams >= limits.STREAMS:
            raise ProblemError(503, "unavailable", "This server holds all the streams that it can.")
        if request.method == "GET":
            request.META["asgi.scope"][SUBSCRIPTION] = Subscription(
                seat.campaign_id, seat.at_table, seat.issue, after, seat.campaign.seq
            )
        return HttpResponse("retry: 2000\n\n", "text/event-stream", headers={"X-Accel-Buffering": "no"})
