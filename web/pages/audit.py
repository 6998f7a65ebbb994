"""Looking back: the timeline, the state at any moment, and the disputes."""

from typing import Annotated
from urllib.parse import urlencode

from django.http import HttpResponse
from pydantic import Field

from api.routes.history import LAST_SEQ, EventsQuery
from api.routes.rulings import RulingQuery
from campaigns import docket, entries
from campaigns.models import Campaign
from campaigns.timeline import AuditTrail, Filter
from rules.clock import ClockStarted
from rules.codec import codec_for
from rules.names import Names
from rules.records import FaceDown, ShownEvent
from web.visit import Visit, seat_page

EVENTS_A_PAGE = 50


class AuditQuery(EventsQuery):
    subject: Annotated[str, Field(max_length=200)] | None = None  # By its name.
    before: Annotated[int, Field(ge=1, le=LAST_SEQ)] | None = None


@seat_page
def timeline(visit: Visit) -> HttpResponse:
    """All that says where the reader is stands in the address."""
    query, campaign, names = visit.query(AuditQuery), visit.seat.campaign, Names.in_state(visit.state)
    only = query.model_copy(update={"subject": query.subject and (names.key_of(query.subject) or "?")})
    last = query.seq_in(campaign)
    trail = AuditTrail(visit.seat, last, corrected=query.corrected, only=only)
    events = trail.latest(EVENTS_A_PAGE, query.before)
    later = query.before and trail.page(query.before - 1, EVENTS_A_PAGE).next
    hours_end = None if last or query.hour is None else _end_of_hour(campaign, query.hour)
    seq = last or hours_end or campaign.seq
    return visit.render(
        visit.own_template("audit", "audit"),
        visit.state_at(seq, corrected=query.corrected),
        present=visit.state,
        query=query,
        as_of=last or hours_end,
        hours_end=hours_end,
        filtered=any(getattr(query, name) is not None for name in Filter.model_fields) or query.corrected,
        filters=urlencode(only.model_dump(mode="json", exclude={"before"}, exclude_defaults=True)),
        events=events,
        earlier=_place(events[-1]) if len(events) >= EVENTS_A_PAGE else None,
        later=later + 1 if later else None,
        moment=entries.time_of(campaign, seq),
        subjects=Names(visit.state["game"], visit.state["side_names"]).all,
        types=sorted({event.tag for event in codec_for(visit.ruleset).events}),
    )


@seat_page
def disputes(visit: Visit) -> HttpResponse:
    query = visit.query(RulingQuery)
    waiting = [each for each in docket.disputes(visit.seat) if each.status == "open"]
    return visit.render(
        "web/disputes.html",
        query=query,
        waiting=waiting,
        rulings=docket.rulings(visit.seat, query.rule, query.q),
    )


def _place(event: ShownEvent | FaceDown) -> int:
    carried = isinstance(event, ShownEvent) and event.correction
    return carried.place if carried and carried.seq == event.seq else event.seq


def _end_of_hour(campaign: Campaign, hour: int) -> int | None:
    """The last entry before its bell, unless it is still being played."""
    ends = campaign.ruleset.pages.period_ends if hour else (ClockStarted.tag,)
    events = map(codec_for(campaign.ruleset).read_event, entries.where(campaign, 0, type__in=ends))
    return next((event.seq - 1 for event in events if event.hour >= hour), None)
