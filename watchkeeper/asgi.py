"""Django runs in a fixed pool of threads, each keeping its database connection, behind an ASGI front."""

import gc
import os
from typing import Any

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from api import limits
from api.uploads import Message
from watchkeeper.pausing import GATE

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "watchkeeper.settings")


def build() -> Any:
    wsgi: Any = get_wsgi_application()
    django: Any = WSGIMiddleware(GATE.before(wsgi), workers=settings.REQUEST_THREADS)

    from api import uploads, write_queue
    from api.streaming.front import with_streams

    queueing = write_queue.WriteQueue(django, GATE.before(write_queue.answering(wsgi)), django.executor)
    return with_streams(uploads.whole_bodies(queueing, _body_bytes))


def _body_bytes(scope: Message) -> int:
    """Nobody but the organiser can make the server hold as much as a backup or an export."""
    if scope["path"] in ("/backups/restore", "/api/v1/imports"):
        from api.endpoint import is_organisers

        header = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1")
        if is_organisers(header.partition(" ")[2].strip()):
            return limits.BACKUP_BYTES
    return limits.body_bytes(scope["path"])


application = build()
gc.freeze()  # Or each full collection would walk all the rulesets' classes, while every stream waits.
