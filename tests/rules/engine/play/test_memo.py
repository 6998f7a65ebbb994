"""What is remembered between readings changes none of them."""

import json
from copy import copy, deepcopy
from dataclasses import replace
from random import Random

import pytest

from rules.arctic_strike.command import RollCommand
from rules.engine.log.codec import codec_for
from rules.engine.play.memo import Memo
from rules.engine.play.positions import Position, watched
from rules.registry import installed
from rules.testing.random_play import attempt, random_ruling
from tests.support import envoys
from tests.support.arctic import NORD, TROMSO
from tests.support.memory import Game
from tests.support.random_play import busy_seats, random_move, seats_of


def shown(memo, game, seat):
    fields, offered = memo.present(game.listed, game.campaign, game.campaign.seats[seat])
    return json.loads(b"{%s}" % fields) | {"allowed_actions": [json.loads(each.text) for each in offered]}


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", [*installed(), envoys.RULESET], ids=[*installed(), "envoys"])
def test_every_seat_is_shown_what_a_fresh_reading_gives(ruleset):
    game, memo, random = Game(ruleset).start(), Memo(), Random(1)
    for move in range(60):
        seats = busy_seats(seats_of(game))
        attempt(game.act, *random_move(game, random, seats, at_desk=move % 5 == 4))
        if move % 10 == 9:
            attempt(game.act, game.umpire, "issue_ruling", random_ruling(random, game.seen_by(game.umpire)))
        for seat in {*seats, *random.sample(sorted(game.campaign.seats), 3)} & {*game.campaign.seats}:
            assert shown(memo, game, seat) == game.state(seat)
    game.act(game.umpire, "end_campaign")
    assert [shown(memo, game, seat) for seat in game.campaign.seats] == [
        *map(game.state, game.campaign.seats)
    ]


@pytest.mark.parametrize(
    ("asks", "views"),
    [(lambda seat: seat.side, 1), (lambda seat: seat.name, 2), (lambda seat: seat.model_dump(), 2)],
)
def test_seats_share_a_view_unless_it_has_asked_which_they_are(asks, views):
    made, arctic = [], installed()["arctic-strike"]
    counted = replace(arctic, view=lambda state, seat: (made.append(asks(seat)), arctic.view(state, seat))[1])
    game, memo = Game(counted).start(), Memo()
    for _ in range(2):
        for seat in (NORD, TROMSO):
            shown(memo, game, seat)
        game.act("umpire", "roll_dice", roll="d6")
    assert len(made) == views


def test_after_a_change_only_what_has_read_that_piece_is_tried_again(monkeypatch):
    game, memo, tried = Game().start(), Memo(), []
    shown(memo, game, "umpire")
    game.act(NORD, "lose_co", battlegroup=NORD)
    real = RollCommand.carry_out
    monkeypatch.setattr(
        RollCommand, "carry_out", lambda *all: (tried.append(all[0].battlegroup), real(*all))[1]
    )
    offered = {each["type"]: each["choices"] for each in shown(memo, game, "umpire")["allowed_actions"]}
    assert tried == [NORD]
    assert {each["battlegroup"] for each in offered["roll_command"]} == {*game.view()["battlegroups"]} - {
        NORD
    }


@pytest.mark.parametrize(
    "read",
    [
        lambda pieces: pieces[NORD],
        lambda pieces: pieces.get(NORD),
        lambda pieces: [*pieces.values()],
        lambda pieces: [*pieces.items()],
        lambda pieces: {**pieces},
        lambda pieces: pieces | {},
        lambda pieces: {} | pieces,
        lambda pieces: pieces.copy(),
        lambda pieces: type(pieces)(pieces.items())[NORD],
        dict,
        copy,
        deepcopy,
    ],
)
def test_however_a_rule_gets_at_a_piece_it_is_noted(read):
    game, reads = Game().start(), set()
    before = Position.of(codec_for(game.ruleset), game.campaign)
    assert read(watched(game.campaign.game, reads).battlegroups) == read(game.campaign.game.battlegroups)
    game.act(NORD, "lose_co", battlegroup=NORD)
    assert reads & Position.of(codec_for(game.ruleset), game.campaign).changed_since(before)
