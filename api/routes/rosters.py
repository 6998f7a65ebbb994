"""Turning an uploaded spreadsheet into part of a scenario. Nothing is stored."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from pydantic import JsonValue, RootModel
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from api.endpoint import Endpoint, OrganiserEndpoint, UmpireEndpoint, answer
from api.openapi import documented
from api.problems import not_found
from api.routes.rulesets import ruleset_named
from campaigns import entries
from rules.engine.desk.founding import scenario_in
from rules.malformed import Malformed
from rules.ruleset import RosterReader, Ruleset
from rules.sheets import read_sheets
from rules.values import Json

FILE = {"type": "string", "format": "binary"}
UPLOAD = {
    "application/octet-stream": FILE,
    "multipart/form-data": {
        "type": "object",
        "properties": {"file": FILE, "scenario": FILE},
        "required": ["file"],
    },
}


class Roster(RootModel[dict[str, JsonValue]]):
    """The part of a scenario that the spreadsheet gives, such as its `battlegroups`."""


class TemplateRoute(Endpoint):
    @documented("get_roster_template", {(200, "text/csv"): OpenApiTypes.STR}, problems=(404,))
    def get(self, request: Request, name: str) -> HttpResponse:
        """A blank roster."""
        attachment = {"Content-Disposition": 'attachment; filename="roster.csv"'}
        return HttpResponse(
            _reader(ruleset_named(name)).template, "text/csv; charset=utf-8", headers=attachment
        )


class RosterRoute(OrganiserEndpoint):
    parser_classes = [MultiPartParser]

    @documented("read_roster", {200: Roster}, body=UPLOAD, token="organiser", problems=(404,))
    def post(self, request: Request, name: str) -> HttpResponse:
        """Read a CSV or xlsx roster, against the sample's sides and map unless a `scenario` is sent too."""
        ruleset = ruleset_named(name)
        own = _is_form(request) and request.FILES.get("scenario")
        return _read(
            request, ruleset, scenario_in(own.read())[1] if own else ruleset.sample_campaign()["scenario"]
        )


class LatecomersRoute(UmpireEndpoint):
    parser_classes = [MultiPartParser]

    @documented("read_campaign_roster", {200: Roster}, body=UPLOAD, token="seat", problems=(403,))
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """Read a latecomer's roster against this campaign's sides and map."""
        return _read(request, self.seat.campaign.ruleset, entries.first_event(self.seat.campaign).scenario)


def _reader(ruleset: Ruleset[Any]) -> RosterReader:
    if ruleset.roster is None:
        raise not_found(f"{ruleset.title} has no roster.")
    return ruleset.roster


def _is_form(request: Request) -> bool:
    return request.content_type.startswith("multipart/form-data")


def uploaded(request: Request) -> bytes:
    """A file that is the whole body, or the `file` of a form."""
    if not _is_form(request):
        return request.body
    if "file" not in request.FILES:
        raise Malformed.at("file", "attach the file under this name, or send it as the whole body")
    return bytes(request.FILES["file"].read())


def _read(request: Request, ruleset: Ruleset[Any], scenario: Json) -> HttpResponse:
    return answer(Roster(dict(_reader(ruleset).read(read_sheets(uploaded(request)), scenario))))
