"""Disposable shortcuts into a replay: the latest state in memory, and earlier ones in the database.

Both hold JSON text. Every caller parses a state of its own, so none can see another's changes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID

from cachetools import LRUCache
from django.db import OperationalError, connection
from pydantic import ValidationError

from campaigns import entries
from campaigns.corrections import Corrections
from campaigns.models import Campaign, Snapshot
from rules.engine.campaign import CampaignState
from rules.engine.log.codec import codec_for
from rules.ruleset import Ruleset

EVERY = 100  # Entries between stored snapshots.


class Saved(NamedTuple):
    seq: int
    hash: str
    state: str | bytes


_latest: LRUCache[UUID, Saved] = LRUCache(maxsize=1000)
_lock = Lock()


def nearest(campaign: Campaign, seq: int, corrections: Corrections) -> CampaignState[Any] | None:
    """A state from `seq` or shortly before, if one is at hand that belongs to this very chain."""
    for saved in _candidates(campaign, seq, corrections):
        if entries.hash_at(campaign, saved.seq) == saved.hash:
            try:
                return codec_for(campaign.ruleset).read_state(saved.state)
            except ValidationError:
                continue
    return None


def remember(campaign: Campaign, state: CampaignState[Any]) -> None:
    """The present state, in this process."""
    saved = Saved(state.seq, state.hash, codec_for(campaign.ruleset).snapshots.dump_json(state))
    with _lock:
        _latest[campaign.id] = saved


@contextmanager
def storing(campaign: Campaign) -> Iterator[Callable[[CampaignState[Any], int], None]]:
    """Takes states, each with the last later correction that it has folded in, and stores them in batches."""
    batch: list[Snapshot] = []

    def flush() -> None:
        try:
            Snapshot.objects.bulk_create(batch, ignore_conflicts=True)
        except OperationalError:
            if connection.in_atomic_block:  # But a full disk is no reason to refuse a read.
                raise
        batch.clear()

    def store(state: CampaignState[Any], ruling: int) -> None:
        text, code = (
            codec_for(campaign.ruleset).snapshots.dump_json(state).decode(),
            fingerprint(campaign.ruleset),
        )
        batch.append(
            Snapshot(
                campaign=campaign, fingerprint=code, seq=state.seq, ruling=ruling, hash=state.hash, state=text
            )
        )
        if len(batch) == 50:
            flush()

    yield store
    flush()


def forget() -> None:
    """Empty this process's memory, as a restart would."""
    with _lock:
        _latest.clear()


@cache
def fingerprint(ruleset: Ruleset[Any]) -> str:
    """Changes with the code that shapes a state, so that an upgrade never trusts an old snapshot."""
    folders = (Path(str(files(package))) for package in ("rules", ruleset.package))
    sources = sorted({path for folder in folders for path in folder.rglob("*.py")})
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _candidates(campaign: Campaign, seq: int, corrections: Corrections) -> Iterator[Saved]:
    with _lock:
        latest = _latest.get(campaign.id)
    if latest and seq - EVERY < latest.seq <= seq and not corrections.latest_over(latest.seq):
        yield latest
    stored = campaign.snapshots.filter(fingerprint=fingerprint(campaign.ruleset))
    while seq and (keys := stored.filter(seq__lte=seq).order_by("-seq").values_list("seq", "ruling")[:20]):
        for at, ruling in keys:
            if ruling == corrections.latest_over(at):
                yield from map(
                    Saved._make, stored.filter(seq=at, ruling=ruling).values_list("seq", "hash", "state")
                )
                return
        seq = at - 1
