"""One thing on the table may reach the log twice: typed in by an umpire, and from a phone's queue."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any

from django.db.models import Q
from django.utils import timezone

from campaigns import entries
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
    if request.if_entered == "count":
        return
    made_at = min(request.tapped_between) if request.tapped_between else request.occurred_at
    if tap.on_behalf_of and request.if_entered == "ask":
        _refuse_like(campaign, seat, tap, _logged(campaign, tap, seat=tap.on_behalf_of), None)
    elif tap.on_behalf_of:
        return
    elif request.if_entered == "ask" or (made_at and made_at < timezone.now() - QUEUED_AFTER):
        _refuse_like(campaign, seat, tap, _entered(campaign, seat, tap), made_at)
    elif made_at and made_at < campaign.recorded_at:
        require_not_entered_since(campaign, seat, tap, made_at)
    elif in_a_batch and not made_at:
        _refuse_like(campaign, seat, tap, _entered(campaign, seat, tap), None, exactly=True)


def require_not_entered_since(campaign: Campaign, seat: Seat, tap: Submission, time: datetime) -> None:
    _refuse_like(campaign, seat, tap, _entered(campaign, seat, tap, recorded_at__gt=time), time)


def _entered(campaign: Campaign, seat: Seat, tap: Submission, **more: object) -> Iterator[Record]:
    umpires = Seat.ever.filter(campaign=campaign, role=Role.UMPIRE).values("name")
    for_seat = f'"on_behalf_of":"{tap.on_behalf_of or seat.name}"'
    return _logged(campaign, tap, for_seat, seat__in=umpires, **more)


def _logged(campaign: Campaign, tap: Submission, *texts: str, **more: object) -> Iterator[Record]:
    """The first events of such actions, as they stand after any ruling or take-back."""
    if tap.action.of_campaign:
        return
    read, asked = codec_for(campaign.ruleset).read_fact, f'"input":{{"type":"{tap.action.tag}"'
    for entry in entries.where(campaign, 0, *(Q(body__contains=each) for each in (asked, *texts)), **more):
        yield from find(StoredLog(campaign), read(entry.body).action).now.events[:1]


def _refuse_like(
    campaign: Campaign,
    seat: Seat,
    tap: Submission,
    logged: Iterator[Record],
    made_at: datetime | None,
    *,
    exactly: bool = False,
) -> None:
    data = tap.as_input().data
    hour = data.get("hour") or min(campaign.hour if tap.hour is None else tap.hour, campaign.hour)
    outage = cache(partial(_last_outage, campaign))

    def same_hour(other: Record, asked: Input) -> bool:
        """No bell rings while the server is away, so a tap of that time is placed too early."""
        theirs: Any = asked.data.get("hour", other.hour)
        if theirs == hour or not (end := outage()) or other.recorded_at < end:
            return bool(theirs == hour)
        tapped_at, earlier = (
            (asked.occurred_at, theirs < hour) if tap.on_behalf_of else (made_at, hour < theirs)
        )
        return earlier and tapped_at is not None and tapped_at < end

    like = [
        quoted(each.text)
        for each in logged
        if each.input
        and same_hour(each, each.input)
        and seat.at_table.sees(each.audience)
        and _alike(each.input.data, data, exactly=exactly)
    ]
    if like:
        whose = "its own phone has sent" if seat.role == Role.UMPIRE else "the umpire has entered"
        detail = f"For this seat {whose} {' and '.join(like[-3:])} already. Is this the same thing?"
        raise Refused("already_entered", None, detail)


def _last_outage(campaign: Campaign) -> datetime | None:
    """When it ended."""
    held = entries.last_time_of(campaign, ClockHeld.tag)
    return max(filter(None, (held, campaign.restored_at)), default=None)


def _alike(one: Json, other: Json, *, exactly: bool) -> bool:
    """About the same things, in the same turn. Numbers may differ: paper adds up what phones tap singly."""
    return all(
        one[name] == other[name]
        for name in one.keys() & other.keys()
        if exactly or name == "turn" or isinstance(one[name], str)
    )
