import pytest

from tests.support.global_war import ALLIES, AXIS, War, french, german, nations, soviet

VETERANS = nations(ussr={"war": "full", "turns_of_combat": 3, "unbuilt": {}}, usa={"turns_of_combat": 3})


def eastern_front(second_stack=6, minsk=None, **scenario):
    stacks = {
        "prussia": german(infantry=10),
        "warsaw": german(infantry=second_stack - 2, mechanized=2),
        "minsk": minsk or soviet(infantry=10),
    }
    return War(stacks=stacks, **scenario).until("axis", "combat")


@pytest.mark.parametrize(("second_stack", "attack", "counterattack"), [(6, "+6", "+0"), (5, "+5", "+1")])
def test_the_published_counterattacks(second_stack, attack, counterattack):
    """GW-5"""
    war = eastern_front(second_stack)
    war.attack("minsk", "prussia", "warsaw", die=4)
    assert war.events("attack_rolled")[0].data.working.column == attack
    assert (war.units("minsk"), war.awaited()) == (soviet(infantry=6), ("allies", "counterattack"))
    assert war.labels() == ["Counterattack Prussia at +0", f"Counterattack Warsaw at {counterattack}"]
    (rolled, *_) = war.order(ALLIES, "counterattack", [6], hex="minsk", stack="warsaw")
    assert rolled.data.working.column == counterattack


def test_each_choice_is_its_owners_and_comes_in_its_order():
    """GW-5"""
    war = eastern_front(minsk=soviet(infantry=7, fort=3))
    war.attack("minsk", "prussia", "warsaw", die=4)
    assert war.refused(AXIS, "take_losses", hex="minsk", units=soviet(infantry=4)) == ("forbidden", "GW-5")
    assert war.refused(ALLIES, "take_losses", hex="minsk", units=soviet(fort=3)) == ("wrong_total", "GW-5")
    war.order(ALLIES, "take_losses", hex="minsk", units=soviet(infantry=2, fort=2))
    assert war.refused(ALLIES, "retreat", hex="minsk", to="moscow") == ("out_of_turn", "GW-5")
    assert war.refused(AXIS, "end_phase", side="axis", phase="combat") == ("combat_unfinished", "GW-5")
    war.order(ALLIES, "counterattack", [4], hex="minsk", stack="warsaw")
    assert war.awaited() == ("axis", "attacker_losses")
    assert war.view(ALLIES)["awaited"][0]["options"] == []
    war.act("umpire", "take_losses", {"turn": 1, "hex": "minsk", "units": german(infantry=1)}, (), AXIS)
    assert war.refused(ALLIES, "retreat", hex="minsk", to="warsaw") == ("no_refuge", "GW-5")
    assert war.refused(ALLIES, "retreat", hex="minsk") == ("no_refuge", "GW-5")
    war.order(ALLIES, "retreat", hex="minsk", to="moscow")
    war.order(AXIS, "advance", hex="minsk", stacks={"warsaw": german(infantry=3, mechanized=2)})
    assert (war.units("moscow"), war.units("minsk")) == (soviet(infantry=5), german(infantry=3, mechanized=2))
    assert (war.nation("ussr")["lost"], war.nation("germany")["lost"]) == (5, 1)
    assert war.view()["hexes"]["minsk"]["holder"] == "axis"


def test_an_overrun_is_counterattacked_even_with_no_survivors():
    """GW-5, GW-7"""
    stacks = {"prussia": german(mechanized=10), "minsk": soviet(infantry=2)}
    war = War(stacks=stacks, nations=VETERANS).until("axis", "land")
    overrun = {"hex": "minsk", "origin": "prussia"}
    assert war.refused(AXIS, "declare_overrun", **overrun, units=german(mechanized=6)) == ("too_weak", "GW-5")
    war.order(AXIS, "declare_overrun", **overrun, units=german(mechanized=10))
    assert war.refused(ALLIES, "order_defence", stand_fast=["minsk"]) == ("cannot_stand_fast", "GW-7")
    war.order(AXIS, "roll_attack", [6], hex="minsk")
    assert (war.units("minsk"), war.labels()) == (None, ["Counterattack Prussia at +0"])
    war.order(ALLIES, "counterattack", [4], hex="minsk", stack="prussia")
    assert (war.units("prussia"), war.awaited()) == (german(mechanized=9), ("axis", "advance"))


def test_a_stack_with_no_way_out_is_destroyed():
    stacks = {"ruhr": german(infantry=10), "paris": german(infantry=1), "metz": french(infantry=5)}
    war = War(stacks=stacks).until("axis", "combat")
    war.attack("metz", "ruhr", die=4)
    war.order(ALLIES, "counterattack", [1], hex="metz", stack="ruhr")
    assert (war.nation("france")["lost"], war.awaited()) == (5, ("axis", "advance"))


