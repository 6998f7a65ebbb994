"""Taking a seat."""

from typing import Annotated
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from pydantic import Field, RootModel

from api import throttles
from api.endpoint import cookie_name
from campaigns import credentials
from campaigns.models import Campaign
from campaigns.states import state_at
from rules import registry
from rules.malformed import parse
from rules.values import Id
from web.errors import page

COOKIE_SECONDS = 400 * 86_400  # The longest that browsers keep one. Some games take a year.
Passes = RootModel[Annotated[dict[Id, str], Field(max_length=100)]]


@page
def home(request: HttpRequest) -> HttpResponse:
    tokens = [token for name, token in request.COOKIES.items() if name.startswith("seat.")]
    seats = filter(None, map(credentials.by_token, tokens[:50]))
    playable = (seat for seat in seats if seat.campaign.ruleset_name in registry.installed())
    held = [(seat, state_at(seat.campaign, seat.campaign.seq).seat_name(seat.name)) for seat in playable]
    return render(request, "web/home.html", {"held": held})


@page
def join(request: HttpRequest, code: str = "") -> HttpResponse:
    if not (code := code or request.GET.get("code", "")):
        return redirect("/")
    seat, token = throttles.join(code[:64], request.META.get("REMOTE_ADDR", ""))
    then = next(
        (name for name in ("seats", "recover", "audit") if name in request.GET and seat.role == "umpire"), ""
    )
    response = redirect(f"/c/{seat.campaign_id}/{seat.name}/{then}")
    _hold(request, response, seat.campaign_id, seat.name, token)
    return response


@page
def arrive(request: HttpRequest, campaign: UUID, seat: str) -> HttpResponse:
    """A seat's page opens this at the next laptop's address, and hands it the passes that it posts."""
    if request.method != "POST":
        return render(request, "web/arrive.html", {"campaign": campaign, "seat": seat})
    if (found := Campaign.objects.filter(pk=campaign).first()) is None:
        return JsonResponse(
            {"fault": "That laptop does not have this game. Has the backup been restored yet?"}
        )
    passes = parse(Passes, request.body).root.items()
    tokens = {
        name: token for name, each in passes if (token := credentials.redeem(found, name, each)) is not None
    }
    if seat not in tokens:
        return JsonResponse({"fault": "This seat has been reissued. Ask the umpire for its new code."})
    response = JsonResponse({"seats": list(tokens)})
    for name in filter(tokens.get, tokens):
        _hold(request, response, campaign, name, tokens[name])
    return response


def _hold(request: HttpRequest, response: HttpResponse, campaign: UUID, seat: str, token: str) -> None:
    name, secure = cookie_name(campaign, seat), request.is_secure()
    response.set_cookie(name, token, COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax")
