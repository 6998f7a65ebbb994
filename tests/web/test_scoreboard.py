"""The hall screen of a ruleset with no templates."""

from web.scoreboard import Panel, scoreboard_of


def test_what_is_kept_by_side_goes_on_its_card_and_secrets_leave_no_gap():
    game = {
        "turn": 3,
        "sides": {"north": {"name": "North", "points": 2, "sent": None}, "south": {"points": 0}},
        "gold": {"north": 7},
        "settings": {"entered_dice": "anyone"},
    }
    board = scoreboard_of(game, ["north", "south"])
    assert board == ({"turn": 3}, {"north": {"points": 2, "gold": 7}, "south": {"points": 0}}, [])


def test_other_collections_are_tables_that_say_what_did_not_fit():
    towns = {
        f"town-{number}": {"name": "A town", "walls": number, "tale": "word " * 9} for number in range(20)
    }
    (panel,) = scoreboard_of({"towns": towns}, ["north"]).panels
    assert panel == Panel("towns", ["walls"], [(f"town-{number}", [number]) for number in range(14)], more=6)
