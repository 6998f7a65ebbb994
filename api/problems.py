"""Every error is an RFC 9457 problem with a stable `code`."""

import logging
from http import HTTPStatus
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from pydantic import Field
from rest_framework import exceptions

from campaigns import disk
from campaigns.receipts import IdReused
from rules.engine.log.chain import BrokenChain
from rules.malformed import Fault, Malformed
from rules.refusals import ErrorCode, Refused
from rules.registry import NotInstalled
from rules.values import Frozen

CONTENT_TYPE = "application/problem+json"
OUTAGE = "watchkeeper.outage"  # In a request's `META`: the database has just failed, with this problem.
logger = logging.getLogger(__name__)


class Problem(Frozen):
    type: str = "about:blank"
    title: str
    status: int
    code: ErrorCode
    detail: str = Field(description="For people.")
    rule: str | None = Field(None, description="The rule that refused.")
    errors: list[Fault] | None = Field(None, description="Each field at fault.")


class ProblemError(Exception):
    def __init__(self, status: int, code: str, detail: str, retry_after: int = 2, **more: Any) -> None:
        super().__init__(detail)
        self.problem = Problem(
            title=HTTPStatus(status).phrase, status=status, code=code, detail=detail, **more
        )
        later = {"Retry-After": str(retry_after)}
        self.headers = {401: {"WWW-Authenticate": "Bearer"}, 429: later, 503: later}.get(status, {})

    def response(self) -> HttpResponse:
        body = self.problem.model_dump_json(exclude_none=True)
        response = HttpResponse(body, CONTENT_TYPE, status=self.problem.status, headers=self.headers)
        response._has_been_logged = self.problem.code == "recovery_waits"  # type: ignore[attr-defined]  # No fault.
        return response


def not_found(detail: str) -> ProblemError:
    return ProblemError(404, "not_found", detail)


def refusal(code: str, rule: str | None, detail: str) -> ProblemError:
    return ProblemError(403 if code == "forbidden" else 422, code, detail, rule=rule)


def diverged(seq: int) -> ProblemError:
    detail = f"This log is not the one that you read up to {seq}, as after a restore. Read it from the start."
    return ProblemError(409, "history_diverged", detail)


def too_large(limit: int) -> ProblemError:
    return ProblemError(413, "too_large", f"It is too large: the limit is {limit / 1_000_000:g} MB.")


def handle(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """DRF's exception handler."""
    problem = as_problem(error)
    if isinstance(error, OperationalError | InterfaceError):
        context["request"].META[OUTAGE] = problem
    return problem.response() if problem else None


def as_problem(error: Exception) -> ProblemError | None:
    match error:
        case ProblemError():
            problem = error
        case Malformed():
            problem = ProblemError(400, "malformed", str(error), errors=list(error.faults))
        case IdReused():
            problem = ProblemError(409, error.code, error.detail)
        case Refused():
            problem = refusal(error.code, error.rule, error.detail)
        case exceptions.MethodNotAllowed():
            problem = ProblemError(405, "method_not_allowed", str(error.detail))
        case exceptions.APIException():
            problem = ProblemError(400, "malformed", str(error.detail))
        case OperationalError() if disk.is_full(error):
            logger.error("The database's disk is full.")
            problem = ProblemError(
                503, "unavailable", "The server's disk is full. Make room there, and try again."
            )
        case OperationalError() | InterfaceError():
            logger.error("The database failed: %s", error)
            problem = ProblemError(503, "unavailable", "The database is not answering. Try again.")
        case NotInstalled():
            detail = "This campaign's ruleset is not installed here, or failed to load. Tell the organiser."
            logger.error("A campaign cannot be served. %s", error)
            problem = ProblemError(503, "ruleset_missing", detail, retry_after=30)
        case BrokenChain():
            problem = ProblemError(500, "log_damaged", f"The stored log has been altered. {error}")
        case _:
            return None
    return problem


def no_route(request: HttpRequest, exception: Http404) -> HttpResponse:
    return not_found("There is no such route. The API is under /api/v1, with no trailing slashes.").response()


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return ProblemError(400, "malformed", "The request could not be read.").response()


def server_error(request: HttpRequest) -> HttpResponse:
    return ProblemError(500, "server_error", "Something went wrong on the server.").response()
