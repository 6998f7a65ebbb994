"""Python runs one thread at a time, and lets a busy one keep its turn for five milliseconds.

An action needs a new turn after each statement and each write to its socket, so beside long work it would
wait that long some twenty times. So long work stands still while an action is written, and turns are short
for the sake of all other requests. Those cost a little, so they last only while there is such work.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Condition, get_ident
from time import monotonic
from typing import TypeVar

from django.db import connection

T = TypeVar("T")

USUAL_SECONDS, SHORT_SECONDS = sys.getswitchinterval(), 0.00005
# Where actions never stop coming, long work still gets a third of the time.
LONGEST_WAIT_SECONDS, THEN_WORK_SECONDS = 0.02, 0.01

_giving: list[int] = []  # Threads.
_writing: list[int] = []
_changed = Condition()


@contextmanager
def giving_way() -> Iterator[None]:
    with _among(_giving):
        yield


@contextmanager
def right_of_way() -> Iterator[None]:
    with _among(_writing):
        yield


def paced(items: Iterable[T]) -> Iterable[T]:
    """Where long work can stand still, unless it holds a lock that the action may be waiting for."""
    thread = get_ident()
    waits = thread in _giving and thread not in _writing and not connection.in_atomic_block
    return _between_actions(items) if waits else items


def _between_actions(items: Iterable[T]) -> Iterator[T]:
    works_until = 0.0
    for item in items:
        if _writing and monotonic() > works_until:
            with _changed:
                if not _changed.wait_for(lambda: not _writing, LONGEST_WAIT_SECONDS):
                    works_until = monotonic() + THEN_WORK_SECONDS
        yield item


@contextmanager
def _among(threads: list[int]) -> Iterator[None]:
    threads.append(thread := get_ident())
    _tell()
    try:
        yield
    finally:
        threads.remove(thread)
        _tell()


def _tell() -> None:
    with _changed:
        sys.setswitchinterval(SHORT_SECONDS if _giving else USUAL_SECONDS)
        _changed.notify_all()
