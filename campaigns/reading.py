"""What a seat is shown of its campaign's state."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID

from cachetools import LRUCache, cached
from django.utils import timezone
from pydantic_core import from_json, to_json

from campaigns import entries
from campaigns.corrections import Corrections
from campaigns.models import Seat
from campaigns.states import StoredLog, present, state_at
from rules import seats
from rules.engine.log import export
from rules.engine.log.chain import Checkpoint
from rules.engine.play.explanations import Explanation, Inquiry
from rules.engine.play.memo import Memo, Present
from rules.engine.play.views import SeatView, answer_to, eyes_of, view_state
from rules.refusals import Forbidden, look_up
from rules.values import Frozen, Json


class State(SeatView):
    checkpoint: Checkpoint
    server_time: datetime


class Shown(NamedTuple):
    """The present, as one seat is shown it."""

    present: Present
    checkpoint: bytes
    now: datetime

    @property
    def offered(self) -> list[bytes]:
        return [each.text for each in self.present.offered if each.until is None or self.now <= each.until]

    def as_json(self) -> bytes:
        """A `State`."""
        parts = self.present.fields, b",".join(self.offered), self.checkpoint, to_json(self.now)
        return b'{%s,"allowed_actions":[%s],"checkpoint":%s,"server_time":%s}' % parts

    def as_dict(self) -> dict[str, Any]:
        state: dict[str, Any] = from_json(self.as_json())
        return state


@dataclass
class _Readings:
    """Of one campaign."""

    memo: Memo = field(default_factory=Memo)
    last: dict[seats.Seat, tuple[str, Shown]] = field(default_factory=dict)  # With the log's hash.


_kept: LRUCache[Any, _Readings] = LRUCache(maxsize=64)
_lock = Lock()


@cached(_kept, lock=_lock)
def _readings_of(campaign: UUID) -> _Readings:
    return _Readings()


def present_state(seat: Seat) -> Shown:
    campaign, at_table, readings = seat.campaign, seat.at_table, _readings_of(seat.campaign_id)
    head, shown = readings.last.get(at_table, ("", None))
    if shown is None or head != campaign.hash:
        with present(campaign) as state:
            seen = readings.memo.present(StoredLog(campaign), state, at_table)
        seen = seen._replace(offered=[]) if campaign.signature else seen
        shown = Shown(seen, to_json(campaign.checkpoint(campaign.seq, campaign.hash)), timezone.now())
        readings.last[at_table] = campaign.hash, shown
    return shown._replace(now=timezone.now())


def forget() -> None:
    """After a restore, which may change what is shown without changing the log."""
    with _lock:
        _kept.clear()


def past_state(seat: Seat, seq: int, *, corrected: bool, seen_by: str | None = None) -> State:
    """Whoever may see everything can look with another seat's eyes instead."""
    if not seen_by:
        return _state(seat, seq, corrected=corrected)
    campaign = seat.campaign
    if not eyes_of(seat.at_table, campaign.ended).neutral_umpire:
        raise Forbidden("Another seat's view is for an umpire with no side, until the campaign has ended.")
    with present(campaign) as state:
        other = look_up("seat", seen_by, state.seats | state.departed)
    return _state(seat, seq, corrected=corrected, eyes=other)


def explain(seat: Seat, path: str, seq: int, *, corrected: bool, last: int | None) -> Explanation:
    campaign = seat.campaign
    known_at, eyes = campaign.seq if corrected else seq, eyes_of(seat.at_table, campaign.ended)
    inquiry = Inquiry(
        log=StoredLog(campaign),
        eyes=eyes,
        overlay=Corrections(campaign, seq, known_at).overlay(1, eyes),
        state_at=lambda at: state_at(campaign, at, known_at),
        as_known=lambda at: state_at(campaign, at),
        known_at=known_at,
    )
    return inquiry.explain(path, state_at(campaign, seq, known_at), last)


def ask(seat: Seat, tag: str, data: Json) -> Frozen:
    campaign = seat.campaign
    return answer_to(campaign.ruleset, state_at(campaign, campaign.seq), seat.at_table, tag, data)


def export_lines(seat: Seat) -> Iterator[str]:
    campaign = seat.campaign
    whole, eyes = entries.between(campaign, 1, campaign.seq), eyes_of(seat.at_table, campaign.ended)
    return export.lines(whole, eyes, campaign.checkpoint(campaign.seq, campaign.hash))


def _state(seat: Seat, seq: int, *, corrected: bool, eyes: seats.Seat | None = None) -> State:
    campaign = seat.campaign
    state = state_at(campaign, seq, campaign.seq if corrected else seq)
    view = view_state(campaign.ruleset, state, eyes or seat.at_table, ended=campaign.ended and not eyes)
    return State(
        **dict(view), checkpoint=campaign.checkpoint(state.seq, state.hash), server_time=timezone.now()
    )
