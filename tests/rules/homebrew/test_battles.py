"""Battles, from contact or a challenge to the result, and rulings that reach back past one."""

import pytest

from tests.support.desk import rule, verified
from tests.support.homebrew import RULES, order, places, playing, rows, scenario, shipped, values
from tests.support.memory import Game

FORCES = "Name,Side,Area,Strength\n"
SPOILS = rows(RULES, "E|battle ends|force|won|set area.owner to side", "|||not won|retreat")


def battles(game, *fields):
    return [tuple(battle[field] for field in fields) for battle in game.view("hall")["battles"]]


def fighting(**sheets):
    game = playing(**{"rules": SPOILS, **sheets}).start()
    game.bell()
    return game


def test_a_battle_takes_a_free_table_of_its_area_or_waits_for_one():
    game = fighting(
        areas="Name,Table\nFord,Coast\nKeep,Coast\nMoor,Coast / Hills\nPort",
        forces=rows(
            FORCES,
            *(
                f"{side} {at}|{side}|{at}"
                for at in ("Keep", "Ford", "Moor", "Port")
                for side in ("North", "South")
            ),
        ),
    )
    assert battles(game, "area", "table", "queued") == [
        ("ford", "Coast", False),
        ("keep", None, True),
        ("moor", "Hills", False),
        ("port", None, True),
    ]
    game.act("umpire", "report_battle", area="moor")
    assert battles(game, "area", "table") == [("ford", "Coast"), ("keep", None), ("port", "Hills")]
    assert game.state()["desk"]["tables"]["hills"]["seats"] == ["north-port", "south-port"]


def test_one_side_reports_and_an_enemy_confirms():
    game = fighting(
        forces=rows(FORCES, "Scouts|North|Moor", "Raiders|South|Moor", "Pikes|East|Moor", "Guards|North|Keep")
    )
    assert game.refusal("guards", "report_battle", area="moor", winner="north").code == "forbidden"
    for seat in ("raiders", "raiders", "east-staff"):
        game.act(seat, "report_battle", area="moor", winner="south")
    assert battles(game, "reports") == [({"south": "south", "east": "south"},)]
    game.act("scouts", "report_battle", area="moor", winner="south")
    assert (battles(game), places(game)) == (
        [],
        {"scouts": "ford", "raiders": "moor", "pikes": "moor", "guards": "keep"},
    )
    assert game.refusal("scouts", "report_battle", area="moor").code == "no_battle"


def test_a_disputed_result_waits_for_an_umpire_who_has_no_side_in_it():
    game = fighting(seats={"player": {"role": "umpire", "side": "north"}})
    assert game.refusal("raiders", "report_battle", area="moor", winner="east").code == "bad_input"
    game.act("raiders", "report_battle", area="moor", winner="south")
    assert "disputed" in game.act("player", "report_battle", area="moor", winner="north")[0].text
    game.bell()
    assert battles(game, "reports") == [({"south": "south", "north": "north"},)]
    game.act("umpire", "report_battle", area="moor", winner="north")
    assert (battles(game), game.view()["areas"]["moor"]["owner"]) == ([], "north")


def test_a_latecomer_joins_and_battle_rules_are_for_each_force_once():
    game = fighting(
        rules=rows(RULES, "B|battle|force||add 10 to strength", "I|bell|force|in_battle|add 100 to strength")
    )
    order(game, "guards", "port")
    game.bell()
    assert battles(game, "forces") == [(["guards", "raiders", "scouts"],)]
    assert [values(game, key)["strength"] for key in ("guards", "scouts", "raiders", "pikes")] == [
        116,
        211,
        214,
        5,
    ]


def test_a_battle_outlasts_the_forces_that_were_destroyed_in_it():
    game = fighting(rules=SPOILS + "\nG,bell,force,strength = 1,remove")
    game.bell()
    game.act("raiders", "report_battle", area="moor", winner="south")
    game.act("scouts", "report_battle", area="moor", winner="south")
    assert game.view()["areas"]["moor"]["owner"] == "south"


def test_a_challenge_that_is_accepted_is_a_battle_for_that_area_with_no_movement():
    game = playing(
        links="", forces="Name,Side\nGuards,North\nRaiders,South\nPikes,East", rules=SPOILS
    ).start()
    assert (
        game.refusal("pikes", "challenge", force="pikes", against="raiders", area="moor", hour=1).code
        == "bad_input"
    )
    game.act("guards", "challenge", force="guards", against="raiders", area="keep", hour=1)
    game.bell()
    game.act("raiders", "challenge", force="raiders", against="guards", area="keep", hour=2)
    assert battles(game) == []
    game.act("guards", "challenge", force="guards", against="raiders", area="keep", hour=2)
    assert (battles(game, "area", "forces"), game.view()["challenges"]) == (
        [("keep", ["guards", "raiders"])],
        [],
    )
    game.act("umpire", "report_battle", area="keep", winner="south")
    assert (game.view()["areas"]["keep"]["owner"], places(game)) == ("south", {})


