"""The desk beside any game, and beside one that has its names."""

from dataclasses import replace
from random import Random
from sys import modules

import pytest

from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay
from rules.registry import installed
from rules.ruleset import Action, Event
from rules.testing.checks import run_check
from rules.testing.game import Hall
from rules.testing.random_play import attempt, random_ruling
from tests.support import envoys, playing_umpires
from tests.support.desk import verified, write
from tests.support.memory import Game
from tests.support.random_play import busy_seats, random_move, seats_of


class DiceRolled(Event):
    tag = "dice_rolled"
    pips: int

    def describe(self, state):
        return f"{self.pips} pips."


class RollDice(Action):
    tag = "roll_dice"

    def decide(self, state, seat, dice):
        yield DiceRolled(pips=sum(dice.roll(1, "pips", "all", "now")))


def test_a_plug_in_keeps_a_name_that_the_desk_also_has_and_gets_the_rest():
    ruleset = replace(envoys.RULESET, topics=(*envoys.RULESET.topics, modules[__name__]))
    game = Game(ruleset)
    assert game.act("umpire", "roll_dice", dice=[4])[0].text == "4 pips."
    write(game, "lancers", "guards")
    assert replay(ruleset, game.log) == game.campaign
    assert "free rolls, for dice_rolled and roll_dice" in run_check("names are declared", ruleset).untried


@pytest.mark.parametrize("ruleset", installed())
def test_our_rulesets_have_the_whole_desk(ruleset):
    assert codec_for(installed()[ruleset]).displaced == {}


def test_the_bots_use_it():
    game = Game("north-german-plain")
    game.ruleset.bots(Hall(game), Random(0))
    used = {event.type for event in game.events()}
    assert used >= {"message_sent", "briefing_given", "orders_opened", "dice_rolled", "house_rule_added"}


@pytest.mark.parametrize(("ruleset", "seed"), [("arctic-strike", 0), ("arctic-strike", 1), ("next-war", 2)])
def test_random_work_and_rulings_keep_the_record_sound(ruleset, seed):
    game, random = Game(ruleset, seats=playing_umpires(ruleset)).start(), Random(seed)
    game.act("umpire", "change_settings", settings={"messages_via_umpire": bool(seed)})
    ruled = 0
    for _ in range(120):
        game.time.wait(20)
        attempt(game.timer)
        seats = busy_seats(seats_of(game))
        seat, action, data = random_move(game, random, ["umpire", random.choice(seats)], at_desk=True)
        if action == "send_message":
            data |= {"to": [random.choice(seats)], "after_seconds": random.choice([0, 90])}
        game.act(seat, action, data)
        if random.random() < 0.3:
            orders = random_ruling(random, game.seen_by("umpire"))
            ruled += isinstance(attempt(game.act, "umpire", "issue_ruling", orders), list)
    assert (ruled > 5, replay(game.ruleset, game.log)) == (True, game.campaign)
    assert codec_for(game.ruleset).copy(game.campaign) == game.campaign
    game.act("umpire", "end_campaign")
    assert verified(game).corrections > 0
