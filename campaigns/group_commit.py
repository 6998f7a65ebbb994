"""Actions that wait for the same campaign are committed together, with one sync of the disk."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.db import Error as DatabaseError

from campaigns import credentials, log, statements
from campaigns.models import Campaign

T = TypeVar("T")


class _Spoiled(Exception):
    pass


@dataclass
class _Group:
    transaction: ExitStack
    actions: Collection[UUID]
    campaign: Campaign | None = None  # Once one of them has needed the lock.
    spoiled: bool = False


_group: ContextVar[_Group | None] = ContextVar("group", default=None)


def together(
    requests: Sequence[Callable[[], T]],
    failed: Callable[[T], bool],
    tokens: Collection[str],
    actions: Collection[UUID],
) -> list[T]:
    """Their answers, once all is committed. If one fails nothing is, and each is done again by itself.

    The tokens and actions that they seem to have are looked up together. Any other costs a query of its own.
    """
    if len(requests) > 1:
        with suppress(_Spoiled, DatabaseError), credentials.expecting(tokens), ExitStack() as transaction:
            transaction.callback(_group.reset, _group.set(group := _Group(transaction, actions)))
            answers = []
            for request in requests:
                answers.append(request())
                if group.spoiled or failed(answers[-1]):
                    raise _Spoiled
            return answers
    return [request() for request in requests]


@contextmanager
def locked(campaign_id: UUID) -> Iterator[Campaign]:
    """In the transaction of this thread's group, or else in one of its own."""
    if (group := _group.get()) is None:
        with log.locked(campaign_id) as campaign:
            yield campaign
        return
    group.spoiled = True  # Unless it gets to the end.
    if group.campaign is None:
        group.campaign = group.transaction.enter_context(log.locked(campaign_id))
        group.campaign.writing.receipts = statements.receipts_of(group.campaign, group.actions)
    assert group.campaign.id == campaign_id
    yield group.campaign
    group.spoiled = False
