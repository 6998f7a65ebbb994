"""Looking back: the timeline, the state at any moment, and the disputes."""

from typing import Annotated

from django.http import HttpResponse
from pydantic import AfterValidator, Field

from api.routes.history import LAST_SEQ, EventsQuery
from api.routes.rulings import RulingQuery
from campaigns import docket, entries, reading
from campaigns.timeline import is_padding
from rules.codec import codec_for
from rules.records import FaceDown, ShownEvent
from rules.sheets import slug
from web.visit import Visit, seat_page

EVENTS_A_PAGE = 50


class AuditQuery(EventsQuery):
    subject: (
        Annotated[
            str, Field(max_length=200), AfterValidator(lambda name: name if "." in name else slug(name))
        ]
        | None
    ) = None
    before: Annotated[int, Field(ge=1, le=LAST_SEQ)] | None = None


@seat_page
def timeline(visit: Visit) -> HttpResponse:
    query, campaign = visit.query(AuditQuery), visit.seat.campaign
    seq = query.seq_in(campaign) or campaign.seq
    events = query.timeline(visit.seat).latest(EVENTS_A_PAGE, query.before)
    moment = next(entries.between(campaign, seq, seq))
    return visit.render(
        visit.own_template("audit", "audit"),
        reading.past_state(visit.seat, seq, corrected=query.corrected).model_dump(mode="json"),
        present=visit.state,
        query=query,
        events=[event for event in events if not is_padding(event)],
        earlier=_place(events[-1]) if len(events) >= EVENTS_A_PAGE else None,
        moment=codec_for(visit.ruleset).read_fact(moment.body).recorded_at,
        seats=campaign.seats.order_by("id").values_list("name", flat=True),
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
