"""The rulesets that this installation has."""

from functools import cache
from inspect import getdoc
from typing import Any

from django.http import HttpResponse
from pydantic import Field, JsonValue
from rest_framework.request import Request

from api.endpoint import Endpoint, answer
from api.openapi import documented
from api.problems import not_found
from rules import registry
from rules.engine.log.codec import codec_for
from rules.ruleset import Action, Rule, Ruleset
from rules.seats import Role
from rules.values import Frozen


class RulesetSummary(Frozen):
    name: str
    title: str


class RulesetList(Frozen):
    rulesets: list[RulesetSummary]


class ActionSummary(Frozen):
    type: str
    description: str
    roles: list[Role]
    data_schema: dict[str, JsonValue] = Field(description="JSON Schema of the action's `data`.")


class RulesetDetail(RulesetSummary):
    rules: list[Rule]
    errata: list[Rule] = Field(description="Further entries that a dispute or a ruling can cite.")
    actions: list[ActionSummary]
    adjustments: list[ActionSummary] = Field(description="What a ruling can `adjust`.")
    questions: dict[str, dict[str, JsonValue]] = Field(description="The JSON Schema of each one's `data`.")
    sample: dict[str, JsonValue] = Field(description="A body for creating a campaign.")


@cache
def summary_of(action: type[Action[Any]]) -> ActionSummary:
    return ActionSummary(
        type=action.tag,
        description=getdoc(action) or "",
        roles=[Role.UMPIRE] if action.adjustment else [*action.roles, Role.UMPIRE],
        data_schema=action.model_json_schema(),
    )


def ruleset_named(name: str) -> Ruleset[Any]:
    if name not in registry.installed():
        raise not_found("There is no such ruleset.")
    return registry.installed()[name]


class RulesetsRoute(Endpoint):
    @documented("list_rulesets", {200: RulesetList})
    def get(self, request: Request) -> HttpResponse:
        """The installed rulesets."""
        found = [RulesetSummary(name=each.name, title=each.title) for each in registry.installed().values()]
        return answer(RulesetList(rulesets=found))


class RulesetRoute(Endpoint):
    @documented("get_ruleset", {200: RulesetDetail}, problems=(404,))
    def get(self, request: Request, name: str) -> HttpResponse:
        """A ruleset's rules, its actions and a sample campaign."""
        ruleset = ruleset_named(name)
        actions = codec_for(ruleset).actions.values()
        return answer(
            RulesetDetail(
                name=name,
                title=ruleset.title,
                rules=list(ruleset.rules),
                errata=list(ruleset.errata),
                actions=[summary_of(action) for action in actions if action.sendable()],
                adjustments=[summary_of(action) for action in actions if action.adjustment],
                questions={tag: each.model_json_schema() for tag, each in ruleset.questions.items()},
                sample=ruleset.sample_campaign(),
            )
        )
