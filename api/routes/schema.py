"""The OpenAPI document."""

import json
from functools import cache

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request

from api.endpoint import Endpoint, answer
from api.openapi import documented


@cache
def document() -> str:
    schema = SchemaGenerator().get_schema(request=None, public=True)  # type: ignore[no-untyped-call]
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def browse(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


class SchemaRoute(Endpoint):
    @documented("get_schema", {200: OpenApiTypes.OBJECT})
    def get(self, request: Request) -> HttpResponse:
        """This document."""
        return answer(document())
