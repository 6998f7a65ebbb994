import datetime
import io
import json
from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from rules.malformed import Malformed, parse
from rules.tables import Table
from rules.tables.conversion import converted
from rules.tables.exporting import as_csv
from rules.tables.importing import read_table
from tests.support.tables import LAND, MINES, ONE_DIE, SHIPPED, read, shipped, tables, workbook

TEXT = MINES.read_text()
CELLS = [line.split(",") for line in TEXT.splitlines()]


def faults(file, **hints):
    with pytest.raises(Malformed) as caught:
        read(file, **hints)
    return [str(fault) for fault in caught.value.faults]


def under(headings):
    return f"Roll,{headings}\n1-6" + ",S" * len(headings.split(","))


@pytest.mark.parametrize(
    "file",
    [
        TEXT.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace(",", "\t").encode("utf-16"),
        TEXT.replace("-", "–").encode("cp1252"),
        TEXT.replace("-", "").replace("S", " s "),
        TEXT.replace("Roll", "").replace("\n2,", "\n2E+00,"),
        "Mines\n,,,Level\n\n" + TEXT.replace("Roll", "Terning") + "\nS: the ship sinks",
        "\n".join(",".join(row[::-1]) for row in [CELLS[0], *CELLS[:0:-1]]),
        "\n".join(",".join(["", *row, "Notes" if row is CELLS[0] else "any"]) for row in CELLS),
        TEXT.replace("8,-,-,-,-,-,-\n9,", "8-9,").replace("\n12,", "\n12+,"),
        workbook(
            Read=[["Nothing here"]], Mines=[[int(c) if c.isdigit() else c for c in row] for row in CELLS]
        ),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(file):
    assert read(file, title="Mines") == read(TEXT, title="Mines")


def test_a_merged_result_holds_for_every_cell_that_it_covers():
    file = workbook(["B2:C3"], Mines=[["Roll", 1, 2], ["1-2", "S"], [3], ["4-6", None, "S"]])
    assert read(file).rows == (("S", "S"),) * 3 + (("-", "S"),) * 3


@pytest.mark.parametrize(
    ("headings", "axis", "values"),
    [
        ("1:2,1.5:1,3:1,10:1+", "ratio", [Fraction(1, 2), Fraction(3, 2), 3, 10]),
        ("1-10,1-1,3-2,3-1", "ratio", [Fraction(1, 10), 1, Fraction(3, 2), 3]),
        ("1/2,1,3 to 1", "ratio", [Fraction(1, 2), 1, 3]),
        ("≤−2,0,+3,+5 to +6,+7 or more", "differential", [-2, 0, 3, 5, 7]),
        ("1-2,3-4,5", "level", [1, 3, 5]),
    ],
)
def test_headings_are_understood(headings, axis, values):
    table = read(under(headings))
    assert (table.axis, table.values) == (axis, values)


@pytest.mark.parametrize(
    "heading",
    ["3:01", "03:01", "3:01:00 AM", "01-Mar", "3-Jan", "01.mar", "1/3/2026", "46082", "0.125694444"],
)
def test_a_ratio_that_became_a_date_or_time_is_refused_with_its_cell(heading):
    (fault,) = faults(under(f"2:1,{heading}"))
    assert fault.startswith(f"row 1, column C: '{heading}' is a ratio turned into a date or time")


@pytest.mark.parametrize("heading", [datetime.time(3, 1), datetime.date(2026, 3, 1), datetime.timedelta(1.5)])
def test_and_so_it_is_in_a_workbook(heading):
    (fault,) = faults(workbook(Land=[["Roll", heading], ["1-6", "S"]]))
    assert fault.startswith("row 1, column B")
    assert "date or time" in fault


@pytest.mark.parametrize(
    ("file", "fault"),
    [
        (
            TEXT.replace("6,-,-,-,-,-,-\n", ""),
            "row 5, column A: after this, the row is missing for a roll of 6",
        ),
        (
            TEXT.replace("12,S,S,S,S,S,S", ""),
            "row 11, column A: after this, the row is missing for a roll of 12",
        ),
        (TEXT.replace("7,-,-", "7,-,X"), "row 7, column C (2): 'X' is an unknown result"),
        (ONE_DIE.replace("6,DR", "6,RD"), "row 7, column B (1:2): 'RD' is an unknown result"),
        (ONE_DIE + "7,DE,DE,DE,DE", "row 8, column A: 1d6 cannot roll 7"),
        (ONE_DIE + "0,AE,AE,AE,AE", "row 8, column A: 1d6 cannot roll 0"),
        ("Roll,1\n11-66,S\n17,S", "row 3, column A: '17' is not a roll of d66"),
        (ONE_DIE + "6,DE,DE,DE,DE", "row 8, column A: roll 6 is in row 7 too"),
        (ONE_DIE.replace("2:1", "1-1"), "row 1, column D: '1-1' is the same column as '1:1'"),
        (ONE_DIE.replace("2:1", "2:0"), "row 1, column D: '2:0' should be a ratio"),
        (ONE_DIE.replace("DE,DE", "DE,DE,DE"), "row 7, column F: 'DE' has no heading"),
        ("Modifiers,yes\n" + ONE_DIE, "row 1, column B (Modifiers): should be 'none'"),
        (ONE_DIE + "over 7,DE", "row 8, column A: one row may say 'over 6'"),
        ("", "file: it has no table"),
    ],
)
def test_a_fault_is_refused_with_its_cell(file, fault):
    (found,) = faults(file)
    assert found.startswith(fault)


SCRAPS = [
    "",
    "-",
    "S",
    "7",
    "0",
    "66",
    "2-999",
    "6-1",
    "<2",
    "over 12",
    "0:0",
    "+3",
    "Roll",
    "Effect",
    "Results",
]


@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 6), st.sampled_from(SCRAPS) | st.text(max_size=30)))
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(damage):
    cells = [list(row) for row in CELLS]
    for row, column, text in damage:
        cells[row][column] = text
    try:
        table = read("\n".join(map(",".join, cells)))
    except Malformed as error:
        outcome = error.faults
    else:
        outcome = converted(table).table.rows
    assert outcome


