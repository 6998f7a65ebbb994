from uuid import UUID

from celery.signals import worker_init
from django.db import connection

from campaigns import log, releases, timer
from worker.celery import app


@worker_init.connect
def refuse_newer_data(**_: object) -> None:
    try:
        if fault := releases.too_new():
            raise SystemExit(fault)
    finally:
        connection.close()  # Celery would close only its socket, and leave a dead one in the pool.


@app.task
def sweep() -> None:
    for campaign, hour in timer.sweep():
        ring.delay(str(campaign), hour)


@app.task
def ring(campaign: str, hour: int) -> None:
    log.ring(UUID(campaign), hour)
