import pytest

from tests.support.desk import verified
from tests.support.homebrew import (
    BUTTONS,
    RULES,
    VALUES,
    WATER,
    playing,
    press,
    rows,
    scenario,
    told,
    values,
)


def test_secret_cells_are_in_no_public_entry():
    game = playing(
        forces="Name,Side,Area,Hidden,Strength\nGuards,North,Keep,no,7351\nScouts,South,Moor,yes,1",
        values=rows(VALUES, "Strength|force||||own side", "Traitor|campaign|Quisling|||umpires"),
    )
    for seat, sees in (
        ("hall", []),
        ("guards", ["7351"]),
        ("scouts", ["moor"]),
        ("umpire", ["7351", "Quisling", "moor"]),
    ):
        log, view = str(game.seen_by(seat)), game.view(seat)
        found = [
            word for word in ("7351", "Quisling") if word in log + str(view) + str(game.ask(seat, "handout"))
        ]
        assert found + [view["forces"]["scouts"].get("area")] * ("area" in view["forces"]["scouts"]) == sees
    assert "area" not in game.events()[0].data.scenario["forces"][1]


def test_no_secret_press_is_told_by_the_number_of_its_entries():
    sheets = {
        "values": WATER,
        "buttons": rows(BUTTONS, "Drink|force", "Poison|force||foe: force"),
        "rules": rows(
            RULES, "R-1|Drink|||take 1 / (water - 2) from water", "R-2|Poison|||take 1 from foe.water"
        ),
    }
    game = playing(**sheets).start()
    presses = [
        press(game, "guards", "drink"),
        press(game, "guards", "drink"),
        press(game, "guards", "poison", foe="pikes"),
    ]
    assert ([len(each) for each in presses], game.seen_by("hall", len(game.log) - 15)) == ([5, 5, 5], [])


@pytest.mark.parametrize(("side", "hands"), [("", [2, 1, 0]), ("each", [2, 2, 2])])
def test_a_deck_is_shared_or_each_sides_own_and_hands_are_secret(side, hands):
    rules = rows(RULES, 'R-1|start|side||draw 2 from "Luck"', "R-2|Gold|side||add 5 to points")
    game = playing(decks=f"Deck,Card,Copies,Side\nLuck,Gold,3,{side}", rules=rules).start()
    assert sorted((len(each["hand"]) for each in game.view()["sides"].values()), reverse=True) == hands
    assert ("hand" in game.view("pikes")["sides"]["north"], "draws Gold" in told(game, "hall")) == (
        False,
        False,
    )
    game.act("north-staff", "play_card", card="gold", hour=1)
    assert [values(game, each)["points"] for each in ("north", "south")] == [5, 0]
    game.bell()
    assert sum(len(each["hand"]) for each in game.view()["sides"].values()) == (9 if side else 3)


def test_bids_are_sealed_until_all_are_in_or_the_bell_rings():
    game = playing(
        contests="Name,Budget,Over\nSpies,3,areas where worth > 2",
        rules=rows(RULES, "R-1|Spies|bid|amount > rival|set area.owner to side"),
    ).start()
    assert (
        game.refusal("north-staff", "bid", contest="spies", hour=1, spread={"port": 2}).code == "wrong_total"
    )
    game.act("north-staff", "bid", contest="spies", hour=1, spread={"port": 3})
    game.act("south-staff", "bid", contest="spies", hour=1, spread={"port": 2, "keep": 1})
    assert game.view("pikes")["contests"]["spies"]["sealed"] == {"south": {"keep": 1, "port": 2}}
    game.bell()
    assert (
        [game.view()["areas"][key]["owner"] for key in ("keep", "port")],
        verified(game, game.campaign.seats["hall"]).secrets_opened,
    ) == (["south", "north"], 2)


MINED = {
    "areas": "Name,Owner,Mines\nKeep,North,0\nFord,North,0\nMoor,,1\nPort,South,0",
    "forces": "Name,Side,Area,Hidden,Strength\nGuards,North,Ford,yes,6\nScouts,North,Moor\nFoe,South,Port",
    "values": rows(VALUES, "Mines|area||||umpires"),
    "buttons": rows(BUTTONS, "Seize|force", "Search|force"),
    "rules": rows(
        RULES,
        "S-1|Seize|||set area.owner to none",
        '||||tell enemies "Smoke rises."',
        'S-2|Search||area.mines > 0 and roll("1d6") > 2|tell side "Mines."',
    ),
}


@pytest.mark.parametrize("button", ["seize", "search"])
def test_a_secret_press_names_its_seat_to_no_enemy(button):
    game = playing(**MINED).start()
    before = len(game.seen_by("south-staff"))
    assert press(game, "guards", button)[0].seat == "guards"
    seen = game.seen_by("south-staff")[before:]
    assert [(each["text"], each.get("seat")) for each in seen] == {
        "seize": [("Ford: owner North to none.", None), ("Smoke rises.", None)],
        "search": [],
    }[button]


def test_dice_that_hang_on_a_secret_tell_a_player_nothing():
    game = playing(**MINED).start()
    for seat in ("guards", "scouts"):
        data = {"button": "search", "hour": 1}
        assert "depend on a secret" in str(game.refusal(seat, "press", data, [4]))
        (offer,) = [each for each in game.state(seat)["allowed_actions"] if each["type"] == "press"]
        assert not offer["rolls"]
    press(game, "umpire", "search", "scouts", dice=[4])
    assert "Mines." in told(game, "scouts")


def test_a_secret_budget_need_not_be_shown_whole_and_bids_wait_for_earlier_dice():
    game = playing(
        settings={"rules_wait_for_dice": True},
        values=rows(VALUES, "Coin|side|13|||own side", "Wind|campaign|0"),
        contests="Name,Budget,Over\nAir,coin,areas",
        rules=rows(
            RULES, 'W-1|start|||set wind to roll("1d10")', "A-1|Air|bid|amount > 0|add wind to side.points"
        ),
    ).start()
    game.act("north-staff", "bid", contest="air", hour=1, spread={"keep": 5})
    game.bell()
    assert "opened" not in told(game, "hall")
    game.act("umpire", "roll_for_rules", {"when": "start", "period": 1}, [9])
    assert values(game, "north")["points"] == 9


def test_a_hidden_score_hides_what_is_worked_out_from_it():
    game = playing(values=rows(VALUES, "Twice|side|||||points * 2", "More|side|||||twice + 1")).start()
    assert values(game, "north", "hall") == {"points": 0, "twice": 0, "more": 1}
    game.act("umpire", "hide_score", hidden=True)
    assert values(game, "north", "hall") == {}


def test_making_a_value_secret_is_not_told_as_blanking_its_cells():
    game = playing().start()
    game.act("umpire", "amend_rules", scenario=scenario(values=rows(VALUES, "Worth|area||||umpires")))
    assert "Worth / area is added" in told(game, "hall")
    assert "is blank" not in told(game, "hall")
