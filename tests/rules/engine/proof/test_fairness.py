from fractions import Fraction
from itertools import product

import pytest

from rules.engine.proof import fairness
from rules.engine.proof.fairness import chance_of, fairness_of
from tests.support.arctic import NORD, TROMSO, order


def report(game):
    return fairness_of(game.events(), game.campaign)


@pytest.mark.parametrize("sides", [[6], [6, 6], [4, 6, 10], [2] * 7])
def test_the_chance_is_that_of_counting_every_throw(sides):
    gaps = [
        abs(sum(faces) - Fraction(sum(sides) + len(sides), 2))
        for faces in product(*(range(1, n + 1) for n in sides))
    ]
    for gap in set(gaps):
        assert chance_of(sides, float(gap)) == pytest.approx(sum(each >= gap for each in gaps) / len(gaps))


def test_the_normal_curve_takes_over_smoothly(monkeypatch):
    exact = chance_of([6] * 600, 80)
    monkeypatch.setattr(fairness, "MOST_EXACT_PIPS", 0)
    assert chance_of([6] * 600, 80) == pytest.approx(exact, rel=0.01)


def test_real_and_server_dice_are_kept_apart_for_each_seat_and_side(game):
    order(game, "roll_command", dice=[1, 1])
    game.act("umpire", "roll_command", battlegroup=TROMSO, dice=[3, 4])
    server = sum(order(game, "roll_command")[0].dice[0].faces)
    rows = {(each.name, each.entered): (each.dice, each.total, each.expected) for each in report(game).dice}
    assert rows == {
        ("NATO", False): (2, server, 7),
        ("NATO", True): (4, 9, 14),
        ("Brigade Nord", False): (2, server, 7),
        ("Brigade Nord", True): (2, 2, 7),
        ("Kampgruppe Tromsø", True): (2, 7, 7),
    }
    told = report(game).on_chance
    assert ("5 comparisons" in told, "at 5.6%" in told, "what fair dice do" in told) == (True, True, True)


def test_loaded_dice_are_worth_a_look_and_no_more(game):
    for _ in range(6):
        order(game, "roll_command", dice=[1, 1])
    assert "a reason to look at those rolls, and no proof" in report(game).on_chance


def test_each_umpire_has_its_rulings_and_whose_disputes_it_upheld(game):
    order(game, "report_losses", vehicles=2)
    loss = game.last_action
    for seat, orders in ((TROMSO, {}), (NORD, {"void": [loss]})):
        game.act(seat, "raise_dispute", action=loss, complaint="Not so")
        game.act("umpire", "issue_ruling", orders, reason="So it is", dispute=game.last_action)
    game.act("umpire", "issue_ruling", reason="Play on")
    assert [each.model_dump() for each in report(game).umpires] == [
        {"name": "Umpire", "rulings": 3, "upheld": {"Brigade Nord": 1}, "rejected": {"Kampgruppe Tromsø": 1}}
    ]