def salt_road():
    return Game("homebrew", **shipped("salt-road")).start()


def test_a_ruling_on_a_march_three_bells_old_gives_the_later_positions_owners_and_supply():
    game = salt_road()
    order(game, "royal-column", "ford")
    march = game.last_action
    for _ in range(3):
        game.bell()
    rule(game, amend={march: {"to": "oasis"}})
    view = game.view()
    assert places(game)["royal-column"] == "oasis"
    assert [view["areas"][key]["owner"] for key in ("ford", "wells", "oasis")] == ["crown"] * 3
    assert [side["values"]["points"] for side in view["sides"].values()] == [3 + 6 + 7, 3 + 3 + 2, 3]
    assert values(game, "royal-column")["supplied"]
    assert verified(game)


def test_a_ruling_on_a_march_can_cut_another_forces_supply():
    """The Lancers' way home is by Ford, which is nobody's unless the Royal Column takes it."""
    game = salt_road()
    order(game, "lancers", "pass")
    order(game, "royal-column", "wells")
    march = game.last_action
    game.act("umpire", "place_force", force="raiders", area="oasis")
    for _ in range(3):
        game.bell()
    assert (places(game)["lancers"], [values(game, "lancers")[key] for key in ("supplied", "water")]) == (
        "pass",
        [True, 3],
    )
    rule(game, amend={march: {"to": "harbour"}})
    assert [values(game, "lancers")[key] for key in ("supplied", "water")] == [False, 1]


@pytest.mark.parametrize("reported", [True, False])
def test_a_ruling_that_undoes_a_contact_says_what_becomes_of_its_battle(reported):
    game = salt_road()
    order(game, "lancers", "wells")
    order(game, "royal-column", "ford")
    order(game, "free-company", "wells")
    march = game.last_action
    game.bell()
    game.bell()
    for seat in ("lancers", "free-company") * reported:
        game.act(seat, "report_battle", area="wells", winner="crown")
    orders = {"amend": {march: {"to": "oasis"}}}
    preview = game.preview("umpire", orders)
    flagged = [each.refusal.detail for each in preview.affected if each.effect == "flagged"]
    rule(game, **orders)
    if reported:
        assert flagged == ["area: there is no battle at Wells."] * 2
        assert (game.view()["areas"]["wells"]["owner"], values(game, "lancers")["water"]) == ("crown", 2)
    else:
        assert any("The battle at Wells is no longer fought" in line for line in preview.instructions)
        assert "The battle at Wells is no longer fought" in str(game.seen_by("hall")[-1])
    assert battles(game) == []


def lost_at_wells():
    """Gives the game, and each force's order. The Royal Column was not there."""
    game, marches = salt_road(), {}
    for force, goal in (("lancers", "wells"), ("free-company", "wells"), ("royal-column", "ford")):
        order(game, force, goal)
        marches[force] = game.last_action
    game.bell()
    game.bell()
    game.act("umpire", "report_battle", area="wells", winner="league")
    return game, marches


def test_a_ruling_that_changes_who_was_in_a_played_battle_says_so():
    game, marches = lost_at_wells()
    assert game.preview("umpire", {"amend": {marches["royal-column"]: {"to": "wells"}}}).instructions[0] == (
        "Now: The battle at Wells, Free Company against Lancers and Royal Column, is over: League won."
    )


def test_a_ruling_says_if_a_result_that_stands_has_sent_a_force_away_from_its_new_battle():
    game, marches = lost_at_wells()
    told = " ".join(game.preview("umpire", {"amend": {marches["lancers"]: {"to": "oasis"}}}).instructions)
    assert "The battle at Oasis is fought by" in told
    assert "Lancers is in it, though it stands at Harbour." in told


def test_a_commanders_report_goes_on_with_what_came_of_the_battle():
    game, _ = lost_at_wells()
    lines = [line["text"] for line in game.view("lancers")["report"]["changes"]]
    assert {"Lancers: water 3 to 2.", "Lancers is now at Harbour."} <= set(lines)


def test_enemies_that_new_rules_make_allies_can_still_end_their_battle():
    game = fighting()
    game.act(
        "umpire",
        "amend_rules",
        scenario=scenario(rules=SPOILS, sides="Name,Allies\nNorth,South\nSouth\nEast"),
    )
    game.act("scouts", "report_battle", area="moor")
    assert battles(game) == []
