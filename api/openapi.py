"""Describes routes to drf-spectacular. The pydantic models are the one source of every shape."""

from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus
from typing import Any, Literal, TypeVar

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from pydantic import BaseModel

from api.problems import CONTENT_TYPE, Problem

F = TypeVar("F", bound=Callable[..., Any])

MODELS: list[type[BaseModel]] = []  # Every model that a route names.


def documented(
    operation: str,
    responses: Mapping[Any, Any],
    *,
    body: type[BaseModel] | Mapping[str, Any] | None = None,
    query: type[BaseModel] | None = None,
    token: Literal["seat", "organiser"] | None = None,
    problems: Iterable[int] = (),
) -> Callable[[F], F]:
    statuses = {
        *problems,
        *((400, 413) if body else ()),
        *((400,) if query else ()),
        *{"seat": (401, 404, 503), "organiser": (401, 403, 503), None: ()}[token],
    }
    answers = {
        **{(status, CONTENT_TYPE): Problem for status in statuses},
        **{
            key if isinstance(key, tuple) else (key, "application/json"): shape
            for key, shape in responses.items()
        },
    }
    return extend_schema(
        operation_id=operation,
        request={"application/json": _refer(body)} if isinstance(body, type) else body,
        parameters=_parameters(query) if query else None,
        responses={
            key: OpenApiResponse(_refer(shape), HTTPStatus(key[0]).phrase)
            for key, shape in sorted(answers.items())
        },
        auth=[{token: []}] if token else [],  # type: ignore[list-item]
    )


def _refer(shape: Any) -> Any:
    if not (isinstance(shape, type) and issubclass(shape, BaseModel)):
        return shape
    MODELS.append(shape)
    return {"$ref": f"#/components/schemas/{shape.__name__}"}


def _parameters(query: type[BaseModel]) -> list[OpenApiParameter]:
    schema, parameters = query.model_json_schema(), []
    for name, field in schema["properties"].items():
        shape = field["anyOf"][0] if "anyOf" in field else field  # A parameter is left out, never null.
        required = name in schema.get("required", ())
        parameters.append(
            OpenApiParameter(name, shape, required=required, description=field.get("description", ""))
        )
    return parameters
