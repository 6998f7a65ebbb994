"""A real worker and beat, in threads of the server's own process."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

from celery import beat
from celery.worker import state

from worker.celery import app


@contextmanager
def ticking() -> Iterator[None]:
    clock = beat.Service(app, max_interval=1, scheduler_cls=app.conf.beat_scheduler)
    try:
        with working():  # Beat's next sweep wakes the worker to notice that it should stop.
            Thread(target=clock.start, name="beat", daemon=True).start()
            yield
    finally:
        clock.stop()


@contextmanager
def working() -> Iterator[None]:
    app.set_default()
    worker = app.WorkController(
        pool_cls="solo", concurrency=1, without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    thread = Thread(target=worker.start, name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        state.should_stop = 0  # type: ignore[assignment]  # The exit status that its loop stops with.
        thread.join(timeout=3)  # One that is stuck can be left behind: a bell commits whole or not at all.
