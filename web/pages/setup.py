"""Setting a game up. The page holds nothing private, and only the API creates a campaign."""

from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from pydantic_core import to_json

from api.endpoint import require_organiser
from api.limits import BACKUP_BYTES
from api.problems import too_large
from api.routes.rulesets import ruleset_named
from api.uploads import OVER_LIMIT
from rules import registry
from rules.asks import Draft
from rules.engine.desk.founding import read_scenario
from rules.engine.desk.workbooks import campaign_of
from rules.engine.play.objections import in_a_file
from rules.malformed import Malformed
from rules.ruleset import Ruleset, Scenario, Settings
from rules.values import LONGEST_HOUR, Json
from web.errors import page
from web.forms import Form
from web.shapes import shape_of

NO_GAME: Json = {"game": {}, "side_names": {}, "seat_names": {}}


@page
def form(request: HttpRequest, ruleset: str = "") -> HttpResponse:
    """A POST of a scenario file, a workbook or a campaign gives the same page for that, or its faults."""
    rules = ruleset_named(ruleset or next(iter(registry.installed())))
    if (
        request.method != "POST"
        and rules.workbooks
        and (own := rules.workbooks.examples.get(request.GET.get("example", "")))
    ):
        return _drawn(request, rules, own(), read_scenario(rules.scenario_type, own()["scenario"]))
    if request.method != "POST":
        return _drawn(request, rules, rules.sample_campaign(), rules.sample)
    require_organiser(request.headers.get("Authorization", ""))
    if limit := request.META.get("asgi.scope", {}).get(OVER_LIMIT):
        raise too_large(limit)
    try:
        campaign = campaign_of(rules, request.body)
        if campaign["ruleset"] != rules.name:
            other = registry.installed().get(str(campaign["ruleset"]))
            advice = (
                f"it is for {other.title}. Pick that game above first" if other else "it is for another game"
            )
            raise Malformed.at("file", advice)
        return _drawn(request, rules, campaign, read_scenario(rules.scenario_type, campaign["scenario"]))
    except Malformed as error:
        return render(request, "web/parts/faults.html", {"faults": [dict(each) for each in in_a_file(error)]})


@page
def sample(request: HttpRequest, ruleset: str) -> HttpResponse:
    response = HttpResponse(to_json(ruleset_named(ruleset).sample_campaign(), indent=2), "application/json")
    response["Content-Disposition"] = f'attachment; filename="{ruleset}.json"'
    return response


@page
def backups(request: HttpRequest) -> HttpResponse:
    context = {"laptop": connection.vendor == "sqlite", "most_megabytes": BACKUP_BYTES // 1_000_000}
    return render(request, "web/backups.html", context)


def _drawn(request: HttpRequest, rules: Ruleset[Any], campaign: Json, scenario: Scenario) -> HttpResponse:
    settings: Settings = rules.opening(scenario).settings
    draft = Draft(NO_GAME, settings.model_dump(mode="json"))
    context = {
        "rulesets": registry.installed().values(),
        "ruleset": rules,
        "sample": campaign,
        "own": request.method == "POST",
        "minutes": "" if scenario.hour_seconds == LONGEST_HOUR else f"{scenario.hour_seconds / 60:g}",
        "examples": {key: each()["name"] for key, each in rules.workbooks.examples.items()}
        if rules.workbooks
        else {},
        "settings": Form(draft, rules.pages.asks).fields(shape_of(type(settings))),
        "timed": any(rules.ticks(1)),
    }
    return render(request, [f"{rules.name}/setup.html", "web/setup.html"], context)
