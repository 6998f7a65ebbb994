"""Python runs one thread at a time, and lets a busy one keep its turn for five milliseconds.

An action needs a new turn after each statement and each write to its socket, so beside long work it would
wait that long some twenty times. Short turns cost a little, so they last only while there is such work.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

USUAL_SECONDS, SHORT_SECONDS = sys.getswitchinterval(), 0.00005

_at_work = 0
_lock = Lock()


@contextmanager
def giving_way() -> Iterator[None]:
    _count(1)
    try:
        yield
    finally:
        _count(-1)


def _count(more: int) -> None:
    global _at_work
    with _lock:
        _at_work += more
        sys.setswitchinterval(SHORT_SECONDS if _at_work else USUAL_SECONDS)
