"""Campaigns that begin with another's log: a fork of one, and a finished one from another installation."""

import secrets
from collections.abc import Iterator
from hashlib import sha256
from uuid import UUID, uuid4

from django.db import transaction

from campaigns import entries, log
from campaigns.models import Campaign, Seat
from rules import registry
from rules.engine.campaign import require_neutral
from rules.engine.desk.ending import CampaignEnded
from rules.engine.desk.founding import Parent
from rules.engine.desk.provenance import BeginFork, NoteFork
from rules.engine.log.chain import GENESIS, Entry, digest_of, link, public_key_of
from rules.engine.log.codec import codec_for, write_body
from rules.engine.log.findings import Unsound
from rules.engine.log.verification import Verifier
from rules.engine.play.decisions import Outcome, describe
from rules.malformed import Malformed
from rules.refusals import Refused
from rules.seats import EVERYONE


def fork(umpire: Seat, as_of: int | None, name: str | None) -> Campaign:
    parent = umpire.campaign
    if not parent.ended:
        require_neutral(umpire.at_table, "A fork shows both sides' secrets, so making one in play")
    if not log.has(parent, BeginFork):
        raise Refused(
            "forbidden", None, "This ruleset has its own use for a fork's tags, so it cannot be forked."
        )
    seq, name = _last_inherited(parent, as_of), name or f"{parent.name[:90]} (fork)"
    key, seed, signing_key = uuid4(), secrets.token_bytes(32), secrets.token_bytes(32)
    first = _first_body(parent, seq, id=str(key), name=name, seed=seed, signing_key=signing_key)
    with transaction.atomic():
        log.adopt(_chained(first, entries.between(parent, 2, seq)), seed.hex(), signing_key.hex())
        with log.locked(key) as campaign:
            (referee := log.referee_at(campaign)).by_system(
                BeginFork(parent=parent.name, release=registry.RELEASE)
            )
            log.append(campaign, referee)
        with log.locked(parent.id) as umpire.campaign:
            if not umpire.campaign.ended:
                (referee := log.at_present(umpire.campaign)).by_system(
                    NoteFork(by=umpire.name, name=name, as_of=seq)
                )
                log.append(umpire.campaign, referee)
    return campaign


def load(verifier: Verifier) -> Campaign:
    """It can be read and forked. Its key stays where it was played, so nothing can be added to it."""
    try:
        found = verifier.verify()
    except Unsound as fault:
        raise Refused("unsound_export", None, str(fault)) from None
    if not found.ended:
        raise Refused("not_ended", None, "That campaign has not ended. To move a live one, restore a backup.")
    try:
        here = Campaign.objects.filter(pk=UUID(verifier.closing.campaign)).exists()
    except ValueError:
        raise Refused("unsound_export", None, "Entry 1: no server gave this campaign its ID.") from None
    if here:
        raise Refused("name_taken", None, "That campaign is here already.")
    return log.adopt(
        verifier.face_up(), verifier.seed.hex(), secrets.token_hex(32), verifier.closing.signature
    )


def _last_inherited(parent: Campaign, as_of: int | None) -> int:
    """The end of that entry's action, and of all that it set off. Never the end of the campaign."""
    if as_of and as_of > parent.seq:
        raise Malformed.at("as_of", f"the log ends at {parent.seq}")
    last = next((each.seq - 1 for each in entries.of_type(parent, CampaignEnded.tag)), parent.seq)
    seq = min(as_of or last, last)
    later = parent.entries.filter(seq__range=(seq, last)).order_by("seq")
    rows = later.values_list("seq", "action", "seat", "recorded_at").iterator(chunk_size=100)
    _, action, _, at = next(rows)
    for following, its_action, seat, its_time in rows:
        if its_action != action and (seat or its_time != at):
            break
        seq = following
    return seq


def _first_body(parent: Campaign, seq: int, *, id: str, name: str, seed: bytes, signing_key: bytes) -> str:
    (entry,) = entries.between(parent, 1, 1)
    was = codec_for(parent.ruleset).read_fact(entry.body)
    origin = Parent(
        campaign=str(parent.id),
        name=parent.name,
        seq=seq,
        hash=entries.hash_at(parent, seq) or "",
        first_digest=digest_of(entry.body),
    )
    own = {
        "public_key": public_key_of(signing_key),
        "seed_hash": sha256(seed).hexdigest(),
        "seed_chosen": False,
    }
    created = was.data.model_copy(update={"id": id, "name": name, "forked_from": origin, **own})
    record = Outcome(created).record(was.action, was.recorded_at, 0)
    record.text = describe(created, created.opening_state(parent.ruleset, was.recorded_at))
    return write_body(record, secrets.token_hex(16))


def _chained(first: str, rest: Iterator[Entry]) -> Iterator[Entry]:
    yield Entry(1, EVERYONE, first, previous := link(GENESIS, 1, True, digest_of(first)))
    for entry in rest:
        previous = link(previous, entry.seq, entry.audience == EVERYONE, digest_of(entry.body))
        yield entry._replace(hash=previous)
