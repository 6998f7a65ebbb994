import pytest

from tests.support.arctic import AIRBORNE, NORD, TROMSO, contest, fight, group, order, refused, small_decks
from tests.support.memory import Game


def loris(game, battlegroup=NORD):
    """With the CO, at the base, and lost."""
    now = group(game, battlegroup)
    return now["loris"], now["base"]["loris"], now["loris_lost"]


def test_every_co_starts_with_three_loris_and_a_base(game):
    """AS-13"""
    groups = game.view()["battlegroups"].values()
    assert [(each["loris"], each["base"]["lost"]) for each in groups] == [(3, False)] * 12


def test_a_battlegroup_pays_one_lori_at_the_bell_however_often_it_fought(game):
    """AS-14"""
    order(game, "report_combat", hour=1)
    order(game, "report_combat", hour=1)
    assert loris(game) == (3, 0, 0)
    game.bell()
    game.bell()
    assert (loris(game), loris(game, TROMSO)) == ((2, 1, 0), (3, 0, 0))


def test_a_late_report_is_charged_at_once_and_only_once(game):
    """AS-14"""
    game.bell()
    _, spent = order(game, "report_combat", hour=1)
    assert (loris(game), spent.data.late) == ((2, 1, 0), True)
    order(game, "report_combat", hour=1)
    game.bell()
    assert loris(game) == (2, 1, 0)


def test_a_late_report_for_an_hour_already_charged_costs_nothing(game):
    """AS-14"""
    fight(game)
    order(game, "report_combat", hour=1)
    assert loris(game) == (2, 1, 0)


def test_an_hour_that_has_not_begun_cannot_be_reported(game):
    """AS-14"""
    assert refused(game, "report_combat", hour=2) == ("wrong_hour", "AS-14")


@pytest.mark.parametrize(
    ("hours", "left", "modifier", "blunder"), [(1, 2, 0, 12), (2, 1, -1, 12), (3, 0, -2, 11), (4, 0, -2, 11)]
)
def test_running_low_costs_command(game, hours, left, modifier, blunder):
    """AS-14, AS-15"""
    fight(game, hours=hours)
    nord = group(game)
    assert (nord["loris"], nord["command_modifier"], nord["blunders_from"]) == (left, modifier, blunder)


def test_loris_drive_back_but_a_co_never_holds_more_than_three(game):
    """AS-16"""
    fight(game)
    order(game, "deliver_lori")
    assert loris(game) == (3, 0, 0)
    assert refused(game, "deliver_lori") == ("loris_full", "AS-16")


def test_a_destroyed_lori_never_comes_back(game):
    """AS-16"""
    fight(game)
    order(game, "destroy_lori", where="base")
    order(game, "destroy_lori", where="co")
    assert loris(game) == (1, 0, 2)
    assert (
        refused(game, "deliver_lori") == refused(game, "destroy_lori", where="base") == ("no_lori", "AS-16")
    )


def test_a_base_is_hit_on_sixes_and_has_six_hits(game):
    """AS-17"""
    order(game, "shell_base", attacks=7, dice=[6, 6, 6, 6, 6, 5, 1])
    assert (group(game)["base"]["hits"], group(game)["base"]["lost"]) == (5, False)
    order(game, "shell_base", attacks=1, dice=[6])
    assert group(game)["base"]["lost"]


def test_a_suppressed_base_cannot_move(game):
    """AS-17"""
    order(game, "report_base_suppression", suppressed=True)
    assert refused(game, "move_base") == ("suppressed", "AS-17")
    order(game, "report_base_suppression", suppressed=False)
    assert order(game, "move_base")[0].type == "base_moved"


def test_a_lost_base_takes_its_loris_and_ends_resupply(game):
    """AS-17"""
    fight(game)
    order(game, "lose_base")
    assert loris(game) == (2, 0, 1)
    fight(game)
    assert loris(game) == (1, 0, 2)
    assert refused(game, "deliver_lori") == ("base_lost", "AS-17")


def test_an_airborne_co_pays_only_out_of_contact(game):
    """AS-18"""
    fight(game, AIRBORNE)
    assert loris(game, AIRBORNE) == (3, 0, 0)
    order(game, "report_base_contact", AIRBORNE, in_contact=False)
    fight(game, AIRBORNE)
    assert loris(game, AIRBORNE) == (2, 1, 0)
    assert refused(game, "report_base_contact", NORD, in_contact=True) == ("not_airborne", "AS-18")


def test_an_airborne_co_whose_base_is_lost_pays(game):
    """AS-17, AS-18"""
    order(game, "lose_base", AIRBORNE)
    fight(game, AIRBORNE)
    assert loris(game, AIRBORNE) == (2, 0, 1)


def test_an_airborne_base_moves_only_with_a_transport_card():
    """AS-12, AS-18"""
    game = Game(sides=small_decks()).start()
    contest(game, "bodo", 0, 0)
    assert refused(game, "move_base", AIRBORNE) == ("no_transport", "AS-18")
    game.act("pact-staff", "assign_air_card", hour=1, card="pact-trans", battlegroup=AIRBORNE)
    assert order(game, "move_base", AIRBORNE)[0].data.card == "pact-trans"
    game.bell()
    assert refused(game, "move_base", AIRBORNE) == ("no_transport", "AS-18")
