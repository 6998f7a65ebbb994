"""An umpire who plays learns nothing of the other side from a ruling's preview or refusal."""

from random import Random

import pytest

from rules.registry import installed
from rules.testing.random_play import attempt
from rules.testing.secrecy import Twins, comparisons
from tests.support import next_war, playing_umpires
from tests.support.arctic import RIFLES, contest, small_decks
from tests.support.global_war import AXIS, War, fleet
from tests.support.memory import Game


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", [name for name, ruleset in installed().items() if ruleset.keeps_secrets])
@pytest.mark.parametrize("seed", range(2))
def test_random_rulings_are_answered_alike_whatever_the_secrets(ruleset, seed):
    by_staff = {"settings": {"flight_roll": "by_staff"}} if ruleset == "arctic-strike" else {}
    twins = Twins(installed()[ruleset], Random(seed), **by_staff)
    assert any(twins.rulings_compared == 80 for _ in comparisons(twins, 1500))


def test_an_overturn_that_a_secret_hand_forbids_does_not_name_the_card():
    game = Game(seats=playing_umpires(), sides=small_decks()).start()
    contest(game, "bodo", 1, 1)
    game.act("pact-staff", "assign_air_card", hour=1, card="pact-close", battlegroup=RIFLES)
    game.act(RIFLES, "lose_aircraft", card="pact-close", hour=1)
    game.act("nato-umpire", "issue_ruling", reason="It got away", void=[game.last_action])
    overturn = {"overturn": game.last_action}
    game.bell()
    contest(game, "bodo", 1, 1)
    harmless = game.preview("nato-umpire", overturn)
    game.act("pact-staff", "assign_air_card", hour=2, card="pact-close", battlegroup=RIFLES)
    assert "pact-close" in game.preview("umpire", overturn).broken[0]
    preview = game.preview("nato-umpire", overturn)
    assert (preview, preview.broken, preview.provisional) == (harmless, [], True)
    assert preview.doubts[0].startswith("It may be refused")
    assert game.refusal("nato-umpire", "issue_ruling", overturn, reason="It was lost").detail == (
        "The corrected history does not fit the other side's secrets. Ask an umpire with no side."
    )


def test_a_fleet_that_a_ruling_leaves_unsealed_is_not_shown_by_a_search():
    fleets = {
        "raider": fleet("germany", "north-sea", surface_a=2),
        "home": fleet("commonwealth", "north-sea", surface_a=3),
    }
    war = War(fleets=fleets, settings={"spotting": True}, seats=playing_umpires("global-war"))
    war.until("axis", "naval")
    (sealed,) = [event.action for event in war.events("fleet_sealed") if event.data.fleet == "home"]
    war.order(AXIS, "end_phase", side="axis", phase="naval")
    search = {"type": "attack_fleet", "data": {"turn": 1, "fleet": "raider", "target": "home"}, "dice": [1]}
    orders = {"insert": [{"before": war.last_action, **search}], "later_actions": "keep"}
    war.act("umpire", "issue_ruling", reason="Never sealed", void=[sealed], later_actions="keep")
    assert "turned over" in str(war.preview("umpire", orders))
    assert "would open a secret" in str(attempt(war.preview, "axis-umpire", orders))


def test_an_umpire_who_plays_rules_on_a_reveal_of_their_own_sides():
    war = next_war.War(seats=playing_umpires("next-war"))
    war.order("break_down", by="pact-staff", unit=next_war.POLES)
    assert war.events("cadre_revealed")
    war.act("pact-umpire", "issue_ruling", reason="Too soon", void=[war.last_action])
    again = {"before": war.last_action, "type": "break_down", "data": {**war.now, "unit": next_war.POLES}}
    assert war.preview("pact-umpire", {"insert": [again]}).differences
    war.act("pact-umpire", "issue_ruling", reason="It was not", overturn=war.last_action)
