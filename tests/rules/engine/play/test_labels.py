import re
from random import Random

import pytest

from rules.registry import installed
from rules.testing.random_play import busy_seats, play_on
from tests.support.arctic import NORD, fight
from tests.support.looks import FOR_PROGRAMS, ids_in
from tests.support.memory import Game


def labels(game, seat, action):
    (allowed,) = [each for each in game.state(seat)["allowed_actions"] if each["type"] == action]
    return allowed["labels"]


def test_a_label_names_what_the_choice_is_about(game):
    assert labels(game, NORD, "report_combat") == ["Report combat"]
    assert "Report combat: Brigade Nord" in labels(game, "umpire", "report_combat")
    fight(game)
    game.act(NORD, "raise_dispute", action=game.events("combat_reported")[0].action, complaint="We hid")
    assert labels(game, NORD, "withdraw_dispute") == ["Withdraw dispute: “We hid”"]
    assert labels(game, "umpire", "issue_ruling")[1] == "Rule on the dispute of Brigade Nord: “We hid”"


@pytest.mark.parametrize("ruleset", installed())
def test_each_choice_has_a_label_of_its_own_with_nothing_meant_for_programs(ruleset):
    game, random = Game(ruleset), Random(1)
    for _ in range(100):
        play_on(game, random, busy_seats(game))
        state = game.state(random.choice(busy_seats(game)))
        jargon = re.compile("|".join([*FOR_PROGRAMS.values(), *(rf"\b{key}\b" for key in ids_in(state))]))
        for allowed in state["allowed_actions"]:
            assert len(set(allowed["labels"])) == len(allowed["choices"])
            assert [label for label in allowed["labels"] if jargon.search(label)] == []
