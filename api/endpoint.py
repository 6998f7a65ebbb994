"""What every route shares: pydantic in, pydantic out, and a bearer token."""

import hmac
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import islice
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_jsonable_python
from rest_framework.request import Request
from rest_framework.views import APIView

from api import throttles
from api.problems import OUTAGE, ProblemError, not_found, too_large
from api.uploads import OVER_LIMIT
from campaigns import credentials, snapshots, stamps
from campaigns.models import Campaign, Seat
from campaigns.stamps import Stamp
from rules.malformed import Malformed, parse
from rules.seats import Role

M = TypeVar("M", bound=BaseModel)
STAMP = "Watchkeeper-Stamp"


class Query(BaseModel):
    """A misspelt parameter is refused: ignoring it would answer a different question."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Endpoint(APIView):
    """A route that needs no token."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if limit := request.META.get("asgi.scope", {}).get(OVER_LIMIT):
            raise too_large(limit)
        if outage := request.META.get(OUTAGE):
            raise outage

    def body(self, model: type[M]) -> M:
        return parse(model, self.request.body)

    def query(self, model: type[M]) -> M:
        for name, values in self.request.query_params.lists():
            if len(set(values)) > 1:
                raise Malformed.at(name[:64], "it is given twice; keep one")
        try:
            return model.model_validate(self.request.query_params.dict())
        except ValidationError as error:
            raise Malformed.of(error) from None


class SeatEndpoint(Endpoint):
    """A route of one campaign, for its seats."""

    seat: Seat
    stamp: Stamp | None = None  # How far the client says that it has read.

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        seat = self.find_seat(token_of(request, kwargs["campaign"]))
        if seat is None:
            raise ProblemError(401, "unauthenticated", "This token belongs to no seat.")
        if str(seat.campaign_id) != kwargs["campaign"].lower():
            raise not_found("This token has no seat in such a campaign.")
        throttles.SEATS.take(seat.pk)
        self.seat = seat
        if STAMP in request.headers:
            self.stamp = stamp_in(request, seat.campaign)
            self.require_our_log(self.stamp)
        self.headers |= {
            "Cache-Control": "private, no-cache",
            "Server-Time": to_jsonable_python(timezone.now()),
        }

    def find_seat(self, token: str) -> Seat | None:
        return credentials.by_token(token)

    def require_our_log(self, stamp: Stamp | None) -> None:
        require_our_log(self.seat.campaign, stamp)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if response.status_code < 400 and hasattr(self, "seat"):
            response[STAMP] = stamps.written(self.seat.campaign)
        return super().finalize_response(request, response, *args, **kwargs)

    def unless_known(self, body: Callable[[], BaseModel | bytes], *also: object) -> HttpResponse:
        """304 if the client has it. What a seat is shown changes only with the log, the code and `also`."""
        campaign, asked = self.seat.campaign, self.request.get_full_path()
        parts = (campaign.hash, snapshots.fingerprint(campaign.ruleset), self.seat.name, asked, also)
        tag = f'"{sha256(repr(parts).encode()).hexdigest()[:32]}"'
        response = (
            HttpResponse(status=304)
            if tag in self.request.headers.get("If-None-Match", "")
            else answer(body())
        )
        response["ETag"] = f"W/{tag}"
        return response


class UmpireEndpoint(SeatEndpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.seat.role != Role.UMPIRE:
            raise ProblemError(403, "forbidden", "This is for umpires.")


class OrganiserEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        require_organiser(request.headers.get("Authorization", ""))


def require_organiser(header: str) -> None:
    if not is_organisers(token := bearer(header)):
        if credentials.by_token(token):
            raise ProblemError(403, "forbidden", "This takes the organiser's token, not a seat's.")
        raise ProblemError(401, "unauthenticated", "This takes the organiser's token.")


def cookie_name(campaign: object, seat: str) -> str:
    """One for each seat, since the umpire's laptop shows the hall screen too."""
    return f"seat.{campaign}.{seat}"


def token_of(request: HttpRequest, campaign: str) -> str:
    """Our own pages name a seat whose token is in a cookie.

    Another site cannot send that header without a preflight, which never allows it.
    """
    headers, seat = request.headers, request.headers.get("Watchkeeper-Seat")
    if "Authorization" in headers or not seat:
        return bearer(headers.get("Authorization", ""))
    if headers.get("Sec-Fetch-Site", "same-origin") != "same-origin" or (
        "Origin" in headers
        and headers["Origin"].partition("://")[2]
        not in (request.get_host(), urlsplit(settings.PUBLIC_URL).netloc or None)
    ):
        raise ProblemError(403, "forbidden", "A seat's cookie works only from this server's own pages.")
    return request.COOKIES.get(cookie_name(campaign, seat), "")


def is_organisers(token: str) -> bool:
    return bool(token) and hmac.compare_digest(token.encode(), settings.ORGANISER_TOKEN.encode())


def bearer(header: str) -> str:
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise ProblemError(401, "unauthenticated", "Send a token, as 'Authorization: Bearer TOKEN'.")
    return token.strip()


def stamp_in(request: HttpRequest, campaign: Campaign) -> Stamp | None:
    """Raises 409 if the client has been to a later copy of the campaign than this one."""
    stamp = stamps.read(campaign, request.headers[STAMP])
    if stamp and stamp.restored_at > stamps.stamp_of(campaign).restored_at:
        detail = "The game has moved on to another server, and this is the old one. Nothing was written."
        raise ProblemError(409, "superseded", detail)
    return stamp


def require_our_log(campaign: Campaign, stamp: Stamp | None) -> None:
    if not (stamp and stamp.is_of(campaign)):
        detail = "The game has been restored since you last read it. Hand in your receipts at `lost`."
        raise ProblemError(409, "history_diverged", detail)


def answer(body: BaseModel | str | bytes, status: int = 200) -> HttpResponse:
    text = body.model_dump_json() if isinstance(body, BaseModel) else body
    return HttpResponse(text, content_type="application/json", status=status)


def download(lines: Iterator[str], content_type: str, filename: str) -> StreamingHttpResponse:
    pieces = iter(lambda: "".join(islice(lines, 200)), "")
    attachment = {"Content-Disposition": f'attachment; filename="{filename}"'}
    return StreamingHttpResponse(pieces, content_type=content_type, headers=attachment)
