import json
from random import Random

import pytest

from rules.differences import differences
from rules.engine.desk.founding import read_scenario
from rules.malformed import Malformed, parse
from rules.north_german_plain.scenario import PlainScenario
from rules.refusals import Refused
from rules.testing.game import Hall
from rules.testing.random_play import random_ruling
from tests.support.memory import Game
from tests.support.plain import NATO, NGP, PACT, Battle, nato, pact, scenario, told
from tests.support.random_play import random_move

UNITS = (nato("guard", "0505"), pact("tanks", "0905", size="regiment", strengths=(19, 6)))
ENGINES_OWN = ("take_back", "raise_dispute")
OBJECTIVES = {
    "0805": {"name": "Bridge", "points": 2, "held_by": "nato"},
    "0101": {"name": "Town", "points": 2, "held_by": "nato"},
    "0901": {"name": "Farm", "points": 1},
}


def test_each_side_moves_and_then_fights_and_a_stale_order_is_refused():
    """NGP-11"""
    game, seen = Battle(*UNITS), []
    assert told(game.refused(NATO, "move_unit", unit="guard", facing="w")) == ("wrong_phase", "NGP-11")
    assert game.refused(NATO, "move_unit", unit="tanks", facing="w").code == "forbidden"
    game.move("tanks", "0904")
    assert game.refused(PACT, "move_unit", unit="tanks", facing="e").code == "already_moved"
    for _ in range(4):
        view = game.end_phase().view()
        seen.append((view["turn"], view["to_play"], view["phase"]))
    assert seen == [
        (1, "pact", "combat"),
        (1, "nato", "movement"),
        (1, "nato", "combat"),
        (2, "pact", "movement"),
    ]
    assert game.refusal(PACT, "end_phase", turn=1, side="pact", phase="movement").code == "wrong_phase"
    assert game.refusal(PACT, "move_unit", turn=1, unit="tanks", facing="e").code == "wrong_phase"


@pytest.mark.parametrize(
    ("path", "winner", "why"),
    [
        ("0904", "nato", "NATO wins, because its objectives are worth more: 4 points to 0."),
        ("0805 0804", None, "It is a draw, because each side's objectives are worth 2 points."),
        (
            "0805 0804 0904 0903 0902 0901",
            "pact",
            "Pact wins, because its objectives are worth more: 3 points to 2.",
        ),
    ],
)
def test_the_objectives_last_entered_decide_the_game(path, winner, why):
    """NGP-14"""
    game = Battle(*UNITS, objectives=OBJECTIVES, turns=1)
    game.move("tanks", *path.split())
    assert not game.end_phase(3).view()["over"]
    assert (game.end_phase().view()["over"], game.view()["winner"]) == (True, winner)
    assert game.events()[-1].text == f"The game is over. {why}"
    assert told(game.refused(NATO, "end_phase", side="nato", phase="combat")) == ("game_over", "NGP-14")


def test_a_side_with_no_unit_left_loses_whatever_it_holds():
    """NGP-14"""
    game = Battle(UNITS[0], pact("a", "0604"), objectives=OBJECTIVES).end_phase().attack("0505", "D2")
    game.order(PACT, "decline_advance", hex="0505")
    assert game.end_phase().view()["winner"] == "pact"
    assert game.events()[-1].text == "The game is over. Pact wins, because NATO has no unit left."


def test_the_objectives_decide_when_both_sides_are_wiped_out():
    """NGP-14"""
    game = Battle(UNITS[0], pact("a", "0604"), objectives=OBJECTIVES).end_phase().attack("0505", "A2D2")
    assert "Neither side has a unit left. NATO wins, because its obj" in game.end_phase().events()[-1].text


def test_a_faulty_scenario_tells_all_its_faults_at_once():
    faulty = scenario(
        *(pact("a", "0101"), pact("a", "0101"), nato("b", "0101"), nato("c", "1001"), nato("d", "0202")),
        nato("e", "0303", kind="rocket_artillery"),
        terrain={"0202": "l", "0909": "?"},
        map={
            "roads": [["0101", "0103"]],
            "rivers": {"r": {"name": "R", "cost": 1, "hexsides": [["0109", "0110"]]}},
        },
        nato_pools={"chemical": 1},
        objectives={"2020": {"name": "Nowhere", "points": 1}},
        turns=1,
    )
    with pytest.raises(Malformed) as caught:
        parse(PlainScenario, json.dumps(faulty))
    assert [fault.field for fault in caught.value.faults] == [
        *("map.rows.8", "map.roads.0", "map.rivers.r.hexsides.0"),
        *("units.1.id", "units.1.hex", "units.2.hex", "units.3.hex", "units.4.hex", "units.5.range"),
        *("objectives.2020", "sides.nato.pools.chemical"),
    ]


