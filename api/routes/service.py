"""Routes about the installation itself."""

from typing import Literal

from django.db import DatabaseError, InterfaceError
from django.http import HttpResponse
from pydantic import Field
from rest_framework.request import Request

from api.copy_report import RunningCopy, running_copy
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
    running_copy: RunningCopy | None = Field(None, description="Of a laptop. It never changes the status.")

    @property
    def ticking(self) -> bool:
        age = self.last_sweep_age_seconds
        return self.broker == "ok" and age is not None and age < TICKS_STOPPED_AFTER_SECONDS


def health() -> Health:
    age, database, queue, full = None, True, broker.answers(), disk.is_full()
    try:
        age = timer.seconds_since_sweep()
    except (DatabaseError, InterfaceError):
        database = False
    report = Health(
        status="down",
        database="ok" if database else "down",
        broker="ok" if queue else "down",
        disk_full=full,
        last_sweep_age_seconds=age,
        running_copy=running_copy(),
    )
    if full or not database:
        return report
    return report.model_copy(update={"status": "ok" if report.ticking else "degraded"})


class HealthRoute(Endpoint):
    @documented("get_health", {200: Health, 503: Health})
    def get(self, request: Request) -> HttpResponse:
        """Whether the database, its disk, the broker, the ticks and the running copy are working."""
        response = answer(report := health())
        if report.status == "down":
            response.status_code, response["Retry-After"] = 503, "2"
        return response
