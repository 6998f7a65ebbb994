"""Reads the log."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime

from django.db.models import Q

from campaigns import statements
from campaigns.giving_way import paced
from campaigns.models import Campaign
from rules.engine.desk.founding import CampaignCreated
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.replay import Row

BATCH = 500  # Rows. More no longer stay in the processor's cache while they are replayed.


def between(campaign: Campaign, first: int, last: int) -> Iterator[Entry]:
    return map(Entry._make, rows(campaign, first, last))


def rows(campaign: Campaign, first: int, last: int) -> Iterator[Row]:
    """A batch at a time, so that memory stays flat and no cursor is held open for a slow reader."""
    for start in range(first, last + 1, BATCH):
        end = min(last, start + BATCH - 1)
        yield from paced(statements.entries(campaign, "seq BETWEEN %s AND %s ORDER BY seq", start, end))


def of_action(campaign: Campaign, action: str) -> list[Entry]:
    # Sorted here: asked to sort, SQLite walks the whole primary key instead of the index.
    found = statements.entries(campaign, "action = %s", action)
    return sorted(Entry._make(row) for row in found if row[0] <= campaign.seq)


def of_type(campaign: Campaign, tag: str, after: int = 0) -> Iterator[Entry]:
    condition = "type = %s AND seq > %s AND seq <= %s ORDER BY seq LIMIT %s"
    return _batched(
        after, lambda seq, most: statements.entries(campaign, condition, tag, seq, campaign.seq, most)
    )


def where(campaign: Campaign, after: int, *conditions: Q, **more: object) -> Iterator[Entry]:
    found = campaign.entries.filter(*conditions, **more, seq__lte=campaign.seq).order_by("seq")
    columns = found.values_list("seq", "audience", "body", "hash")
    return _batched(after, lambda seq, most: list(columns.filter(seq__gt=seq)[:most]))


def _batched(after: int, read: Callable[[int, int], list[Row]]) -> Iterator[Entry]:
    size = 20  # Many readers want only the first.
    while batch := read(after, size):
        yield from map(Entry._make, batch)
        if len(batch) < size:
            return
        after, size = batch[-1][0], min(BATCH, 4 * size)


def newest_first(campaign: Campaign, condition: Q) -> Iterator[Entry]:
    found, last = campaign.entries.filter(condition).order_by("-seq"), campaign.seq
    while batch := list(found.filter(seq__lte=last).values_list("seq", "audience", "body", "hash")[:200]):
        yield from map(Entry._make, batch)
        last = batch[-1][0] - 1


def hash_at(campaign: Campaign, seq: int) -> str | None:
    if seq == campaign.seq:
        return campaign.hash
    return next((entry.hash for entry in between(campaign, seq, seq)), None)


def last_by(campaign: Campaign, time: datetime) -> int | None:
    recorded = campaign.entries.filter(recorded_at__lte=time).order_by("-recorded_at", "-seq")
    seq = recorded.values_list("seq", flat=True).first()
    return seq and min(seq, campaign.seq)


def time_of(campaign: Campaign, seq: int) -> datetime:
    return campaign.entries.values_list("recorded_at", flat=True).get(seq=seq)


def last_time_of(campaign: Campaign, tag: str) -> datetime | None:
    found = campaign.entries.filter(type=tag, seq__lte=campaign.seq).order_by("-seq")
    return found.values_list("recorded_at", flat=True).first()


def latest_of(campaign: Campaign, tags: Collection[str], most: int) -> list[int]:
    """Where the last few events of these types are, in order."""
    return sorted(campaign.entries.filter(type__in=tags).values_list("seq", flat=True))[-most:]


def first_event(campaign: Campaign) -> CampaignCreated:
    (entry,) = between(campaign, 1, 1)
    created: CampaignCreated = codec_for(campaign.ruleset).read_fact(entry.body).data
    return created