def test_a_malformed_field_does_not_hide_a_scenarios_other_faults():
    units = (pact("a", "0101"), pact("a", "0102"), nato("b", "0303") | {"facing": "up"}, nato("c", "2020"))
    with pytest.raises(Malformed) as caught:
        read_scenario(PlainScenario, json.loads(json.dumps(scenario(*units, turns=0))))
    assert [fault.field.removeprefix("scenario.") for fault in caught.value.faults] == [
        *("turns", "units.2.facing", "units.1.id", "units.3.hex")
    ]


def adjust(action, **data):
    return {"reason": "Agreed", "adjust": [{"type": action, "data": data}]}


@pytest.mark.parametrize(
    ("ruling", "sentences"),
    [
        (
            adjust("set_position", unit="tanks", hex="0904", facing="se"),
            ["Move tanks from 0905 to 0904.", "Face tanks south-east."],
        ),
        (adjust("set_steps", unit="tanks", steps=2), ["tanks has 2 steps, and is 13-4."]),
        (adjust("set_steps", unit="tanks", steps=0), ["Take tanks off the map."]),
        (adjust("set_pool", side="pact", kind="ew", points=1), ["Pact has 1 EW point, not 0."]),
        (adjust("set_objective", hex="0901", side="pact"), ["Pact has 1 point, not 0.", "Pact holds Farm."]),
    ],
)
def test_an_adjustment_is_told_as_what_to_do_on_the_map(ruling, sentences):
    game = Battle(*UNITS, objectives=OBJECTIVES)
    before = game.view()
    game.act("umpire", "issue_ruling", ruling)
    assert list(filter(None, map(game.ruleset.instruct, differences(before, game.view())))) == sentences


@pytest.mark.parametrize(
    ("ruling", "reason"),
    [
        (adjust("set_position", unit="tanks", hex="0505", facing="w"), "Both sides would be in 0505"),
        (adjust("set_position", unit="tanks", hex="0202", facing="w"), "none can enter"),
        (adjust("set_position", unit="tanks", hex="0909", facing="w"), "5 stacking points"),
        (adjust("set_steps", unit="guard", steps=3), "has 2 steps"),
        (adjust("set_pool", side="nato", kind="chemical", points=1), "only the Pact"),
    ],
)
def test_a_ruling_cannot_make_an_impossible_position(ruling, reason):
    game = Battle(*UNITS, pact("other", "0909"), terrain={"0202": "l"})
    assert reason in game.refusal("umpire", "issue_ruling", ruling).detail


def test_the_bots_exercise_every_rule():
    game = Game(NGP)
    game.ruleset.bots(Hall(game), Random(1))
    assert {rule for event in game.events() for rule in event.rules} - {"HR-1"} == {
        rule.id for rule in game.ruleset.rules
    }


@pytest.mark.parametrize("seed", range(2))
def test_rulings_in_the_thick_of_combat_always_leave_a_way_on(seed):
    """The sample's armies start apart, so the engine's own random rulings seldom meet a combat."""
    line = [f"0{row}" for row in range(2, 8)]
    units = [nato(f"n{row}{twin}", f"05{row}") for row in line for twin in "ab"]
    units += [pact(f"p{row}", f"06{row}", size="regiment", strengths=(19, 6)) for row in line]
    game, random, issued = Battle(*units, turns=50, nato_pools={"air": 1}).end_phase(), Random(seed), 0
    for _ in range(40):
        for _ in range(3):
            if not game.view()["over"]:
                game.act(*random_move(game, random, [NATO, PACT], avoid=ENGINES_OWN))
        try:
            game.act(
                "umpire",
                "issue_ruling",
                random_ruling(random, [e.model_dump(mode="json") for e in game.events()]),
            )
        except (Refused, Malformed):
            continue
        issued += 1
        assert list(game.ruleset.check(game.campaign.game)) == []
    assert issued > 3
    assert game.events("hex_combat_rolled")


def set_up_at(hex, **more):
    units = (nato("guard", "0505") | {"hex": hex, "name": "The Guards"}, pact("tanks", "0101"))
    return read_scenario(PlainScenario, json.loads(json.dumps(scenario(*units, turns=1, **more))))


@pytest.mark.parametrize(
    "typed", ["0905", " 0905 ", "09.05", "9.05", "09-05", "09,05", "09 05", 905, 9.05, 905.0]
)
def test_a_hex_is_read_however_it_is_typed(typed):
    read = set_up_at(typed, objectives={str(typed): {"name": "Bridge", "points": 1}})
    assert (read.units[0].hex, list(read.objectives)) == ("0905", ["0905"])


@pytest.mark.parametrize("typed", ["J5", "9.5", 9.5, 95, "09005", None])
def test_a_hex_that_could_be_another_names_its_unit_and_gives_an_example(typed):
    with pytest.raises(Malformed, match=r"units\.0\.hex \(The Guards\): '.+' should be a hex, .* 1005 is"):
        set_up_at(typed)


def test_two_spellings_of_one_objective_are_refused():
    twice = {"0905": {"name": "Bridge", "points": 1}, "9.05": {"name": "Ford", "points": 2}}
    with pytest.raises(Malformed, match=r"objectives\.9\.05: it is given twice"):
        set_up_at("0505", objectives=twice)
