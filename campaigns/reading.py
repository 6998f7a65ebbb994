"""What a seat is shown of its campaign's state."""

from collections.abc import Iterator
from datetime import datetime
from threading import Lock
from uuid import UUID

from cachetools import LRUCache, cached
from django.utils import timezone
from pydantic_core import to_json

from campaigns import entries
from campaigns.corrections import Corrections
from campaigns.models import Seat
from campaigns.states import StoredLog, state_at
from rules import seats
from rules.engine.log import export
from rules.engine.log.chain import Checkpoint
from rules.engine.play.explanations import Explanation, Inquiry
from rules.engine.play.views import SeatView, answer_to, eyes_of, view_state
from rules.refusals import Forbidden, look_up
from rules.values import Frozen, Json

LONGEST_TRACE = 20_000  # Entries that an explanation looks back over.


class State(SeatView):
    checkpoint: Checkpoint
    server_time: datetime


_last_shown: LRUCache[tuple[UUID, seats.Seat], State] = LRUCache(maxsize=256)  # By campaign and seat.
_lock = Lock()


def present_state(seat: Seat) -> State:
    state, now = _present_state(seat), timezone.now()
    allowed = [each for each in state.allowed_actions if each.until is None or now <= each.until]
    return state.model_copy(update={"server_time": now, "allowed_actions": allowed})


def forget() -> None:
    """After a restore, which may change what is shown without changing the log."""
    with _lock:
        _last_shown.clear()
    _timeless.cache_clear()


def as_json(present: State) -> bytes:
    """Only the time is written afresh."""
    return b'%s,"server_time":%s}' % (_timeless(present), to_json(present.server_time))


@cached(
    LRUCache(maxsize=256),
    key=lambda state: (state.hash, state.seat, len(state.allowed_actions)),
    lock=Lock(),
)
def _timeless(present: State) -> bytes:
    return to_json(present, exclude={"server_time"})[:-1]


def past_state(seat: Seat, seq: int, *, corrected: bool, seen_by: str | None = None) -> State:
    """Whoever may see everything can look with another seat's eyes instead."""
    if not seen_by:
        return _state(seat, seq, corrected=corrected)
    campaign = seat.campaign
    if not eyes_of(seat.at_table, campaign.ended).neutral_umpire:
        raise Forbidden("Another seat's view is for an umpire with no side, until the campaign has ended.")
    present = state_at(campaign, campaign.seq)
    other = look_up("seat", seen_by, present.seats | present.departed)
    return _state(seat, seq, corrected=corrected, eyes=other)


def explain(seat: Seat, path: str, seq: int, *, corrected: bool) -> Explanation:
    campaign, since = seat.campaign, max(1, seq - LONGEST_TRACE)
    known_at, eyes = campaign.seq if corrected else seq, eyes_of(seat.at_table, campaign.ended)
    inquiry = Inquiry(
        log=StoredLog(campaign),
        eyes=eyes,
        overlay=Corrections(campaign, seq, known_at).overlay(since, eyes),
        start=lambda: state_at(campaign, since, known_at),
        as_known=lambda at: state_at(campaign, at),
        known_at=known_at,
    )
    return inquiry.explain(path, state_at(campaign, seq, known_at))


def ask(seat: Seat, tag: str, data: Json) -> Frozen:
    campaign = seat.campaign
    return answer_to(campaign.ruleset, state_at(campaign, campaign.seq), seat.at_table, tag, data)


def export_lines(seat: Seat) -> Iterator[str]:
    campaign = seat.campaign
    whole, eyes = entries.between(campaign, 1, campaign.seq), eyes_of(seat.at_table, campaign.ended)
    return export.lines(whole, eyes, campaign.checkpoint(campaign.seq, campaign.hash))


def _present_state(seat: Seat) -> State:
    campaign, key = seat.campaign, (seat.campaign_id, seat.at_table)
    with _lock:
        state = _last_shown.get(key)
    if state is None or state.hash != campaign.hash:
        state = _state(seat, campaign.seq, log=StoredLog(campaign))
        with _lock:
            _last_shown[key] = state
    return state


def _state(
    seat: Seat,
    seq: int,
    *,
    corrected: bool = False,
    log: StoredLog | None = None,
    eyes: seats.Seat | None = None,
) -> State:
    campaign = seat.campaign
    state = state_at(campaign, seq, campaign.seq if corrected else seq)
    view = view_state(
        campaign.ruleset, state, eyes or seat.at_table, ended=campaign.ended and not eyes, log=log
    )
    return State(
        **dict(view), checkpoint=campaign.checkpoint(state.seq, state.hash), server_time=timezone.now()
    )
