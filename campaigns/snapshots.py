"""Disposable shortcuts into a replay: a few live states in memory, and earlier ones in the database.

A live state is with one caller at a time, so none can see another's changes half made.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from threading import Lock
from typing import Any
from uuid import UUID

from cachetools import LRUCache
from django.db import OperationalError, connection
from pydantic import ValidationError

from campaigns import entries, statements
from campaigns.corrections import Corrections
from campaigns.models import Campaign, Snapshot
from rules.engine.campaign import CampaignState
from rules.engine.log.codec import codec_for
from rules.ruleset import Ruleset

EVERY = 100  # Entries between stored snapshots.
MOST_LIVE = 3  # Of one campaign: its writer's, and two readers'.


_live: LRUCache[UUID, deque[CampaignState[Any]]] = LRUCache(maxsize=256)
_lock = Lock()


def take(campaign: Campaign, corrections: Corrections) -> CampaignState[Any] | None:
    """A live state from the present or shortly before. It is the caller's own, until it is kept again."""
    with _lock:
        kept = _live.get(campaign.id, deque())
        near = [(each.seq, index) for index, each in enumerate(kept) if 0 <= campaign.seq - each.seq < EVERY]
        if not near:
            return None
        state = kept[index := max(near)[1]]
        del kept[index]
    fits = not corrections.latest_over(state.seq) and entries.hash_at(campaign, state.seq) == state.hash
    return state if fits else None


def keep(campaign: Campaign, state: CampaignState[Any]) -> None:
    with _lock:
        _live.setdefault(campaign.id, deque(maxlen=MOST_LIVE)).append(state)


def nearest(campaign: Campaign, seq: int, corrections: Corrections) -> CampaignState[Any] | None:
    """The last stored state up to `seq`, if it belongs to this very chain."""
    code = fingerprint(campaign.ruleset)
    while seq > 0 and (keys := statements.snapshots_up_to(campaign, code, seq)):
        for seq, ruling in keys:
            if ruling == corrections.latest_over(seq):
                text = statements.snapshot(campaign, code, seq, ruling)
                with suppress(ValidationError):
                    return codec_for(campaign.ruleset).read_state(text) if text else None
                return None
        seq -= 1
    return None


@contextmanager
def storing(campaign: Campaign) -> Iterator[Callable[[CampaignState[Any], int], None]]:
    """Takes states, each with the last later correction that it has folded in, and stores them in batches."""
    batch: list[Snapshot] = []

    def flush() -> None:
        if not batch:
            return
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
        _live.clear()


@cache
def fingerprint(ruleset: Ruleset[Any]) -> str:
    """Changes with the code that shapes a state, so that an upgrade never trusts an old snapshot."""
    folders = (Path(str(files(package))) for package in ("rules", ruleset.package))
    sources = sorted({path for folder in folders for path in folder.rglob("*.py")})
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
