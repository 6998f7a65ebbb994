import pytest

from tests.support.global_war import ALLIES, AXIS, War, fleet

RAID = {"engagement": "raider"}


def at_sea(raider=None, convoy=None, **settings):
    fleets = {
        "raider": fleet("germany", "north-sea", **raider or {"asw": 2, "surface_b": 3}),
        "convoy": fleet("commonwealth", "atlantic", **convoy or {"asw": 2, "submarine": 3}),
        "wolfpack": fleet("germany", "north-sea", submarine=1),
    }
    return War(fleets=fleets, settings=settings)


def attack(war, dice=(), fleet="raider", **more):
    return war.order(AXIS, "attack_fleet", dice, fleet=fleet, target="convoy", **more)


def fire(war, seat, die):
    return war.order(seat, "fire", [die], **RAID)[0].data


def after_first_segment(die):
    war = at_sea()
    attack(war)
    war.order(ALLIES, "stand_and_fight", **RAID)
    fire(war, AXIS, die)
    return war


def test_only_carriers_and_asw_fight_the_first_segment():
    """GW-10"""
    war = at_sea({"surface_a": 1, "asw": 2, "surface_b": 3}, {"asw": 1, "submarine": 6})
    attack(war)
    assert war.refused(AXIS, "fire", **RAID) == ("out_of_turn", "GW-10")
    assert war.refused(AXIS, "stand_and_fight", **RAID) == ("forbidden", "GW-10")
    war.order(ALLIES, "stand_and_fight", **RAID)
    assert fire(war, AXIS, 1).working.value == "+2"


def test_a_fleet_that_refuses_battle_takes_a_transit_attack_and_is_then_safe():
    """GW-10"""
    war = at_sea()
    attack(war)
    assert war.refused(ALLIES, "retreat_fleet", **RAID, to="north-sea") == ("no_refuge", "GW-10")
    war.order(ALLIES, "retreat_fleet", **RAID, to="london")
    fired = fire(war, AXIS, 6)
    assert (fired.working.table, fired.working.value) == ("Transit attack", "2")
    assert war.refused(ALLIES, "lose_ships", **RAID, ships={"asw": 2}) == ("wrong_total", "GW-10")
    war.order(ALLIES, "lose_ships", **RAID, ships={"submarine": 1})
    assert war.ships("convoy") == {"asw": 2, "submarine": 2}
    assert war.refused(AXIS, "attack_fleet", fleet="wolfpack", target="convoy") == ("withdrawn", "GW-10")
    attack(war.until("axis", "naval", turn=2))


def test_the_attacker_may_break_off_and_the_defender_may_refuse_the_second_segment():
    """GW-11"""
    for close in (False, True):
        war = after_first_segment(5)
        war.order(ALLIES, "lose_ships", **RAID, ships={"submarine": 1})
        war.order(AXIS, "close_in", **RAID, close=close)
        assert war.awaited() == (("allies", "second_choice") if close else ("axis", "phase"))
    war.order(ALLIES, "retreat_fleet", **RAID, to="london")
    assert war.awaited() == ("axis", "parting_fire")


@pytest.mark.parametrize(("closing_die", "gunnery", "loser"), [(1, "+1", "allies"), (6, "+0", "axis")])
def test_the_greater_loser_over_both_segments_retreats_freely_and_a_tie_goes_against_the_attacker(
    closing_die, gunnery, loser
):
    """GW-11: the convoy loses 1 to the air strike and each side 1 to gunnery. Closing costs 0 or 1."""
    war = after_first_segment(5)
    war.order(ALLIES, "lose_ships", **RAID, ships={"submarine": 1})
    war.order(AXIS, "close_in", **RAID, close=True)
    war.order(ALLIES, "stand_and_fight", **RAID)
    closing = fire(war, ALLIES, closing_die)
    assert (closing.working.table, closing.working.value) == ("Transit attack", "2")
    if closing.losses:
        war.order(AXIS, "lose_ships", **RAID, ships={"asw": 1})
    assert war.view()["fleets"]["raider"]["hex"] == "atlantic"
    assert fire(war, AXIS, 3).working.value == gunnery
    war.order(AXIS, "lose_ships", **RAID, ships={"surface_b": 1})
    war.order(ALLIES, "lose_ships", **RAID, ships={"submarine": 1})
    assert war.awaited() == (loser, "retreat")
    war.order(f"{loser}-staff", "retreat_fleet", **RAID, to="mediterranean")
    assert war.awaited() == ("axis", "phase")


