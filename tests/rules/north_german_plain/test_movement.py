from random import Random

import pytest

from rules.dice import TRIAL_SEED, Dice, Ledger
from rules.north_german_plain.movement import MoveCounter
from rules.refusals import Refused
from rules.seats import SYSTEM
from tests.support.memory import Game
from tests.support.plain import NATO, NGP, PACT, Battle, nato, pact, told
from tests.support.random_play import random_move

FAR = nato("far", "0109", "sw")
GUARD = nato("guard", "0505", "e")  # Its zone is 0604 and 0605.
PAIR = (
    pact("troops", "0705", kind="airmobile"),
    pact("lift", "0705", size="company", kind="helicopter", movement=12),
)


def cost(events):
    return list(events[0].data.costs)


def test_a_unit_has_as_many_steps_as_stacking_points():
    """NGP-1"""
    sizes = ("regiment", "battalion", "company")
    game = Battle(FAR, *(pact(size, f"090{row}", size=size) for row, size in enumerate(sizes, 1)))
    assert [game.unit(size)["steps"] for size in sizes] == [3, 2, 1]


def test_a_hex_holds_three_pact_points_or_four_of_nato_where_a_move_ends():
    """NGP-2"""
    game = Battle(
        *(
            pact("a", "0901"),
            pact("b", "0902"),
            pact("c", "0902", size="company"),
            pact("d", "0904", size="company"),
        ),
        *(nato("e", "0101"), nato("f", "0102"), nato("g", "0103", size="company")),
    )
    refusal = game.refused(PACT, "move_unit", unit="d", path=["0903", "0902"], facing="w")
    assert (told(refusal), "0902" in refusal.detail) == (("overstacked", "NGP-2"), True)
    game.move("d", "0903", "0902", "0901")
    game.end_phase(2).move("e", "0102")
    assert game.refused(NATO, "move_unit", unit="g", path=["0102"], facing="w").code == "overstacked"


def test_a_reduced_unit_stacks_at_the_steps_that_it_has_left():
    """NGP-1"""
    game = Battle(FAR, pact("big", "0901", size="regiment"), pact("small", "0902", size="company"))
    assert "0901" not in game.reach("small")
    adjust = [{"type": "set_steps", "data": {"unit": "big", "steps": 2}}]
    game.act("umpire", "issue_ruling", reason="Worn", adjust=adjust)
    assert "0901" in game.reach("small")


@pytest.mark.parametrize(
    ("hex", "facing", "zone"),
    [
        ("0505", "ne", ["0504", "0604"]),
        ("0505", "e", ["0604", "0605"]),
        ("0505", "se", ["0506", "0605"]),
        ("0505", "sw", ["0405", "0506"]),
        ("0505", "w", ["0404", "0405"]),
        ("0505", "nw", ["0404", "0504"]),
        ("0405", "e", ["0505", "0506"]),
        ("0101", "e", ["0201"]),
        ("0101", "nw", []),
    ],
)
def test_a_zone_is_the_two_hexes_beside_the_faced_vertex(hex, facing, zone):
    """NGP-3"""
    assert sorted(Battle(FAR, pact("a", hex, facing)).unit("a")["zone"]) == zone


def test_a_zone_costs_two_more_than_terrain_and_hexside_once_and_zone_to_zone_is_allowed():
    """NGP-4"""
    stream = {"name": "Stream", "cost": 1, "hexsides": [["0604", "0705"]]}
    game = Battle(
        *(GUARD, nato("second", "0504", "e"), pact("a", "0705", movement=8)),
        terrain={"0604": "w"},
        map={"rivers": {"stream": stream}},
    )
    assert cost(game.move("a", "0604", "0605")) == [2 + 1 + 2, 1 + 2]


def test_a_road_replaces_terrain_and_river_only_along_itself():
    """NGP-4"""
    river = {"name": "Elbe", "cost": None, "hexsides": [["0901", "0902"], ["0902", "0802"]]}
    game = Battle(
        *(FAR, pact("a", "0901"), pact("b", "0903"), pact("c", "0802")),
        terrain={"0902": "w"},
        map={"roads": [["0901", "0902"]], "rivers": {"elbe": river}},
    )
    assert (game.reach("a")["0902"]["cost"], game.reach("b")["0902"]["cost"]) == (0.5, 2)
    assert game.refused(PACT, "move_unit", unit="c", path=["0902"], facing="w").code == "impassable"


def test_a_unit_that_disengages_slips_beside_its_enemy_and_attacks_the_flank():
    """NGP-5"""
    game = Battle(GUARD, pact("a", "0604", "w"), disengagement={})
    assert (game.unit("a")["zone"], game.odds("0505")["aspect"]) == (["0505", "0504"], "front")
    assert told(game.refused(PACT, "move_unit", unit="a", path=["0504"], facing="se")) == ("engaged", "NGP-5")
    game.order(PACT, "disengage", unit="a", dice=[4])
    assert cost(game.move("a", "0504", facing="se")) == [1]
    *_, rolled = game.end_phase().order(PACT, "attack_hex", hex="0505", units=["a"], dice=[3, 3])[:2]
    working = rolled.data.working
    assert (working.value, [str(shift) for shift in working.shifts], working.column) == (
        "1:1",
        ["flank +1"],
        "2:1",
    )


def test_a_unit_that_fails_to_disengage_can_only_pivot_until_its_next_turn():
    """NGP-5"""
    game = Battle(GUARD, pact("a", "0604"), disengagement={})
    game.order(PACT, "disengage", unit="a", dice=[3])
    assert list(game.reach("a")) == ["0604"]
    assert game.refused(PACT, "disengage", unit="a", dice=[6]).code == "already_rolled"
    assert game.refused(PACT, "move_unit", unit="a", path=["0704"], facing="w").code == "engaged"
    game.move("a", facing="ne")
    game.end_phase(4).order(PACT, "disengage", unit="a", dice=[6])
    assert "0704" in game.reach("a")


