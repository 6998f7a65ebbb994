import pytest

from rules.engine.log.chain import digest_of
from rules.malformed import Malformed
from tests.support.arctic import allocate, contest, small_decks
from tests.support.memory import Game


def statuses(game):
    return {sector["status"] for sector in game.view()["sectors"].values()}


def squadrons(game, side):
    return game.view()["sides"][side]["fighter_squadrons"]


def test_nine_sectors_lie_over_three_main_and_four_rear_tables(game):
    """AS-1"""
    assert {key: sector["table"] for key, sector in game.view()["sectors"].items()} == {
        "kola": "kola",
        "norwegian-sea": "norwegian-sea",
        "tromso": "tromso-lyngen",
        "lyngen-fjord": "tromso-lyngen",
        "bjerkvik": "bjerkvik",
        "bodo": "bodo-e6",
        "e6": "bodo-e6",
        "lappland": "lappland",
        "road-south": "road-south",
    }
    refusal = game.refusal("nato-staff", "allocate_fighters", hour=1, squadrons={"oslo": 15})
    assert (refusal.code, refusal.rule) == ("unknown_sector", "AS-1")


def test_a_side_has_fifteen_squadrons_at_most():
    """AS-2"""
    sides = small_decks()
    sides["nato"]["fighter_squadrons"] = 16
    with pytest.raises(Malformed, match=r"sides\.nato\.fighter_squadrons.* 15"):
        Game(sides=sides)


@pytest.mark.parametrize("placed", [0, 14, 16])
def test_the_cards_must_total_the_squadrons(game, placed):
    """AS-3"""
    refusal = game.refusal("nato-staff", "allocate_fighters", hour=1, squadrons={"bodo": placed})
    assert refusal.rule == "AS-3"
    assert f"{placed} of 15 squadrons" in refusal.detail


def test_an_allocation_can_be_revised_until_the_reveal(game):
    """AS-3"""
    allocate(game, "nato", bodo=1)
    contest(game, "bodo", nato=4, pact=4)
    assert game.view()["sectors"]["bodo"]["status"] == "contested"
    assert game.refusal("nato-staff", "allocate_fighters", hour=1, squadrons={"bodo": 15}).rule == "AS-4"


def test_the_reveal_comes_on_the_second_allocation(game):
    """AS-4"""
    allocate(game, "nato", bodo=3)
    assert statuses(game) == {"pending"}
    allocate(game, "pact", bodo=3)
    assert "pending" not in statuses(game)


def test_early_allocations_wait_for_their_hour():
    """AS-4"""
    game = Game()
    contest(game, "bodo", nato=3, pact=2)
    assert statuses(game) == {"pending"}
    game.start()
    contest(game, "bodo", nato=2, pact=3)
    assert game.view()["sectors"]["bodo"]["holder"] == "nato"
    game.bell()
    assert game.view()["sectors"]["bodo"]["holder"] == "pact"


def test_only_the_first_unrevealed_hour_can_be_allocated(game):
    """AS-4"""
    assert game.refusal("nato-staff", "allocate_fighters", hour=2, squadrons={"bodo": 15}).rule == "AS-4"


def test_an_unrevealed_hour_lapses_and_its_allocation_does_not_carry_over(game):
    """AS-4"""
    allocate(game, "nato", bodo=3)
    game.bell()
    assert [event.data.silent for event in game.events("allocations_lapsed")] == [("pact",)]
    allocate(game, "pact", bodo=3)
    assert statuses(game) == {"pending"}


def test_by_setting_a_late_side_repeats_its_last_allocation():
    """AS-4"""
    game = Game(settings={"late_allocation": "repeat"}).start()
    contest(game, "bodo", nato=3, pact=2)
    allocate(game, "pact", bodo=6)
    game.bell()
    assert game.view()["sectors"]["bodo"]["squadrons"] == {"nato": 3, "pact": 6}
    assert game.events("allocations_revealed")[-1].data.sides["nato"].how == "repeated"


def test_a_side_that_lost_a_squadron_cannot_afford_to_repeat():
    """AS-4"""
    game = Game(settings={"late_allocation": "repeat"}).start()
    contest(game, "bodo", nato=1, pact=3)
    game.bell()
    assert statuses(game) == {"pending"}


def test_a_forfeit_is_all_jokers_and_recorded_as_such(game):
    """AS-4"""
    allocate(game, "nato", bodo=9)
    assert game.refusal("pact-staff", "forfeit_air", hour=1).code == "forbidden"
    game.act("umpire", "forfeit_air", side="pact", hour=1)
    assert game.view()["sectors"]["bodo"]["status"] == "full"
    assert game.events("allocations_revealed")[0].data.sides["pact"].how == "forfeited"


def test_the_reveal_opens_just_the_allocations_that_stand(game):
    allocate(game, "nato", bodo=1)
    contest(game, "bodo", nato=4, pact=4)
    (reveal,), standing = game.events("allocations_revealed"), game.events("fighters_allocated")[1:]
    assert [(each.seq, digest_of(each.body)) for each in reveal.opened] == [
        (e.seq, e.digest) for e in standing
    ]
    assert (reveal.seat, reveal.action != standing[-1].action) == (None, True)


@pytest.mark.parametrize("stronger", ["nato", "pact"])
@pytest.mark.parametrize(
    ("more", "fewer", "status", "models"),
    [
        (0, 0, "uncontested", 0),
        (2, 2, "contested", 1),
        (3, 2, "partial", 1),
        (5, 3, "partial", 1),
        (2, 1, "full", 2),
        (5, 2, "full", 2),
        (1, 0, "full", 2),
        (8, 0, "full", 2),
        (3, 1, "supremacy", 2),
        (6, 2, "supremacy", 2),
    ],
)
def test_the_worked_values(game, stronger, more, fewer, status, models):
    """AS-5, AS-6, AS-7, AS-8"""
    weaker = "pact" if stronger == "nato" else "nato"
    contest(game, "bodo", **{stronger: more, weaker: fewer})
    bodo = game.view()["sectors"]["bodo"]
    assert (bodo["status"], bodo["holder"]) == (status, stronger if more > fewer else None)
    assert bodo["models"].get(stronger, 0) == models
    assert bodo["models"].get(weaker, 0) == (1 if status == "contested" else 0)
    assert (squadrons(game, stronger), squadrons(game, weaker)) == (15, 14 if status == "supremacy" else 15)


def test_supremacy_costs_a_squadron_in_each_sector_for_the_rest_of_the_game(game):
    """AS-3, AS-7, with the allocation that the source gives as its example."""
    allocate(game, "nato", bodo=2, e6=6, bjerkvik=6, kola=1)
    allocate(game, "pact", kola=1, norwegian_sea=1, tromso=1, bjerkvik=2, e6=2, bodo=8)
    game.bell()
    assert (squadrons(game, "nato"), squadrons(game, "pact")) == (14, 13)
    assert "15 of 13" in game.refusal("pact-staff", "allocate_fighters", hour=2, squadrons={"e6": 15}).detail
