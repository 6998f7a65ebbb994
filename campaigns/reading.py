"""What a seat is shown of its campaign."""

from collections.abc import Iterator
from datetime import datetime
from threading import Lock

from cachetools import LRUCache, cached
from django.utils import timezone
from pydantic import Field

from campaigns import entries
from campaigns.models import Seat
from campaigns.states import state_at
from rules import export
from rules.chain import Checkpoint
from rules.records import Shown
from rules.values import Frozen
from rules.views import SeatView, eyes_of, view_entry, view_state


class State(SeatView):
    checkpoint: Checkpoint
    server_time: datetime


class EventPage(Frozen):
    events: list[Shown]
    next: int | None = Field(description="The `after` of the next page, or null if this is the last.")


def present_state(seat: Seat) -> State:
    return _present_state(seat).model_copy(update={"server_time": timezone.now()})


def past_state(seat: Seat, seq: int) -> State:
    return _state(seat, seq, present=False)


def event_page(seat: Seat, after: int, limit: int) -> EventPage:
    campaign = seat.campaign
    last, eyes = min(campaign.seq, after + limit), eyes_of(seat.at_table, campaign.ended)
    return EventPage(
        events=[
            view_entry(campaign.ruleset, entry, eyes) for entry in entries.between(campaign, after + 1, last)
        ],
        next=last if last < campaign.seq else None,
    )


def export_lines(seat: Seat) -> Iterator[str]:
    campaign = seat.campaign
    whole, eyes = entries.between(campaign, 1, campaign.seq), eyes_of(seat.at_table, campaign.ended)
    return export.lines(whole, eyes, campaign.checkpoint(campaign.seq, campaign.hash))


@cached(LRUCache(maxsize=256), key=lambda seat: (seat.campaign.hash, seat.name), lock=Lock())
def _present_state(seat: Seat) -> State:
    return _state(seat, seat.campaign.seq, present=True)


def _state(seat: Seat, seq: int, *, present: bool) -> State:
    campaign = seat.campaign
    state = state_at(campaign, seq)
    view = view_state(campaign.ruleset, state, seat.at_table, ended=campaign.ended, present=present)
    return State(
        **dict(view), checkpoint=campaign.checkpoint(state.seq, state.hash), server_time=timezone.now()
    )
