from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.dice import Dice, Ledger
from rules.refusals import Refused
from rules.tables import Modifier, Reading, stand_in
from tests.support.tables import LAND, ONE_DIE, read, tables


def by(size):
    return [Modifier(reason="terrain", by=size)]


def roll(reading, *faces):
    return reading.roll(Dice(b"seed", Ledger(), faces), "attack", "hex", "turn-1")


@pytest.mark.parametrize(
    ("faces", "steps", "modified"),
    [((1, 6), 1, 21), ((2, 3), LAND.drm(1), 33), ((2, 1), LAND.drm(3, steps=3), 34), ((6, 6), 1, 71)],
)
def test_modifiers_move_along_the_sequence_from_11_to_66(faces, steps, modified):
    """NW-1, NW-4"""
    assert roll(Reading(LAND, 2, modifiers=by(steps)), *faces).modified_roll == modified


def test_a_shift_adds_one_to_an_exact_ratio_and_the_working_shows_it():
    """NW-2, NW-4"""
    working = roll(Reading(LAND, Fraction(237, 100), [Modifier(reason="air", by=1)], by(9)), 2, 1)
    assert working.sentence() == (
        "Land (our stand-in table) at 2.37:1, air +1, read at 3.37:1: "
        "rolled 21, terrain +9, modified to 34, giving D."
    )


def test_a_die_decides_on_a_border_and_1_to_3_is_the_lower():
    """NW-2. D takes 6 rolls at 1:1 and 12 at 2:1, so at 1.25 its border runs through the eighth, 22."""
    reading = Reading(LAND, Fraction(5, 4))
    assert [roll(reading, 2, 2, die).result for die in range(1, 7)] == ["D"] * 3 + ["-"] * 3
    assert [roll(reading, 2, unit).border_die for unit in (1, 3)] == [None, None]
    assert reading.at_least("D") == Fraction(15, 72)


def test_beyond_a_tables_ends_the_end_holds():
    """NW-2, NW-4"""
    assert [Reading(LAND, value).column.heading for value in (Fraction(1, 9), 40)] == ["1:1", "4:1"]
    assert Reading(LAND, 1, modifiers=by(-36)).chances() == {"D": 1}
    assert Reading(LAND, 4, modifiers=by(54)).chances() == {"A2": 1}


@pytest.mark.parametrize(
    ("value", "shifts", "column"),
    [(Fraction(29, 10), 0, "2:1"), (Fraction(9, 10), 1, "1:1"), (12, -1, "2:1"), (1, -5, "1:2")],
)
def test_a_classic_table_rounds_down_to_a_column_and_shifts_from_there(value, shifts, column):
    assert Reading(read(ONE_DIE), value, by(shifts)).column.heading == column


def test_a_table_that_takes_no_modifiers_ignores_them():
    """NW-3"""
    working = roll(Reading(read(ONE_DIE), 1, modifiers=by(3)), 2)
    assert (working.modifiers, working.result) == ((), "AR")


def test_named_columns_are_read_by_name():
    table = read("Roll,C,B,A\n1-3,0,0,1\n4-6,0,1,2")
    assert Reading(table, "B").chances() == {"0": Fraction(1, 2), "1": Fraction(1, 2)}
    with pytest.raises(Refused, match="no column 'D'"):
        Reading(table, "D").chances()


@given(tables(), st.fractions(-5, 7, max_denominator=7), st.integers(-4, 4))
def test_the_odds_are_those_of_rolling_every_possible_throw(table, value, modifier):
    reading = Reading(table, value, modifiers=by(modifier))
    throws = list(product(*[range(1, 7)] * table.throw.dice, (3, 4)))
    rolled = Counter(roll(reading, *faces).result for faces in throws)
    assert reading.chances() == {result: Fraction(count, len(throws)) for result, count in rolled.items()}


def test_between_columns_too_a_stronger_attack_is_never_worse():
    """NW-3"""
    for modifier, result in product(range(-12, 30, 5), ("-", "D")):
        readings = (Reading(LAND, Fraction(ratio, 17), modifiers=by(modifier)) for ratio in range(10, 75))
        assert all(a <= b for a, b in pairwise(reading.at_least(result) for reading in readings))


def test_a_stand_in_meets_its_anchors_and_runs_straight_between_them():
    """NW-9 gives the anchor at +15."""
    results = ["-", "EW0", "EW1", "EW2", "EW3"]
    table = stand_in(
        "Naval",
        dice="d66",
        axis="differential",
        columns=["+5", "+10", "+15"],
        results=results,
        needs={"+5": (33, 43, 51, 56), "+15": (13, 23, 31, 36)},
    )
    assert [36 * Reading(table, 15).at_least(each) for each in results[1:]] == [34, 28, 24, 19]
    assert [36 * Reading(table, 10).at_least(each) for each in results[1:]] == [28, 22, 18, 13]
    assert table.stand_in


@pytest.mark.parametrize("needs", [{"1": (3, 5), "2": (4, 5)}, {"1": (5, 3), "2": (5, 3)}, {"1": (3, 5)}])
def test_anchors_that_would_warp_a_stand_in_or_leave_it_open_are_a_mistake(needs):
    with pytest.raises(ValueError, match="anchor"):
        stand_in("Bad", dice="1d6", axis="level", columns=["1", "2"], results=["-", "1", "2"], needs=needs)
