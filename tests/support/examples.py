"""Rewrites api/examples.json from seeded play: `python -m tests.support.examples`."""

import json
from contextlib import suppress
from random import Random
from uuid import UUID

import django

from rules.engine.log.chain import sign
from rules.engine.log.codec import codec_for
from rules.engine.play.views import face_down
from rules.malformed import Malformed
from rules.refusals import Refused
from rules.registry import installed
from rules.testing.game import SIGNING_KEY, Hall
from tests.support import CHECKOUT
from tests.support.arctic import allocate
from tests.support.memory import Game
from tests.support.random_play import busy_seats, random_move, seats_of

PROBLEM = {
    "type": "about:blank",
    "title": "Unprocessable Entity",
    "status": 422,
    "code": "wrong_total",
    "rule": "AS-3",
    "detail": "This allocates 14 of 15 squadrons: the cards must total exactly 15.",
}


def shortened(view):
    """Two of each kind of thing show its shape."""
    many = (
        key
        for key, part in view.items()
        if isinstance(part, dict) and all(isinstance(each, dict) for each in part.values())
    )
    return view | {key: dict(list(view[key].items())[:2]) for key in many}


def examples_of(ruleset, name_of):
    by_bots, at_random, random = Game(ruleset), Game(ruleset), Random(1)
    by_bots.ruleset.bots(Hall(by_bots), random)
    yield name_of(by_bots.ruleset.view_type), shortened(at_random.view())
    for _ in range(1000):
        with suppress(Refused, Malformed, AssertionError):
            at_random.act(*random_move(at_random, random, busy_seats(seats_of(at_random)), ["end_campaign"]))
    actions = codec_for(by_bots.ruleset).actions
    for event in (*by_bots.events()[1:], *at_random.events()[1:]):
        yield name_of(type(event.data)), event.data.model_dump(mode="json")
        if event.input and event.seat:
            request = {"id": event.action, "type": event.input.type, "data": event.input.data}
            yield f"{name_of(actions[event.input.type])}Request", request


def answers():
    game = Game().start()
    allocate(game, "pact", bodo=3)
    checkpoint = sign(SIGNING_KEY, "campaign", game.campaign.seq, game.campaign.hash).model_dump()
    started, hidden = game.events()[1].model_dump(mode="json"), face_down(game.log[2]).model_dump()
    return {
        "Joined": {"campaign": str(UUID(int=1)), "seat": "brigade-nord", "token": "0123456789abcdef" * 2},
        "FaceDown": hidden,
        "EventPage": {"events": [started, hidden], "next": None},
        "Receipt": {
            "id": started["action"],
            "status": "accepted",
            "events": [started],
            "checkpoint": checkpoint,
        },
        "State": {
            **(state := game.state("nato-staff")),
            "game": shortened(state["game"]),
            "checkpoint": checkpoint,
            "server_time": game.time.after(5),
        },
    }


if __name__ == "__main__":
    django.setup()
    from api.components import component_name

    found = {"Problem": PROBLEM, "JoinRequest": {"code": "acdef hjkmn"}}
    sent = [
        {
            "id": "8b1f6c0e-5a55-4c1d-9d53-0d0f4a3c7e21",
            "type": "deliver_lori",
            "data": {"battlegroup": "brigade-nord"},
            "hour": 1,
        }
    ]
    found |= {"ActionRequest": sent[0], "ActionBatch": {"actions": sent}, **answers()}
    for ruleset in installed():
        for name, example in examples_of(
            ruleset, lambda model: component_name(model.__module__, model.__name__)
        ):
            found.setdefault(name, example)
    lines = (f"{json.dumps(name)}: {json.dumps(found[name], ensure_ascii=False)}" for name in sorted(found))
    (CHECKOUT / "api" / "examples.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
