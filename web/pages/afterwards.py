"""What can be made of a campaign's record: a fairness report, a site and a fork."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import HttpResponse

from api.endpoint import Query
from api.problems import ProblemError
from api.routes.history import MomentQuery
from campaigns import docket, reading
from campaigns.models import Picture
from rules.engine.log.findings import Unsound
from rules.engine.log.verification import Verifier
from web.site.building import Choices, site_of
from web.visit import Visit, seat_page


class SiteQuery(Query):
    no_names: bool = False
    no_messages: bool = False


@seat_page
def fairness(visit: Visit) -> HttpResponse:
    return visit.render("web/fairness.html", fairness=docket.fairness(visit.seat))


@seat_page
def site(visit: Visit) -> HttpResponse:
    """From this seat's own export, just as the command would make it."""
    query, lines = visit.query(SiteQuery), [*reading.export_lines(visit.seat)]
    try:
        keeps = Choices(names=not query.no_names, messages=not query.no_messages)
        files = site_of(Verifier(lambda: lines, BytesIO()), keeps, _picture)
    except Unsound as fault:
        raise ProblemError(500, "log_damaged", str(fault)) from None
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    attachment = {"Content-Disposition": 'attachment; filename="site.zip"'}
    return HttpResponse(packed.getvalue(), "application/zip", headers=attachment)


@seat_page
def fork(visit: Visit) -> HttpResponse:
    visit.require_umpire()
    return visit.render("web/sheets/fork.html", as_of=visit.query(MomentQuery).seq_in(visit.seat.campaign))


def _picture(hash: str) -> bytes | None:
    found = Picture.objects.filter(hash=hash).first()
    return bytes(found.content) if found else None
