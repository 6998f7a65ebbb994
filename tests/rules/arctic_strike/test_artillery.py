import pytest

from tests.support.arctic import ARTILLERY, MARINES, NORD, group, order, refused
from tests.support.memory import Game

ALL = ["bjerkvik", "tromso-lyngen", "bodo-e6"]


@pytest.mark.parametrize(
    ("arm", "calibre", "tables"),
    [
        ("gun", 122, ["bjerkvik"]),
        ("gun", 159, ["bjerkvik"]),
        ("gun", 160, ALL),
        ("gun", 130, ALL),
        ("rocket_launcher", 240, ["bjerkvik"]),
        ("heavy_rocket", None, ALL),
        ("vehicle", 165, []),
    ],
)
def test_medium_reaches_its_own_table_and_heavy_the_next_too(game, arm, calibre, tables):
    """AS-25"""
    battery = {"id": "battery", "name": "Battery", "side": "pact", "table": "bjerkvik", "kind": "artillery"}
    units = [{"name": "Piece", "arm": arm, "count": 1, "calibre_mm": calibre}]
    game = Game(battlegroups=[battery | {"cv": 7, "breakpoint": 1, "units": units}])
    assert group(game, "battery")["units"]["Piece"]["reaches"] == tables


def test_a_fire_mission_is_checked_against_reach(game):
    """AS-25"""
    assert order(game, "fire_mission", MARINES, unit="M110", table="bjerkvik")[0].type == "mission_fired"
    assert refused(game, "fire_mission", MARINES, unit="M110", table="tromso-lyngen") == (
        "out_of_range",
        "AS-25",
    )
    assert refused(game, "fire_mission", NORD, unit="M109", table="bjerkvik") == ("out_of_range", "AS-25")


def test_a_unit_that_is_lost_or_withheld_cannot_fire(game):
    """AS-25"""
    order(game, "report_losses", ARTILLERY, units={"FROG-7": 1})
    assert refused(game, "fire_mission", ARTILLERY, unit="FROG-7", table="bjerkvik")[0] == "unit_lost"
    assert (
        refused(game, "set_artillery_availability", ARTILLERY, unit="M-46", available=True)[0] == "forbidden"
    )
    game.act("umpire", "set_artillery_availability", battlegroup=ARTILLERY, unit="M-46", available=False)
    assert refused(game, "fire_mission", ARTILLERY, unit="M-46", table="bjerkvik")[0] == "unavailable"


def naval_gunfire(game):
    return [
        game.view()["tables"][table]["naval_gunfire"] for table in ("tromso-lyngen", "bjerkvik", "bodo-e6")
    ]


def test_who_has_naval_gunfire(game):
    """AS-26"""
    assert naval_gunfire(game) == [["pact"], [], ["nato", "pact"]]
    assert game.act(MARINES, "fire_naval_mission", table="bodo-e6")[0].type == "naval_mission_fired"
    assert game.refusal(NORD, "fire_naval_mission", table="tromso-lyngen").rule == "AS-26"
    assert game.refusal("pact-staff", "fire_naval_mission", table="bjerkvik").rule == "AS-26"


def test_the_umpire_changes_it_in_play_and_ships_fire_as_heavy_artillery(game):
    """AS-26"""
    game.act("umpire", "set_naval_gunfire", side="nato", table="bodo-e6", available=False)
    game.act("umpire", "set_coast", table="bjerkvik", closed=False)
    assert naval_gunfire(game) == [["pact"], ["pact"], ["pact"]]
