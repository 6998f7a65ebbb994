from time import monotonic
from uuid import UUID

from celery.signals import worker_init
from django.db import connection

from campaigns import releases, submitting, timer
from worker.celery import app

_swept_at = float("-inf")


@worker_init.connect
def refuse_newer_data(**_: object) -> None:
    try:
        if fault := releases.too_new():
            raise SystemExit(fault)
    finally:
        connection.close()  # Celery would close only its socket, and leave a dead one in the pool.


@app.task
def sweep() -> None:
    """Those that piled up while no worker ran are passed over, all but one each half second."""
    global _swept_at
    if monotonic() - _swept_at < 0.5:
        return
    _swept_at = monotonic()
    for campaign, hour in timer.sweep():
        ring.delay(str(campaign), hour)


@app.task
def ring(campaign: str, hour: int) -> None:
    submitting.ring(UUID(campaign), hour)
