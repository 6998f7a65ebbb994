"""Turning a workbook into the body for a campaign, and back. Nothing is stored."""

from typing import Any, Literal

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from pydantic import Field, JsonValue
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from api.endpoint import Endpoint, OrganiserEndpoint, Query, UmpireEndpoint, answer
from api.openapi import documented
from api.problems import not_found
from api.routes.rosters import FILE, uploaded
from api.routes.rulesets import ruleset_named
from rules.engine.desk.workbooks import BLANK, example_sheets, sheets_of
from rules.ruleset import Ruleset, Workbooks
from rules.sheets import Sheet, read_workbook
from rules.sheets.writing import FORMATS
from rules.values import Frozen, Id

BYTES = "application/octet-stream"
UPLOAD = {
    BYTES: FILE,
    "multipart/form-data": {"type": "object", "properties": {"file": FILE}, "required": ["file"]},
}


class WorkbookCampaign(Frozen):
    """A body for creating a campaign."""

    name: str = ""
    ruleset: str = ""
    scenario: dict[str, JsonValue]


class FormatQuery(Query):
    type: Literal["xlsx", "ods", "zip"] = Field("xlsx", description="A zip has a CSV for each sheet.")


class ExampleQuery(FormatQuery):
    example: Id = Field(BLANK, description="Such as `salt-road`.")


class WorkbookRoute(OrganiserEndpoint):
    parser_classes = [MultiPartParser]

    @documented("read_workbook", {200: WorkbookCampaign}, body=UPLOAD, token="organiser", problems=(404,))
    def post(self, request: Request, name: str) -> HttpResponse:
        """Read an xlsx or ods workbook, or a zip of CSVs. All its faults are told, each with its cell."""
        return _read(request, ruleset_named(name))


class AmendedWorkbookRoute(UmpireEndpoint):
    parser_classes = [MultiPartParser]

    @documented("read_campaign_workbook", {200: WorkbookCampaign}, body=UPLOAD, token="seat", problems=(403,))
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """The same for an umpire, whose `amend_rules` takes the `scenario`."""
        return _read(request, self.seat.campaign.ruleset)


class WriteRoute(OrganiserEndpoint):
    @documented(
        "write_workbook",
        {(200, BYTES): OpenApiTypes.BINARY},
        body=WorkbookCampaign,
        query=FormatQuery,
        token="organiser",
        problems=(404,),
    )
    def post(self, request: Request, name: str) -> HttpResponse:
        """A campaign's scenario as a workbook."""
        ruleset, query = ruleset_named(name), self.query(FormatQuery)
        return file_of(
            ruleset,
            sheets_of(ruleset, workbooks_of(ruleset), self.body(WorkbookCampaign).scenario),
            "workbook",
            query,
        )


class ExampleRoute(Endpoint):
    @documented(
        "get_workbook_template", {(200, BYTES): OpenApiTypes.BINARY}, query=ExampleQuery, problems=(404,)
    )
    def get(self, request: Request, name: str) -> HttpResponse:
        """A blank workbook, or one of ours to start from."""
        ruleset, query = ruleset_named(name), self.query(ExampleQuery)
        return file_of(ruleset, example_sheets(workbooks_of(ruleset), query.example), query.example, query)


def workbooks_of(ruleset: Ruleset[Any]) -> Workbooks:
    if ruleset.workbooks is None:
        raise not_found(f"{ruleset.title} is not played from a workbook.")
    return ruleset.workbooks


def _read(request: Request, ruleset: Ruleset[Any]) -> HttpResponse:
    return answer(WorkbookCampaign(**workbooks_of(ruleset).read(read_workbook(uploaded(request)))))


def file_of(ruleset: Ruleset[Any], sheets: list[Sheet], name: str, query: FormatQuery) -> HttpResponse:
    attachment = {"Content-Disposition": f'attachment; filename="{name}.{query.type}"'}
    return HttpResponse(FORMATS[query.type](sheets, workbooks_of(ruleset).choices), BYTES, headers=attachment)
