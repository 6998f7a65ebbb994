"""Disposable shortcuts into a replay: the latest state in memory, and earlier ones in the database.

Both hold JSON text. Every caller parses a state of its own, so none can see another's changes.
"""

import sys
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID

from cachetools import LRUCache
from pydantic import ValidationError

import rules
from campaigns import entries
from campaigns.models import Campaign, Snapshot
from rules.campaign import CampaignState
from rules.codec import codec_for
from rules.ruleset import Ruleset

EVERY = 100  # Entries between stored snapshots.


class Saved(NamedTuple):
    seq: int
    hash: str
    state: str | bytes


_latest: LRUCache[UUID, Saved] = LRUCache(maxsize=1000)
_lock = Lock()


def nearest(campaign: Campaign, seq: int) -> CampaignState[Any] | None:
    """A state from `seq` or shortly before, if one is at hand that belongs to this very chain."""
    for saved in _candidates(campaign, seq):
        if entries.hash_at(campaign, saved.seq) == saved.hash:
            try:
                return codec_for(campaign.ruleset).snapshots.validate_json(saved.state)
            except ValidationError:
                continue
    return None


def keep(campaign: Campaign, state: CampaignState[Any], *, store: bool) -> None:
    if not store and state.seq != campaign.seq:
        return
    text = codec_for(campaign.ruleset).snapshots.dump_json(state)
    if state.seq == campaign.seq:
        with _lock:
            _latest[campaign.id] = Saved(state.seq, state.hash, text)
    if store:
        snapshot = Snapshot(
            campaign=campaign,
            fingerprint=fingerprint(campaign.ruleset),
            seq=state.seq,
            hash=state.hash,
            state=text.decode(),
        )
        Snapshot.objects.bulk_create([snapshot], ignore_conflicts=True)


def forget() -> None:
    """Empty this process's memory, as a restart would."""
    with _lock:
        _latest.clear()


@cache
def fingerprint(ruleset: Ruleset[Any]) -> str:
    """Changes with the code that shapes a state, so that an upgrade never trusts an old snapshot."""
    modules = (rules, sys.modules[ruleset.state_type.__module__])
    sources = sorted(path for module in modules for path in Path(module.__file__ or "").parent.glob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _candidates(campaign: Campaign, seq: int) -> Iterator[Saved]:
    with _lock:
        latest = _latest.get(campaign.id)
    if latest and seq - EVERY < latest.seq <= seq:
        yield latest
    stored = campaign.snapshots.filter(fingerprint=fingerprint(campaign.ruleset), seq__lte=seq)
    yield from map(Saved._make, stored.order_by("-seq").values_list("seq", "hash", "state")[:1])
