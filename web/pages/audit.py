"""Looking back: the timeline, the state at any moment, and the disputes."""

from typing import Annotated
from urllib.parse import urlencode

from django.http import HttpResponse, StreamingHttpResponse
from pydantic import Field

from api.routes.history import LAST_SEQ, EventsQuery, events_as_csv, exported
from api.routes.rulings import RulingQuery
from campaigns import docket, entries, reading
from campaigns.models import Seat
from campaigns.timeline import AuditTrail, Filter, Timeline
from rules.engine.desk.clock import BellRang
from rules.engine.log.codec import codec_for
from rules.engine.log.records import FaceDown, ShownEvent
from rules.engine.play.views import eyes_of
from rules.names import Names
from rules.seats import Role
from rules.values import Id
from web.visit import Visit, seat_page

EVENTS_A_PAGE = 50


class AuditQuery(EventsQuery):
    before: Annotated[int, Field(ge=1, le=LAST_SEQ)] | None = None
    seen_by: Id | None = None


@seat_page
def timeline(visit: Visit) -> HttpResponse:
    """All that says where the reader is stands in the address."""
    query, campaign, names = visit.query(AuditQuery), visit.seat.campaign, Names.in_state(visit.state)
    only = query.model_copy(update={"mentions": query.mentions and names.spelt(query.mentions.strip())})
    last = query.seq_in(campaign)
    trail = AuditTrail(visit.seat, last, corrected=query.corrected, only=only)
    events = trail.latest(EVENTS_A_PAGE, query.before)
    later = query.before and trail.page(query.before - 1, EVENTS_A_PAGE).next
    hours_end = None if last or query.hour is None else _end_of_hour(visit.seat, query.hour)
    seq = last or hours_end or campaign.seq
    return visit.render(
        visit.own_template("audit", "audit"),
        reading.past_state(visit.seat, seq, corrected=query.corrected, seen_by=query.seen_by).model_dump(
            mode="json"
        ),
        seen_by_any=visit.ruleset.keeps_secrets
        and eyes_of(visit.seat.at_table, campaign.ended).neutral_umpire,
        may_fork=visit.seat.role == Role.UMPIRE
        and eyes_of(visit.seat.at_table, campaign.ended).neutral_umpire,
        present=visit.state,
        query=query,
        as_of=last or hours_end,
        hours_end=hours_end,
        filtered=any(getattr(query, name) is not None for name in Filter.model_fields) or query.corrected,
        filters=urlencode(only.model_dump(mode="json", exclude={"before", "seen_by"}, exclude_defaults=True)),
        events=events,
        earlier=_place(events[-1]) if len(events) >= EVENTS_A_PAGE else None,
        later=later + 1 if later else None,
        moment=entries.time_of(campaign, seq),
        subjects=names.all,
        types=sorted({event.tag for event in codec_for(visit.ruleset).events}),
    )


@seat_page
def spreadsheet(visit: Visit) -> StreamingHttpResponse:
    return events_as_csv(visit.seat, visit.query(EventsQuery))


@seat_page
def export(visit: Visit) -> StreamingHttpResponse:
    return exported(visit.seat)


@seat_page
def disputes(visit: Visit) -> HttpResponse:
    query = visit.query(RulingQuery)
    waiting = [each for each in docket.disputes(visit.seat) if each.status == "open"]
    return visit.render(
        "web/disputes.html",
        query=query,
        waiting=waiting,
        house_rules=docket.house_rules(visit.seat, query.rule, query.q),
        rulings=docket.rulings(visit.seat, query.rule, query.q),
    )


def _place(event: ShownEvent | FaceDown) -> int:
    carried = isinstance(event, ShownEvent) and event.correction
    return carried.place if carried and carried.seq == event.seq else event.seq


def _end_of_hour(seat: Seat, hour: int) -> int | None:
    """Just before its bell. An hour with no bell ends with its last event, such as one of the night after."""
    if hour >= seat.campaign.hour:
        return None
    bells = Timeline(seat, only=Filter(hour=hour, type=BellRang.tag)).latest(1)
    last = bells or Timeline(seat, only=Filter(hour=hour)).latest(1)
    return last[0].seq - len(bells) if last else None
