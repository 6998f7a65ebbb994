"""Describes routes to drf-spectacular. The pydantic models are the one source of every shape."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from http import HTTPStatus
from typing import Any, Literal, TypeVar

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from pydantic import BaseModel

from api.problems import CONTENT_TYPE, Problem

F = TypeVar("F", bound=Callable[..., Any])

MODELS: list[type[BaseModel]] = []  # Every model that a route names.
ANSWER_HEADERS = {
    "ETag": ("For `If-None-Match`.", (200, 304)),
    "Server-Time": ("As `server_time`, which a 304 has no body for.", (200, 304)),
    "Retry-After": ("Seconds to wait.", (429, 503)),
}


def documented(
    operation: str,
    responses: Mapping[Any, Any],
    *,
    body: type[BaseModel] | Mapping[str, Any] | None = None,
    query: type[BaseModel] | None = None,
    headers: Mapping[str, str] = {},
    token: Literal["seat", "organiser"] | None = None,
    problems: Iterable[int] = (),
) -> Callable[[F], F]:
    statuses = {
        *problems,
        *((400, 413) if body else ()),
        *((400,) if query else ()),
        *{"seat": (401, 404, 429, 503), "organiser": (401, 403, 503), None: ()}[token],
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
        parameters=[*(_parameters(query) if query else ()), *_headers(headers, {key[0] for key in answers})],
        responses={
            key: OpenApiResponse(_refer(shape), HTTPStatus(key[0]).phrase)
            for key, shape in sorted(answers.items())
        },
        auth=[{token: []}] if token else [],  # type: ignore[list-item]
    )


def _headers(sent: Mapping[str, str], statuses: set[int]) -> Iterator[OpenApiParameter]:
    if 304 in statuses:
        sent = {**sent, "If-None-Match": "An earlier answer's ETag."}
    for name, description in sent.items():
        yield OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description)
    for name, (description, among) in ANSWER_HEADERS.items():
        if (having := [status for status in among if status in statuses]) not in ([], [200]):
            yield OpenApiParameter(
                name, str, OpenApiParameter.HEADER, description=description, response=having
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
