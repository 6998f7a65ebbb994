"""Entries as the bytes of a stream, made once for all who are listening."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from campaigns import entries
from campaigns.models import Campaign, Seat
from rules.engine.log.codec import codec_for
from rules.engine.play.views import face_down

MOST_A_READ = 200


class Frame(NamedTuple):
    seq: int
    audience: str
    face_up: bytes
    face_down: bytes


class Reading(NamedTuple):
    frames: list[Frame]
    head: int
    ended: bool
    issues: dict[str, int]  # By seat. A stream of an earlier issue must get none of these frames.


def read(campaign_id: UUID, after: int) -> Reading:
    campaign = Campaign.objects.get(pk=campaign_id)
    read_event = codec_for(campaign.ruleset).read_event
    frames = [
        Frame(
            entry.seq,
            entry.audience,
            _framed(entry.seq, read_event(entry).model_dump_json()),
            _framed(entry.seq, face_down(entry).model_dump_json()),
        )
        for entry in entries.between(campaign, after + 1, min(campaign.seq, after + MOST_A_READ))
    ]
    # Read last, so that it is at least as new as the frames.
    issues = Seat.ever.filter(campaign=campaign).order_by("issue").values_list("name", "issue")
    return Reading(frames, campaign.seq, campaign.ended, dict(issues))


def heads(campaigns: Collection[UUID]) -> list[tuple[UUID, int]]:
    return list(Campaign.objects.filter(pk__in=campaigns).values_list("id", "seq"))


def _framed(seq: int, data: str) -> bytes:
    return f"id: {seq}\ndata: {data}\n\n".encode()
