"""What the organiser's page of backups, and `watchkeeper doctor`, ask of a server. They are not public."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import IO, cast

from django.db import connection
from django.http import HttpResponse, JsonResponse
from rest_framework.request import Request

from api.endpoint import OrganiserEndpoint, Query, answer, require_organiser
from api.problems import ProblemError
from api.routes.campaigns import summaries
from campaigns.models import Campaign, WorkbookDraft
from watchkeeper import live_restore, quick_copy
from watchkeeper.backups import run_command
from watchkeeper.failure import Failure
from watchkeeper.restoring import is_occupied
from web import readiness

_one_at_a_time = Lock()


class OwnEndpoint(OrganiserEndpoint):
    schema = None

    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        """The token comes first: without it, a backup is over the limit too."""
        require_organiser(request.headers.get("Authorization", ""))
        super().initial(request, *args, **kwargs)
        self.headers["Cache-Control"] = "no-store"


class Download(OwnEndpoint):
    def get(self, request: Request) -> HttpResponse:
        name = f"watchkeeper-{datetime.now(UTC):%Y%m%dT%H%MZ}.zip"
        with _alone(503, "unavailable"), TemporaryDirectory() as scratch:
            try:
                run_command("backup", file := Path(scratch, name))
            except Failure as failure:  # The copy of damaged data that it speaks of goes with the scratch.
                raise Failure(str(failure).partition(" It is copied to ")[0]) from None
            attachment = {"Content-Disposition": f'attachment; filename="{name}"'}
            return HttpResponse(file.read_bytes(), "application/zip", headers=attachment)


class RestoreQuery(Query):
    replace: bool = False


class Restore(OwnEndpoint):
    def post(self, request: Request) -> HttpResponse:
        """Where there is data already, it only says what would be replaced, unless told to."""
        if connection.vendor != "sqlite":
            raise ProblemError(
                400, "malformed", "On PostgreSQL, stop the servers and use watchkeeper restore."
            )
        replace = self.query(RestoreQuery).replace
        with _alone(400, "malformed"), live_restore.checked(cast(IO[bytes], request)) as database:
            if is_occupied() and not replace:
                with quick_copy.connect(database) as backup:
                    theirs = backup.execute("SELECT name, seq FROM campaigns_campaign").fetchall()
                here = list(Campaign.objects.values_list("name", "seq"))
                return JsonResponse({"here": here, "drafts": WorkbookDraft.objects.count(), "backup": theirs})
            aside = live_restore.swap_in(database)
        restored = [each.model_dump(mode="json") for each in summaries()]
        return JsonResponse({"restored": restored, "aside": aside and str(aside)})


class Findings(OwnEndpoint):
    def get(self, request: Request) -> HttpResponse:
        return answer(readiness.Report(findings=readiness.of_installation()))


@contextmanager
def _alone(status: int, code: str) -> Iterator[None]:
    if not _one_at_a_time.acquire(blocking=False):
        raise ProblemError(503, "unavailable", "Another backup or restore is under way. Try again shortly.")
    try:
        yield
    except Failure as failure:
        raise ProblemError(status, code, str(failure)) from None
    finally:
        _one_at_a_time.release()
