from uuid import UUID

from campaigns import log, timer
from worker.celery import app


@app.task
def sweep() -> None:
    for campaign, hour in timer.sweep():
        ring.delay(str(campaign), hour)


@app.task
def ring(campaign: str, hour: int) -> None:
    log.ring(UUID(campaign), hour)
