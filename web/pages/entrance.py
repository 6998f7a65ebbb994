"""Taking a seat."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from api import throttles
from api.endpoint import cookie_name
from campaigns import credentials
from campaigns.states import state_at
from rules import registry
from web.errors import page

COOKIE_SECONDS = 400 * 86_400  # The longest that browsers keep one. Some games take a year.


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
