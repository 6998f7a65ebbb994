"""Reading a campaign: its state at any moment, and its events."""

import re
from typing import Annotated, Literal, Self

from django.http import HttpResponse, StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from pydantic import BeforeValidator, Field, StringConstraints, model_validator
from rest_framework.request import Request

from api import limits, spreadsheet
from api.endpoint import Query, SeatEndpoint, answer, download
from api.openapi import documented
from api.problems import diverged
from campaigns import entries, reading
from campaigns.models import Campaign, Seat
from campaigns.reading import State
from campaigns.timeline import EventPage, Filter, Timeline
from rules.engine.log.chain import GENESIS
from rules.engine.play.explanations import Explanation
from rules.engine.play.submissions import Instant
from rules.malformed import Inconsistent, Malformed
from rules.values import LINE_PATTERN, Digest

LAST_SEQ = 2**53
JSON_LINES = "application/x-ndjson"


def _restore_plus(text: str) -> str:
    """An unescaped `+` in an offset reaches us as a space."""
    return re.sub(r"(?<=\d) (?=\d\d:\d\d$)", "+", text)


class MomentQuery(Query):
    as_of: Annotated[int, Field(ge=1, le=LAST_SEQ)] | None = Field(None, description="Just after this entry.")
    at: Annotated[Instant, BeforeValidator(_restore_plus)] | None = Field(None, description="At this time.")
    history: Literal["known", "corrected"] = Field(
        "known", description="As known then, or as rulings have corrected it since."
    )

    @property
    def corrected(self) -> bool:
        return self.history == "corrected"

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


class EventsQuery(MomentQuery, Filter):
    def timeline(self, seat: Seat) -> Timeline:
        return Timeline(seat, self.seq_in(seat.campaign), corrected=self.corrected, only=self)


class CursorQuery(Query):
    after: Annotated[int, Field(ge=0, le=LAST_SEQ)] = 0
    hash: Digest | None = Field(None, description="The client's hash at `after`. Another than ours gets 409.")

    def require_ours(self, campaign: Campaign) -> None:
        if self.hash and self.hash != (entries.hash_at(campaign, self.after) if self.after else GENESIS):
            raise diverged(self.after)


class EventPageQuery(EventsQuery, CursorQuery, PageQuery):
    pass


class ExplainQuery(MomentQuery):
    path: Annotated[str, StringConstraints(min_length=1, max_length=500, pattern=LINE_PATTERN)] = Field(
        description="Into the state's `game`, such as `battlegroups.brigade-nord.loris`, or its `clock`."
    )
    last: Annotated[int, Field(ge=1, le=10_000)] | None = Field(
        None, description="At most so many of its latest changes, which on a long log is much quicker."
    )


class StateRoute(SeatEndpoint):
    @documented("get_state", {200: State, 304: None}, query=MomentQuery, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The campaign as this seat may see it, now or at an earlier moment."""
        moment = self.query(MomentQuery)
        if seq := moment.seq_in(self.seat.campaign):
            return self.unless_known(lambda: reading.past_state(self.seat, seq, corrected=moment.corrected))
        state = reading.present_state(self.seat)
        return self.unless_known(state.as_json, len(state.offered))  # Offers run out with time.


class EventsRoute(SeatEndpoint):
    @documented(
        "list_events", {200: EventPage, 304: None}, query=EventPageQuery, token="seat", problems=(409,)
    )
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The log. Unfiltered it has no gaps: what this seat may not see is there, face down."""
        query = self.query(EventPageQuery)
        query.require_ours(self.seat.campaign)
        return self.unless_known(lambda: query.timeline(self.seat).page(query.after, query.limit))


class SpreadsheetRoute(SeatEndpoint):
    @documented("list_events_as_csv", {(200, "text/csv"): OpenApiTypes.STR}, query=EventsQuery, token="seat")
    def get(self, request: Request, campaign: str) -> StreamingHttpResponse:
        """The whole event list, for a spreadsheet."""
        return events_as_csv(self.seat, self.query(EventsQuery))


class ExplainRoute(SeatEndpoint):
    @documented("explain", {200: Explanation}, query=ExplainQuery, token="seat")
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """The events that made a value what it is, as far as this seat may see them."""
        query = self.query(ExplainQuery)
        seq = query.seq_in(self.seat.campaign) or self.seat.campaign.seq
        return answer(reading.explain(self.seat, query.path, seq, corrected=query.corrected, last=query.last))


class ExportRoute(SeatEndpoint):
    @documented("export", {(200, JSON_LINES): OpenApiTypes.STR}, token="seat")
    def get(self, request: Request, campaign: str) -> StreamingHttpResponse:
        """The whole log as this seat may see it, closed by a signed checkpoint."""
        return exported(self.seat)


def events_as_csv(seat: Seat, query: EventsQuery) -> StreamingHttpResponse:
    lines = spreadsheet.lines(query.timeline(seat).events())
    return download(lines, "text/csv; charset=utf-8", f"{seat.campaign_id}.csv")


def exported(seat: Seat) -> StreamingHttpResponse:
    return download(reading.export_lines(seat), JSON_LINES, f"{seat.campaign_id}.jsonl")
