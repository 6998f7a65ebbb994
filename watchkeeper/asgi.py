"""Django runs in a fixed pool of threads, each keeping its database connection, behind an ASGI front."""

import gc
import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "watchkeeper.settings")


def build() -> Any:
    wsgi: Any = get_wsgi_application()
    django: Any = WSGIMiddleware(wsgi, workers=settings.REQUEST_THREADS)

    from api import limits, uploads, write_queue
    from api.streaming.front import with_streams

    return with_streams(uploads.whole_bodies(write_queue.queueing_writers(django), limits.body_bytes))


application = build()
gc.freeze()  # Or each full collection would walk all the rulesets' classes, while every stream waits.
