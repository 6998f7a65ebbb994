"""One thing on the table may reach the log twice: typed in by an umpire, and from a phone's queue."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any

from django.utils import timezone

from campaigns import entries, statements
from campaigns.models import Campaign, Seat
from campaigns.states import StoredLog
from rules.engine.corrections.history import find
from rules.engine.desk.clock import ClockHeld
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Input, Record
from rules.engine.play.submissions import ActionRequest, Submission
from rules.prose import quoted
from rules.refusals import Refused
from rules.seats import Role
from rules.values import Json

QUEUED_AFTER = timedelta(seconds=10)


def require_new(
    campaign: Campaign, seat: Seat, request: ActionRequest, tap: Submission, *, in_a_batch: bool
) -> None:
    """A tap that says nothing of its time is questioned only in a batch, and only for its very numbers."""
    made_at = min(request.tapped_between) if request.tapped_between else request.occurred_at
    if request.if_entered == "count":
        if request.asked_at and request.asked_at < campaign.seq:
            _refuse_like(campaign, seat, tap, made_at, since=entries.time_of(campaign, request.asked_at))
    elif tap.on_behalf_of and request.if_entered == "ask":
        _refuse_like(campaign, seat, tap, None)
    elif tap.on_behalf_of:
        return
    elif request.if_entered == "ask" or (made_at and made_at < timezone.now() - QUEUED_AFTER):
        _refuse_like(campaign, seat, tap, made_at)
    elif made_at and made_at < campaign.recorded_at:
        require_not_entered_since(campaign, seat, tap, made_at)
    elif in_a_batch and not made_at:
        _refuse_like(campaign, seat, tap, None, exactly=True)


def require_not_entered_since(campaign: Campaign, seat: Seat, tap: Submission, time: datetime) -> None:
    _refuse_like(campaign, seat, tap, time, since=time)


def hour_meant(event: Record, asked: Input) -> Any:
    """That which the action names, or else that of its first event."""
    return asked.data.get("hour") or event.hour


def _logged(
    campaign: Campaign, seat: Seat, tap: Submission, since: datetime | None = None
) -> Iterator[Record]:
    """The first events of such actions that came the other way, as they stand after any correction."""
    if tap.action.of_campaign:
        return
    texts = [f'"input":{{"type":"{tap.action.tag}"']
    texts += [] if tap.on_behalf_of else [f'"on_behalf_of":"{seat.name}"']
    for _, _, body, _ in sorted(
        statements.entries_of_seats(campaign, tap.on_behalf_of, f"%{texts[-1]}%", since)
    ):
        if all(text in body for text in texts):
            fact = codec_for(campaign.ruleset).read_fact(body)
            if not since or fact.recorded_at > since:
                yield from find(StoredLog(campaign), fact.action).now.events[:1]


def _refuse_like(
    campaign: Campaign,
    seat: Seat,
    tap: Submission,
    made_at: datetime | None,
    *,
    exactly: bool = False,
    since: datetime | None = None,
) -> None:
    data = tap.as_input().data
    hour = data.get("hour") or min(campaign.hour if tap.hour is None else tap.hour, campaign.hour)
    outage = cache(partial(_last_outage, campaign))

    def same_hour(other: Record, asked: Input) -> bool:
        """No bell rings while the server is away, so a tap of that time is placed too early."""
        theirs = hour_meant(other, asked)
        if theirs == hour or not (end := outage()) or other.recorded_at < end:
            return bool(theirs == hour)
        tapped_at, earlier = (
            (asked.occurred_at, theirs < hour) if tap.on_behalf_of else (made_at, hour < theirs)
        )
        return earlier and tapped_at is not None and tapped_at < end

    like = [
        quoted(each.text)
        for each in _logged(campaign, seat, tap, since)
        if each.input
        and same_hour(each, each.input)
        and seat.at_table.sees(each.audience)
        and _alike(each.input.data, data, exactly=exactly)
    ]
    if like:
        whose = "its own phone has sent" if seat.role == Role.UMPIRE else "the umpire has entered"
        told = " and ".join([*like[-3:], f"{len(like) - 3} more"] if like[3:] else like)
        detail = f"For this seat {whose} {told} already. Is this the same thing?"
        raise Refused("already_entered", None, detail)


def _last_outage(campaign: Campaign) -> datetime | None:
    """When it ended."""
    held = entries.last_time_of(campaign, ClockHeld.tag)
    return max(filter(None, (held, campaign.restored_at)), default=None)


def _alike(one: Json, other: Json, *, exactly: bool) -> bool:
    """About the same things, in the same turn. Numbers may differ: paper adds up what phones tap singly."""
    differing = [name for name in one.keys() & other.keys() if one[name] != other[name]]
    if any(exactly or name == "turn" or isinstance(one[name], str) for name in differing):
        return False
    only_in_names = one.keys() == other.keys() and all(_names_others(one[n], other[n]) for n in differing)
    return not (differing and only_in_names)


def _names_others(ours: object, theirs: object) -> bool:
    """As do two reports of losses, each by the names of its units."""
    return (
        isinstance(ours, dict)
        and isinstance(theirs, dict)
        and bool(ours and theirs and not ours.keys() & theirs)
    )
