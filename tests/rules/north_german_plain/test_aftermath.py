from itertools import product
from random import Random

import pytest

from rules.north_german_plain.losses import require_legal, spreads
from rules.north_german_plain.units import after_a_step
from rules.refusals import Refused
from tests.support.plain import NATO, PACT, Battle, nato, pact, told

GUARD = nato("guard", "0505", "e")
TANKS = pact("tanks", "0604", "w", "regiment", strengths=(19, 6))
RIFLES = pact("rifles", "0605", "w", strengths=(8, 9))
SCOUTS = pact("scouts", "0605", "w", "company", strengths=(2, 1))
RESERVE = pact("reserve", "0901")


def steps(game, *keys):
    return [game.unit(key)["steps"] for key in keys]


def test_a_tank_regiment_goes_from_19_6_to_13_4_to_6_2_and_is_gone():
    """NGP-10"""
    game, seen = Battle(GUARD, TANKS, RESERVE).end_phase(), []
    for _ in range(3):
        tanks = game.attack("0505", "A1").unit("tanks")
        seen.append((tanks["mobile"], tanks["close"], tanks["hex"]))
        game.end_phase(4)
    assert seen == [(13, 4, "0604"), (6, 2, "0604"), (0, 0, None)]


def test_a_living_units_strength_never_falls_to_nothing_nor_rises_from_it():
    """NGP-10"""
    assert (after_a_step(1, 2), after_a_step(1, 3), after_a_step(0, 2)) == (1, 1, 0)


@pytest.mark.parametrize(("terrain", "left"), [("c", [2, 2]), ("w", [3, 1])])
def test_the_first_step_falls_unasked_on_the_strongest_in_the_kind_in_use(terrain, left):
    """NGP-9"""
    game = Battle(GUARD, TANKS, RIFLES, terrain={"0505": terrain}).end_phase().attack("0505", "A1")
    assert (steps(game, "tanks", "rifles"), game.stage()) == (left, None)


def test_the_owner_breaks_a_tie():
    """NGP-9"""
    game = Battle(GUARD, nato("twin", "0505"), TANKS).end_phase().attack("0505", "D1")
    assert game.stage() == ("losses", "nato")
    assert game.refused(PACT, "take_losses", hex="0505", units=["twin"]).code == "forbidden"
    assert game.refused(PACT, "end_phase", side="pact", phase="combat").code == "combat_unfinished"
    game.order(NATO, "take_losses", hex="0505", units=["twin"])
    assert (steps(game, "guard", "twin"), game.stage()) == ([2, 1], None)


@pytest.mark.parametrize(("result", "left"), [("A3", [2, 1, 0]), ("A6", [0, 0, 0]), ("A9", [0, 0, 0])])
def test_nobody_is_asked_when_every_order_comes_to_the_same(result, left):
    """NGP-9"""
    game = Battle(GUARD, TANKS, RIFLES, SCOUTS).end_phase().attack("0505", result)
    assert (steps(game, "tanks", "rifles", "scouts"), game.stage()) == (left, None)


@pytest.mark.parametrize(
    ("spread", "named"),
    [
        ("rifles tanks scouts tanks", "rifles"),
        ("tanks rifles tanks scouts", "scouts"),
        ("tanks rifles scouts scouts", "scouts"),
        ("tanks rifles scouts reserve", "reserve"),
        ("tanks rifles scouts", "4 steps"),
    ],
)
def test_an_illegal_spread_is_refused_naming_the_unit(spread, named):
    """NGP-9"""
    game = Battle(GUARD, TANKS, RIFLES, SCOUTS, RESERVE).end_phase().attack("0505", "A4")
    refusal = game.refused(PACT, "take_losses", hex="0505", units=spread.split())
    assert told(refusal) == ("wrong_losses", "NGP-9")
    assert named in refusal.detail


@pytest.mark.parametrize("seed", range(10))
def test_the_spreads_offered_are_exactly_the_legal_ones(seed):
    random, places = Random(seed), {"0604": "w", "0605": "w", "0504": "se", "0404": "e"}
    sizes = ("regiment", "battalion", "company")
    units = [
        pact(f"u{hex}", hex, facing, random.choice(sizes), strengths=(random.randint(1, 2), 1))
        for hex, facing in places.items()
    ]
    game = Battle(GUARD, *units, nato_pools={"air": 1}).end_phase().attack("0505", "-")
    state = game.campaign.game
    for owed in range(1, min(6, sum(unit.steps for unit in state.army("pact").values())) + 1):
        state.combat.losses["pact"], legal = owed, set()
        for spread in product(state.army("pact"), repeat=owed):
            try:
                require_legal(state, state.combat, "pact", spread)
            except Refused:
                continue
            legal.add(spread)
        offered = list(spreads(state, state.combat, "pact"))
        assert legal.issuperset(offered)
        assert sorted(tuple(sorted(each)) for each in offered) == sorted(
            {tuple(sorted(each)) for each in legal}
        )


