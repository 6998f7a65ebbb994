"""The umpire's desk, and a player's side of it."""

from django.http import HttpResponse

from campaigns import presence
from web.post import Post
from web.visit import Visit, seat_page

MESSAGES_A_PAGE = 300


@seat_page
def messages(visit: Visit) -> HttpResponse:
    return visit.render(
        "web/desk/messages.html", threads=Post(visit.seat, visit.state, MESSAGES_A_PAGE).threads
    )


@seat_page
def desk(visit: Visit) -> HttpResponse:
    visit.require_umpire()
    return visit.render("web/desk/desk.html", people=presence.of_seats(visit.seat))


def roll_form(visit: Visit) -> HttpResponse:
    return visit.render("web/sheets/roll.html", usual=("d6", "2d6", "d10", "d20", "d100"))


roll = seat_page(roll_form)
