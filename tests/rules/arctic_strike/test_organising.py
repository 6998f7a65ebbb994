import json
from random import Random

import pytest

from rules.malformed import Malformed
from tests.support import CHECKOUT, playing_umpires
from tests.support.arctic import NORD, TROMSO, end_turn, fight, group, order
from tests.support.memory import Game
from tests.support.random_play import random_move, seats_of

LATE = {
    "id": "late",
    "name": "Late",
    "side": "nato",
    "table": "lappland",
    "kind": "infantry",
    "cv": 7,
    "breakpoint": 3,
}


def islands():
    return json.loads((CHECKOUT / "docs" / "islands.json").read_text())["scenario"]


def test_a_latecomer_starts_with_three_loris_and_a_seat(game):
    """AS-13"""
    game.bell()
    game.act("umpire", "add_battlegroup", battlegroup=LATE)
    fight(game, "late")
    assert group(game, "late")["loris"] == 2


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"id": NORD}, "name_taken"),
        ({"id": "pact-umpire"}, "name_taken"),
        ({"table": "kola"}, "faulty_battlegroup"),
        ({"side": "pact", "table": "kola"}, "forbidden"),
    ],
)
def test_a_latecomer_must_fit_in(change, code):
    game = Game(seats=playing_umpires())
    assert game.refusal("nato-umpire", "add_battlegroup", battlegroup=LATE | change).code == code


def test_a_setting_changed_in_play_applies_from_then_on_and_leaves_the_others():
    game = Game(settings={"late_allocation": "repeat"}).start()
    order(game, "start_transit", to="lappland")
    game.act("umpire", "change_settings", settings={"transit_turns": 5})
    order(game, "start_transit", TROMSO, to="lappland")
    assert [group(game, each)["transit"]["turns_left"] for each in (NORD, TROMSO)] == [2, 5]
    assert game.view()["settings"]["late_allocation"] == "repeat"
    with pytest.raises(Malformed, match=r"settings\.transit_turns"):
        game.act("umpire", "change_settings", settings={"transit_turns": 0})


def test_another_conventions_map_needs_no_code():
    """AS-1"""
    game = Game(**islands()).start()
    game.act("blue-staff", "allocate_fighters", hour=1, squadrons={"east": 1, "harbour": 3})
    game.act("orange-staff", "allocate_fighters", hour=1, squadrons={"east": 6})
    view = game.view()
    assert list(view["sectors"]) == ["mainland", "fleet", "harbour", "east", "west"]
    assert (view["sectors"]["east"]["status"], view["sides"]["blue"]["fighter_squadrons"]) == ("supremacy", 3)
    assert (view["tables"]["harbour"]["to_play"], view["tables"]["harbour"]["naval_gunfire"]) == (
        "orange",
        ["orange"],
    )
    assert group(game, "garrison")["units"]["Coastal gun"]["reaches"] == ["harbour", "islands"]
    order(game, "start_transit", "garrison", to="mainland")
    end_turn(game, "harbour")
    order(game, "break_battlegroup", "raiders")
    assert (group(game, "garrison")["table"], group(game, "raiders")["table"]) == ("mainland", "fleet")


def test_random_play_on_that_map_keeps_every_invariant():
    game, random = Game(**islands()), Random(1)
    seats = seats_of(game)
    for _ in range(600):
        game.act(*random_move(game, random, seats))
        assert list(game.ruleset.check(game.campaign.game)) == []


def test_a_faulty_map_reports_all_its_faults():
    scenario = islands()
    mainland, _, harbour, isles = scenario["map"]["tables"]
    mainland["rear_of"], harbour["adjacent"], isles["falls_back_to"] = (
        "green",
        ["atlantis"],
        {"orange": "harbour"},
    )
    with pytest.raises(Malformed) as caught:
        Game(**scenario)
    assert [fault.field.removeprefix("scenario.map.tables") for fault in caught.value.faults] == [
        "",
        ".0",
        ".2.adjacent",
        ".3.falls_back_to",
    ]
