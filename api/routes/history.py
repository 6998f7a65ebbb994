"""Reading a campaign: its state at any moment, and its events."""

import re
from typing import Annotated, Self

from django.http import HttpResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from pydantic import BeforeValidator, Field, model_validator
from rest_framework.request import Request

from api import limits
from api.endpoint import Query, SeatEndpoint, answer, download
from api.openapi import documented
from campaigns import entries, reading
from campaigns.models import Campaign
from campaigns.reading import EventPage, State
from rules.malformed import Inconsistent, Malformed
from rules.submissions import Instant

LAST_SEQ = 2**53
JSON_LINES = "application/x-ndjson"


def _restore_plus(text: str) -> str:
    """An unescaped `+` in an offset reaches us as a space."""
    return re.sub(r"(?<=\d) (?=\d\d:\d\d$)", "+", text)


class MomentQuery(Query):
    as_of: Annotated[int, Field(ge=1, le=LAST_SEQ)] | None = Field(None, description="Just after this entry.")
    at: Annotated[Instant, BeforeValidator(_restore_plus)] | None = Field(None, description="At this time.")

    @model_validator(mode="after")
    def _one_moment(self) -> Self:
        if self.as_of and self.at:
            raise Inconsistent([("at", "give as_of or at, not both")])
        return self

    def seq_in(self, campaign: Campaign) -> int | None:
        """The entry that the query names, or None for the present."""
        if self.at:
            if seq := entries.last_by(campaign, self.at):
                return seq
            raise Malformed.at("at", "the campaign had not been created yet")
        if self.as_of and self.as_of > campaign.seq:
            raise Malformed.at("as_of", f"the log ends at {campaign.seq}")
        return self.as_of


class PageQuery(Query):
    after: Annotated[int, Field(ge=0, le=LAST_SEQ)] = 0
    limit: Annotated[int, Field(ge=1, le=limits.PAGE_EVENTS)] = limits.PAGE_EVENTS


class StateRoute(SeatEndpoint):
    @documented("get_state", {200: State}, query=MomentQuery, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The campaign as this seat may see it, now or at an earlier moment."""
        seq = self.query(MomentQuery).seq_in(self.seat.campaign)
        return answer(reading.past_state(self.seat, seq) if seq else reading.present_state(self.seat))


class EventsRoute(SeatEndpoint):
    @documented("list_events", {200: EventPage}, query=PageQuery, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The log, with no gaps: what this seat may not see is there, face down."""
        page = self.query(PageQuery)
        return answer(reading.event_page(self.seat, page.after, page.limit))


class ExportRoute(SeatEndpoint):
    @documented("export", {(200, JSON_LINES): OpenApiTypes.STR}, token="seat")
    def get(self, request: Request, campaign: str) -> StreamingHttpResponse:
        """The whole log as this seat may see it, closed by a signed checkpoint."""
        return download(reading.export_lines(self.seat), JSON_LINES, f"{self.seat.campaign_id}.jsonl")
