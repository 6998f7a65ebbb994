"""Celery's beat, on a machine whose clock is a minute behind."""

import time

import time_machine

from worker.celery import app

with time_machine.travel(time.time() - 60):
    app.start(["beat"])
