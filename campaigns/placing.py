"""Where a tap belongs that says when it was made: against the bells as they really rang."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from django.utils import timezone
from pydantic import JsonValue, ValidationError
from pydantic.fields import FieldInfo

from campaigns import entries
from campaigns.models import Campaign
from rules.engine.desk.clock import BellRang, ClockStarted
from rules.engine.log.codec import codec_for
from rules.engine.play.submissions import ActionRequest
from rules.refusals import Refused


def placed(campaign: Campaign, request: ActionRequest) -> ActionRequest:
    """With its hour filled in. Raises Refused if the action must name one, and it is not clear which."""
    if not request.tapped_between:
        return request
    first, last = (_hour_at(campaign, time, request) for time in request.tapped_between)
    if first != last and (field := _unfilled(campaign, request)) and field.is_required():
        question = f"the bell rang just as this was tapped. Was it for hour {first} or hour {last}?"
        raise Refused("unclear_hour", None, f"hour: {question}")
    return in_hour(campaign, request, last)


def in_hour(campaign: Campaign, request: ActionRequest, hour: int) -> ActionRequest:
    fills = request.tapped_between and _unfilled(campaign, request)
    data = {**request.data, "hour": max(1, hour)} if fills else request.data
    return request.model_copy(update={"hour": hour, "data": data})


def _unfilled(campaign: Campaign, request: ActionRequest) -> FieldInfo | None:
    kind = codec_for(campaign.ruleset).actions.get(request.type)
    return kind.model_fields.get("hour") if kind and "hour" not in request.data else None


def order_of_play(campaign: Campaign, batch: Sequence[JsonValue]) -> list[int]:
    """What a bell would have counted, had it come in time, waits for the other taps of its hour."""
    hours = [_past_hour(campaign, sent) for sent in batch]
    order: list[int] = []
    counted: list[int] = []
    for index, (hour, at_bell) in enumerate(hours):
        if counted and hour != hours[counted[-1]][0]:
            order, counted = order + counted, []
        (counted if at_bell else order).append(index)
    return order + counted


def _past_hour(campaign: Campaign, sent: JsonValue) -> tuple[int | None, bool]:
    """The hour of the tap, if that has ended, and whether its bell counts it."""
    if isinstance(sent, dict) and sent.get("tapped_between"):
        with suppress(ValidationError):
            request = ActionRequest.model_validate_json(json.dumps(sent))
            kind = codec_for(campaign.ruleset).actions.get(request.type)
            hour = max(_hour_at(campaign, time, request) for time in request.tapped_between or ())
            if kind and hour < campaign.hour:
                return hour, kind.counted_at_bell
    return None, False


def _hour_at(campaign: Campaign, time: datetime, request: ActionRequest) -> int:
    """Never before the hour that the client had seen, whatever has been done to the server's clock."""
    if time >= campaign.recorded_at:
        return campaign.hour
    since = {"type__in": (BellRang.tag, ClockStarted.tag), "recorded_at__range": (time, timezone.now())}
    for entry in entries.where(campaign, 0, **since):
        turn = codec_for(campaign.ruleset).read_fact(entry.body).data
        ended: int = turn.hour if isinstance(turn, BellRang) else turn.hour - 1
        return min(max(ended, request.hour or 0), campaign.hour)
    return campaign.hour
