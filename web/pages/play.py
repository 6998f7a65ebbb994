"""The pages that are open during play."""

from datetime import timedelta
from typing import Any

from django.http import HttpResponse

from api.addresses import other_addresses, public_address
from api.routes.rulesets import summary_of
from api.routes.seats import cards_of
from campaigns import credentials, docket, entries
from campaigns.models import Seat
from rules.decisions import may_send
from rules.engine.desk.clock import BellRang
from rules.engine.desk.departures import WithdrawForce
from rules.engine.log.codec import codec_for, is_at_desk
from rules.seats import PLAYERS, Role
from web.scoreboard import scoreboard_of
from web.visit import Visit, seat_page, seats_to_act_for

JUST_RANG = timedelta(minutes=2)
# These have buttons of their own, beside what they are about.
ELSEWHERE = ("take_back", "raise_dispute", "withdraw_dispute", "issue_ruling", "recover_lost")


@seat_page
def home(visit: Visit) -> HttpResponse:
    if visit.seat.role == Role.SPECTATOR and not visit.seat.side:
        return _hall(visit)
    fallback = "umpire" if visit.seat.role == Role.UMPIRE else "everything"
    return visit.render(visit.own_template(visit.seat.role, fallback), **at_hand(visit))


@seat_page
def everything(visit: Visit) -> HttpResponse:
    """The general page, which needs nothing of a ruleset."""
    return visit.render("web/everything.html", **at_hand(visit))


@seat_page
def hall(visit: Visit) -> HttpResponse:
    return _hall(visit)


@seat_page
def seats(visit: Visit) -> HttpResponse:
    visit.require_umpire()
    return visit.render(
        "web/seats.html",
        cards=cards_of(visit.seat, visit.request),
        address=public_address(visit.request),
        others=other_addresses(visit.request),
        own_code=credentials.join_code(visit.sender),
    )


def _hall(visit: Visit) -> HttpResponse:
    """Whoever opens it, it is drawn from what a passer-by may see."""
    visit.seat = Seat(campaign=visit.seat.campaign, name="(hall)", role=Role.SPECTATOR)
    results = visit.state["desk"]["results"]
    return visit.render(
        visit.own_template("hall", "hall"),
        concluded=visit.seat.campaign.ended
        and any(results[part] for part in ("winner", "reason", "objectives", "awards")),
        acting="",
        scoreboard=lambda: scoreboard_of(visit.state["game"], visit.state["side_names"]),
        rulings=docket.rulings(visit.seat)[:2],
        address=public_address(visit.request),
    )


def at_hand(visit: Visit) -> dict[str, Any]:
    seat, now = visit.seat.at_table, {action["type"] for action in visit.state["allowed_actions"]}
    kinds = codec_for(visit.ruleset).actions.values()
    mine = [
        summary_of(kind)
        for kind in kinds
        if kind.sendable()
        and may_send(seat, kind)
        and kind.tag not in ELSEWHERE
        and not (kind.from_file or is_at_desk(kind))
    ]
    rang_at = entries.last_time_of(visit.seat.campaign, BellRang.tag)
    next_bell = visit.seat.campaign.next_bell_at
    return {
        "at_play": True,
        "held_messages": sum(each["held"] for each in visit.state["desk"]["on_their_way"].values()),
        "actions_now": [action for action in mine if action.type in now],
        "actions_later": [action for action in mine if action.type not in now],
        "just_rang_until": min(rang_at + JUST_RANG, next_bell or rang_at + JUST_RANG).isoformat()
        if rang_at
        else "",
        "others": lambda: players_for(visit),
        "open_disputes": lambda: [each for each in docket.disputes(visit.seat) if each.status == "open"],
    }


def players_for(visit: Visit) -> list[Seat]:
    """Those that this umpire can act for. A force that has been withdrawn has nothing left to do."""
    offers = (each for each in visit.state["allowed_actions"] if each["type"] == WithdrawForce.tag)
    forces = {choice.get("seat") for each in offers for choice in each["choices"]}
    return [
        each
        for each in seats_to_act_for(visit.seat.campaign)
        if each.role in PLAYERS
        and visit.seat.at_table.speaks_for(each.side)
        and not (each.withdrawn and each.role == Role.COMMANDER and forces and each.name not in forces)
    ]