@pytest.mark.parametrize(
    ("convoy", "through", "to", "watched"),
    [
        ({"surface_b": 2}, ["kiel", "north-sea"], "kiel", False),
        ({"surface_a": 1}, ["kiel", "north-sea"], "kiel", True),
        ({"surface_b": 2}, ["atlantic"], "mediterranean", True),
    ],
)
def test_surface_b_controls_only_its_own_hex(convoy, through, to, watched):
    """GW-9"""
    war = at_sea(convoy=convoy)
    war.order(AXIS, "move_fleet", fleet="raider", through=through, to=to)
    assert war.awaited() == (("allies", "intercept") if watched else ("axis", "phase"))
    if watched:
        assert war.order(ALLIES, "intercept", [6], **RAID, fleet="convoy")[-1].data.losses == {"raider": 1}


def test_commonwealth_ships_stay_at_sea_only_with_a_us_unit():
    """GW-9"""
    fleets = {"convoy": fleet("commonwealth", "atlantic", asw=1), "escort": fleet("usa", "new-york", asw=1)}
    war = War(fleets=fleets).until("allies", "naval")
    assert war.refused(ALLIES, "end_phase", side="allies", phase="naval") == ("still_at_sea", "GW-9")
    war.order(ALLIES, "move_fleet", fleet="escort", to="atlantic")
    war.order(ALLIES, "end_phase", side="allies", phase="naval")


@pytest.mark.parametrize(("per_pip", "highest"), [(0, 2), (5, 3), (2, 4)])
@pytest.mark.parametrize("die", range(1, 7))
def test_a_fleet_is_hidden_until_spotted_on_one_or_two(per_pip, highest, die):
    """GW-12"""
    war = at_sea(spotting=True, searchers_per_pip=per_pip)
    attack(war, [die])
    if die <= highest:
        assert (war.ships("convoy", AXIS), war.awaited()) == (
            {"asw": 2, "submarine": 3},
            ("allies", "first_choice"),
        )
    else:
        assert (war.ships("convoy", AXIS), war.ships("raider", ALLIES), war.awaited()[1]) == (
            None,
            None,
            "phase",
        )


def test_a_searcher_tries_again_while_it_has_movement_and_spotting_in_the_hex_skips_the_first_segment():
    """GW-12"""
    war = at_sea(spotting=True, fleet_movement=2)
    for _ in range(3):
        attack(war, [3], fleet="wolfpack")
    assert war.refused(AXIS, "attack_fleet", fleet="wolfpack", target="convoy") == ("no_movement", "GW-12")
    attack(war, [6])
    attack(war, [2], enter_hex=True)
    assert war.awaited() == ("allies", "second_choice")
    war.order(ALLIES, "stand_and_fight", **RAID)
    assert war.awaited() == ("axis", "gunnery")


@pytest.mark.parametrize(("die", "fired"), [(2, True), (3, False)])
def test_a_transit_attack_must_spot_too_and_fleets_are_hidden_again_in_the_next_phase(die, fired):
    """GW-12"""
    war = at_sea(spotting=True)
    war.order(AXIS, "move_fleet", fleet="raider", through=["atlantic"], to="mediterranean")
    war.order(ALLIES, "intercept", [die, 1] if fired else [die], **RAID, fleet="convoy")
    assert (bool(war.events("fleet_fired")), bool(war.ships("raider", ALLIES))) == (fired, fired)
    assert war.until("axis", "air").ships("raider", ALLIES) is None


def test_ships_change_fleets_only_in_one_hex_and_never_empty_one():
    war = at_sea(spotting=True)
    war.order(AXIS, "transfer_ships", fleet="raider", to="wolfpack", ships={"asw": 2})
    assert war.refused(ALLIES, "split_fleet", fleet="convoy", to="decoy", ships={"asw": 1}) == (
        "wrong_phase",
        "GW-12",
    )
    everything = {"fleet": "raider", "to": "wolfpack", "ships": {"surface_b": 3}}
    assert war.refused(AXIS, "transfer_ships", **everything)[0] == "fleet_emptied"
    war.order(AXIS, "move_fleet", fleet="raider", to="kiel")
    assert war.refused(AXIS, "merge_fleets", fleet="raider", to="wolfpack")[0] == "not_stacked"
    war.order(AXIS, "move_fleet", fleet="wolfpack", to="kiel")
    war.order(AXIS, "merge_fleets", fleet="raider", to="wolfpack")
    assert war.ships("wolfpack") == {"asw": 2, "surface_b": 3, "submarine": 1}
    assert war.refusal("umpire", "change_settings", settings={"spotting": False}).code == "fixed_setting"
