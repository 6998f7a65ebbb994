"""Short ways to work the umpire's desk, and to check a log that it wrote."""

import io

from rules.engine.log import export
from rules.engine.log.chain import sign
from rules.engine.log.verification import Verifier
from rules.seats import SYSTEM
from rules.testing.game import SIGNING_KEY


def desk(game, seat="umpire"):
    return game.state(seat)["desk"]


def write(game, seat, *to, text="Hold the bridge", **more):
    """Gives the message's ID."""
    game.act(seat, "send_message", to=list(to), text=text, **more)
    return game.last_action


def readers(game, text):
    """The seats that can find this text anywhere in their events or their state."""
    return {
        seat
        for seat in game.campaign.seats
        if text in str(game.seen_by(seat)) or text in str(game.state(seat)["desk"])
    }


def rule(game, **orders):
    return game.act("umpire", "issue_ruling", {"reason": "So it was", **orders})


def verified(game, eyes=SYSTEM):
    last = game.log[-1]
    lines = list(export.lines(game.log, eyes, sign(SIGNING_KEY, "campaign", last.seq, last.hash)))
    return Verifier(lambda: lines, io.BytesIO()).verify()


def fill_the_desk(game, player, padding=""):
    """One of most things that can lie on it, in memory or over HTTP."""
    side = next(iter(game.state("hall")["side_names"]))
    for seat, action, data in (
        ("umpire", "give_briefing", {"to": side, "text": "Hold the line" + padding}),
        ("umpire", "send_message", {"to": ["everyone"], "text": "Lunch is at one" + padding}),
        ("umpire", "send_message", {"to": [player], "text": "Are you ready" + padding}),
        (player, "send_message", {"to": [side], "text": "Follow me" + padding, "after_seconds": 9000}),
        ("umpire", "call_for_orders", {"call": "dawn", "title": "Dawn" + padding, "from": ["everyone"]}),
        (player, "submit_orders", {"call": "dawn", "text": "Dig in" + padding}),
        (player, "roll_dice", {"roll": "2d6+1", "purpose": "Ice" + padding}),
        ("umpire", "add_house_rule", {"id": "HR-1", "text": "No measuring first" + padding}),
        ("umpire", "add_objective", {"id": "bridge", "name": "The bridge" + padding, "points": 3}),
        ("umpire", "award_points", {"side": side, "points": 2, "reason": "For the ferry" + padding}),
        ("umpire", "post_umpire", {"umpire": "umpire", "table": "annexe", "seats": [player]}),
        (player, "raise_dispute", {"complaint": "No line of sight" + padding, "table": "annexe"}),
        (
            "umpire",
            "set_schedule",
            {"sittings": [{"from": "2126-05-09T10:00Z", "until": "2126-05-09T13:00Z"}]},
        ),
    ):
        game.act(seat, action, data)
