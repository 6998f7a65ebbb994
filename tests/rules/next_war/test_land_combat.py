from itertools import product

import pytest

from rules.malformed import Malformed
from tests.support.next_war import AMERICANS, GERMANS, GUNS, POLES, RESERVE, RIFLES, TANKS, War, modifiers

EVEN = {"attackers": [RIFLES], "defenders": [AMERICANS]}
ONE_TO_ONE = {RIFLES: {"counter": "12B15"}}
BLIND = {"attackers": [RIFLES], "defenders": [RESERVE]}


@pytest.mark.parametrize(("dice", "drm", "modified"), [((2, 1), 3, 34), ((2, 3), 2, 33), ((6, 6), 1, 73)])
def test_each_drm_is_three_steps(dice, drm, modified):
    """NW-1, NW-4"""
    working = War(pieces=ONE_TO_ONE).order("attack", *dice, **EVEN, drm=drm)[0].data.working
    assert (working.faces, working.modified_roll) == (dice, modified)


def test_a_shift_adds_one_to_the_exact_ratio_and_asking_rolls_nothing():
    """NW-2, NW-4"""
    war = War()
    before = war.snapshot()
    odds = war.odds("attack", attackers=[TANKS], defenders=[GERMANS], shifts=1)
    assert (odds["value"], odds["column"], odds["stand_in"], war.snapshot()) == (
        "2.37:1",
        "3.37:1",
        True,
        before,
    )


@pytest.mark.parametrize(("die", "result"), [(3, "D"), (4, "D1")])
def test_a_further_die_decides_on_a_border(die, result):
    """NW-2: at 13 to 12, D reaches a little way into the roll of 13."""
    assert War().order("attack", 1, 3, die, **EVEN)[0].data.result == result


def test_a_loss_takes_stacked_artillery_with_it_and_earns_replacements_for_that_nation():
    """NW-18"""
    war = War(pieces=ONE_TO_ONE)
    war.order("attack", 2, 1, **EVEN)
    assert war.left(AMERICANS, "us-artillery", "us-hq") == [3, 1, 2]
    assert {nation: n for nation, n in war.view()["replacements"].items() if n} == {"us": 2}
    war.order("replace_step", unit=AMERICANS)
    assert war.left(AMERICANS) == [4]
    assert war.refused("replace_step", unit="us-artillery") == ("no_replacements", "NW-18")
    assert war.refused("attack", **EVEN) == ("already_attacked", "NW-4")


def test_a_city_behind_a_major_river_is_six_drms_and_engineers_and_the_first_turn_offset_it():
    """NW-12"""
    war = War()
    assert sum(modifiers(war.odds("attack", **EVEN, terrain="city", river="major")).values()) == 6 * 3
    helped = modifiers(war.odds("attack", **EVEN, support=["engineers"], first_turn=True))
    assert helped == {"assault engineers": -3, "first turn": -6}


def test_aircraft_alone_get_terrain_and_five_only():
    """NW-12, NW-19"""
    war, attack = War(), {"attackers": [TANKS], "airfield": "coast-field", "terrain": "woods"}
    war.order("report_unit", unit=TANKS, fatigue=2)
    assert modifiers(war.odds("attack", **attack, support=["engineers"])) == {
        "woods": 3,
        "aircraft alone": 15,
    }
    assert war.refused("attack", attackers=[TANKS], airfield="west-field") == ("no_target", "NW-12")
    war.order("attack", 1, 1, **attack)
    assert war.refused("fly_to", squadron="an-12", airfield="coast-field") == ("site_closed", "NW-19")
    war.order("repair_site", site="coast-field")
    war.order("fly_to", squadron="an-12", airfield="coast-field", unit="spetsnaz")
    assert war.piece("spetsnaz")["hex"] == "C2204"


def test_thirty_of_the_36_rolls_reveal_a_new_cadre():
    """NW-5"""
    hidden = []
    for dice in product(range(1, 7), repeat=2):
        war = War()
        war.order("lodge_cadre", by="nato-staff", unit=RESERVE, cadre=6)
        war.order("attack", *dice, **BLIND)
        if war.piece(RESERVE, "pact-staff")["cadre"] != 6:
            hidden.append(dice)
    assert hidden == [(1, 1), (1, 2), (1, 3), (6, 4), (6, 5), (6, 6)]


def test_a_hidden_cadre_shows_in_neither_the_odds_nor_the_public_working():
    """NW-5"""
    seen, kept = [], []
    for cadre in (4, 5):
        war = War()
        war.order("lodge_cadre", by="nato-staff", unit=RESERVE, cadre=cadre)
        prospects = war.prospects("attack", by="pact-staff", **BLIND)
        assert [modifiers(each["odds"]) for each in prospects] == [{}, {"cadre": -9}]
        events = war.order("attack", 1, 2, 6, **BLIND)
        public = [(e.text, e.data, e.dice) for e in events if e.audience == "everyone"]
        seen.append((prospects, public, len(events), war.view("pact-staff")))
        kept += [e.data.working.modified_roll for e in events if e.audience == "umpires"]
    assert seen[0] == seen[1]
    assert kept == [2, 5]  # 12, less six steps and less three.