def test_a_point_attacks_once_and_only_next_door():
    stacks = {
        "ruhr": german(infantry=4),
        "metz": french(fort=1),
        "brussels": french(fort=1),
        "paris": french(fort=1),
    }
    war, three = War(stacks=stacks).until("axis", "combat"), {"ruhr": german(infantry=3)}
    assert war.refused(AXIS, "declare_attack", hex="paris", stacks=three)[0] == "not_adjacent"
    war.order(AXIS, "declare_attack", hex="metz", stacks=three)
    assert war.refused(AXIS, "declare_attack", hex="brussels", stacks=three)[0] == "already_attacking"
    war.order(AXIS, "close_attacks")
    one = {"ruhr": german(infantry=1)}
    assert war.refused(AXIS, "declare_attack", hex="brussels", stacks=one) == ("out_of_turn", "GW-6")


def test_standing_fast_costs_one_more_and_holds_the_hex():
    """GW-6"""
    war = eastern_front(nations=VETERANS)
    war.declare("minsk", "prussia", "warsaw")
    assert war.refused(ALLIES, "order_defence", stand_fast=["minsk"]) == ("out_of_turn", "GW-6")
    war.order(AXIS, "close_attacks")
    assert war.refused(AXIS, "roll_attack", hex="minsk") == ("out_of_turn", "GW-5")
    war.order(ALLIES, "order_defence", stand_fast=["minsk"])
    war.order(AXIS, "roll_attack", [4], hex="minsk")
    war.order(ALLIES, "counterattack", [1], hex="minsk", stack="warsaw")
    assert (war.units("minsk"), war.awaited()) == (soviet(infantry=5), ("axis", "phase"))


@pytest.mark.parametrize("stand_fast", [True, False])
def test_those_who_die_standing_fast_bar_the_advance_and_are_never_rebuilt(stand_fast):
    """GW-6, GW-7"""
    war = eastern_front(minsk=soviet(infantry=2), nations=VETERANS)
    war.attack("minsk", "prussia", die=6, stand_fast=stand_fast)
    war.order(ALLIES, "counterattack", [1], hex="minsk", stack="prussia")
    assert (war.units("minsk"), war.awaited()[1]) == (None, "phase" if stand_fast else "advance")
    war.until("allies", "production")
    rebuild = {"nation": "ussr", "kind": "infantry", "points": 1, "hex": "moscow"}
    if stand_fast:
        assert war.refused(ALLIES, "build", **rebuild) == ("annihilated", "GW-7")
    else:
        assert war.order(ALLIES, "build", **rebuild)


def test_a_nation_stands_fast_only_after_three_full_turns_of_land_combat():
    """GW-7"""
    war = War(stacks={"ruhr": german(infantry=5), "metz": french(infantry=5)})
    for turn in (1, 2, 3):
        war.until("axis", "combat", turn).attack("metz", "ruhr", die=1)
        assert war.refused(ALLIES, "order_defence", stand_fast=["metz"]) == ("cannot_stand_fast", "GW-7")
        war.order(ALLIES, "counterattack", [1], hex="metz", stack="ruhr")
    war.until("axis", "combat", 4).attack("metz", "ruhr", die=1, stand_fast=True)
    assert war.nation("france")["annihilated"] == {"infantry": 1}


def test_nobody_stands_fast_on_a_small_island():
    """GW-7"""
    stacks = {"manchuria": {"japan": {"infantry": 5}}, "wake": {"usa": {"fort": 2}}}
    hexes = {"manchuria": {}, "wake": {"terrain": "small_island"}}
    war = War(stacks=stacks, hexes=hexes, nations=VETERANS).until("axis", "combat")
    war.declare("wake", "manchuria")
    war.order(AXIS, "close_attacks")
    assert war.refused(ALLIES, "order_defence", stand_fast=["wake"]) == ("cannot_stand_fast", "GW-7")
    assert war.awaited() == ("axis", "attack")


def test_an_owners_table_takes_over_from_the_stand_in():
    war = eastern_front()
    assert war.view()["tables"]["land"]["stand_in"]
    table = {"title": "Errata", "dice": "1d6", "axis": "differential", "columns": ["+0"], "first_roll": 1}
    war.act("umpire", "load_table", name="land", table=table | {"rows": [["7"]] * 6, "results": ["7"]})
    assert [
        (each["result"], each["chance"]) for each in war.ask(AXIS, "attack_odds", differential=6)["chances"]
    ] == [("7", "1")]
    war.attack("minsk", "prussia", "warsaw", die=4)
    assert war.units("minsk") == soviet(infantry=3)
