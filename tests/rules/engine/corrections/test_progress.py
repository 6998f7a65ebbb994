"""No shortcut changes what a correction logs."""

from random import Random

import pytest
from pydantic_core import to_json

from rules.engine.campaign import Moment
from rules.engine.corrections import progress
from rules.engine.corrections.rework import Rework
from rules.engine.corrections.rulings import IssueRuling
from rules.engine.log.replay import replay
from rules.engine.play.submissions import Submission
from rules.malformed import parse
from rules.registry import installed
from rules.testing import Game
from rules.testing.random_play import attempt, busy_seats, play_on, playing_umpires, random_ruling
from tests.support.arctic import NORD, fight


def ruled(game, seat, ruling, workings):
    def submit(referee):
        referee.workings = workings
        referee.submit(seat, Submission(ruling.reason, ruling))

    outcome = attempt(game._referee, submit)
    return game.log if isinstance(outcome, list) else str(outcome)


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
@pytest.mark.parametrize("seed", range(2))
def test_begun_early_and_cut_short_it_logs_the_same_as_in_one_go(monkeypatch, ruleset, seed):
    random, game = Random(seed), Game(ruleset, seats=playing_umpires(installed()[ruleset]))
    umpires, accepted = [seat for seat in game.campaign.seats.values() if seat.role == "umpire"], 0
    monkeypatch.setattr(progress, "COMPARE_EVERY", 1)

    def play(moves):
        for _ in range(moves):
            play_on(game, random, busy_seats(game), bell_chance=0.15)

    play(8)
    for number in range(30):
        seat, workings = random.choice([game.campaign.seats[game.umpire], random.choice(umpires)]), {}
        orders = random_ruling(random, game.seen_by(seat.name))
        ruling = parse(IssueRuling, to_json(orders | {"reason": f"ruling-{number}"}))  # Its ID too.
        for _ in range(2):
            early = game.fork()
            moment = Moment(early.campaign, game.time.now, game.seed, early.listed, ruling.reason, workings)
            attempt(ruling.work_ahead, moment, seat)
            play(random.randrange(3))
        with monkeypatch.context() as plain:
            plain.setattr(progress.Progress, "_has_rejoined", lambda *_: False)
            expected = ruled(game.fork(), seat, ruling, {})
        assert ruled(game, seat, ruling, workings) == expected
        assert game.campaign == replay(game.ruleset, game.log)
        accepted += isinstance(expected, list)
    assert accepted > 3


def test_it_stops_where_the_two_histories_have_become_one(game, monkeypatch):
    game.act(NORD, "roll_command", battlegroup=NORD, dice=[3, 3])
    first = game.last_action
    game.bell()
    game.act(NORD, "roll_command", battlegroup=NORD, dice=[3, 3])
    fight(game, hours=40)
    seen, revisit = [], Rework.revisit
    monkeypatch.setattr(Rework, "revisit", lambda *of: seen.append(revisit(*of)))
    game.act("umpire", "issue_ruling", reason="It never happened", void=[first])
    assert 3 <= len(seen) <= progress.COMPARE_EVERY + 1
    assert game.campaign == replay(game.ruleset, game.log)
