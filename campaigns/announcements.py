"""Word that a campaign's log has grown. It is only a hint: readers get the entries from the database.

Each campaign has a Redis channel of its own, so a process hears only of those that it has readers for.
"""

import time
from collections.abc import Callable, Collection
from contextlib import suppress
from threading import Thread
from uuid import UUID

from django.conf import settings
from redis import RedisError

from campaigns import broker

Listener = Callable[[UUID, int], None]
RETRY_SECONDS = 2
LOOK_SECONDS = 0.1  # Between looks at which campaigns are wanted.
PING_SECONDS = 10
UNKNOWN = 2**62  # In place of a `seq`: the log may have grown.

_listeners: list[Listener] = []
_redis_failed_at = float("-inf")


def announce(campaign: UUID, seq: int) -> None:
    global _redis_failed_at
    for listener in _listeners:
        listener(campaign, seq)
    # A Redis that hangs would otherwise cost every action its timeout.
    if settings.REDIS_URL and time.monotonic() > _redis_failed_at + RETRY_SECONDS:
        try:
            broker.connection().publish(channel(campaign), seq)
        except RedisError:
            _redis_failed_at = time.monotonic()


def listen(listener: Listener, elsewhere: Callable[[], Collection[UUID]] | None = None) -> None:
    """For the life of the process, to all its own commits and to other processes' in those campaigns.

    The listener is called from any thread.
    """
    _listeners.append(listener)
    if settings.REDIS_URL and elsewhere:
        Thread(target=_relay, args=(listener, elsewhere), name="announcements", daemon=True).start()


def channel(campaign: UUID) -> str:
    return f"{settings.REDIS_PREFIX}campaign:{campaign}"


def _relay(listener: Listener, campaigns: Callable[[], Collection[UUID]]) -> None:
    """It starts again after any failure. Readers poll meanwhile."""
    while True:
        with suppress(Exception), broker.connection().pubsub() as news:
            heard, looked_at, pinged_at = set[UUID](), 0.0, time.monotonic()
            while True:
                if (now := time.monotonic()) > looked_at + LOOK_SECONDS:
                    wanted, looked_at = set(campaigns()), now
                    for change, which in (
                        (news.subscribe, wanted - heard),
                        (news.unsubscribe, heard - wanted),
                    ):
                        if which:
                            change(*map(channel, which))
                    heard = wanted
                if heard and now > pinged_at + PING_SECONDS:
                    pinged_at = now
                    news.ping()  # Finds a connection that died in silence.
                message = news.get_message(timeout=LOOK_SECONDS)
                if message and message["type"] in ("message", "subscribe"):
                    # Something may have been announced just before the subscription began.
                    seq = int(message["data"]) if message["type"] == "message" else UNKNOWN
                    listener(UUID(message["channel"].decode().rpartition(":")[2]), seq)
        time.sleep(RETRY_SECONDS)