@pytest.mark.parametrize(
    ("rule", "facing", "engaged"),
    [
        ({"when": "in_enemy_zone"}, "e", True),
        ({"when": "facing_each_other"}, "e", False),
        ({"when": "facing_each_other"}, "w", True),
        ({"when": "never"}, "w", False),
        ({"exempt": ["armour"]}, "w", False),
    ],
)
def test_the_scenario_says_who_must_disengage(rule, facing, engaged):
    """NGP-5"""
    assert Battle(GUARD, pact("a", "0604", facing), disengagement=rule).unit("a")["engaged"] is engaged


def test_an_airmobile_pair_faces_all_round_and_ignores_zones_but_only_together():
    """NGP-6"""
    game = Battle(GUARD, *PAIR)
    assert [len(game.unit(key)["zone"]) for key in ("troops", "lift")] == [6, 6]
    assert game.reach("troops")["0605"]["cost"] == 3
    assert max(route["cost"] for route in game.reach("lift", partner="troops").values()) == 6
    assert cost(game.move("troops", "0605", "0604", partner="lift")) == [1, 1]
    assert game.end_phase(2).reach("guard")["0504"]["cost"] == 3
    game.end_phase(2).move("lift", "0704")
    assert [len(game.unit(key)["zone"]) for key in ("troops", "lift")] == [2, 2]
    refusal = game.refused(PACT, "move_unit", unit="troops", partner="lift", facing="w")
    assert told(refusal) == ("not_a_pair", "NGP-6")


@pytest.mark.parametrize("kind", ["field_artillery", "self_propelled_artillery", "rocket_artillery"])
def test_artillery_has_a_facing_but_no_zone(kind):
    """NGP-7"""
    game = Battle(nato("guns", "0505", "e", kind=kind, range=3), pact("a", "0705"))
    assert (game.unit("guns")["facing"], game.unit("guns")["zone"]) == ("e", [])
    assert cost(game.move("a", "0605")) == [1]


@pytest.mark.parametrize(
    ("path", "code", "named"),
    [
        (["0805", "0803"], "gap_in_path", "0803"),
        (["0805", "0905", "1005"], "off_map", "1005"),
        (["0605", "0604", "0504"], "too_far", "0504"),
        (["0605", "0505"], "enemy_held", "0505"),
        (["0706"], "impassable", "0706"),
    ],
)
def test_a_bad_path_is_refused_naming_the_hex_and_the_rule(path, code, named):
    game = Battle(GUARD, pact("a", "0705"), terrain={"0706": "l"})
    refusal = game.refused(PACT, "move_unit", unit="a", path=path, facing="w")
    assert told(refusal) == (code, "NGP-4")
    assert named in refusal.detail


def test_reach_on_open_ground_is_every_hex_within_the_allowance():
    assert len(Battle(FAR, pact("a", "0505", movement=3)).reach("a")) == 1 + 6 + 12 + 18


def cost_of(state, who, path):
    move = MoveCounter(turn=state.turn, **who, path=tuple(path), facing="w")
    try:
        return sum(next(move.decide(state, SYSTEM, Dice(TRIAL_SEED, Ledger()))).costs)
    except Refused:
        return None


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_every_hex_offered_is_accepted_at_that_cost_and_no_step_beyond_does_better(seed):
    game, random, offers = Game(NGP, dice_seed=str(seed)), Random(seed), 0
    while not game.view()["over"]:
        state = game.campaign.game
        ready = [key for key, unit in state.army(state.to_play).items() if not unit.moved]
        if state.phase == "movement" and ready:
            who = {"unit": random.choice(ready)}
            if partners := game.ask("hall", "reachable", who)["partners"]:
                who["partner"] = partners[0]
            hexes = game.ask("hall", "reachable", who)["hexes"]
            for route in hexes.values():
                assert cost_of(state, who, route["path"]) == route["cost"]
                offers += 1
            for hex in random.sample(sorted(hexes), min(3, len(hexes))):
                for beyond in state.board.grid.neighbours(hex).values():
                    further = cost_of(state, who, [*hexes[hex]["path"], beyond])
                    assert further is None or hexes[beyond]["cost"] <= further
            path = hexes[random.choice(sorted(hexes))]["path"]
            game.act("umpire", "move_unit", who, turn=state.turn, path=path, facing=random.choice(["e", "w"]))
        else:
            game.act(*random_move(game, random, [NATO, PACT], avoid=("take_back", "raise_dispute")))
    assert offers > 1000


def test_routes_by_way_of_other_hexes_pay_for_the_detour():
    """NGP-4"""
    game = Battle(FAR, pact("a", "0905", movement=4), pact("full", "0903", size="regiment"))
    routes = game.reach("a", via=["0903", "0902"])
    assert routes["0901"] == {"path": ["0904", "0903", "0902", "0901"], "cost": 4}
    assert set(routes) == {"0902", "0901", "0801", "0802"}
    with pytest.raises(Refused, match="a cannot go by way of 0902 and then 0904"):
        game.reach("a", via=["0902", "0904"])
    assert cost(game.move("a", *routes["0801"]["path"])) == [1, 1, 1, 1]


def test_the_example_move_steps_forward_even_into_an_enemy_zone():
    game = Battle(GUARD, pact("a", "0705"))
    (moves,) = (each for each in game.state(PACT)["allowed_actions"] if each["type"] == "move_unit")
    assert moves["choices"][0]["path"] == ["0604"]