def test_all_faults_are_told_at_once():
    assert len(faults(ONE_DIE.replace("3:1", "3:01").replace("6,DR", "6,RD") + "7,DE,DE,DE,DE")) == 3


def test_results_are_ranked_as_declared_or_else_as_is_customary():
    """NW-3"""
    assert read(TEXT).results == ("-", "S")
    assert read(ONE_DIE).results == ("AE", "AR", "EX", "DR", "DE")
    assert read("Results,AE,EX,AR,DR,DE\n" + ONE_DIE).results == ("AE", "EX", "AR", "DR", "DE")
    assert read("Roll,1\n1,10\n2,2.0\n3-6,-").results == ("-", "2", "10")


def test_a_workbook_of_several_tables_needs_one_named():
    file = workbook(Mines=CELLS, Land=[line.split(",") for line in ONE_DIE.splitlines()])
    assert faults(file) == ["sheet: choose one of Mines or Land."]
    assert read(file, sheet="land") == read(ONE_DIE, title="Land")


@given(tables())
def test_a_written_table_reads_back_the_same(table):
    assert read(as_csv(table)) == table


@pytest.mark.parametrize(
    "table", [LAND, *(shipped(*each) for each in SHIPPED)], ids=lambda table: table.title
)
def test_and_so_does_a_stand_in(table):
    assert read(as_csv(table)) == table


def test_a_written_table_has_nothing_that_a_spreadsheet_would_change_or_run():
    table = read(ONE_DIE, title="=1+1")
    assert as_csv(table).splitlines()[::3][:2] == ["Title,'=1+1", "Roll (1d6),1 to 2,1 to 1,2 to 1,3 to 1"]
    assert read(as_csv(table)) == table


