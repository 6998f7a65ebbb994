"""An action's form, and what it asks the server while it is being filled in. None of these writes."""

from inspect import getdoc
from typing import Any

from django.http import HttpResponse, JsonResponse
from pydantic import JsonValue

from api.endpoint import Query
from api.problems import not_found
from campaigns.drafting import Drafting
from rules.engine.log.codec import codec_for
from rules.malformed import parse
from rules.ruleset import Action
from rules.values import ActionId, Faces, Json, Strict
from web.drafts import ActionDraft
from web.forms import Field
from web.shapes import for_players
from web.visit import Visit, seat_page


class Typed(Strict):
    data: dict[str, JsonValue] = {}
    dice: Faces = ()


class Place(Query):
    before: ActionId | None = None


def form_of(visit: Visit, action: str) -> HttpResponse:
    """The query fills in the fields that it names. So does a POST, which brings back a refused tap."""
    kind = kind_of(visit, action)
    given = {name: text for name, text in visit.request.GET.items() if name in kind.sent_fields()}
    return visit.render(
        "web/sheets/form.html",
        action=action,
        description=for_players(getdoc(kind)),
        fields=fields_for(visit, kind, visit.drafting, given | _typed(visit).data),
    )


form = seat_page(form_of)


@seat_page
def fields(visit: Visit, action: str) -> HttpResponse:
    """Drawn again, to follow from those that the player has set."""
    drawn = fields_for(visit, kind_of(visit, action), _drafting(visit), _typed(visit).data, changing=True)
    return visit.render("web/parts/fields.html", fields=drawn)


@seat_page
def trial(visit: Visit, action: str) -> HttpResponse:
    typed = _typed(visit)
    found = _drafting(visit).trial(kind_of(visit, action).tag, typed.data, typed.dice)
    return JsonResponse(found.model_dump(mode="json") if found else {})


def kind_of(visit: Visit, action: str) -> type[Action[Any]]:
    if (kind := codec_for(visit.ruleset).actions.get(action)) is None or kind.system:
        raise not_found("There is no such action.")
    return kind


def fields_for(
    visit: Visit, kind: type[Action[Any]], drafting: Drafting, given: Json, *, changing: bool = False
) -> list[Field]:
    return ActionDraft(
        kind, visit.ruleset.pages, drafting.view, drafting.choices(kind), given, changing
    ).fields()


def _typed(visit: Visit) -> Typed:
    return parse(Typed, visit.request.body) if visit.request.method == "POST" else Typed()


def _drafting(visit: Visit) -> Drafting:
    if before := visit.query(Place).before:
        visit.require_umpire()
    return Drafting(visit.seat, before) if before else visit.drafting
