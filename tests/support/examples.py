"""Rewrites api/examples.json from seeded play: `python -m tests.support.examples`."""

import json
from contextlib import suppress
from random import Random

import django

from rules.codec import codec_for
from rules.malformed import Malformed
from rules.refusals import Refused
from rules.registry import installed
from tests.support import CHECKOUT
from tests.support.memory import Game, Hall
from tests.support.random_play import busy_seats, random_move, seats_of

PROBLEM = {
    "type": "about:blank",
    "title": "Unprocessable Entity",
    "status": 422,
    "code": "wrong_total",
    "rule": "AS-3",
    "detail": "This allocates 14 of 15 squadrons: the cards must total exactly 15.",
}


def examples_of(ruleset, name_of):
    by_bots, at_random, random = Game(ruleset), Game(ruleset), Random(1)
    by_bots.ruleset.bots(Hall(by_bots), random)
    yield name_of(by_bots.ruleset.view_type), at_random.view()
    for _ in range(1000):
        with suppress(Refused, Malformed, AssertionError):
            at_random.act(*random_move(at_random, random, busy_seats(seats_of(at_random)), ["end_campaign"]))
    actions = codec_for(by_bots.ruleset).actions
    for event in (*by_bots.events()[1:], *at_random.events()[1:]):
        yield name_of(type(event.data)), event.data.model_dump(mode="json")
        if event.input and event.seat:
            request = {"id": event.action, "type": event.input.type, "data": event.input.data}
            yield f"{name_of(actions[event.input.type])}Request", request


if __name__ == "__main__":
    django.setup()
    from api.components import component_name

    found = {"Problem": PROBLEM, "JoinRequest": {"code": "acdef hjkmn"}}
    for ruleset in installed():
        for name, example in examples_of(
            ruleset, lambda model: component_name(model.__module__, model.__name__)
        ):
            found.setdefault(name, example)
    lines = (f"{json.dumps(name)}: {json.dumps(found[name], ensure_ascii=False)}" for name in sorted(found))
    (CHECKOUT / "api" / "examples.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
