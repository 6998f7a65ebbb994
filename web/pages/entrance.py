"""The pages that need no seat: joining, and setting a game up."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from api import throttles
from api.endpoint import cookie_name
from api.routes.rulesets import ruleset_named
from campaigns import seating
from rules import registry
from rules.asks import Draft
from rules.bots import Json
from rules.ruleset import Settings
from web.errors import page
from web.forms import Form
from web.shapes import shape_of

COOKIE_SECONDS = 400 * 86_400  # The longest that browsers keep one. Some games take a year.
NO_GAME: Json = {"game": {}, "side_names": {}, "seat_names": {}}


@page
def home(request: HttpRequest) -> HttpResponse:
    tokens = [token for name, token in request.COOKIES.items() if name.startswith("seat.")]
    return render(request, "web/home.html", {"held": list(filter(None, map(seating.by_token, tokens[:50])))})


@page
def join(request: HttpRequest, code: str = "") -> HttpResponse:
    if not (code := code or request.GET.get("code", "")):
        return redirect("/")
    seat, token = throttles.join(code[:64], request.META.get("REMOTE_ADDR", ""))
    then = "seats" if "seats" in request.GET and seat.role == "umpire" else ""
    response = redirect(f"/c/{seat.campaign_id}/{seat.name}/{then}")
    response.set_cookie(
        cookie_name(seat.campaign_id, seat.name),
        token,
        COOKIE_SECONDS,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


@page
def setup(request: HttpRequest, ruleset: str = "") -> HttpResponse:
    """It holds nothing private: the organiser's token is only ever sent to the API."""
    rules = ruleset_named(ruleset or next(iter(registry.installed())))
    settings: Settings = rules.opening(rules.sample).settings
    context = {
        "rulesets": registry.installed().values(),
        "ruleset": rules,
        "sample": rules.sample_campaign(),
        "settings": Form(Draft(NO_GAME, settings.model_dump(mode="json")), rules.pages.asks).fields(
            shape_of(type(settings))
        ),
        "timed": any(rules.ticks(1)),
    }
    return render(request, [f"{rules.name}/setup.html", "web/setup.html"], context)
