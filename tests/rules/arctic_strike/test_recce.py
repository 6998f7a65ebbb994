import pytest

from tests.support.arctic import (
    COMMANDOS,
    NAVAL,
    NORD,
    RIFLES,
    TROMSO,
    end_player_turn,
    group,
    order,
    refused,
)

JEGER = {"unit": "Jeger patrol", "turn": 1}
SIGNALS = {"unit": "Signals troop", "turn": 1}
JAMMER = {"unit": "Ural 375 jammer", "turn": 1}


def modifier(game, battlegroup=NORD):
    return group(game, battlegroup)["command_modifier"]


def by_player_turn(game, battlegroup, table):
    """The modifier now, and in each of the next three player turns."""
    seen = []
    for _ in range(4):
        seen.append(modifier(game, battlegroup))
        end_player_turn(game, table)
    return seen


def test_each_recce_unit_does_one_thing_in_its_own_turn(game):
    """AS-27"""
    assert order(game, "move_recce", **JEGER, dice=[4])[0].data.hops == 4
    order(game, "shoot_with_recce", **JEGER)
    assert refused(game, "move_recce", **JEGER) == ("already_acted", "AS-27")
    end_player_turn(game)
    assert refused(game, "move_recce", **JEGER) == ("wrong_turn", "AS-27")
    end_player_turn(game)
    assert refused(game, "move_recce", **JEGER) == ("wrong_turn", "AS-27")
    assert order(game, "move_recce", unit="Jeger patrol", turn=2)[0].type == "recce_moved"


@pytest.mark.parametrize(
    ("face", "distance", "success"),
    [(1, 0, False), (2, 20, True), (2, 21, False), (6, 60, True), (6, 61, False)],
)
def test_a_report_reaches_ten_cm_a_pip_and_fails_on_a_1(game, face, distance, success):
    """AS-28"""
    order(game, "communicate", **JEGER, distance_cm=distance, use="boost", dice=[face])
    assert modifier(game) == success


@pytest.mark.parametrize("use", ["direct_fire", "direct_strike", "reveal"])
def test_a_report_gives_only_one_benefit(game, use):
    """AS-28"""
    (report,) = order(game, "communicate", **JEGER, distance_cm=10, use=use, dice=[6])
    assert (report.data.success, modifier(game)) == (True, 0)


def test_the_nearest_commander_may_be_a_neighbours_and_gains_for_that_turn(game):
    """AS-28"""
    report = JEGER | {"distance_cm": 10, "use": "boost", "dice": [6]}
    assert refused(game, "communicate", **report, commander=RIFLES) == ("not_here", "AS-28")
    order(game, "communicate", **report, commander=TROMSO)
    game.bell()
    end_player_turn(game, "bjerkvik", times=2)
    assert (modifier(game), by_player_turn(game, TROMSO, "tromso-lyngen")) == (0, [1, 1, 0, 0])


def test_no_commander_gains_more_than_one(game):
    """AS-29, AS-30"""
    order(game, "communicate", COMMANDOS, unit="Scimitar", turn=1, distance_cm=10, use="boost", dice=[6])
    order(game, "use_eccm", COMMANDOS, **SIGNALS, dice=[6])
    assert modifier(game, COMMANDOS) == 1


@pytest.mark.parametrize(("face", "modifiers"), [(5, [0, 0, 0, 0]), (6, [1, 1, 0, 0])])
def test_eccm_needs_a_6_and_lasts_the_rest_of_the_turn(game, face, modifiers):
    """AS-30"""
    order(game, "use_eccm", COMMANDOS, **SIGNALS, dice=[face])
    assert refused(game, "move_recce", COMMANDOS, **SIGNALS) == ("already_acted", "AS-27")
    assert by_player_turn(game, COMMANDOS, "bjerkvik") == modifiers


@pytest.mark.parametrize(("face", "modifiers"), [(5, [0, 0, 0, 0]), (6, [0, -1, 0, 0])])
def test_ecm_needs_a_6_and_lasts_the_following_player_turn_within_50_cm(game, face, modifiers):
    """AS-30"""
    end_player_turn(game)
    assert refused(game, "use_ecm", RIFLES, **JAMMER, distances_cm={NAVAL: 5}) == ("not_here", "AS-30")
    events = order(game, "use_ecm", RIFLES, **JAMMER, distances_cm={NORD: 50, TROMSO: 51}, dice=[face])
    assert TROMSO not in [event.data.battlegroup for event in events]
    assert by_player_turn(game, NORD, "tromso-lyngen") == modifiers


def test_ecm_does_not_stack(game):
    """AS-30"""
    jammers = {
        "id": "jammers",
        "name": "Jammers",
        "side": "nato",
        "table": "tromso-lyngen",
        "kind": "infantry",
    }
    units = [{"name": "Van", "arm": "ew", "count": 2}]
    game.act("umpire", "add_battlegroup", battlegroup=jammers | {"cv": 7, "breakpoint": 1, "units": units})
    for _ in range(2):
        order(game, "use_ecm", "jammers", unit="Van", turn=1, distances_cm={RIFLES: 5}, dice=[6])
    assert by_player_turn(game, RIFLES, "tromso-lyngen") == [0, -1, 0, 0]


def test_the_survivor_of_two_patrols_keeps_its_action(game):
    """AS-27, AS-29"""
    order(game, "move_recce", unit="Jeger patrol", turn=1)
    order(game, "report_losses", units={"Jeger patrol": 1})
    order(game, "move_recce", unit="Jeger patrol", turn=1)
    assert refused(game, "move_recce", unit="Jeger patrol", turn=1)[1] == "AS-27"