def test_a_table_sent_as_json_has_all_its_faults_named():
    table = read(ONE_DIE).model_dump(mode="json")
    table["rows"][2][1], table["columns"][3], table["first_roll"] = "X", "1:3", 2
    with pytest.raises(Malformed) as caught:
        parse(Table, json.dumps(table))
    assert [fault.field for fault in caught.value.faults] == ["columns.3", "rows", "rows.2.1"]


@pytest.mark.parametrize(("row", "column"), [("4-5,DR,DR", "3:1"), ("4-5", "1:1"), ("4-5,,,", "1:1")])
def test_a_row_that_stops_short_is_not_taken_for_no_effect(row, column):
    (fault,) = faults(f"Roll,1:1,2:1,3:1\n1-3,AR,DR,DR\n{row}\n6,DE,DE,DE")
    assert column in fault
    assert "stops short" in fault


def test_results_of_no_evident_order_are_one_fault():
    (fault,) = faults("Roll,1,2\n1-3,Rout,Hold\n4-6,Push,Break")
    assert "the order of Rout, Hold, Push and Break is not evident" in fault


def test_excels_separator_line_is_no_title():
    assert read("sep=;\n" + TEXT.replace(",", ";")) == read(TEXT)


@pytest.mark.parametrize(
    ("cell", "told"), [("=A1", "no saved value"), ("#REF!", "formula's error"), (date(2026, 1, 2), "a date")]
)
def test_a_cell_that_is_no_value_is_never_taken_for_a_result(cell, told):
    rows = [["Roll", "1:1", "2:1", "Notes"], *([roll, "-", "S", cell] for roll in range(1, 7))]
    assert read_table(workbook(one=rows)).results == ("-", "S")
    rows[3][1] = cell
    with pytest.raises(Malformed, match=f"^row 4, column B: .*{told}"):
        read_table(workbook(one=rows))


def test_a_file_with_far_more_cells_than_any_table_is_refused():
    rows = [[1] * 250] * 250
    for data in (workbook(one=rows), "\n".join(",".join(map(str, row)) for row in rows).encode()):
        with pytest.raises(Malformed, match="over the limit of 60,000 cells"):
            read_table(data)


def test_a_line_above_a_table_that_is_no_value_is_not_its_title():
    rows = [["Roll", "1:1"], *([roll, "S" if roll > 3 else "-"] for roll in range(1, 7))]
    for cell in ("=A20", "#REF!", date(2026, 1, 2)):
        assert read_table(workbook(one=[[cell], *rows])).title == "Combat table"


@pytest.mark.parametrize("hidden", [True, False])
def test_hidden_sheets_and_formatted_empty_cells_do_not_count_against_a_table(hidden):
    book = load_workbook(io.BytesIO(workbook(one=[["Roll", "1:1"], ["1-3", "-"], ["4-6", "S"]])))
    other, file = book.create_sheet(), io.BytesIO()
    other.sheet_state = "hidden" if hidden else "visible"
    for cell in (cell for row in other["A1:Z2500" if hidden else "A1:Z5000"] for cell in row):
        cell.value, cell.number_format = 1 if hidden else None, "0.0"
    book.save(file)
    assert read_table(file.getvalue()).results == ("-", "S")


def test_semicolons_in_the_notes_of_a_narrow_table_are_not_its_delimiter():
    assert read_table(b"Roll,3,Notes\n1-3,-,a; b; c; d\n4-6,S,a; b; c; d\n").results == ("-", "S")


def test_a_rulesets_own_codes_need_no_order_and_a_slip_among_them_is_told_by_its_cell():
    text = "Roll,1 TO 1,2 TO 1\n1-3,A2r1,A1D1\n4-6,Dr1,D1r1"
    assert (read(text).columns, read(text).results) == (("1:1", "2:1"), ("A2r1", "A1D1", "Dr1", "D1r1"))
    (fault,) = faults(text.replace("D1r1", "D1x1"))
    assert "row 3, column C (2:1): 'D1x1' is an unknown result" in fault
