"""What a phone needs in order to go on without the server."""

from importlib.resources import files
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.templatetags.static import static

from rules.engine.log.codec import codec_for
from web.errors import page
from web.pages import desk, dialogs, drafts
from web.visit import Visit, seat_page

MOST_FORMS = 150


@seat_page
def forms(visit: Visit) -> HttpResponse:
    """Each `sheet` that is a form, as it would open now. They share one reading of the state."""
    drawn, actions = {}, codec_for(visit.ruleset).actions
    for sheet in visit.request.GET.getlist("sheet")[:MOST_FORMS]:
        path, _, query = sheet.partition("?")
        visit.request.GET = QueryDict(query)
        if (action := path.removeprefix("form/")) in actions and actions[action].sendable():
            drawn[sheet] = drafts.form_of(visit, action).text
        elif path in ("roll", "dispute"):
            drawn[sheet] = (desk.roll_form if path == "roll" else dialogs.dispute_form)(visit).text
    return JsonResponse(drawn)


@page
def manifest(request: HttpRequest, campaign: UUID, seat: str) -> HttpResponse:
    """A browser asks for it without its cookies, so it knows only the address."""
    icon = {"src": static("web/icon.png"), "sizes": "512x512", "type": "image/png"}
    return JsonResponse(
        {"name": "Watchkeeper", "start_url": "./", "scope": "/", "display": "standalone", "icons": [icon]},
        content_type="application/manifest+json",
    )


@page
def service_worker(request: HttpRequest) -> HttpResponse:
    """At the root, since it may answer only for the addresses under its own."""
    return HttpResponse(files("web").joinpath("static/web/service_worker.js").read_bytes(), "text/javascript")
