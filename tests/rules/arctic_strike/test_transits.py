import pytest

from tests.support.arctic import CAST, NORD, RIFLES, contest, end_turn, group, order, refused, small_decks
from tests.support.memory import Game


@pytest.mark.parametrize("to", ["bjerkvik", "kola", "tromso-lyngen"])
def test_a_main_table_is_left_only_for_a_rear_table_of_the_side(game, to):
    """AS-23"""
    assert refused(game, "start_transit", to=to) == ("no_road", "AS-23")


def test_a_leg_takes_two_turns_of_its_main_table_and_no_bells(game):
    """AS-23"""
    order(game, "start_transit", to="lappland")
    game.bell()
    end_turn(game, "bjerkvik")
    end_turn(game, "lappland")
    assert (group(game)["table"], group(game)["transit"]["turns_left"]) == (None, 2)
    end_turn(game)
    assert group(game)["transit"]["turns_left"] == 1
    end_turn(game)
    assert (group(game)["table"], group(game)["transit"], group(game)["must_deploy"]) == (
        "lappland",
        None,
        False,
    )


def test_each_table_counts_its_own_turns_and_a_second_tap_ends_nothing(game):
    """AS-23"""
    game.act(NORD, "end_player_turn", table="tromso-lyngen", turn=1, side="nato")
    assert (
        game.refusal(NORD, "end_player_turn", table="tromso-lyngen", turn=1, side="nato").code == "wrong_turn"
    )
    assert (
        game.refusal(NORD, "end_player_turn", table="tromso-lyngen", turn=1, side="pact").code == "forbidden"
    )
    assert game.refusal(NORD, "end_player_turn", table="bjerkvik", turn=1, side="nato").code == "forbidden"
    game.act(RIFLES, "end_player_turn", table="tromso-lyngen", turn=1, side="pact")
    tables = game.view()["tables"]
    assert (tables["tromso-lyngen"]["turn"], tables["bjerkvik"]["turn"]) == (2, 1)


def test_a_reserve_pays_the_transit_and_must_try_to_deploy():
    """AS-24"""
    game = Game(settings={"transit_turns": 1}).start()
    assert refused(game, "deploy_battlegroup", CAST) == ("not_arrived", "AS-24")
    order(game, "start_transit", CAST, to="bodo-e6")
    end_turn(game, "bodo-e6")
    order(game, "deploy_battlegroup", CAST, deployed=False)
    assert refused(game, "start_transit", CAST, to="road-south") == ("must_deploy", "AS-24")
    order(game, "deploy_battlegroup", CAST)
    assert (group(game, CAST)["table"], group(game, CAST)["must_deploy"]) == ("bodo-e6", False)


@pytest.mark.parametrize(("settings", "turns"), [({}, 3), ({"interdiction_turns": 2}, 4)])
def test_interdiction_delays_an_enemy_transit_once(settings, turns):
    """AS-12"""
    game = Game(sides=small_decks(), settings=settings).start()
    contest(game, "norwegian_sea", 0, 0)
    raid = {"hour": 1, "card": "nato-inter", "target": RIFLES}
    assert game.refusal("nato-staff", "interdict_transit", raid).code == "no_transit"
    order(game, "start_transit", RIFLES, to="norwegian-sea")
    game.act("nato-staff", "interdict_transit", raid)
    assert group(game, RIFLES)["transit"]["turns_left"] == turns
    assert game.refusal("nato-staff", "interdict_transit", raid).code == "already_flown"


def test_interdiction_needs_the_sky_over_the_rear_table():
    """AS-11, AS-12"""
    game = Game(sides=small_decks()).start()
    contest(game, "norwegian_sea", 1, 1)
    order(game, "start_transit", RIFLES, to="norwegian-sea")
    assert (
        game.refusal("nato-staff", "interdict_transit", hour=1, card="nato-inter", target=RIFLES).rule
        == "AS-11"
    )
