from fractions import Fraction

import pytest

from tests.support.next_war import RIFLES, War, chances

PORT, FIELD = "N3020", "N3321"
SHOT = {"ships": ["cruiser", "missile-boats"], "target": "destroyers"}  # 20 against 5 is +15.


def in_contact(pieces=None):
    """The Pact's warships have entered NATO's port, and all there are spotted."""
    war = War(
        "nato",
        {
            key: {"hex": "N3120"} | (pieces or {}).get(key, {})
            for key in ("destroyers", "minelayer", "u-boat")
        },
    )
    war.until("pact")
    war.order("move_ships", ships=SHOT["ships"], to=PORT)
    war.until("nato")
    war.order("move_ships", 1, ships=["destroyers", "minelayer", "u-boat"], to=PORT)
    return war


@pytest.mark.parametrize(
    ("ew", "miss", "hit"),
    [(0, (1, 2), (1, 3)), (1, (2, 2), (2, 3)), (2, (2, 6), (3, 1)), (3, (3, 5), (3, 6))],
)
def test_a_step_is_lost_from_the_threshold_of_the_targets_ew(ew, miss, hit):
    """NW-9"""
    war = in_contact({"destroyers": {"ew": ew}})
    war.order("fight_at_sea", *miss, **SHOT)
    assert war.left("destroyers") == [3]
    war.order("fight_at_sea", *hit, 1, 1, **SHOT)
    assert war.left("destroyers") == [2]


def test_a_critical_hit_sinks():
    """NW-9"""
    war = in_contact()
    assert chances(war.prospects("fight_at_sea", **SHOT)[0])["a step lost"] == Fraction(19, 36)
    war.order("fight_at_sea", 6, 6, 6, 6, **SHOT)
    assert war.left("destroyers") == [0]


def test_ships_are_searched_twice_if_the_first_misses_and_seen_at_once_if_not():
    """NW-20"""
    for dice, rolled in (((4, 3), [4, 3]), ((3,), [3, None])):
        war = War()
        _, *searches = war.order("move_ships", *dice, ships=["cruiser"], to=PORT, search_zone=True)
        assert ([each.data.die for each in searches], war.piece("cruiser")["spotted"]) == (rolled, True)


def test_combat_needs_a_spotted_ship_within_a_hex():
    """NW-20"""
    assert War().refused("fight_at_sea", **SHOT) == ("not_spotted", "NW-20")
    assert in_contact().refused("fight_at_sea", **SHOT, range=2) == ("out_of_range", "NW-20")


def test_the_log_gives_the_hexes_of_a_round_and_guesses_no_distance():
    war = War()
    war.order("search_ships", 1, targets=["destroyers"])
    apart, *_ = war.order("fight_at_sea", 1, 1, **SHOT)
    together, *_ = in_contact().order("fight_at_sea", 1, 1, **SHOT)
    assert apart.text.endswith("fight a round between N3620 and N3020.")
    assert together.text.endswith("fight a round in one hex.")


def test_after_a_round_the_mover_goes_on_spotted_and_the_other_side_leaves_by_two():
    """NW-20"""
    war, away = in_contact(), {"ships": ["cruiser"], "to": "N3220"}
    assert war.refused("disengage_ships", **away) == ("not_engaged", "NW-20")
    war.order("fight_at_sea", 1, 1, **SHOT)
    assert war.refused("move_ships", ships=["destroyers"], to="N3019") == ("engaged", "NW-20")
    assert war.refused("disengage_ships", **away, hexes=1) == ("wrong_distance", "NW-20")
    war.order("disengage_ships", **away, hexes=2)
    war.order("disengage_ships", ships=["destroyers"], to="N3019", hexes=1)
    assert [(war.piece(key)["hex"], war.piece(key)["spotted"]) for key in ("cruiser", "destroyers")] == [
        ("N3220", True),
        ("N3019", True),
    ]


def test_land_units_block_a_landing_but_not_the_ship():
    """NW-20"""
    war = War()
    war.order("embark", unit="marines", ship="landing-ships")
    war.order("move_ships", ships=["landing-ships"], to="C2408")
    assert war.refused("land", unit="marines") == ("enemy_held", "NW-20")
    war.order("move_ships", ships=["landing-ships"], to="C2407")
    war.order("land", unit="marines")
    assert war.piece("marines")["hex"] == "C2407"


