"""Each recipe of the manual, read from the manual."""

import re

import pytest

from tests.support import CHECKOUT
from tests.support.homebrew import BASE, playing, press, rows, values

MANUAL = (CHECKOUT / "docs" / "homebrew.md").read_text(encoding="utf-8")
RECIPES = dict(re.findall(r"### (.+)\n((?:(?!##).*\n)+)", MANUAL.partition("## Recipes")[2]))


def cooked(name):
    sheets = {}
    for sheet, headings, body in re.findall(r"\| (\w+): (.*) \|\n.*\n((?:\|.*\n)+)", RECIPES[name]):
        sheets[sheet.lower()] = rows("", headings, *(line[1:-1] for line in body.splitlines()))
    if "forces" in sheets:
        sheets["forces"] += "\nGuards,North,,6"
    return playing(settings={"rules_wait_for_dice": True}, **{**BASE, **sheets}).start()


def fuel(game):
    for goal in ("Keep", "Ford", "Moor", "Port"):
        press(game, "guards", "march", goal=goal)
        game.bell()
    assert game.view()["forces"]["guards"]["area"] == "port"
    assert game.refusal("guards", "press", button="march", hour=5, inputs={"goal": "keep"}).code == "not_now"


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


def victory(game):
    for _ in range(3):
        assert game.state()["desk"]["results"]["reason"] is None
        game.bell()
    assert game.state()["desk"]["results"]["reason"].startswith("North and South win together, by V-2.")


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_does_what_it_says(name):
    globals()[name.lower().replace(" ", "_")](cooked(name))


def test_the_usual_mechanics_have_one():
    assert len(RECIPES) == 9
