"""Whether the broker answers."""

from functools import cache

from django.conf import settings
from redis import Redis, RedisError


@cache
def connection() -> Redis:
    # Short timeouts and no retries: nothing that a player does should wait for Redis.
    return Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1, retry=None)


def answers() -> bool:
    if not settings.REDIS_URL:
        return True
    try:
        return bool(connection().ping())
    except RedisError:
        return False
