"""The table workshop, and the sheet on which a seat sees a table in force and an umpire replaces it."""

from base64 import b64encode
from pathlib import PurePath
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic import BaseModel, ValidationError

from api.problems import not_found, too_large
from api.routes.tables import charge, slot_named
from api.uploads import OVER_LIMIT
from campaigns import reading
from rules import registry
from rules.malformed import Malformed
from rules.names import Names
from rules.refusals import Refused
from rules.sheets import slug
from rules.tables import Slot, Table, audit
from rules.tables.charts import chart
from rules.tables.conversion import converted
from rules.tables.exporting import as_csv, printed_rows
from rules.tables.importing import Hints, read_table
from rules.tables.meanings import read_with_any_codes, translated, with_effects
from rules.tables.odds_sheets import Place, odds_grid
from rules.tables.patches import PATCHES, PatchName, patched
from rules.tables.replacing import slots_of
from rules.values import Strict
from web.errors import page
from web.visit import Visit, seat_page

M = TypeVar("M", bound=BaseModel)


class Mending(Strict):
    patch: PatchName | None = None
    convert: bool = False


@page
def workshop(request: HttpRequest) -> HttpResponse:
    patches = {name: name.replace("-", " ").capitalize() for name in PATCHES}
    return render(request, "web/workshop.html", {"stand_ins": _stand_ins(), "patches": patches})


@page
def bench(request: HttpRequest) -> HttpResponse:
    """What the workshop's form comes to. A POST, but it writes nothing."""
    try:
        table, mending, conversion = _source(request), _form(request, Mending), None
        charge(request, table)
        if mending.patch:
            table = patched(table, mending.patch)
        if mending.convert:
            conversion = converted(table)
            table = conversion.table
        context = {**_study(table, _form(request, Place)), "conversion": conversion}
    except (Malformed, Refused) as error:
        context = _faults(error)
    return render(request, "web/parts/table.html", context)


@seat_page
def in_force(visit: Visit, name: str) -> HttpResponse:
    """With a file, it shows what the umpire is about to load. Only `load_table` changes anything."""
    slot = slot_named(visit.seat, name)
    if visit.request.method != "POST":
        table = Table.model_validate(reading.ask(visit.seat, "show_table", {"name": name}))
        return visit.render("web/sheets/table.html", name=name, ours=slot.stand_in, **_study(table, Place()))
    visit.require_umpire()
    context: dict[str, Any] = {"slot": slot}
    try:
        data, title = _upload(visit.request)
        table = read_with_any_codes(data, _form(visit.request, Hints), slot, title)
        context["meanings"] = said = {
            code: _meaning(visit.request, slot, code) for code in slot.strange(table)
        }
        if all(said.values()):
            table = slot.fitted(_explained(table, slot, said))
            context |= {
                **_study(table, Place()),
                "load": {"name": name, "table": table.model_dump(mode="json")},
            }
    except (Malformed, Refused) as error:
        context |= _faults(error)
    return visit.render("web/parts/owners_table.html", **context)


def _meaning(request: HttpRequest, slot: Slot, code: str) -> dict[str, str]:
    """What the umpire has said that the code does. A new file's codes have not been asked about."""
    names = () if request.headers.get("HX-Trigger-Name") == "file" else slot.kinds_of_effect or ["as"]
    return {name: said for name in names if (said := request.POST.get(f"{name}:{code}", "").strip())}


def _explained(table: Table, slot: Slot, said: dict[str, dict[str, str]]) -> Table:
    try:
        if not said:
            return table
        if slot.kinds_of_effect:
            effects = {code: {kind: int(n) for kind, n in each.items()} for code, each in said.items()}
            return with_effects(table, slot, effects)
        return translated(table, slot, {code: each["as"] for code, each in said.items()})
    except ValueError:
        raise Malformed.at("results", "say what each code does, in whole numbers up to 1000") from None


def _stand_ins() -> dict[str, tuple[str, Table]]:
    return {
        f"{ruleset.name}/{name}": (ruleset.title, slot.stand_in)
        for ruleset in registry.installed().values()
        for name, slot in slots_of(ruleset).items()
    }


def _source(request: HttpRequest) -> Table:
    if chosen := request.POST.get("stand_in"):
        if chosen not in (ours := _stand_ins()):
            raise not_found("There is no such stand-in table.")
        return ours[chosen][1]
    charge(request)
    if pasted := request.POST.get("pasted", "").rstrip():
        return read_table(pasted.encode(), _form(request, Hints))
    data, title = _upload(request)
    return read_table(data, _form(request, Hints), name=title)


def _upload(request: HttpRequest) -> tuple[bytes, str]:
    if limit := request.META.get("asgi.scope", {}).get(OVER_LIMIT):
        raise too_large(limit)
    if (file := request.FILES.get("file")) is None:
        raise Malformed.at("file", "choose one, as CSV or xlsx")
    return file.read(), PurePath(file.name or "").stem


def _form(request: HttpRequest, model: type[M]) -> M:
    given = {name: value for name in model.model_fields if (value := request.POST.get(name, "").strip())}
    try:
        return model.model_validate(given, strict=False)
    except ValidationError as error:
        raise Malformed.of(error) from None


def _study(table: Table, place: Place) -> dict[str, Any]:
    return {
        "table": table,
        "audit": audit(table),
        "odds": odds_grid(table, place),
        "modifier": place.modifier,
        "rows": printed_rows(table),
        "chart": _link("image/svg+xml", chart(table, place.modifier)),
        "csv": _link("text/csv", as_csv(table)),
        "file_name": slug(table.title) or "table",
    }


def _faults(error: Malformed | Refused) -> dict[str, Any]:
    return {"faults": error.faults if isinstance(error, Malformed) else [Names({}).told(error.detail)]}


def _link(kind: str, text: str) -> str:
    return f"data:{kind};base64,{b64encode(text.encode()).decode()}"
