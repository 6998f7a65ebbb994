"""The schema's components: the routes' models, with each base widened to what the rulesets define."""

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, get_type_hints

from pydantic import BaseModel, create_model
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from api.error_codes import error_codes
from api.openapi import MODELS
from api.routes.questions import Answer, QuestionRequest
from rules import registry
from rules.engine.desk.founding import NewCampaign
from rules.engine.log.codec import codec_for, envelope, exactly
from rules.engine.log.records import ShownEvent
from rules.engine.play.submissions import ActionRequest
from rules.ruleset import Action, GameView, Question, Ruleset

REFERENCE = "#/components/schemas/{model}"


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def get_defs_ref(self, core_mode_ref: Any) -> Any:
        module, dot, name = core_mode_ref[0].rpartition(".")
        return super().get_defs_ref((module + dot + component_name(module, name), core_mode_ref[1]))


def component_name(module: str, name: str) -> str:
    """A ruleset's models begin with its name, so that no two rulesets need know each other's."""
    for ruleset in registry.installed().values():
        if f"{module}.".startswith(f"{ruleset.package}."):
            words = ruleset.name.title().split("-")
            return "".join(words) + name.removeprefix("".join(words)).removeprefix(words[0])
    return name


def add_components(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """A drf-spectacular hook. One pass over all models, so that two with one name cannot share a schema."""
    unions = _unions()
    members = [model for models in unions.values() for model in models]
    references, schemas = models_json_schema(
        [(model, "validation") for model in (*MODELS, *members)],
        ref_template=REFERENCE,
        schema_generator=_Generator,
    )
    components = schemas["$defs"]
    for base, models in unions.items():
        choices = [references[model, "validation"] for model in models]
        components[base.__name__] = {"anyOf": choices}
    components["ErrorCode"] = {
        "description": "Stable, for programs. Later releases and other rulesets may add codes.",
        "anyOf": [{"title": "KnownErrorCode", "type": "string", "enum": error_codes()}, {"type": "string"}],
    }
    for operation in (each for route in result["paths"].values() for each in route.values()):
        if "requestBody" in operation:
            operation["requestBody"]["required"] = True
    examples = json.loads(files("api").joinpath("examples.json").read_bytes())
    result["components"]["schemas"] = {
        name: {**shape, "title": name, **({"examples": [examples[name]]} if name in examples else {})}
        for name, shape in sorted(components.items())
    }
    return result


def _unions() -> dict[type[BaseModel], list[type[BaseModel]]]:
    rulesets = registry.installed().values()
    versions = (each for ruleset in rulesets for each in codec_for(ruleset).action_versions.values())
    actions = {action: None for each in versions for action in each.values()}
    events = {event: None for ruleset in rulesets for event in _current_events(ruleset)}
    questions = [question for ruleset in rulesets for question in ruleset.questions.values()]
    return {
        ActionRequest: [_request_for(action, ActionRequest) for action in actions if action.sendable()],
        ShownEvent: [envelope(ShownEvent, event, f"{event.__name__}Event") for event in events],
        QuestionRequest: [_request_for(question, QuestionRequest) for question in questions],
        Answer: list(dict.fromkeys(get_type_hints(question.answer)["return"] for question in questions)),
        GameView: [ruleset.view_type for ruleset in rulesets],
        NewCampaign: [_campaign_of(ruleset) for ruleset in rulesets],
    }


def _current_events(ruleset: Ruleset[Any]) -> Iterator[Any]:
    by_age = sorted(codec_for(ruleset).events, key=lambda event: event.version)
    return iter({event.tag: event for event in by_age}.values())


def _request_for(action: type[Action[Any] | Question[Any]], base: type[BaseModel]) -> type[BaseModel]:
    return create_model(
        f"{action.__name__}Request",
        __base__=base,
        __module__=action.__module__,
        type=exactly(action.tag),
        data=(action, ...),
    )


def _campaign_of(ruleset: Ruleset[Any]) -> type[BaseModel]:
    return create_model(
        f"New{ruleset.name.title().replace('-', '')}Campaign",
        __base__=NewCampaign,
        ruleset=exactly(ruleset.name),
        scenario=(ruleset.scenario_type, ...),
    )
