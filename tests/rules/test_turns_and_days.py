import pytest

from rules import days
from rules.refusals import Refused
from rules.ruleset import Event, defined_in
from rules.testing import Game
from rules.turns import OrderOfPlay
from tests.support.envoys import RULESET

PLAY = OrderOfPlay(("move", "fire", "rally"), "the {} phase".format)


def test_the_last_phase_leads_to_the_next_turn():
    assert [PLAY.after(4, phase) for phase in PLAY.phases] == [(4, "fire"), (4, "rally"), (5, "move")]
    assert [PLAY.reached(ended) for ended in (0, 2, 3)] == [(1, "move"), (1, "rally"), (2, "move")]


def test_an_order_for_another_phase_is_told_which_it_is():
    PLAY.require("fire", "R-1", "move", "fire")
    with pytest.raises(
        Refused, match="This is for the move phase or the fire phase, and it is the rally phase"
    ):
        PLAY.require("rally", "R-1", "move", "fire")


def test_a_game_gets_nights_by_naming_the_module_as_a_topic():
    game = Game(RULESET)
    assert game.refusal("umpire", "end_day").code == "clock_not_started"
    assert game.start().refusal("umpire", "start_day").code == "not_overnight"
    game.act("umpire", "end_day")
    assert game.state()["clock"]["status"] == "overnight"
    game.act("umpire", "start_day")
    assert (game.view()["day"], game.hour, game.state()["clock"]["status"]) == (2, 2, "running")


def test_another_games_subclasses_do_not_come_with_the_topic():
    assert defined_in([days], Event) == [days.DayEnded, days.DayStarted]
