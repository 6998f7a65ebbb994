from fractions import Fraction
from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given

from rules.refusals import Refused
from rules.tables import Modifier, Reading, Table, audit
from rules.tables.charts import chart
from rules.tables.conversion import converted
from rules.tables.patches import patched
from tests.support.tables import FLAK, LAND, MINES, ONE_DIE, SHIPPED, hits_in_36, read, shipped, tables

SVG = "{http://www.w3.org/2000/svg}"


def odds(table, value, modifier=0):
    chances = Reading(table, value, modifiers=[Modifier(reason="any", by=modifier)]).chances()
    return [sum(chances.get(each, 0) for each in table.results[rank:]) for rank in range(len(table.results))]


@pytest.mark.parametrize(
    ("file", "patch", "before", "after"),
    [
        (MINES, "mines", [1, 2, 7, 9, 18, 16], [2, 5, 7, 9, 12, 18]),
        (FLAK, "flak-suppression", [1, 3, 5, 9, 10, 9], [1, 3, 6, 8, 11, 13]),
    ],
)
def test_each_sample_is_warped_until_it_is_patched(file, patch, before, after):
    """NW-3, NW-11"""
    table = read(file)
    mended = patched(table, patch)
    assert (hits_in_36(table), hits_in_36(mended)) == (before, after)
    assert [(warp.column, warp.beaten_by_column) for warp in audit(table).warps] == [("6", "5")]
    assert (audit(mended).sound, audit(mended).warnings) == (True, ())
    with pytest.raises(Refused, match=r"patched already: column \d, roll \d has"):
        patched(mended, patch)


def test_the_special_forces_patch_puts_b_flak_between_a_and_c():
    """NW-11"""
    table = read("Roll,C,B,A\n1-3,1,1,2\n4,1,1,2\n5-6,2,2,2")
    mended = patched(table, "special-forces")
    assert [each.columns for each in audit(table).warnings] == [("C", "B")]
    assert [6 * Reading(mended, flak).at_least("2") for flak in "CBA"] == [2, 3, 6]


def test_equal_columns_are_only_a_warning_and_need_not_be_neighbours():
    assert [each.columns for each in audit(read(FLAK)).warnings] == [("4", "6")]
    assert audit(read("Roll,1,2\n1,S,-\n2,-,S\n3-6,-,-")).sound


def test_every_column_of_a_wide_dip_is_reported():
    warps = audit(read("Roll,1,2,3,4\n1,S,S,S,S\n2,S,-,S,S\n3,S,-,-,S\n4-6,-,-,-,-")).warps
    assert [(warp.column, warp.beaten_by_column) for warp in warps] == [("2", "1"), ("3", "1")]


def test_a_better_modifier_must_not_be_worse_if_the_table_takes_them():
    """NW-3"""
    file = "Roll,1\n1,S\n2-5,-\n6,S"
    assert audit(read(file)).sound
    warps = {warp.modifier: warp for warp in audit(read(file, modifiers="plus_helps")).warps}
    assert (warps[0].kind, warps[0].chance, warps[0].beaten_by_chance) == ("modifier", "1/3", "1")
    assert [audit(read(ONE_DIE, modifiers=way)).sound for way in ("plus_helps", "plus_hurts")] == [
        True,
        False,
    ]


@given(tables())
def test_the_audit_finds_just_what_comparing_every_pair_finds(table):
    reach = {"none": range(1), "plus_helps": range(-42, 43), "plus_hurts": range(42, -43, -1)}
    grid = [[odds(table, value, modifier) for value in table.values] for modifier in reach[table.modifiers]]

    def dips(line):
        distinct = [each for at, each in enumerate(line) if not at or each != line[at - 1]]
        return any(
            a > b for weak, strong in combinations(distinct, 2) for a, b in zip(weak, strong, strict=True)
        )

    kinds = {warp.kind for warp in audit(table).warps}
    assert ("column" in kinds) == any(map(dips, grid))
    assert ("modifier" in kinds) == any(map(dips, zip(*grid, strict=True)))


def test_the_work_of_an_audit_is_in_proportion_to_the_cells(monkeypatch):
    looked, cell = [], Table.cell
    monkeypatch.setattr(Table, "cell", lambda *at: looked.append(1) or cell(*at))

    def work(width):
        looked.clear()
        audit(LAND.revised(columns=tuple(f"{n + 1}:1" for n in range(width)), rows=(("-",) * width,) * 54))
        return len(looked)

    assert work(100) == 10 * work(10) > 0


@pytest.mark.parametrize(("ruleset", "name"), SHIPPED)
def test_every_shipped_table_is_sound_and_marked_as_ours(ruleset, name):
    """NW-3"""
    table = shipped(ruleset, name)
    assert (audit(table).warps, table.stand_in) == ((), True)


def test_conversion_shares_out_a_dip_and_says_how_far_the_odds_moved():
    conversion = converted(read(MINES))
    assert hits_in_36(conversion.table) == [1, 2, 7, 9, 17, 17]
    assert [(each.column, each.before, each.after) for each in conversion.moved] == [
        ("5", "1/2", "17/36"),
        ("6", "4/9", "17/36"),
    ]
    assert conversion.largest_move == "1/36"


@given(tables())
def test_a_converted_table_is_never_warped_and_its_report_is_true(table):
    conversion = converted(table)
    made = conversion.table
    moves = [abs(a - b) for at in table.values for a, b in zip(odds(table, at), odds(made, at), strict=True)]
    assert (made.dice, audit(made).warps) == ("d66", ())
    assert Fraction(conversion.largest_move) == max(moves)
    assert not (audit(table).sound and conversion.moved)


@pytest.mark.parametrize("modifier", range(-8, 9))
def test_a_sound_one_die_table_keeps_its_odds_at_every_modifier(modifier):
    """NW-1: a pip is six steps."""
    table = read(ONE_DIE + "0,AE,AE,AR,AR\n7,DE,DE,DE,DE", modifiers="plus_helps")
    made = converted(table).table
    assert all(odds(made, at, 6 * modifier) == odds(table, at, modifier) for at in table.values)


def test_a_chart_draws_each_chance_to_scale_marks_warps_and_keeps_text_as_text():
    svg = fromstring(chart(read(MINES, title="<script>&")))
    bands = {each[0].text: float(each.get("height")) for each in svg.iter(f"{SVG}rect") if len(each)}
    texts = [each.text for each in svg.iter(f"{SVG}text")]
    assert bands["Column 5, S: 1/2"] == 18 * bands["Column 1, S: 1/36"]
    assert (texts[0], texts.count("▼")) == ("<script>&", 1)
    assert "stand-in" in chart(LAND)
