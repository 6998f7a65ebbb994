"""Problems, as pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from api import problems
from api.heavy import heavy
from rules.names import Names

View = Callable[..., HttpResponseBase]

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
}


def page(view: View) -> View:
    """Anything that the API would answer as a problem is shown to the reader."""

    @wraps(view)
    def shown(request: HttpRequest, **path: Any) -> HttpResponseBase:
        try:
            response = view(request, **path)
        except Exception as error:
            if (problem := problems.as_problem(error)) is None:
                raise
            response = _problem(request, problem)
        for name, value in HEADERS.items():
            response[name] = value
        return response

    return shown


def heavy_page(view: View) -> View:
    return heavy(view, _busy)


def _busy(request: HttpRequest, error: problems.ProblemError) -> HttpResponse:
    """The browser asks again for a page, and our scripts for a part."""
    response = render(request, "web/busy.html", status=503)
    for name, value in (HEADERS | error.headers | {"Refresh": error.headers["Retry-After"]}).items():
        response[name] = value
    return response


def not_found(request: HttpRequest, exception: Http404) -> HttpResponse:
    if request.path.startswith("/api"):
        return problems.no_route(request, exception)
    return _problem(request, problems.not_found("There is no such page."))


def _problem(request: HttpRequest, error: problems.ProblemError) -> HttpResponse:
    part, told = "HX-Request" in request.headers, Names({}).told(error.problem.detail)
    response = render(request, "web/problem.html" if part else "web/home.html", {"problem": told})
    # A part is shown where it was asked for, and a browser would log any other status as an error.
    response.status_code = 200 if part else error.problem.status
    for name, value in error.headers.items():
        response[name] = value
    return response
