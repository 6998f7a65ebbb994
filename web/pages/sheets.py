"""The sheets that open over a page. Live updates never touch them, so nothing typed is lost."""

from inspect import getdoc
from typing import Annotated, Any, Literal

from django.http import HttpResponse
from pydantic import Field, JsonValue, RootModel

from api.endpoint import Query
from api.problems import not_found
from api.routes.history import ExplainQuery
from api.routes.rulings import ProposedRuling
from campaigns import docket, reading
from campaigns.states import StoredLog
from rules.codec import codec_for
from rules.corrections.history import find
from rules.corrections.overturning import RULING, TAKE_BACK
from rules.malformed import parse
from rules.ruleset import Action
from rules.values import ActionId, Id, Tag
from web.forms import fields_of
from web.tags import plain
from web.visit import Visit, seat_page


class FormQuery(Query):
    choice: Annotated[int, Field(ge=0)] = 0


class AboutQuery(Query):
    action: ActionId | None = None
    dispute: ActionId | None = None


class SeatQuery(Query):
    seat: Id


class FieldsQuery(Query):
    type: Tag | None = None
    under: Literal["insert", "adjust"]


@seat_page
def form(visit: Visit, action: str) -> HttpResponse:
    kind, offer = _kind(visit, action), _offer(visit, action)
    choices, chosen = offer.get("choices", []), visit.query(FormQuery).choice
    value = choices[chosen] if chosen < len(choices) else {}
    varying = [
        name for name in kind.model_fields if any(each.get(name) != choices[0].get(name) for each in choices)
    ]
    labels = [", ".join(plain(each[name]) for name in varying if name in each)[:80] for each in choices]
    return visit.render(
        "web/sheets/form.html",
        action=action,
        description=getdoc(kind),
        fields=fields_of(kind, value, choices),
        labels=labels if len(labels) > 1 else [],
        chosen=chosen,
        rolls=offer.get("rolls", not kind.of_campaign),
    )


@seat_page
def answer(visit: Visit, question: str) -> HttpResponse:
    """The body is the question's data. A ruleset can draw the answer in a template named after it."""
    asked = parse(RootModel[dict[str, JsonValue]], visit.request.body).root
    found = reading.ask(visit.seat, question, asked).model_dump(mode="json")
    return visit.render(visit.own_template(question, "sheets/answer"), asked=asked, answer=found)


@seat_page
def why(visit: Visit) -> HttpResponse:
    query = visit.query(ExplainQuery)
    seq = query.seq_in(visit.seat.campaign) or visit.seat.campaign.seq
    return visit.render(
        "web/sheets/why.html", why=reading.explain(visit.seat, query.path, seq, corrected=query.corrected)
    )


@seat_page
def dispute(visit: Visit) -> HttpResponse:
    return visit.render("web/sheets/dispute.html", action=visit.query(AboutQuery).action)


@seat_page
def reissue(visit: Visit) -> HttpResponse:
    return visit.render("web/sheets/reissue.html", name=visit.query(SeatQuery).seat)


@seat_page
def ruling(visit: Visit) -> HttpResponse:
    visit.require_umpire()
    query, kinds = visit.query(AboutQuery), codec_for(visit.ruleset).actions
    context: dict[str, Any] = {
        "dispute": next((each for each in docket.disputes(visit.seat) if each.id == query.dispute), None),
        "insertable": [
            tag for tag, kind in kinds.items() if kind.sendable() and not (kind.of_campaign or kind.final)
        ],
        "adjustments": [tag for tag, kind in kinds.items() if kind.adjustment],
    }
    played = find(StoredLog(visit.seat.campaign), query.action) if query.action else None
    if played and played.head.input and visit.seat.at_table.sees(played.head.audience):
        asked = codec_for(visit.ruleset).read_input(played.head.input)
        kind, data = type(asked), asked.model_dump(mode="json", exclude_none=True)
        context |= {
            "target": played.head,
            "correctable": bool(played.now.events) and not (kind.of_campaign or kind.final),
            "overturnable": played.head.type in (RULING, TAKE_BACK),
            "rolled": any(event.labels for event in played.now.events),
            "fields": []
            if kind.of_campaign
            else fields_of(kind, data, _offer(visit, kind.tag).get("choices", ()), ("amend", played.id)),
        }
    return visit.render("web/sheets/ruling.html", **context)


@seat_page
def ruling_fields(visit: Visit) -> HttpResponse:
    query = visit.query(FieldsQuery)
    # Whatever the seat's other actions name is a fair suggestion for a field of the same name.
    others = [choice for offer in visit.state["allowed_actions"] for choice in offer["choices"]]
    named = [{name: value for name, value in each.items() if isinstance(value, str)} for each in others]
    if not query.type:
        return HttpResponse()
    example: dict[str, Any] = next(iter(_offer(visit, query.type).get("choices", ())), {})
    return visit.render(
        "web/parts/fields.html",
        fields=fields_of(_kind(visit, query.type), example, named, (query.under, 0, "data")),
    )


@seat_page
def preview(visit: Visit) -> HttpResponse:
    """A POST, but it writes nothing."""
    visit.require_umpire()
    proposed = parse(ProposedRuling, visit.request.body)
    orders = proposed.model_dump(mode="json", exclude_defaults=True)
    shown = docket.preview(visit.seat, proposed)
    return visit.render("web/sheets/preview.html", preview=shown, orders=orders | {"preview": shown.digest})


def _kind(visit: Visit, action: str) -> type[Action[Any]]:
    if (kind := codec_for(visit.ruleset).actions.get(action)) is None or kind.system:
        raise not_found("There is no such action.")
    return kind


def _offer(visit: Visit, action: str) -> dict[str, Any]:
    return next((each for each in visit.state["allowed_actions"] if each["type"] == action), {})