def test_a_surfaced_submarine_has_defence_1_and_half_its_ew():
    """NW-21"""
    war = War()
    war.order("set_depth", ship="u-boat", submerged=False)
    assert [war.piece("u-boat")[each] for each in ("defence", "ew")] == [1, 1]


@pytest.mark.parametrize(("target", "ew"), [("minelayer", 4), ("u-boat", 3)])
def test_naval_air_faces_the_best_ew_but_for_a_submerged_submarine(target, ew):
    """NW-21"""
    war = in_contact({"destroyers": {"ew": 4}})
    flak, shot = war.order("strike_ship", 1, 1, 1, squadrons=["tu-16"], target=target)
    assert (flak.type, shot.data.ew) == ("flak_fired", ew)


def test_flak_fires_first_and_a_squadron_that_it_destroys_never_attacks():
    """NW-21"""
    war = in_contact({"minelayer": {"flak": "A"}})
    events = war.order("strike_ship", 6, 6, squadrons=["tu-16"], target="minelayer")
    assert (war.left("tu-16"), "ship_attacked" in [event.type for event in events]) == ([0], False)


def test_a_base_at_sea_is_lost_only_with_its_ship():
    """NW-10, NW-22"""
    war = War()
    war.order("embark", unit="marine-base", ship="landing-ships")
    war.order("move_ships", 6, 6, ships=["landing-ships"], to=FIELD)
    assert war.left("landing-ships", "marine-base") == [1, 2]
    war.order("move_ships", 6, 6, ships=["landing-ships"], to="N3421")
    assert war.left("landing-ships", "marine-base") == [0, 0]


def test_a_sweep_lowers_the_level_or_runs_the_mines():
    """NW-10"""
    war, sweep = War(), {"ship": "sweepers", "hex": FIELD}
    assert chances(war.prospects("sweep_mines", **sweep)[0])["fails"] == Fraction(1, 2)
    war.order("sweep_mines", 3, 6, 6, 6, **sweep)
    war.order("sweep_mines", 4, 1, **sweep)
    assert (war.left("sweepers"), war.view()["mines"][FIELD]) == ([1], 2)


def test_a_mined_ferry_is_closed_at_four_and_a_risk_below():
    """NW-22"""
    war, crossing = War(mines={FIELD: 3, "N3421": 4}), {"unit": RIFLES, "to": "N3322"}
    assert war.refused("cross_ferry", **crossing, ferry="N3421") == ("ferry_closed", "NW-22")
    war.order("cross_ferry", 6, 6, **crossing, ferry=FIELD)
    assert (war.left(RIFLES), war.piece(RIFLES)["hex"]) == ([3], "C2510")
    war.order("cross_ferry", 1, 1, **crossing, ferry=FIELD)
    assert (war.left(RIFLES), war.piece(RIFLES)["hex"]) == ([3], "N3322")


def test_only_an_undamaged_port_resupplies_mines():
    """NW-19"""
    war, loading = War(), {"ship": "minelayer", "port": "west-port"}
    war.order("strike_ground", 6, 6, squadrons=["su-17"], hex=PORT)
    war.until("nato")
    war.order("lay_mines", ship="minelayer", levels=4)
    assert war.refused("load_mines", **loading) == ("site_closed", "NW-19")
    war.order("repair_site", site="west-port")
    war.order("load_mines", **loading)
    assert (war.piece("minelayer")["mines"], war.view()["mines"][PORT]) == (4, 4)


def test_ships_that_lie_still_can_be_searched_for_and_then_attacked():
    """NW-20"""
    war = War("pact")
    war.order("move_ships", 6, ships=SHOT["ships"], to=PORT)
    war.order("search_ships", 4, targets=["destroyers"])
    assert not war.view()["ships"]["destroyers"]["spotted"]
    war.order("search_ships", 3, targets=["destroyers"])
    war.order("fight_at_sea", 6, 6, 6, 6, **SHOT)
    assert war.left("destroyers") == [0]
