"""Routes about the installation itself."""

from typing import Literal

from django.db import DatabaseError, InterfaceError
from django.http import HttpResponse
from pydantic import Field
from rest_framework.request import Request

from api.endpoint import Endpoint, answer
from api.openapi import documented
from campaigns import broker, disk, timer
from rules.values import Frozen

TICKS_STOPPED_AFTER_SECONDS = 15


class Health(Frozen):
    status: Literal["ok", "degraded", "down"] = Field(
        description="Degraded: actions work, but bells may not."
    )
    database: Literal["ok", "down"]
    broker: Literal["ok", "down"]
    disk_full: bool = Field(description="Of a laptop. Nothing can be recorded until there is room.")
    last_sweep_age_seconds: float | None


class HealthRoute(Endpoint):
    @documented("get_health", {200: Health, 503: Health})
    def get(self, request: Request) -> HttpResponse:
        """Whether the database, its disk, the broker and the ticks are working."""
        age, database, queue, full = None, True, broker.answers(), disk.is_full()
        try:
            age = timer.seconds_since_sweep()
        except (DatabaseError, InterfaceError):
            database = False
        ticking = queue and age is not None and age < TICKS_STOPPED_AFTER_SECONDS
        health = Health(
            status="down" if full or not database else "ok" if ticking else "degraded",
            database="ok" if database else "down",
            broker="ok" if queue else "down",
            disk_full=full,
            last_sweep_age_seconds=age,
        )
        response = answer(health)
        if health.status == "down":
            response.status_code, response["Retry-After"] = 503, "2"
        return response
