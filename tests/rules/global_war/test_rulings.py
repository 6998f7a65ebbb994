from contextlib import suppress
from random import Random

import pytest

from rules.malformed import Malformed
from rules.refusals import Refused
from rules.testing.random_play import random_ruling
from tests.support.global_war import ALLIES, AXIS, SAMPLE, War, fleet, french, german, soviet
from tests.support.random_play import random_move


def adjust(war, action, /, **data):
    war.act("umpire", "issue_ruling", reason="To match the map", adjust=[{"type": action, "data": data}])


def test_an_umpire_sets_what_the_map_shows():
    war = War(stacks={"ruhr": german(infantry=2)}, fleets={"raider": fleet("germany", "kiel", asw=1)})
    adjust(war, "set_stack", hex="ruhr", units=german(infantry=1, fort=3))
    adjust(war, "set_ships", fleet="raider", ships={"submarine": 2})
    adjust(war, "set_war", nation="usa", war="limited", enemies=["japan"])
    adjust(war, "set_stance", region="spain", stance="pro_axis")
    adjust(war, "set_holder", hex="paris", holder="axis")
    assert (war.units("ruhr"), war.ships("raider")) == (german(infantry=1, fort=3), {"submarine": 2})
    assert (war.nation("usa")["war"], war.nation("usa")["at_war_with"]) == ("limited", ["japan"])
    assert (war.view()["regions"]["spain"]["stance"], war.nation("france")["production"]) == ("pro_axis", 0)
    adjust(war, "set_ledger", nation="usa", lost=10)
    assert war.nation("usa")["war"] == "full"
    seven_forts = {"type": "set_stack", "data": {"hex": "truk", "units": {"japan": {"fort": 7}}}}
    assert "GW-13" in war.refusal("umpire", "issue_ruling", reason="More", adjust=[seven_forts]).detail


def test_a_corrected_die_carries_through_losses_that_had_no_choice():
    war = War(stacks={"ruhr": german(infantry=10), "metz": french(infantry=5)}).until("axis", "combat")
    war.attack("metz", "ruhr", die=1)
    roll = war.last_action
    war.order(ALLIES, "counterattack", [1], hex="metz", stack="ruhr")
    war.act("umpire", "issue_ruling", reason="It was a 4", data={"dice": {roll: [4]}})
    assert (war.nation("france")["lost"], war.units("paris")) == (4, french(infantry=1))
    assert war.awaited() == ("axis", "advance")


def test_voiding_a_naval_attack_refloats_its_losses():
    fleets = {
        "raider": fleet("germany", "north-sea", asw=4),
        "convoy": fleet("commonwealth", "london", submarine=1),
    }
    war = War(fleets=fleets)
    war.order(AXIS, "attack_fleet", fleet="raider", target="convoy")
    attack = war.last_action
    war.order(ALLIES, "stand_and_fight", engagement="raider")
    war.order(AXIS, "fire", [6], engagement="raider")
    assert (list(war.view()["fleets"]), war.awaited()) == (["raider"], ("axis", "phase"))
    war.act("umpire", "issue_ruling", reason="Out of range", void=[attack])
    assert (war.ships("convoy"), war.nation("commonwealth")["lost"]) == ({"submarine": 1}, 0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 5))
def test_random_play_and_rulings_never_leave_a_choice_that_nobody_can_make(seed):
    random = Random(seed)
    war = War(stacks=SAMPLE["stacks"], fleets=SAMPLE["fleets"], settings={"spotting": seed % 2 == 0})
    quiet = (
        "take_back",
        "raise_dispute",
        "withdraw_dispute",
        "report_sea_supply",
        "split_fleet",
        "merge_fleets",
    )
    for move in range(250):
        war.act(*random_move(war, random, [AXIS, ALLIES], avoid=quiet))
        if move % 12 == 11:
            events = [event.model_dump(mode="json") for event in war.events()[-60:]]
            with suppress(Refused, Malformed):
                war.act("umpire", "issue_ruling", random_ruling(random, events))
        view = war.view()
        assert view["awaited"] or view["phase"] == "over"
        assert all(wait["options"] for wait in view["awaited"])
    assert war.events("counterattack_rolled")
    assert war.events("ruling_issued")


def test_voiding_an_attack_undoes_its_violation_and_lets_it_be_declared_again():
    """GW-14"""
    war = War(stacks={"prussia": german(infantry=10), "minsk": soviet(infantry=2)}).until("axis", "combat")
    declaration = war.attack("minsk", "prussia", die=6)
    war.order(ALLIES, "counterattack", [1], hex="minsk", stack="prussia")
    war.order(AXIS, "advance", hex="minsk", stacks={"prussia": german(infantry=10)})
    assert war.nation("ussr")["war"] == "full"
    war.act("umpire", "issue_ruling", reason="Out of supply", void=[declaration])
    assert (war.nation("ussr")["war"], war.view()["regions"]["russia"]["violated_by"]) == ("peace", [])
    war.declare("minsk", "prussia")
    assert war.awaited() == ("axis", "declared")


def test_a_violation_lapses_when_a_ruling_leaves_nobody_to_make_it():
    """GW-8"""
    war = War(stacks={"paris": french(infantry=3)}).until("allies", "land")
    centres = war.view()["victory"]
    war.move("paris", "metz")
    first = war.last_action
    war.move("metz", "brussels")
    assert war.view()["victory"]["axis"] == centres["axis"] + 1
    war.act("umpire", "issue_ruling", reason="They never left", void=[first])
    assert (war.view()["victory"], war.view()["regions"]["belgium"]["stance"]) == (centres, "neutral")


def test_a_corrected_die_cannot_leave_losses_that_nobody_took():
    stacks = {"ruhr": german(infantry=5, mechanized=5), "metz": french(infantry=2)}
    war = War(stacks=stacks).until("axis", "combat")
    war.attack("metz", "ruhr", die=6)
    war.order(ALLIES, "counterattack", [1], hex="metz", stack="ruhr")
    ruling = {"reason": "It was a 6", "dice": {war.last_action: [6]}}
    war.order(AXIS, "advance", hex="metz", stacks={"ruhr": german(infantry=3)})
    advance = war.last_action
    war.until("allies", "naval")
    assert (
        "Metz in turn 1 would lack its attacker losses"
        in war.refusal("umpire", "issue_ruling", ruling).detail
    )
    losses = {"turn": 1, "hex": "metz", "units": german(infantry=2)}
    war.act(
        "umpire", "issue_ruling", ruling, insert=[{"before": advance, "type": "take_losses", "data": losses}]
    )
    assert (war.nation("germany")["lost"], war.units("metz")) == (2, german(infantry=3))
