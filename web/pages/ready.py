"""The umpire's checks before play."""

from django.http import HttpResponse

from web import readiness
from web.visit import Visit, seat_page


@seat_page
def ready(visit: Visit) -> HttpResponse:
    visit.require_umpire()
    return visit.render("web/ready.html", findings=readiness.for_umpire(visit.seat))