def test_a_retreat_leads_away_outside_enemy_zones_and_the_attacker_may_then_advance():
    """NGP-12, NGP-13"""
    friends = (nato("one", "0305"), nato("two", "0305"))
    game = Battle(GUARD, TANKS, RIFLES, *friends).end_phase().attack("0505", "Dr2")
    assert sorted(game.reach("guard")) == ["0304", "0306", "0403", "0406"]
    for path, code in (
        (["0404"], "wrong_retreat"),
        (["0404", "0405"], "wrong_retreat"),
        (["0504", "0503"], "wrong_retreat"),
        (["0404", "0305"], "overstacked"),
        (["0404", "0406"], "gap_in_path"),
    ):
        assert (
            game.refused(NATO, "retreat_unit", hex="0505", unit="guard", path=path, facing="e").code == code
        )
    game.order(NATO, "retreat_unit", hex="0505", unit="guard", path=["0404", "0304"], facing="se")
    assert (game.unit("guard")["hex"], game.unit("guard")["facing"]) == ("0304", "se")
    assert game.stage() == ("advance", "pact")
    game.order(PACT, "advance_unit", hex="0505", unit="rifles", facing="nw")
    assert (game.unit("rifles")["hex"], game.stage()) == ("0505", None)  # The tanks would not fit.


def test_a_unit_with_no_retreat_is_eliminated_and_an_advance_can_be_declined():
    """NGP-12, NGP-13"""
    game = Battle(GUARD, TANKS, RESERVE, pact("west", "0305", "e"), RIFLES).end_phase().attack("0505", "Dr1")
    assert steps(game, "guard") == [0]
    assert told(game.refused(PACT, "advance_unit", hex="0505", unit="west", facing="w")) == (
        "cannot_advance",
        "NGP-13",
    )
    game.order(PACT, "decline_advance", hex="0505")
    assert game.stage() is None


def test_an_attacker_that_retreats_does_not_advance():
    """NGP-13"""
    game = Battle(GUARD, TANKS).end_phase().attack("0505", "Ar1D2")
    game.order(PACT, "retreat_unit", hex="0505", unit="tanks", path=["0704"], facing="w")
    assert game.stage() is None


def test_a_ruling_on_the_dice_takes_the_forced_losses_with_it():
    game = Battle(GUARD, TANKS).end_phase()
    game.order(PACT, "attack_hex", hex="0505", units=["tanks"], dice=[1, 2])
    attack = game.last_action
    game.end_phase()
    assert steps(game, "tanks", "guard") == [2, 2]
    game.act("umpire", "issue_ruling", {"reason": "Misread", "dice": {attack: [2, 2]}})
    assert steps(game, "tanks", "guard") == [2, 1]


def test_a_combat_goes_on_by_itself_when_a_ruling_takes_the_choice_away():
    game = Battle(GUARD, nato("twin", "0505"), TANKS).end_phase().attack("0505", "D1")
    adjust = [{"type": "set_steps", "data": {"unit": "twin", "steps": 1}}]
    game.act("umpire", "issue_ruling", reason="Worn", adjust=adjust)
    assert (steps(game, "guard", "twin"), game.stage()) == ([1, 1], None)


@pytest.mark.parametrize("via", [["0404"], ["0405"], ["0405", "0306"]], ids="-".join)
def test_a_retreat_can_go_by_way_of_any_hexes_that_it_could_pass(via):
    """NGP-12"""
    game = Battle(nato("guard", "0505"), pact("tanks", "0604", "sw")).end_phase().attack("0505", "Dr3")
    routes = game.reach("guard", via=via)
    assert "0205" in routes
    assert all(route["path"][: len(via)] == via for route in routes.values())
    with pytest.raises(Refused, match="cannot go by way of"):
        game.reach("guard", via=[*via, "0506"])
    game.order(NATO, "retreat_unit", hex="0505", unit="guard", path=routes["0205"]["path"], facing="e")
