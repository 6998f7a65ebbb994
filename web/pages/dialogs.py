"""The dialogs that open over a page. Live updates never touch them, so nothing typed is lost."""

from django.http import HttpResponse
from pydantic import JsonValue, RootModel

from api.endpoint import Query
from api.routes.history import ExplainQuery
from campaigns import entries, reading
from rules.malformed import parse
from rules.values import ActionId, Id
from web.visit import Visit, seat_page

CHANGES_SHOWN = 30


class AboutQuery(Query):
    action: ActionId | None = None


class SeatQuery(Query):
    seat: Id


@seat_page
def answer(visit: Visit, question: str) -> HttpResponse:
    """The body is the question's data. A ruleset can draw the answer in a template named after it."""
    asked = parse(RootModel[dict[str, JsonValue]], visit.request.body).root
    found = reading.ask(visit.seat, question, asked).model_dump(mode="json")
    return visit.render(visit.own_template(question, "sheets/answer"), asked=asked, answer=found)


@seat_page
def why(visit: Visit) -> HttpResponse:
    query = visit.query(ExplainQuery)
    seq, last = query.seq_in(visit.seat.campaign) or visit.seat.campaign.seq, query.last or CHANGES_SHOWN
    return visit.render(
        "web/sheets/why.html",
        visit.state_at(seq, corrected=query.corrected),
        why=reading.explain(visit.seat, query.path, seq, corrected=query.corrected, last=last),
        earlier=min(10 * last, 10_000),
        query=query,
        moment=entries.time_of(visit.seat.campaign, seq),
    )


def dispute_form(visit: Visit) -> HttpResponse:
    return visit.render("web/sheets/dispute.html", action=visit.query(AboutQuery).action)


dispute = seat_page(dispute_form)


@seat_page
def reissue(visit: Visit) -> HttpResponse:
    return visit.render("web/sheets/reissue.html", name=visit.query(SeatQuery).seat)