def test_a_cadre_is_lodged_by_its_own_side_within_its_range_before_it_fights():
    """NW-5"""
    war = War()
    assert war.refused("lodge_cadre", by="pact-staff", unit=RESERVE, cadre=4)[0] == "forbidden"
    assert war.refused("lodge_cadre", unit=RESERVE, cadre=7) == ("wrong_cadre", "NW-5")
    war.order("attack", 1, 1, attackers=[POLES], defenders=[AMERICANS], drm=-3)
    assert war.refused("lodge_cadre", unit=POLES, cadre=4) == ("cadre_settled", "NW-5")


def test_disengagement_adds_attacks_and_lost_steps_and_takes_the_worst_of_the_rest():
    """NW-13"""
    war = War(pieces={TANKS: {"cadre": 4}})
    war.order("use_chemicals", hex="C2512")
    war.until("nato")
    war.order("report_unit", unit=RIFLES, fatigue=1, jammed=True)
    war.order("report_unit", unit=TANKS, fatigue=2)
    war.order("report_unit", unit=POLES, tactical=False)
    cuts = [{"type": "set_steps", "data": {"piece": key, "steps": 3}} for key in (RIFLES, TANKS)]
    war.act("umpire", "issue_ruling", reason="Losses", adjust=cuts)
    leaving = {"unit": GERMANS, "enemies": [RIFLES, TANKS, POLES], "to": "C2312"}
    odds = war.odds("disengage", **leaving)
    assert odds["column"] == "4:1"  # 13 and 19, against 8.
    assert modifiers(odds) == {
        "attacker's fatigue": 6,
        "attacker's lost steps": 6,
        "attacker's chemicals": 6,
        "attacker's EW": 3,
        "cadre": 6,
    }
    war.order("disengage", 6, 6, **leaving)
    assert (war.piece(GERMANS)["hex"], war.left(GERMANS, RIFLES)) == ("C2312", [4, 3])


def test_a_unit_that_loses_steps_in_disengaging_stays():
    """NW-13"""
    war = War("nato")
    war.order("disengage", 1, 1, unit=GERMANS, enemies=[RIFLES, TANKS], to="C2312")
    assert (war.piece(GERMANS)["hex"], war.left(GERMANS)) == ("C2412", [2])


def test_units_without_supply_or_ammo_or_shaken_cannot_stop_a_disengagement():
    """NW-13, NW-23"""
    war = War("nato", {TANKS: {"ammo": 0}})
    war.order("cut_supply", unit=RIFLES)
    war.order("shake_unit", unit=POLES, case="51.71")
    events = war.order("disengage", unit=GERMANS, enemies=[RIFLES, TANKS, POLES])
    assert [(event.type, event.dice) for event in events] == [("disengaged_freely", ())]


def test_without_ammo_only_the_pact_attacks_and_it_pays():
    """NW-15"""
    dry = {RIFLES: {"ammo": 0, "counter": "12B15"}, AMERICANS: {"ammo": 0}}
    war = War(pieces=dry, base_game={"no_ammo_drm": 1, "no_ammo_steps": 1})
    (attack, *_) = war.order("attack", 3, 3, **EVEN)
    assert ("case 8.46" in attack.text, attack.data.working.modified_roll, war.left(RIFLES)) == (
        True,
        36,
        [3],
    )
    war.until("nato")
    assert war.refused("attack", attackers=[AMERICANS], defenders=[RIFLES]) == ("no_ammo", "NW-15")


@pytest.mark.parametrize(("die", "shaken"), [(2, True), (3, False)])
def test_case_51_21_shakes_on_one_or_two(die, shaken):
    """NW-23"""
    war = War()
    war.order("shake_unit", die, unit=TANKS, case="51.21")
    assert war.piece(TANKS)["shaken"] is shaken


def test_a_shaken_unit_gives_no_wave_assault_and_has_no_support():
    """NW-23"""
    war = War()
    assert modifiers(war.odds("attack", **EVEN, wave=[TANKS])) == {"wave assault": -3}
    war.order("shake_unit", unit=TANKS, case="51.71")
    assert war.refused("attack", **EVEN, wave=[TANKS]) == ("shaken", "NW-23")
    assert war.refused("attack", attackers=[TANKS], defenders=[GERMANS], support=[GUNS]) == (
        "shaken",
        "NW-23",
    )


def test_helicopters_attack_alone_and_take_the_losses():
    """NW-23"""
    war = War()
    war.order("attack", 6, 6, helicopters=["hinds"], defenders=[AMERICANS])
    assert war.left("hinds") == [0]


def test_an_attack_is_for_its_own_side_phase_and_turn():
    war = War()
    assert war.refused("attack", by="nato-staff", **EVEN)[0] == "forbidden"
    assert war.refused("attack", attackers=[RIFLES], defenders=[TANKS])[0] == "wrong_side"
    assert war.refused("attack", attackers=[AMERICANS], defenders=[TANKS])[0] == "wrong_phase"
    assert war.refused("attack", **EVEN, turn=2)[0] == "wrong_turn"
    with pytest.raises(Malformed, match=r"data\.attackers: .* named twice"):
        war.order("attack", attackers=[RIFLES, RIFLES], defenders=[GERMANS])
    with pytest.raises(Malformed, match=r"dice\.0"):
        war.order("attack", 7, 1, **EVEN)


def test_a_ruling_that_corrects_the_terrain_rereads_the_same_dice():
    war = War(pieces=ONE_TO_ONE)
    war.order("attack", 2, 1, **EVEN)
    war.act("umpire", "issue_ruling", reason="It is a city", amend={war.last_action: {"terrain": "city"}})
    assert war.left(AMERICANS, "us-artillery") == [4, 2]
