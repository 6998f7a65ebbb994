"""The Celery app. `celery -A worker worker` and `celery -A worker beat` find it here."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "watchkeeper.settings")

app = Celery("watchkeeper", include=["worker.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


# Bells are never queued with an ETA or countdown: Redis redelivers such a task after an hour, which is
# exactly our period, and loses it when flushed. Nor does a sweep expire: that needs two clocks to agree.
app.conf.beat_schedule = {"sweep": {"task": "worker.tasks.sweep", "schedule": 1.0}}
