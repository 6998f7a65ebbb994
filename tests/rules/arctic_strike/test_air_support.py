import pytest

from tests.support.arctic import AIRBORNE, MARINES, NORD, RIFLES, contest, small_decks
from tests.support.memory import Game


def hand(game, side="nato", seat="umpire"):
    return game.view(seat)["sides"][side]["aircraft"]


def over_bodo(nato, pact, **settings):
    """The Marines hold NATO's close support card."""
    game = Game(sides=small_decks(), settings=settings).start()
    contest(game, "bodo", nato, pact)
    game.act("nato-staff", "assign_air_card", hour=1, card="nato-close", battlegroup=MARINES)
    return game


def test_each_side_draws_2d6_cards_after_the_reveal(game):
    """AS-9"""
    assert hand(game) == {}
    contest(game, "bodo", 1, 1)
    draws = game.events("flights_drawn")
    assert [draw.data.side for draw in draws] == ["nato", "pact"]
    for draw in draws:
        (roll,) = draw.dice
        assert (len(roll.faces), roll.entered) == (2, False)
        assert len(hand(game, draw.data.side)) == sum(roll.faces)


def test_by_setting_the_staff_enters_the_roll_once():
    """AS-9"""
    game = Game(settings={"flight_roll": "by_staff"}).start()
    assert game.refusal("nato-staff", "roll_flights", hour=1).code == "not_revealed"
    contest(game, "bodo", 1, 1)
    (drawn,) = game.act("nato-staff", "roll_flights", hour=1, dice=[3, 4])
    assert (len(hand(game)), drawn.dice[0].entered, hand(game, "pact")) == (7, True, {})
    assert game.refusal("nato-staff", "roll_flights", hour=1).code == "already_rolled"


def test_a_short_deck_gives_what_it_has():
    """AS-9"""
    game = Game(sides=small_decks(), settings={"flight_roll": "by_staff"}).start()
    contest(game, "bodo", 1, 1)
    game.act("nato-staff", "roll_flights", hour=1, dice=[6, 6])
    assert len(hand(game)) == 2


def test_a_hand_is_secret_until_flown():
    """AS-9"""
    game = over_bodo(1, 0)
    assert (len(hand(game, seat=NORD)), hand(game, seat="pact-staff"), hand(game, seat="hall")) == (2, {}, {})
    game.act(MARINES, "fly_aircraft", hour=1, card="nato-close", sector="bodo")
    assert list(hand(game, seat="pact-staff")) == ["nato-close"]


def test_an_aircraft_stays_until_the_bell():
    """AS-10"""
    game = over_bodo(1, 0)
    for _ in range(2):
        game.act(MARINES, "fly_aircraft", hour=1, card="nato-close", sector="bodo")
    assert (
        game.refusal("nato-staff", "assign_air_card", hour=1, card="nato-close", battlegroup=NORD).rule
        == "AS-10"
    )
    game.bell()
    assert hand(game) == {}
    contest(game, "bodo", 1, 0)
    assert hand(game)["nato-close"]["battlegroup"] is None
    late = game.refusal("nato-staff", "assign_air_card", hour=1, card="nato-close", battlegroup=NORD)
    assert late.code == "wrong_hour"


def test_an_aircraft_flies_only_for_its_battlegroup_over_its_table():
    """AS-10"""
    game = over_bodo(1, 0)
    assert game.refusal(NORD, "fly_aircraft", hour=1, card="nato-close", sector="bodo").code == "forbidden"
    assert (
        game.refusal(MARINES, "fly_aircraft", hour=1, card="nato-close", sector="tromso").code
        == "wrong_table"
    )


@pytest.mark.parametrize("returns", [False, True])
@pytest.mark.parametrize("late", [False, True])
def test_a_lost_aircraft_returns_only_by_setting(returns, late):
    """AS-10"""
    game = over_bodo(1, 0, lost_aircraft_return=returns)
    if late:
        game.bell()
    game.act(MARINES, "lose_aircraft", hour=1, card="nato-close")
    assert "nato-close" not in hand(game)
    assert game.refusal(MARINES, "lose_aircraft", hour=1, card="nato-close").rule == "AS-10"
    if not late:
        game.bell()
    contest(game, "bodo", 1, 0)
    assert ("nato-close" in hand(game)) is returns


@pytest.mark.parametrize(
    ("nato", "pact", "settings", "flies"),
    [
        (2, 2, {}, False),
        (0, 0, {}, True),
        (3, 2, {}, True),
        (2, 3, {}, True),
        (2, 3, {"weaker_flies_under_partial": False}, False),
        (1, 2, {}, False),
        (1, 2, {"weaker_flies_under_full": True}, True),
        (1, 3, {}, False),
        (1, 3, {"weaker_flies_under_supremacy": True}, True),
    ],
)
def test_who_gets_air_support(nato, pact, settings, flies):
    """AS-11"""
    game = over_bodo(nato, pact, **settings)
    flight = {"hour": 1, "card": "nato-close", "sector": "bodo"}
    if flies:
        assert game.act(MARINES, "fly_aircraft", flight)[0].type == "aircraft_flown"
    else:
        assert game.refusal(MARINES, "fly_aircraft", flight).rule == "AS-11"


@pytest.mark.parametrize(("setting", "sides"), [(False, []), (True, ["nato", "pact"])])
def test_nobody_flies_while_pending(setting, sides):
    """AS-11"""
    game = Game(settings={"fly_while_pending": setting}).start()
    assert game.view()["sectors"]["bodo"]["may_fly"] == sides


def test_special_cards_do_only_their_own_job():
    """AS-12"""
    game = over_bodo(0, 0)
    game.act("nato-staff", "assign_air_card", hour=1, card="nato-inter", battlegroup=MARINES)
    game.act("pact-staff", "assign_air_card", hour=1, card="pact-trans", battlegroup=AIRBORNE)
    refusals = [
        game.refusal(MARINES, "fly_aircraft", hour=1, card="nato-inter", sector="bodo"),
        game.refusal(AIRBORNE, "fly_aircraft", hour=1, card="pact-trans", sector="bodo"),
        game.refusal(MARINES, "interdict_transit", hour=1, card="nato-close", target=RIFLES),
        game.refusal("pact-staff", "assign_air_card", hour=1, card="pact-trans", battlegroup=RIFLES),
    ]
    assert {(refusal.code, refusal.rule) for refusal in refusals} == {("wrong_role", "AS-12")}


def test_a_scheduled_strike_is_lodged_before_the_start_and_secret_until_flown():
    """AS-12"""
    game = Game()
    game.act("pact-staff", "schedule_strike", strike="airfield", hour=2, sector="bodo")
    game.start()
    assert game.refusal("pact-staff", "schedule_strike", strike="port", hour=2, sector="bodo").rule == "AS-12"
    assert game.refusal("pact-staff", "fly_scheduled_strike", strike="airfield").code == "wrong_hour"
    game.bell()
    contest(game, "bodo", 0, 1)
    assert game.view("nato-staff")["sides"]["pact"]["strikes"] == {}
    (flown,) = game.act("pact-staff", "fly_scheduled_strike", strike="airfield")
    assert game.view("nato-staff")["sides"]["pact"]["strikes"]["airfield"]["flown"]
    assert [opened.seq for opened in flown.opened] == [2]
    assert game.refusal("pact-staff", "fly_scheduled_strike", strike="airfield").code == "already_flown"
