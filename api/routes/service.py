"""Routes about the installation itself."""

from typing import Literal

from django.db import DatabaseError, InterfaceError
from django.http import HttpResponse
from pydantic import Field
from rest_framework.request import Request

from api.endpoint import Endpoint, answer
from api.openapi import documented
from campaigns import broker, timer
from rules.values import Frozen

TICKS_STOPPED_AFTER_SECONDS = 15


class Health(Frozen):
    status: Literal["ok", "degraded", "down"] = Field(
        description="Degraded: actions work, but bells may not."
    )
    database: Literal["ok", "down"]
    broker: Literal["ok", "down"]
    last_sweep_age_seconds: float | None


class HealthRoute(Endpoint):
    @documented("get_health", {200: Health, 503: Health})
    def get(self, request: Request) -> HttpResponse:
        """Whether the database, the broker and the ticks are working."""
        queue: Literal["ok", "down"] = "ok" if broker.answers() else "down"
        try:
            age = timer.seconds_since_sweep()
        except (DatabaseError, InterfaceError):
            down = answer(
                Health(status="down", database="down", broker=queue, last_sweep_age_seconds=None), 503
            )
            down["Retry-After"] = "2"
            return down
        ticking = queue == "ok" and age is not None and age < TICKS_STOPPED_AFTER_SECONDS
        return answer(
            Health(
                status="ok" if ticking else "degraded",
                database="ok",
                broker=queue,
                last_sweep_age_seconds=age,
            )
        )
