"""What time alone makes due, besides the bell."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from rules.engine.campaign import CampaignAction, CampaignState
from rules.engine.desk import clock, messages, schedule


def due(campaign: CampaignState[Any], now: datetime, *, waiting: bool = False) -> Iterator[CampaignAction]:
    """After a restore, sittings and couriers are `waiting`, since the lost play may have changed them."""
    yield from clock.due(campaign)
    if not waiting:
        yield from schedule.due(campaign, now)
        yield from messages.due(campaign, now)


def next_due(campaign: CampaignState[Any]) -> datetime | None:
    """When the sweep must look at this campaign, if no action comes first."""
    times = () if campaign.ended else (schedule.next_due(campaign), messages.next_due(campaign))
    return min(filter(None, times), default=None)
