"""The umpire's sheet for a ruling, and its preview."""

from typing import Any, Literal

from django.http import HttpResponse

from api.endpoint import Query
from api.routes.rulings import ProposedRuling
from campaigns import docket
from campaigns.drafting import Drafting
from campaigns.states import StoredLog
from rules.engine.campaign import is_correctable
from rules.engine.corrections.history import as_public, behind, find
from rules.engine.corrections.overturning import RULING, TAKE_BACK
from rules.engine.log.codec import codec_for
from rules.engine.play.objections import for_people
from rules.malformed import Malformed, parse
from rules.names import Names
from rules.refusals import Refused
from rules.values import ActionId, Tag
from web.pages.drafts import fields_for, kind_of
from web.visit import Visit, seat_page


class RulingQuery(Query):
    action: ActionId | None = None
    dispute: ActionId | None = None


class AdditionQuery(Query):
    type: Tag | None = None
    under: Literal["insert", "adjust"]
    before: ActionId | None = None


@seat_page
def ruling(visit: Visit) -> HttpResponse:
    visit.require_umpire()
    query, codec, log = visit.query(RulingQuery), codec_for(visit.ruleset), StoredLog(visit.seat.campaign)
    waiting = [each for each in docket.disputes(visit.seat) if each.status == "open"]
    context: dict[str, Any] = {
        "waiting": waiting,
        "dispute": next(
            (each for each in waiting if each.id == query.dispute),
            next((each for each in waiting if query.action and each.action == query.action), None),
        ),
        "insertable": [
            tag
            for tag, kind in codec.actions.items()
            if kind.sendable() and not (kind.of_campaign or kind.final)
        ],
        "adjustments": [tag for tag, kind in codec.actions.items() if kind.adjustment],
    }
    played = find(log, query.action) if query.action else None
    if played and played.head.input and visit.seat.at_table.sees(played.head.audience):
        asked = codec.read_input(played.head.input)
        kind, data = type(asked), asked.model_dump(mode="json")
        own = visit.seat.at_table.neutral_umpire or not kind.of_campaign
        correctable = bool(played.now.events) and is_correctable(kind) and own
        context |= {
            "target": played.head,
            "ruled": played.now.how if played.now.basis else None,
            "behind": [
                (head, visit.seat.at_table.sees(head.audience))
                for each in behind(log, played)
                if (
                    head := each.head
                    if visit.seat.at_table.sees(each.head.audience)
                    else as_public(log, each)
                )
            ],
            "correctable": correctable,
            "overturnable": played.head.type in (RULING, TAKE_BACK),
            "rolled": any(event.labels for event in played.now.events),
            "action": kind.tag,
            "amended_at": ["amend", played.id],
            "fields": fields_for(visit, kind, Drafting(visit.seat, played.id), data)
            if correctable and not kind.system
            else None,
        }
    return visit.render("web/sheets/ruling.html", **context)


@seat_page
def addition(visit: Visit) -> HttpResponse:
    """The fields of an action to insert, as they would have been then, or of an adjustment."""
    visit.require_umpire()
    query = visit.query(AdditionQuery)
    if not query.type:
        return HttpResponse()
    fields = fields_for(visit, kind_of(visit, query.type), Drafting(visit.seat, query.before), {})
    at = [query.under, 0, "data"]
    return visit.render("web/parts/draft.html", action=query.type, fields=fields, at=at, before=query.before)


@seat_page
def preview(visit: Visit) -> HttpResponse:
    """A POST, but it writes nothing."""
    visit.require_umpire()
    try:
        proposed = parse(ProposedRuling, visit.request.body)
        shown = docket.preview(visit.seat, proposed)
    except (Malformed, Refused) as error:
        faults = for_people(error, Names.in_state(visit.state))
        return visit.render("web/parts/faults.html", faults=[each.model_dump() for each in faults])
    return visit.render("web/sheets/preview.html", preview=shown)
