"""The umpire's pages after a dead laptop: what the phones bring back, and what was played on paper."""

from collections import Counter
from typing import Annotated

from django.http import HttpResponse
from pydantic import Field

from api.addresses import public_address
from api.endpoint import Query
from api.routes.lost import lost_for
from campaigns import doubles, presence
from campaigns.timeline import Filter, Timeline
from rules.engine.log.records import ShownEvent
from web.pages.play import at_hand, players_for
from web.visit import Visit, seat_page


class PaperQuery(Query):
    hour: Annotated[int, Field(ge=0)] | None = None


@seat_page
def recover(visit: Visit) -> HttpResponse:
    lost = lost_for(visit.sender, preview=False)
    joined = presence.joined(campaign := visit.sender.campaign)
    played_again = campaign.hand_ins.filter(recovered_at__isnull=False).values_list("key", flat=True)
    return visit.render(
        "web/recovery/recover.html",
        lost=lost,
        recovered=campaign.receipts.filter(accepted=True, action__in=list(played_again)).count(),
        awaited=[name for name in lost.unheard if name in joined],
        never_joined=[name for name in lost.unheard if name not in joined],
        by_seat=Counter(each.seat for each in lost.actions),
        address=public_address(visit.request),
    )


@seat_page
def preview(visit: Visit) -> HttpResponse:
    lost = lost_for(visit.sender, preview=True)
    changed = [each for each in lost.actions if each.outcome and each.outcome.result != "same"]
    later_day = any(each.outcome and each.outcome.result == "later_day" for each in changed)
    return visit.render("web/recovery/preview.html", lost=lost, changed=changed, later_day=later_day)


@seat_page
def notice(visit: Visit) -> HttpResponse:
    """A hand-in adds nothing to the log, so the umpire's pages ask for this."""
    lost = visit.sender.campaign.hand_ins.filter(waiting=True).exclude(request="")
    return visit.render(
        "web/recovery/notice.html", handed_in=visit.sender.at_table.neutral_umpire and lost.count()
    )


@seat_page
def paper(visit: Visit) -> HttpResponse:
    umpire, now = Visit(visit.request, visit.sender, visit.sender), visit.seat.campaign.hour
    umpire.require_umpire()
    hour = min(visit.query(PaperQuery).hour or now, now)
    events = Timeline(visit.sender, corrected=True, only=Filter(seat=visit.seat.name)).events()
    logged = (
        each
        for each in events
        if isinstance(each, ShownEvent) and each.input and doubles.hour_meant(each, each.input) == hour
    )
    return visit.render(
        visit.own_template("back_from_paper", "recovery/paper"),
        None,
        **at_hand(visit) | {"at_play": False},
        hour=hour,
        hours=range(max(1, now - 5), now + 1),
        players=players_for(umpire),
        past_hour=hour if hour < now else None,
        logged=list(logged)[-30:] if visit.seat is not visit.sender else [],
    )
