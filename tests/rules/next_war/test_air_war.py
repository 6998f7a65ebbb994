from fractions import Fraction
from itertools import combinations

import pytest

from rules.malformed import Malformed
from tests.support.next_war import AMERICANS, GERMANS, RIFLES, War, modifiers

MIGS = ["mig-23-a", "mig-23-b"]
EVEN = {"squadrons": ["mig-23-a"], "enemies": ["f-15"]}


def test_a_group_is_the_sum_of_its_squadrons():
    """NW-6"""
    war = War("air")

    def differentials(*squadrons):
        return [
            each["odds"]["value"]
            for each in war.prospects("fight_in_the_air", squadrons=squadrons, enemies=MIGS)
        ]

    assert (differentials("f-15", "f-4"), differentials("f-15")) == (["+2", "-2"], ["-6", "+6"])


def test_adding_a_squadron_never_lowers_a_groups_odds_or_raises_its_enemys():
    """NW-3, NW-6"""
    war, pool = War("air"), {"f-4", "f-15", "f-104", "a-10", "c-130"}

    def at_least(group):
        results = ["-", "d", "1", "1d", "2"]
        return [
            [
                sum(Fraction(c["chance"]) for c in each["odds"]["chances"] if c["result"] in results[n:])
                for n in range(5)
            ]
            for each in war.prospects("fight_in_the_air", squadrons=group, enemies=MIGS)
        ]

    for group in (group for size in range(1, 5) for group in combinations(sorted(pool), size)):
        ours, theirs = at_least(group)
        for more, less in (at_least([*group, extra]) for extra in pool - set(group)):
            assert all(a <= b for a, b in zip(ours + less, more + theirs, strict=True))


def test_both_results_apply_and_the_side_with_more_casualties_aborts():
    """NW-6: a pilot DRM makes 25 into 35, which destroys a step. The enemy only damages one."""
    war = War("air", {"f-15": {"air": 12}})
    (fought, *_) = war.order("fight_in_the_air", 2, 5, 2, 5, **EVEN, pilot_drm=1)
    assert [group.working.modified_roll for group in fought.data.groups] == [35, 25]
    states = [
        [war.piece(key)[each] for each in ("left", "damaged", "aborted")] for key in ("mig-23-a", "f-15")
    ]
    assert states == [[2, True, False], [1, False, True]]
    assert war.refused("fight_in_the_air", **EVEN) == ("aborted", "NW-6")


@pytest.mark.parametrize(("die", "side"), [(3, "pact"), (4, "nato")])
def test_a_die_breaks_a_tie(die, side):
    """NW-6"""
    war = War("air", {"f-15": {"air": 12}})
    assert war.order("fight_in_the_air", 4, 4, 4, 4, die, **EVEN)[0].data.aborts == side


def test_the_squadron_named_first_takes_the_losses():
    """NW-6"""
    war = War("air")
    war.order("fight_in_the_air", 1, 1, 5, 5, squadrons=["f-4", "f-15"], enemies=MIGS)
    assert war.left("f-4", "f-15") == [1, 2]


@pytest.mark.parametrize(
    ("bloodier", "edge", "steps"), [(False, False, [0, 0]), (True, False, [3, 3]), (True, True, [3, 6])]
)
def test_the_options_add(bloodier, edge, steps):
    """NW-7"""
    war = War("air", settings={"bloodier_air_war": bloodier, "nato_air_edge": edge})
    assert [
        sum(modifiers(each["odds"]).values()) for each in war.prospects("fight_in_the_air", **EVEN)
    ] == steps


def test_up_to_three_squadrons_add_their_strengths_and_a_fourth_is_refused():
    """NW-8"""
    war, three = War(), ["su-17", "tu-16", "hinds"]
    odds = war.odds("strike_ground", squadrons=three, target=GERMANS, drm=1)
    assert (odds["column"], modifiers(odds)) == ("12", {"DRMs": 6})
    with pytest.raises(Malformed, match=r"data\.squadrons: list should have at most 3"):
        war.order("suppress_flak", squadrons=[*three, "mig-23-a"], target=GERMANS)


def test_a_target_is_struck_again_and_its_losses_earn_no_replacements():
    """NW-8, NW-18"""
    war = War()
    for _ in range(2):
        war.order("strike_ground", 6, 6, squadrons=["su-17"], target=GERMANS)
    assert (war.left(GERMANS), war.view()["replacements"]["west-german"]) == ([2], 0)


def test_only_suppression_is_flown_in_the_enemys_phase():
    """NW-8"""
    war, mission = War(), {"squadrons": ["a-10"], "target": RIFLES}
    assert war.refused("strike_ground", **mission) == ("wrong_phase", "NW-8")
    war.order("suppress_flak", 6, 6, by="nato-staff", **mission)
    assert war.refused("fire_flak", unit=RIFLES, target="a-10") == ("suppressed", "NW-8")


def test_good_flak_spends_ammo_in_supply_and_c_flak_spends_none():
    """NW-16"""
    war = War()
    for unit in ("us-hawks", "us-hawks", AMERICANS):
        war.order("fire_flak", 1, unit=unit, target="su-17")
    assert [war.piece(key)["flak_ammo"] for key in ("us-hawks", AMERICANS)] == [0, 2]
    assert war.refused("fire_flak", unit="us-hawks", target="su-17") == ("no_ammo", "NW-16")


def test_a_pact_division_without_flak_ammo_fires_as_c_but_keeps_range_0_against_helicopters():
    """NW-23"""
    war = War(pieces={RIFLES: {"flak_ammo": 1}})
    fired = [war.order("fire_flak", 1, unit=RIFLES, target="a-10", range=1)[0] for _ in range(2)]
    assert [event.data.working.column for event in fired] == ["B", "C"]
    assert war.refused("fire_flak", unit=RIFLES, target="cobras", range=1) == ("out_of_range", "NW-23")


def test_a_raid_through_b_flak_loses_two_on_a_four():
    """NW-11"""
    war = War(pieces={"us-hawks": {"counter": "0B1"}})
    war.order("raid", 4, team="spetsnaz", site="west-field")
    assert (war.left("spetsnaz"), war.piece("west-field")["damaged"]) == ([1], True)


def test_chemicals_close_an_airfield_until_the_pacts_next_phase():
    """NW-19"""
    war, closed = War(), []
    war.order("use_chemicals", hex="C2110")
    assert war.refused("fight_in_the_air", **EVEN) == ("site_closed", "NW-19")
    for phase in ("nato", "air", "pact"):
        war.until(phase)
        closed.append(war.piece("west-field")["closed"])
    assert closed == [True, True, False]
