import json

import pytest

from rules.engine.log.chain import digest_of
from tests.support.arctic import NORD, RIFLES, TROMSO
from tests.support.desk import desk, readers, rule, verified


@pytest.fixture
def game(game):
    game.act("umpire", "call_for_orders", {"call": "dawn", "title": "Dawn", "from": [NORD, TROMSO, RIFLES]})
    return game


def submit(game, seat, text):
    game.act(seat, "submit_orders", call="dawn", text=text)
    return game.last_action


def test_orders_are_secret_even_from_ones_own_side_and_the_umpire_sees_who_is_out(game):
    submit(game, NORD, "Dig in")
    assert readers(game, "Dig in") == {NORD, "umpire"}
    assert desk(game)["calls"]["dawn"]["waiting_for"] == [TROMSO, RIFLES]
    assert desk(game, TROMSO)["calls"]["dawn"]["waiting_for"] == [TROMSO]
    assert desk(game, "nato-staff")["calls"] == {}
    hidden, unknown = (
        game.refusal("nato-staff", "submit_orders", call=c, text="Me") for c in ("dawn", "dusk")
    )
    assert hidden.detail.replace("dawn", "dusk") == unknown.detail


def test_opening_shows_everyone_the_last_revision_with_the_entry_that_sealed_it(game):
    submit(game, NORD, "Dig in")
    submit(game, NORD, "Attack")
    sealed = game.log[-1]
    (opened,) = game.act("umpire", "open_orders", call="dawn")
    assert (readers(game, "Attack"), readers(game, "Dig in")) == (set(game.campaign.seats), {NORD, "umpire"})
    assert [(each.seq, digest_of(each.body)) for each in opened.opened] == [
        (sealed.seq, digest_of(sealed.body))
    ]
    assert json.loads(opened.opened[0].body)["data"]["text"] == "Attack"
    assert verified(game, game.campaign.seats["hall"]).secrets_opened == 1
    assert game.refusal(TROMSO, "submit_orders", call="dawn", text="Late").code == "orders_closed"


def test_an_answer_is_private_and_ends_that_seats_revising(game):
    submit(game, NORD, "Dig in")
    game.act("umpire", "answer_orders", call="dawn", seat=NORD, text="The ground is frozen")
    assert readers(game, "frozen") == {NORD, "umpire"}
    assert game.refusal(NORD, "submit_orders", call="dawn", text="Then attack").code == "orders_closed"
    submit(game, TROMSO, "Wait")
    game.act("umpire", "close_orders", call="dawn")
    assert game.refusal(TROMSO, "submit_orders", call="dawn", text="Go").code == "orders_closed"
    assert readers(game, "Wait") == {TROMSO, "umpire"}


def test_a_side_or_everyone_stands_for_its_players(game):
    game.act("umpire", "call_for_orders", {"call": "noon", "title": "Noon", "from": ["pact"]})
    pact = [seat.name for seat in game.campaign.seats.values() if seat.side == "pact"]
    assert desk(game)["calls"]["noon"]["waiting_for"] == pact
    for called, code in ((["hall"], "unknown_recipient"), (["nobody"], "unknown_recipient")):
        assert (
            game.refusal("umpire", "call_for_orders", {"call": "x", "title": "X", "from": called}).code
            == code
        )
    again = {"call": "noon", "title": "X", "from": ["pact"]}
    assert game.refusal("umpire", "call_for_orders", again).code == "name_taken"


def test_orders_that_a_ruling_set_or_restored_are_opened_and_verify(game):
    submit(game, NORD, "Dig in")
    rule(game, void=[submit(game, NORD, "A slip")])
    rule(game, amend={submit(game, RIFLES, "Go nroth"): {"text": "Go north"}})
    game.act("umpire", "open_orders", call="dawn")
    assert desk(game, "hall")["calls"]["dawn"]["orders"] == {NORD: "Dig in", RIFLES: "Go north"}
    assert (verified(game).secrets_opened, verified(game).secrets_set_by_ruling) == (2, 1)


def test_orders_that_have_been_opened_are_not_amended_behind_the_opening(game):
    orders = submit(game, NORD, "Dig in")
    game.act("umpire", "open_orders", call="dawn")
    refused = game.refusal("umpire", "issue_ruling", reason="Why", amend={orders: {"text": "Attack"}})
    assert "Void it too" in refused.detail


def test_no_ruling_puts_a_revision_behind_an_opening(game):
    submit(game, NORD, "Dig in")
    game.act("umpire", "open_orders", call="dawn")
    rule(game, void=[game.last_action])
    voiding = game.last_action
    submit(game, NORD, "Attack")
    assert "Void it too" in game.refusal("umpire", "issue_ruling", reason="Why", overturn=voiding).detail
