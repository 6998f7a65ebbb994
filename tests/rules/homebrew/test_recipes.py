"""Each recipe of the builder, which is also in the manual."""

import pytest

from rules.homebrew.builder import guide, review
from tests.support.homebrew import BASE, order, places, press, scenario, values
from tests.support.memory import Game

RECIPES = guide()["recipes"]
RESERVE = "Name,Side,Area,Arrives\nReserve,North,Keep,99"


def cooked(name):
    sheets = scenario(forces=RESERVE if name == "Reinforcement" else BASE["forces"])
    added = {sheet: rows for sheet, rows in RECIPES[name].items() if sheet != "about"}
    return Game("homebrew", settings={"rules_wait_for_dice": True}, **sheets | added).start()


def fuel(game):
    for goal in ("keep", "ford", "keep", "ford", "keep"):
        order(game, "guards", goal)
        game.bell()
    assert (places(game)["guards"], values(game, "guards")["fuel"]) == ("ford", 0)


def weather(game):
    game.act("umpire", "roll_for_rules", when="start", period=1, dice=[1, 3])
    assert values(game) == {"weather": "Storm"}


def supply(game):
    assert [values(game, key)["supplied"] for key in ("guards", "scouts", "raiders", "pikes")] == [
        True,
        True,
        True,
        False,
    ]


def attrition(game):
    game.bell()
    assert [values(game, key)["strength"] for key in ("guards", "scouts", "raiders", "pikes")] == [6, 0, 3, 3]
    assert not game.view()["forces"]["scouts"]["on_map"]


def income(game):
    game.bell()
    assert [values(game, side)["treasury"] for side in ("north", "south", "east")] == [4, 4, 0]


def reinforcement(game):
    for period, die in ((1, 4), (2, 5)):
        assert not game.view()["forces"]["reserve"]["on_map"]
        game.act("umpire", "roll_for_rules", when="start", period=period, dice=[die])
        game.bell()
    assert [game.view()["forces"]["reserve"][key] for key in ("on_map", "area")] == [True, "keep"]


def morale(game):
    for dice, shaken in (([3, 4], True), ([3, 3], False)):
        press(game, "guards", "test-morale", dice=dice)
        assert values(game, "guards")["shaken"] is shaken


def event_cards(game):
    for _ in range(6):
        game.bell()
    assert values(game, "guards")["strength"] == 4  # Twice through the deck.


def stances(game):
    press(game, "scouts", "change-stance", new_stance="watch")
    press(game, "raiders", "change-stance", new_stance="watch")
    game.bell()
    assert (places(game)["raiders"], game.view()["battles"]) == ("moor", [])
    press(game, "scouts", "change-stance", new_stance="fight")
    press(game, "raiders", "change-stance", new_stance="evade")
    game.bell()
    assert (places(game)["raiders"], game.view()["battles"]) == ("port", [])
    order(game, "pikes", "moor")
    press(game, "pikes", "change-stance", new_stance="watch")
    game.bell()
    assert [battle["forces"] for battle in game.view()["battles"]] == [["pikes", "scouts"]]


def conquest(game):
    game.bell()
    game.act("umpire", "report_battle", area="moor", winner="south")
    assert [area["owner"] for area in game.view()["areas"].values()] == ["north", "north", "south", "east"]
    assert places(game)["scouts"] == "ford"


def victory(game):
    for _ in range(3):
        assert game.state()["desk"]["results"]["reason"] is None
        game.bell()
    assert game.state()["desk"]["results"]["reason"].startswith("North and South win together, by V-2.")


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_does_what_it_says(name):
    globals()[name.lower().replace(" ", "_")](cooked(name))


def test_the_usual_mechanics_have_one():
    assert len(RECIPES) == 11


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_needs_nothing_but_sides_areas_and_forces(name):
    bare = scenario(areas="Name\nKeep", links="", forces="Name,Side,Area\nGuards,North,Keep")
    assert review({**bare, **RECIPES[name]})["faults"] == []
