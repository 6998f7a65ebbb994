from fractions import Fraction
from itertools import pairwise

import pytest

from rules.next_war import stand_ins
from rules.next_war.stand_ins import SLOTS
from rules.tables import Modifier, Reading, audit
from tests.support.next_war import GERMANS, TANKS, War


def steps(by):
    return [Modifier(reason="test", by=by)]


@pytest.mark.parametrize("name", SLOTS)
def test_no_table_is_warped_at_any_column_or_modifier(name):
    """NW-3"""
    table = SLOTS[name].stand_in
    assert (table.stand_in, audit(table).warps) == (True, ())


def test_nor_is_the_land_table_between_its_columns():
    """NW-2, NW-3"""
    for by in (-20, 0, 20):
        readings = [Reading(stand_ins.LAND, Fraction(n, 7), modifiers=steps(by)) for n in range(1, 64)]
        for result in stand_ins.LAND.results:
            chances = [each.at_least(result) for each in readings]
            assert chances == sorted(chances)


@pytest.mark.parametrize("ratio", [Fraction(1, 9), 1, 30])
def test_under_11_is_d_and_over_96_is_a2(ratio):
    """NW-4"""
    assert Reading(stand_ins.LAND, ratio, modifiers=steps(-36)).chances() == {"D": 1}
    assert Reading(stand_ins.LAND, ratio, modifiers=steps(54)).chances() == {"A2": 1}


def test_three_steps_restore_the_tenth_of_air_losses_that_the_table_saves():
    """NW-7"""

    def losses(by):
        chances = Reading(stand_ins.AIR_TO_AIR, 0, modifiers=steps(by)).chances()
        return sum(chance * ["-", "d", "1", "1d", "2"].index(result) for result, chance in chances.items())

    assert losses(0) / losses(3) == Fraction(9, 10)


def test_the_naval_thresholds_at_15():
    """NW-9"""
    assert [36 * Reading(stand_ins.NAVAL, 15).at_least(f"EW{ew}") for ew in range(4)] == [34, 28, 24, 19]


@pytest.mark.parametrize("table", [stand_ins.MINES, stand_ins.FLAK_SUPPRESSION])
def test_every_level_is_more_dangerous_than_the_last(table):
    """NW-8, NW-10"""
    assert all(a < b for a, b in pairwise(Reading(table, level).at_least("S") for level in table.values))


def test_a_sweep_at_minus_one_passes_half_the_time():
    """NW-10"""
    assert Reading(stand_ins.SWEEPING, -1).at_least("P") == Fraction(1, 2)


def test_b_flak_takes_two_special_forces_on_a_four_and_lies_between_a_and_c():
    """NW-11"""
    table = stand_ins.SPECIAL_FORCES
    c, b, a = (Reading(table, flak).at_least("2") for flak in "CBA")
    assert (table.cell(table.columns.index("B"), 4), c < b < a) == ("2", True)


def test_an_owners_table_takes_over_from_the_event_that_loads_it():
    war, attack = War(), {"attackers": [TANKS], "defenders": [GERMANS]}
    (before, *_) = war.order("attack", 3, 3, **attack)
    table = {
        "title": "Club table",
        "dice": "2d6",
        "axis": "ratio",
        "columns": ["1:1"],
        "first_roll": 2,
        "rows": [["DE"]] * 11,
        "results": ["DE"],
        "effects": {"DE": {"defender_steps": 6}},
    }
    war.act("umpire", "load_table", name="land", table=table)
    war.until("nato", "pact")
    (after, *_) = war.order("attack", **attack)
    assert [(event.data.stand_in, "our stand-in" in event.text) for event in (before, after)] == [
        (True, True),
        (False, False),
    ]
    assert (war.left(GERMANS), war.view()["tables"]["land"]["stand_in"]) == ([0], False)
