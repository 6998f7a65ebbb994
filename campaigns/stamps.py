"""How far a client has read, and its proof that an action was accepted. Both outlive the server."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from campaigns import entries, sealing
from campaigns.models import Campaign

NEVER = datetime(1970, 1, 1, tzinfo=UTC)


class Stamp(NamedTuple):
    """Where a log stood. Stamps sort in the order of play."""

    restored_at: datetime
    seq: int
    hash: str  # Its beginning.
    at: datetime
    hour: int
    next_bell_at: datetime | None
    last_action: UUID  # If nobody hands that in, it is missing,
    last_seat: str  # and the seat with this mark had its receipt.
    paused_with: float | None = None

    def is_in(self, campaign: Campaign) -> bool:
        return (entries.hash_at(campaign, self.seq) or "").startswith(self.hash)

    def is_of(self, campaign: Campaign) -> bool:
        """Of this very log, and since its last restore."""
        return self.restored_at == (campaign.restored_at or NEVER) and self.is_in(campaign)


class Proof(NamedTuple):
    """It is sealed with its seat's name and its request, so that it proves no other."""

    before: Stamp
    hour: int | None  # That of the tap, as the server placed it.
    faces: tuple[int, ...]  # Of the dice that its seat saw it roll.
    sentences: str  # Their mark, by which a recovery tells whether it comes out the same.
    receipt: str  # The mark of all the rest of the receipt.


def stamp_of(campaign: Campaign, at: datetime | None = None) -> Stamp:
    return Stamp(
        restored_at=campaign.restored_at or NEVER,
        seq=campaign.seq,
        hash=campaign.hash[:16],
        at=at or campaign.recorded_at,
        hour=campaign.hour,
        next_bell_at=campaign.next_bell_at,
        paused_with=campaign.paused_with,
        last_action=campaign.last_action or UUID(int=0),
        last_seat=mark([campaign.last_seat]),
    )


def written(campaign: Campaign) -> str:
    """The entry's number stands in the open, so that a client can keep the furthest."""
    return f"{campaign.seq}.{sealing.seal(campaign, stamp_of(campaign))}"


def read(campaign: Campaign, text: str) -> Stamp | None:
    return sealing.unseal(campaign, Stamp, text.partition(".")[2])


def mark(texts: Iterable[str]) -> str:
    return sha256("\n".join(texts).encode()).hexdigest()[:16]


def mark_of_json(text: str) -> str:
    """The same after any client has parsed and written it, though JavaScript has one kind of number."""
    return mark([json.dumps(json.loads(text, parse_int=float), sort_keys=True)])
