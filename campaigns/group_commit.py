"""Actions that wait for the same campaign are committed together, with one sync of the disk.

The thread at the head of the queue does the work of all that are in it. None is answered before the commit.
"""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Event, Lock
from typing import Any, TypeVar
from uuid import UUID

from django.db import InterfaceError, OperationalError

from campaigns import log, statements
from campaigns.models import Campaign

T = TypeVar("T")


@dataclass
class _Job:
    work: Callable[[Campaign], Any]
    actions: list[UUID]
    outcome: Future[Any] = field(default_factory=Future)
    called: Event = field(default_factory=Event)  # It is done, or else at the head of the queue.


_queues: dict[UUID, list[_Job]] = {}
_lock = Lock()


def run(campaign: UUID, actions: list[UUID], work: Callable[[Campaign], T]) -> T:
    """`work` gets the locked campaign, and will look for the receipts of those actions. It may run twice."""
    job = _Job(work, actions)
    with _lock:
        (queue := _queues.setdefault(campaign, [])).append(job)
        if len(queue) == 1:
            job.called.set()
    job.called.wait()
    if not job.outcome.done():
        _lead(campaign, queue)
    outcome: T = job.outcome.result()
    return outcome


def _lead(campaign: UUID, queue: list[_Job]) -> None:
    group = queue[:]
    try:
        _commit(campaign, group)
    finally:
        with _lock:
            del queue[: len(group)]
            if not queue:
                del _queues[campaign]
            for job in (*group, *queue[:1]):
                job.called.set()


def _commit(campaign: UUID, group: list[_Job]) -> None:
    """If one crashes, nothing is committed, and each is done again by itself."""
    try:
        with log.locked(campaign) as locked:
            statements.look_for_receipts(locked, [action for job in group for action in job.actions])
            outcomes = [job.work(locked) for job in group]
    except BaseException as error:
        for job in group:
            if len(group) == 1 or isinstance(error, OperationalError | InterfaceError):
                job.outcome.set_exception(error)
            else:
                _commit(campaign, [job])
    else:
        for job, outcome in zip(group, outcomes, strict=True):
            job.outcome.set_result(outcome)
