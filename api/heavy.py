"""Reads whose cost grows with the log get a bounded share of the server, so that no tap waits for them."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from threading import BoundedSemaphore
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from api.problems import ProblemError
from campaigns.giving_way import giving_way

View = Callable[..., HttpResponseBase]

AT_ONCE = max(1, settings.REQUEST_THREADS // 4)
_places = BoundedSemaphore(AT_ONCE)


def heavy(view: View, refuse: Callable[..., HttpResponseBase] = lambda _, busy: busy.response()) -> View:
    """One more than there is room for is turned away at once. A download has its place until it ends."""

    @wraps(view)
    def bounded(request: HttpRequest, **path: Any) -> HttpResponseBase:
        if not _places.acquire(blocking=False):
            detail = "The server is busy with other long questions. Try again in a moment."
            busy = ProblemError(503, "busy", detail, retry_after=1)
            busy.headers["Watchkeeper-Busy"] = "true"  # So that a page need not read the body.
            response = refuse(request, busy)
            response._has_been_logged = True  # type: ignore[attr-defined]  # It is no fault.
            return response
        with ExitStack() as place:
            place.callback(_places.release)
            place.enter_context(giving_way())
            response = view(request, **path)
            if response.streaming:
                response._resource_closers.append(place.pop_all().close)  # type: ignore[attr-defined]
            return response

    return bounded
