"""Who is connected, and who has acted. Being connected is having a stream open, which is never logged."""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Count
from pydantic import Field
from redis import RedisError

from campaigns import broker, entries
from campaigns.models import Campaign, Seat
from rules.engine.desk.clock import ClockStarted
from rules.engine.desk.messages import MessageSent
from rules.seats import PLAYERS
from rules.values import Frozen

FRESH_SECONDS = 6  # Each process reports its streams more often than this.

_here: set[str] = set()


class Presence(Frozen):
    seat: str
    connected: bool = Field(description="Whether it has a stream open, as a page on screen does.")
    acted: bool | None = Field(
        description="In this hour or turn, other than by a message. Null if no player."
    )


def report(streams: Collection[tuple[UUID, str]]) -> None:
    """All the seats that this process is streaming to. Other processes learn of them through Redis."""
    global _here
    _here = {_key(*each) for each in streams}
    if settings.REDIS_URL and _here:
        with suppress(RedisError):
            batch, now = broker.connection().pipeline(), time.time()
            batch.zadd(_set(), dict.fromkeys(_here, now))
            batch.zremrangebyscore(_set(), 0, now - FRESH_SECONDS)
            batch.execute()


def of_seats(umpire: Seat) -> list[Presence]:
    """Of those that this umpire looks after."""
    campaign, eyes = umpire.campaign, umpire.at_table
    seats = [each for each in campaign.seats.order_by("id") if eyes.looks_after(each.at_table)]
    since = entries.latest_of(campaign, (ClockStarted.tag, *campaign.ruleset.pages.period_ends), 1)
    lately = campaign.entries.filter(seq__gt=max(since, default=0)).exclude(type=MessageSent.tag)
    acted = {name for name, audience in lately.values_list("seat", "audience") if eyes.sees(audience)}
    here = connected(campaign)
    return [
        Presence(
            seat=each.name,
            connected=each.name in here,
            acted=each.name in acted if each.role in PLAYERS else None,
        )
        for each in seats
    ]


def connected(campaign: Campaign) -> set[str]:
    names = {_key(campaign.id, name): name for name in campaign.seats.values_list("name", flat=True)}
    return {names[key] for key in _connected(list(names))}


def joined(campaign: Campaign) -> set[str]:
    """Creating a campaign gives each seat a token that nobody need hold. A reissue takes it away."""
    founding = {seat.name for seat in entries.first_event(campaign).seats}
    tokens = campaign.seats.annotate(held=Count("tokens")).values_list("name", "issue", "held")
    acted = set(campaign.receipts.values_list("seat__name", flat=True).distinct())
    return connected(campaign) | {
        name
        for name, issue, held in tokens
        if held > (1 if name in founding and issue == 1 and name not in acted else 0)
    }


def _connected(keys: list[str]) -> set[str]:
    found = _here.intersection(keys)
    if settings.REDIS_URL and keys:
        with suppress(RedisError):
            times: Any = broker.connection().zmscore(_set(), keys)
            fresh = time.time() - FRESH_SECONDS
            found |= {key for key, at in zip(keys, times, strict=True) if at and at > fresh}
    return found


def _key(campaign: UUID, seat: str) -> str:
    return f"{campaign}/{seat}"


def _set() -> str:
    return f"{settings.REDIS_PREFIX}presence"
