"""Word that a campaign's log has grown. It is only a hint: readers get the entries from the database."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from uuid import UUID

from django.conf import settings
from redis import RedisError

from campaigns import broker

Listener = Callable[[UUID, int], None]
RETRY_SECONDS = 2

_listeners: list[Listener] = []
_redis_failed_at = float("-inf")


def announce(campaign: UUID, seq: int) -> None:
    global _redis_failed_at
    _tell(campaign, seq)
    # A Redis that hangs would otherwise cost every action its timeout.
    if settings.REDIS_URL and time.monotonic() > _redis_failed_at + RETRY_SECONDS:
        try:
            broker.connection().publish(_channel(), f"{campaign} {seq}")
        except RedisError:
            _redis_failed_at = time.monotonic()


def listen(listener: Listener) -> None:
    """For the life of the process. The listener is called from any thread."""
    if settings.REDIS_URL and not _listeners:
        Thread(target=_relay, name="announcements", daemon=True).start()
    _listeners.append(listener)


def _relay() -> None:
    """It starts again after any failure. Readers poll meanwhile."""
    while True:
        with suppress(Exception), broker.connection().pubsub() as channel:
            channel.subscribe(_channel())
            while True:
                if (message := channel.get_message(timeout=10)) is None:
                    channel.ping()  # Finds a connection that died in silence.
                elif message["type"] == "message":
                    campaign, seq = message["data"].decode().split()
                    _tell(UUID(campaign), int(seq))
        time.sleep(RETRY_SECONDS)


def _tell(campaign: UUID, seq: int) -> None:
    for listener in _listeners:
        listener(campaign, seq)


def _channel() -> str:
    return f"{settings.REDIS_PREFIX}announcements"
