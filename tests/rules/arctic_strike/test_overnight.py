import pytest

from rules.refusals import Refused
from tests.support.arctic import NORD, TROMSO, allocate, contest, group, order, refused
from tests.support.memory import Game


def clock(game):
    now = game.state()["clock"]
    return now["status"], now["hour"], now["next_bell_at"]


def night(game, kind, face, **more):
    game.act("umpire", "end_day")
    order(game, "recover_units", kind=kind, dice=[face], **more)
    game.act("umpire", "start_day")


def test_the_bells_stop_for_the_night_and_each_day_starts_a_fresh_hour(game):
    for day in (1, 2, 3):
        game.act("umpire", "end_day")
        game.time.wait(40_000)
        assert clock(game) == ("overnight", day, None)
        with pytest.raises(Refused):
            game.timer()
        assert game.refusal("umpire", "end_day").code == "clock_overnight"
        game.act("umpire", "start_day")
        assert (clock(game), game.view()["day"]) == (
            ("running", day + 1, game.time.after(day * 40_000 + 3600)),
            day + 1,
        )
    assert game.refusal("umpire", "start_day").code == "not_overnight"


@pytest.mark.parametrize(("charged", "loris"), [(True, 2), (False, 3)])
def test_the_part_hours_combat_is_charged_by_setting_also_if_reported_late(charged, loris):
    """AS-14"""
    game = Game(settings={"charge_part_hour": charged}).start()
    order(game, "report_combat", hour=1)
    game.act("umpire", "end_day")
    order(game, "report_combat", TROMSO, hour=1)
    game.act("umpire", "start_day")
    game.bell()
    assert (group(game)["loris"], group(game, TROMSO)["loris"]) == (loris, loris)


def test_allocations_made_overnight_are_revealed_in_the_morning(game):
    """AS-4"""
    allocate(game, "nato", bodo=9)
    game.act("umpire", "end_day")
    contest(game, "bodo", 2, 3)
    assert game.view()["sectors"]["bodo"]["status"] == "pending"
    game.act("umpire", "start_day")
    assert game.view()["sectors"]["bodo"]["holder"] == "pact"


@pytest.mark.parametrize("kind", ["vehicles", "infantry"])
@pytest.mark.parametrize(("lost", "face", "recovered"), [(7, 3, 3), (10, 3, 3), (1, 1, 1)])
def test_the_worked_values(game, kind, lost, face, recovered):
    """AS-31, AS-32"""
    order(game, "report_losses", **{kind: lost})
    game.act("umpire", "end_day")
    order(game, "recover_units", kind=kind, dice=[face])
    assert (group(game)["losses"][kind], group(game)["recovering"][kind]) == (lost, recovered)
    game.act("umpire", "start_day")
    assert (group(game)["losses"][kind], group(game)["recovering"][kind]) == (lost - recovered, 0)


def test_a_surviving_unit_rolls_once_a_night(game):
    """AS-31, AS-32"""
    order(game, "report_losses", vehicles=10, infantry=1, units={"Field ambulance": 1})
    order(game, "report_losses", TROMSO, vehicles=1)
    assert refused(game, "recover_units", kind="vehicles") == ("not_overnight", "AS-31")
    game.act("umpire", "end_day")
    order(game, "recover_units", kind="vehicles", dice=[5])
    assert refused(game, "recover_units", kind="vehicles") == ("already_rolled", "AS-31")
    assert refused(game, "recover_units", kind="infantry") == ("no_recovery_unit", "AS-32")
    assert refused(game, "recover_units", TROMSO, kind="vehicles") == ("no_recovery_unit", "AS-31")
    game.act("umpire", "start_day")
    night(game, "vehicles", 4)
    assert group(game)["losses"]["vehicles"] == 10 - 5 - 2


def test_a_commander_says_which_units_to_recover_first(game):
    """AS-31"""
    order(game, "report_losses", vehicles=1, units={"Leopard 1": 2, "NM135": 2})
    night(game, "vehicles", 6, first=["nm135"])
    units = group(game)["units"]
    assert (units["NM135"]["lost"], units["Leopard 1"]["lost"], group(game)["losses"]["vehicles"]) == (
        0,
        2,
        2,
    )


def test_a_medical_unit_is_hit_as_a_base_is(game):
    """AS-32"""
    order(game, "shell_medical_unit", unit="Field ambulance", attacks=6, dice=[6, 6, 6, 6, 6, 5])
    assert group(game)["units"]["Field ambulance"]["lost"] == 0
    order(game, "shell_medical_unit", unit="Field ambulance", attacks=1, dice=[6])
    assert group(game, NORD)["units"]["Field ambulance"]["lost"] == 1
