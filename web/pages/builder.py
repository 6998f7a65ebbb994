"""The builder. Its pages hold nothing private: their scripts fetch a draft with the organiser's token."""

import json
from typing import Annotated, Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from pydantic import Field, StringConstraints
from rest_framework.request import Request

from api.endpoint import OrganiserEndpoint
from api.problems import ProblemError, not_found
from api.routes.rulesets import ruleset_named
from api.routes.workbooks import FormatQuery, file_of, workbooks_of
from campaigns.models import WorkbookDraft
from rules.engine.desk.founding import campaign_in
from rules.engine.desk.workbooks import example_sheets, is_workbook, sheets_of
from rules.ruleset import Builder, Ruleset
from rules.sheets import read_workbook, slug
from rules.values import LINE_PATTERN, Id, Json, Strict
from web.errors import page

Line = Annotated[str, StringConstraints(pattern=LINE_PATTERN)]
Sheets = dict[Id, list[dict[Line, Line]]]


class NewDraft(Strict):
    example: Id | None = None
    sheets: Sheets = {}


class Save(Strict):
    # More than one if the answers to some saves never came, since any of those may have been kept.
    after: Annotated[list[UUID], Field(max_length=500)]
    revision: UUID
    sheets: Sheets


@page
def shell(request: HttpRequest, ruleset: str, name: str, draft: UUID | None = None) -> HttpResponse:
    rules = ruleset_named(ruleset)
    context = {
        "ruleset": rules,
        "guide": builder_of(rules).guide(),
        "examples": {key: each()["name"] for key, each in workbooks_of(rules).examples.items()},
        "home": f"/builder/{rules.name}",
        "draft": draft or "",
    }
    return render(request, f"{rules.name}/{name}.html", context)


class BuilderEndpoint(OrganiserEndpoint):
    schema = None  # Only our own pages use these.

    @property
    def ruleset(self) -> Ruleset[Any]:
        return ruleset_named(self.kwargs["ruleset"])

    def draft(self) -> WorkbookDraft:
        found = WorkbookDraft.objects.filter(id=self.kwargs["draft"], ruleset_name=self.ruleset.name).first()
        if found is None:
            raise not_found("There is no such draft. It may have been deleted.")
        return found

    def campaign(self) -> Json:
        """The body for creating it, if it has no fault."""
        workbooks = workbooks_of(self.ruleset)
        return workbooks.read(workbooks.write(json.loads(self.draft().sheets)))

    def begin(self, sheets: Json) -> HttpResponse:
        draft = WorkbookDraft.objects.create(ruleset_name=self.ruleset.name, sheets=json.dumps(sheets))
        return JsonResponse({"id": draft.id}, status=201)


class Drafts(BuilderEndpoint):
    def get(self, request: Request, ruleset: str) -> HttpResponse:
        drafts = WorkbookDraft.objects.filter(ruleset_name=ruleset).order_by("-saved_at")
        return JsonResponse(
            {"drafts": [{"id": d.id, "name": _name_of(d), "saved_at": d.saved_at} for d in drafts]}
        )

    def post(self, request: Request, ruleset: str) -> HttpResponse:
        new, workbooks = self.body(NewDraft), workbooks_of(self.ruleset)
        draft = builder_of(self.ruleset).draft
        return self.begin(draft(example_sheets(workbooks, new.example)) if new.example else new.sheets)


class OwnWorkbook(BuilderEndpoint):
    def post(self, request: Request, ruleset: str) -> HttpResponse:
        rules, file = self.ruleset, request.body
        if is_workbook(file):
            sheets = read_workbook(file)
        else:
            sheets = sheets_of(rules, workbooks_of(rules), campaign_in(file)["scenario"])
        return self.begin(builder_of(rules).draft(sheets))


class DraftSheets(BuilderEndpoint):
    def get(self, request: Request, ruleset: str, draft: UUID) -> HttpResponse:
        kept = self.draft()
        sheets = json.loads(kept.sheets)
        return JsonResponse({"revision": kept.revision, "sheets": sheets, **self._review(sheets)})

    def post(self, request: Request, ruleset: str, draft: UUID) -> HttpResponse:
        save = self.body(Save)
        unchanged = WorkbookDraft.objects.filter(id=self.draft().id, revision__in=save.after)
        if not unchanged.update(
            sheets=json.dumps(save.sheets), revision=save.revision, saved_at=timezone.now()
        ):
            raise ProblemError(
                409, "history_diverged", "This draft has been changed in another tab or browser."
            )
        return JsonResponse(self._review(save.sheets))

    def _review(self, sheets: Json) -> Json:
        review = builder_of(self.ruleset).review(sheets)
        sketch = render_to_string(f"{self.ruleset.name}/sketch.html", {"shown": review})
        return {"faults": review["faults"], "sketch": sketch}


class DraftFile(BuilderEndpoint):
    def get(self, request: Request, ruleset: str, draft: UUID) -> HttpResponse:
        kept = self.draft()
        sheets = list(workbooks_of(self.ruleset).write(json.loads(kept.sheets)))
        return file_of(self.ruleset, sheets, slug(_name_of(kept)) or "workbook", self.query(FormatQuery))


class DraftCampaign(BuilderEndpoint):
    def get(self, request: Request, ruleset: str, draft: UUID) -> HttpResponse:
        return JsonResponse(self.campaign())


class Deletion(BuilderEndpoint):
    def post(self, request: Request, ruleset: str, draft: UUID) -> HttpResponse:
        self.draft().delete()
        return JsonResponse({})


def builder_of(ruleset: Ruleset[Any]) -> Builder:
    if ruleset.builder is None:
        raise not_found(f"{ruleset.title} has no builder.")
    return ruleset.builder


def _name_of(draft: WorkbookDraft) -> str:
    head = json.loads(draft.sheets).get("campaign") or [{}]
    return str(head[0].get("name") or "A campaign with no name")[:100]
