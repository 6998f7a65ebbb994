"""The table workshop. It stores nothing, so a table travels with each request."""

from typing import TypeVar

from django.http import HttpRequest, HttpResponse
from drf_spectacular.types import OpenApiTypes
from pydantic import Field
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from api.endpoint import Endpoint, UmpireEndpoint, answer
from api.openapi import documented
from api.problems import not_found
from api.routes.rosters import FILE, uploaded
from api.routes.rulesets import ruleset_named
from api.throttles import Throttle
from campaigns.models import Seat
from rules.tables import Audit, Odds, Slot, Table, audit
from rules.tables.charts import chart
from rules.tables.conversion import Conversion, converted
from rules.tables.exporting import as_csv
from rules.tables.importing import Hints, read_table
from rules.tables.odds_sheets import Offset, Place, odds_at
from rules.tables.patches import PatchName, patched
from rules.tables.replacing import slots_of
from rules.values import Frozen, Strict

UPLOAD = {
    "application/octet-stream": FILE,
    "multipart/form-data": {"type": "object", "properties": {"file": FILE}, "required": ["file"]},
}
# The workshop needs no token, so each address pays for the work that it asks.
WORKSHOP = Throttle("requests to the table workshop", burst=1000, per_second=10)
FILE_COST, CELLS_PER_COST = 20, 200


class TableRequest(Strict):
    table: Table


class TableOddsRequest(TableRequest, Place):
    pass


class TablePatchRequest(TableRequest):
    patch: PatchName


class TableChartRequest(TableRequest):
    modifier: Offset = 0


class TableOdds(Frozen):
    odds: list[Odds] = Field(description="One for each column asked for.")


class AuditedTable(Frozen):
    table: Table
    audit: Audit


class StandIns(Frozen):
    tables: dict[str, Table]


R = TypeVar("R", bound=TableRequest)


def charge(request: HttpRequest | Request, table: Table | None = None) -> None:
    """For work on a table, or without one for reading a file."""
    cost = 1 + len(table.rows) * len(table.columns) // CELLS_PER_COST if table else FILE_COST
    WORKSHOP.take(request.META.get("REMOTE_ADDR", ""), cost)


def slot_named(seat: Seat, name: str) -> Slot:
    if (slot := slots_of(seat.campaign.ruleset).get(name)) is None:
        raise not_found("This campaign has no such table.")
    return slot


class WorkshopEndpoint(Endpoint):
    def asked(self, model: type[R]) -> R:
        asked = self.body(model)
        charge(self.request, asked.table)
        return asked


class ReadRoute(Endpoint):
    parser_classes = [MultiPartParser]

    @documented("read_table", {200: AuditedTable}, body=UPLOAD, query=Hints, problems=(429,))
    def post(self, request: Request) -> HttpResponse:
        """Read a combat table from CSV or xlsx, and audit it."""
        charge(request)
        table = read_table(uploaded(request), self.query(Hints))
        charge(request, table)
        return _audited(table)


class AuditRoute(WorkshopEndpoint):
    @documented("audit_table", {200: Audit}, body=TableRequest, problems=(429,))
    def post(self, request: Request) -> HttpResponse:
        """Each place where a stronger attack, or a better modifier, gives worse odds."""
        return answer(audit(self.asked(TableRequest).table))


class OddsRoute(WorkshopEndpoint):
    @documented("get_table_odds", {200: TableOdds}, body=TableOddsRequest, problems=(422, 429))
    def post(self, request: Request) -> HttpResponse:
        """Exact odds, for one column or for all."""
        asked = self.asked(TableOddsRequest)
        return answer(TableOdds(odds=odds_at(asked.table, asked)))


class PatchRoute(WorkshopEndpoint):
    @documented("patch_table", {200: AuditedTable}, body=TablePatchRequest, problems=(422, 429))
    def post(self, request: Request) -> HttpResponse:
        """Apply Paul F. Smith's corrections to an original table of The Next War."""
        asked = self.asked(TablePatchRequest)
        return _audited(patched(asked.table, asked.patch))


class ConvertRoute(WorkshopEndpoint):
    @documented("convert_table", {200: Conversion}, body=TableRequest, problems=(429,))
    def post(self, request: Request) -> HttpResponse:
        """The nearest continuous table that is not warped, and how far the odds moved."""
        return answer(converted(self.asked(TableRequest).table))


class ChartRoute(WorkshopEndpoint):
    @documented(
        "chart_table", {(200, "image/svg+xml"): OpenApiTypes.STR}, body=TableChartRequest, problems=(429,)
    )
    def post(self, request: Request) -> HttpResponse:
        """The odds as a chart."""
        asked = self.asked(TableChartRequest)
        return HttpResponse(chart(asked.table, asked.modifier), "image/svg+xml")


class CsvRoute(WorkshopEndpoint):
    @documented("write_table", {(200, "text/csv"): OpenApiTypes.STR}, body=TableRequest, problems=(429,))
    def post(self, request: Request) -> HttpResponse:
        """The table as a file for a spreadsheet."""
        return HttpResponse(as_csv(self.asked(TableRequest).table), "text/csv; charset=utf-8")


class StandInsRoute(Endpoint):
    @documented("list_stand_ins", {200: StandIns}, problems=(404,))
    def get(self, request: Request, name: str) -> HttpResponse:
        """The tables that we made for a ruleset, in place of the game's own."""
        slots = slots_of(ruleset_named(name))
        return answer(StandIns(tables={key: slot.stand_in for key, slot in slots.items()}))


class OwnersTableRoute(UmpireEndpoint):
    parser_classes = [MultiPartParser]

    @documented(
        "read_campaign_table",
        {200: AuditedTable},
        body=UPLOAD,
        query=Hints,
        token="seat",
        problems=(403, 422),
    )
    def post(self, request: Request, campaign: str, table: str) -> HttpResponse:
        """Read and audit an owner's file as one of this campaign's tables. `load_table` puts it in force."""
        slot = slot_named(self.seat, table)
        return _audited(slot.fitted(read_table(uploaded(request), self.query(Hints), slot)))


def _audited(table: Table) -> HttpResponse:
    return answer(AuditedTable(table=table, audit=audit(table)))
