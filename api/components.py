"""The schema's components: the routes' models, with each base widened to what the rulesets define."""

import json
from collections.abc import Iterator, Mapping
from importlib.resources import files
from itertools import chain
from typing import Any, NamedTuple, get_type_hints

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from api.error_codes import error_codes
from api.openapi import MODELS
from api.problems import CONTENT_TYPE
from api.routes.questions import Answer, QuestionRequest
from campaigns.reading import State
from rules import registry
from rules.engine.desk.founding import NewCampaign
from rules.engine.log.codec import codec_for
from rules.engine.log.records import ShownEvent
from rules.engine.play.offers import CHOICE
from rules.engine.play.submissions import ActionRequest
from rules.ruleset import Action, GameView, Question, Ruleset
from rules.values import Id, Json

REFERENCE = "#/components/schemas/{model}"
ID = TypeAdapter(Id).json_schema()
CHOICE_REQUEST = {
    "description": "An allowed action's `type`, with one of its `choices` as it came.",
    "allOf": [
        {"$ref": REFERENCE.format(model="ActionRequestEnvelope")},
        {
            "type": "object",
            "properties": {"type": {"type": "string"}, "data": CHOICE},
            "required": ["type", "data"],
        },
    ],
    "unevaluatedProperties": False,
}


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


class Variant(NamedTuple):
    """One member of a union: its envelope, with these fields narrowed to a constant or a model."""

    name: str
    fields: dict[str, str | int | type[BaseModel]]


def add_components(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """A drf-spectacular hook. One pass over all models, so that two with one name cannot share a schema."""
    rulesets = [*registry.installed().values()]
    unions, plain_unions = _tagged_unions(rulesets), _plain_unions(rulesets)
    fields = (field for variants in unions.values() for each in variants for field in each.fields.values())
    models = (*MODELS, *unions, *chain(*plain_unions.values()), *(f for f in fields if isinstance(f, type)))
    found, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template=REFERENCE, schema_generator=_Generator
    )
    references, components = {model: reference for (model, _), reference in found.items()}, schemas["$defs"]
    for base, variants in unions.items():
        _add_union(components, base.__name__, variants, references)
    for base, members in plain_unions.items():
        components[base.__name__] = {"anyOf": [references[model] for model in members]}
    components["Id"] = ID
    components["ChoiceRequest"] = CHOICE_REQUEST
    components["ActionRequest"]["anyOf"].append(_reference("ChoiceRequest"))
    components["ErrorCode"] = {
        "description": "Stable, for programs. Later releases and other rulesets may add codes.",
        "anyOf": [{"title": "KnownErrorCode", "type": "string", "enum": error_codes()}, {"type": "string"}],
    }
    for operation in (each for route in result["paths"].values() for each in route.values()):
        if "requestBody" in operation:
            operation["requestBody"]["required"] = True
        _share_problems(operation["responses"], result["components"].setdefault("responses", {}))
    examples = json.loads(files("api").joinpath("examples.json").read_bytes())
    result["components"]["schemas"] = {
        name: _untitled(shape if name == "Id" else _with_ids_named(shape))
        | ({"examples": [examples[name]]} if name in examples else {})
        for name, shape in sorted(components.items())
    }
    return result


def _share_problems(answers: dict[str, Any], shared: dict[str, Any]) -> None:
    """Nearly every route has the same few."""
    for status, answer in answers.items():
        name = f"Problem{status}"
        if [*answer.get("content", ())] == [CONTENT_TYPE] and shared.setdefault(name, answer) == answer:
            answers[status] = {"$ref": f"#/components/responses/{name}"}


def _add_union(
    components: dict[str, Any], base: str, variants: list[Variant], references: Mapping[Any, Json]
) -> None:
    """What the variants share is written once, as `BaseEnvelope`."""
    whole, narrowed = components[base], variants[0].fields
    closed = {"unevaluatedProperties": False} if whole.get("additionalProperties") is False else {}
    components[f"{base}Envelope"] = _object(
        {key: shape for key, shape in whole["properties"].items() if key not in narrowed},
        [key for key in whole["required"] if key not in narrowed],
    )
    components[base] = {"anyOf": []}
    for name, fields in variants:
        while name in components:  # A plug-in's own model may have this name.
            name += "_"
        own = {key: references.get(value) or _constant(value) for key, value in fields.items()}
        components[name] = {"allOf": [_reference(f"{base}Envelope"), _object(own, [*own])], **closed}
        components[base]["anyOf"].append(_reference(name))


def _tagged_unions(rulesets: list[Ruleset[Any]]) -> dict[type[BaseModel], list[Variant]]:
    versions = (each for ruleset in rulesets for each in codec_for(ruleset).action_versions.values())
    actions = {action: None for each in versions for action in each.values() if action.sendable()}
    events = {event: None for ruleset in rulesets for event in _current_events(ruleset)}
    questions = {question: None for ruleset in rulesets for question in ruleset.questions.values()}
    return {
        ActionRequest: [*map(_request_for, actions)],
        QuestionRequest: [*map(_request_for, questions)],
        ShownEvent: [
            Variant(_name(event, "Event"), {"type": event.tag, "version": event.version, "data": event})
            for event in events
        ],
        NewCampaign: [
            Variant(f"New{_title(each)}Campaign", {"ruleset": each.name, "scenario": each.scenario_type})
            for each in rulesets
        ],
        State: [
            Variant(f"{_title(each)}State", {"ruleset": each.name, "game": each.view_type})
            for each in rulesets
        ],
    }


def _plain_unions(rulesets: list[Ruleset[Any]]) -> dict[type[BaseModel], list[type[BaseModel]]]:
    questions = (question for ruleset in rulesets for question in ruleset.questions.values())
    return {
        Answer: list(dict.fromkeys(get_type_hints(question.answer)["return"] for question in questions)),
        GameView: [ruleset.view_type for ruleset in rulesets],
    }


def _current_events(ruleset: Ruleset[Any]) -> Iterator[Any]:
    by_age = sorted(codec_for(ruleset).events, key=lambda event: event.version)
    return iter({event.tag: event for event in by_age}.values())


def _request_for(kind: type[Action[Any] | Question[Any]]) -> Variant:
    return Variant(_name(kind, "Request"), {"type": kind.tag, "data": kind})


def _name(model: type[BaseModel], ending: str) -> str:
    return component_name(model.__module__, model.__name__ + ending)


def _title(ruleset: Ruleset[Any]) -> str:
    return ruleset.name.title().replace("-", "")


def _untitled(shape: Json) -> dict[str, Any]:
    """Generators name a component after its title if it has one, and pydantic's lacks the ruleset's name."""
    return {key: each for key, each in shape.items() if key != "title"}


def _with_ids_named(node: Any) -> Any:
    """Some hundreds of fields are IDs, and would each spell the pattern out."""
    if isinstance(node, list):
        return [*map(_with_ids_named, node)]
    if not isinstance(node, dict):
        return node
    if ID.items() <= node.items():
        return {**{key: each for key, each in node.items() if key not in ID}, **_reference("Id")}
    return {key: _with_ids_named(each) for key, each in node.items()}


def _constant(value: object) -> Json:
    return {"const": value, "type": "string" if isinstance(value, str) else "integer"}


def _object(properties: Json, required: list[str]) -> Json:
    return {"type": "object", "properties": properties, "required": required}


def _reference(name: str) -> Json:
    return {"$ref": REFERENCE.format(model=name)}
