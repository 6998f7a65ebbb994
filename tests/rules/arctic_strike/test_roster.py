import csv
import io
import sys
import zipfile
from datetime import date
from itertools import count

import pytest
from openpyxl import Workbook, load_workbook

from rules.arctic_strike import RULESET
from rules.arctic_strike.roster import TEMPLATE, read
from rules.malformed import Malformed
from rules.sheets import read_sheets, whole_number
from tests.support import CHECKOUT, new_campaign

SAMPLES = CHECKOUT / "tests" / "samples"
SCENARIO = new_campaign()["scenario"]
ROWS = list(csv.reader((SAMPLES / "roster.csv").read_text(encoding="utf-8").splitlines()))
GROUPED = list(csv.reader((SAMPLES / "roster-grouped.csv").read_text(encoding="utf-8-sig").splitlines()))


def battlegroups(data):
    return read(read_sheets(data), SCENARIO)["battlegroups"]


def faults(data):
    with pytest.raises(Malformed) as caught:
        battlegroups(data)
    return caught.value.faults


def as_csv(rows, delimiter=",", encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets, merge=()):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([float(cell) if cell.isdigit() else cell or None for cell in row])
        for cells in merge:
            sheet.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def edit(rows, **columns):
    """Rewrite the cells of some columns, named by their letters, below the headings."""
    change = {ord(letter) - ord("A"): how for letter, how in columns.items()}
    return [rows[0], *([change.get(at, str)(cell) for at, cell in enumerate(row)] for row in rows[1:])]


def with_cells(**cells):
    rows = [list(row) for row in ROWS]
    for place, text in cells.items():
        rows[int(place[1:]) - 1][ord(place[0]) - ord("A")] = text
    return as_csv(rows)


TABLE_IDS = {table.name: table.id for table in RULESET.sample.map.tables}
LAYOUTS = {
    "as given": ROWS,
    "named only on the first row": GROUPED,
    "a title and empty rows": [
        ["Order of battle, Saturday; draft"],
        [],
        *ROWS[:5],
        [""] * 10,
        *ROWS[5:],
        [],
        [],
    ],
    "stray spaces": [[f" {cell}\u00a0 " for cell in row] for row in ROWS],
    "any case": edit(
        [[cell.lower() for cell in ROWS[0]], *ROWS[1:]], A=str.lower, C=str.upper, D=str.title, H=str.upper
    ),
    "another order and extra columns": [
        ["Notes" if row is ROWS[0] else "", *row[::-1], "a, b; c"] for row in ROWS
    ],
    "decimals and units": edit(
        ROWS, E="{}.0".format, I="{},00".format, J=lambda mm: f"{mm}mm" if mm else "-"
    ),
    "tables by ID": edit(ROWS, C=TABLE_IDS.get),
    "headings again for the second side": [*ROWS[:24], ROWS[0], *ROWS[24:]],
    "dashes as a word processor writes them": edit(ROWS, C=lambda table: table.replace(" - ", "–")),
}


@pytest.mark.parametrize("file", sorted(SAMPLES.glob("roster*.csv")), ids=lambda file: file.name)
def test_each_sample_gives_the_sample_scenarios_battlegroups(file):
    assert battlegroups(file.read_bytes()) == SCENARIO["battlegroups"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "save",
    [
        as_csv,
        as_xlsx,
        lambda rows: as_csv(rows, ";", "cp1252"),
        lambda rows: as_csv(rows, "\t", "utf-16"),
        lambda rows: as_csv(rows, ",", "utf-8-sig", quoting=csv.QUOTE_ALL, lineterminator="\r"),
    ],
)
def test_however_it_was_laid_out_and_saved_it_gives_the_same(layout, save):
    assert battlegroups(save(LAYOUTS[layout])) == SCENARIO["battlegroups"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_roster_of_one_row_is_enough_to_go_on(encoding, delimiter):
    (only,) = battlegroups(as_csv([ROWS[0], ROWS[8]], delimiter, encoding))
    assert (only["id"], only["name"]) == ("kampgruppe-tromso", "Kampgruppe Tromsø")


def test_merged_cells_hold_for_every_row_even_across_battlegroups():
    merged = as_xlsx(ROWS, merge=["A2:A24", "B2:B8", "C2:C10", "D2:D14", "H2:H3"])
    assert battlegroups(merged) == SCENARIO["battlegroups"]


def test_a_workbook_may_have_a_sheet_for_each_side_and_one_of_notes():
    book = as_xlsx([["Bring dice"]], ROWS[:24], [ROWS[0], *ROWS[24:]])
    assert battlegroups(book) == SCENARIO["battlegroups"]


def test_every_fault_is_reported_at_once_with_its_row_and_column():
    found = faults(
        with_cells(
            C3="Narvik",
            E4="9",
            J5="",
            I6="1.000",
            H7="tank",
            G8="m109",
            B10="Kampgruppe Tromso",
            I11="0",
            A12="Sweden",
        )
    )
    assert [(fault.column, fault.row) for fault in found] == list(
        zip("CEJIHGBIA", (3, 4, 5, 6, 7, 8, 10, 11, 12), strict=True)
    )
    assert str(found[1]) == "row 4, column E (CV): Brigade Nord has 9 here, but 8 in row 2."


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"", "no battlegroups"),
        (TEMPLATE.encode(), "no battlegroups"),
        (as_csv(row[:4] + row[5:] for row in ROWS), "no column headed CV"),
        (as_csv([*row, row[4]] for row in ROWS), "same heading"),
        (with_cells(B2=""), "no row above"),
        (as_csv([ROWS[0], ["NATO", "Hall", *ROWS[1][2:]]]), "name of another seat"),
        (as_csv([ROWS[0], ["NATO", "Raiders", "kola", *ROWS[1][3:]]]), "other side's rear"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81\x8d", "not text"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "save it as .xlsx"),
        (as_xlsx(ROWS)[:2000], "not a readable xlsx"),
        (b"x" * 5_000_001, "5,000,000 bytes"),
        (as_csv([ROWS[0], *[ROWS[1]] * 20_001]), "20,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_says_why(data, told):
    assert told in str(faults(data)[0])


def test_a_workbook_is_held_to_its_unpacked_size():
    file = io.BytesIO(as_xlsx(ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/media/padding", bytes(5_000_001))
    assert "unpacked" in str(faults(file.getvalue())[0])


@pytest.mark.parametrize(
    ("text", "number"),
    [("8", 8), ("8,0", 8), ("1.55E+02", 155), ("7E+00", 7), ("7.5E+00", None), ("8.000", None)],
)
def test_a_whole_number_is_read_as_spreadsheets_write_it(text, number):
    assert whole_number(text) == number


def test_joiners_that_belong_to_a_name_are_kept():
    name = "می\u200cشود"
    assert read_sheets(f"a,b\n{name},\u200bx\n".encode())[0].rows[2] == [name, "x"]


@pytest.mark.parametrize("later", ["", '"quoted"'])
def test_a_stray_quotation_mark_never_swallows_rows(later):
    text = as_csv([[*row, "NOTE"] for row in ROWS[:4]]).decode().replace("NOTE", "{}")
    assert [str(f) for f in faults(text.format("Notes", '"open', later, "").encode())] == [
        "line 2: a quotation mark is left open."
    ]
    assert len(battlegroups(text.format("Notes", '"two\nlines"', later, "").encode())[0]["units"]) == 3


def test_units_without_headings_are_not_passed_over():
    assert "no headings" in faults(as_xlsx(ROWS[:24], ROWS[24:]))[0].message


def test_another_list_with_some_of_the_headings_is():
    players = [["Player", "Side", "Battlegroup", "Table"], ["First", "NATO", "Brigade Nord", "Bjerkvik"]]
    assert (
        battlegroups(as_xlsx(players, ROWS))
        == battlegroups(as_csv(players + ROWS))
        == SCENARIO["battlegroups"]
    )


def test_a_fault_calls_sides_and_tables_by_their_names():
    rows = [
        ["Sweden", "A", "Narvik", "infantry", "8", "4"],
        ["NATO", "B", "Kola Peninsula", "infantry", "8", "4"],
    ]
    side, table, rear = (fault.message for fault in faults(as_csv([ROWS[0], *rows])))
    assert side.endswith("use NATO or Warsaw Pact")
    assert "use Kola Peninsula, Norwegian Sea, Tromsø - Lyngen Fjord, Bjerkvik, " in table
    assert rear == "'Kola Peninsula' is the other side's rear table"


def test_one_fault_in_a_row_does_not_hide_another():
    row = ["NATO", "A", "Narvik", "infantry", "15", "4", "x", "tank", "0"]
    assert [fault.column for fault in faults(as_csv([ROWS[0], row]))] == ["C", "E", "H", "I"]


@pytest.mark.parametrize(
    ("arm", "text", "mm"), [("gun", "76.2", 76), ("gun", "76,2 mm", 76), ("vehicle", "0", None)]
)
def test_calibres_as_people_write_them(arm, text, mm):
    (group,) = battlegroups(as_csv([ROWS[0], [*ROWS[1][:7], arm, "1", text]]))
    assert group["units"][0].get("calibre_mm") == mm


def workbook(change, rows=GROUPED):
    book, file = load_workbook(io.BytesIO(as_xlsx(rows))), io.BytesIO()
    change(book.worksheets[-1])
    book.save(file)
    return file.getvalue()


SECOND_GROUP = next(number for number, row in enumerate(GROUPED, start=1) if "Kampgruppe Tromsø" in row)


@pytest.mark.parametrize(
    ("value", "told"),
    [("=Notes!A1", "no saved value"), (date(2026, 3, 1), "a date"), ("#REF!", "#REF! is a formula's error")],
)
def test_a_cell_that_is_no_value_is_never_taken_for_a_name_or_for_empty(value, told):
    (fault,) = faults(workbook(lambda sheet: sheet.cell(SECOND_GROUP, 2, value)))
    assert (fault.row, fault.column, told in fault.message) == (SECOND_GROUP, "B", True)
    assert (
        battlegroups(workbook(lambda sheet: sheet.cell(SECOND_GROUP, 12, value))) == SCENARIO["battlegroups"]
    )


def test_an_error_that_was_saved_into_a_csv_is_no_name_either():
    assert "formula's error" in str(faults(with_cells(G3="#N/A"))[0])


def test_a_hidden_row_is_neither_imported_nor_dropped():
    (fault,) = faults(workbook(lambda sheet: setattr(sheet.row_dimensions[4], "hidden", True)))
    assert str(fault).endswith(
        "row 4: it is hidden or filtered out; show the row to have it read, or delete it."
    )


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "explains", [",,,,-,-,,,-,mm", ",,,,2-12,2d6,,,no.,mm", "name,name,name,,pips,units,name,,models,(mm)"]
)
def test_a_row_of_units_under_the_headings_is_passed_over(delimiter, explains):
    rows = [ROWS[0], explains.split(","), *ROWS[1:]]
    assert battlegroups(as_csv(rows, delimiter)) == SCENARIO["battlegroups"]


def test_a_file_with_no_battlegroups_says_what_it_has():
    assert "nothing stands under the headings in row 1" in str(faults(TEMPLATE.encode())[0])
    assert "the file begins 'Army, Size'" in str(faults(b"Army,Size\nRed,3\n")[0])


def test_a_very_long_cell_is_told_as_that():
    assert [str(fault) for fault in faults(with_cells(G3="x" * 200_000))] == [
        "line 3: a cell is over the limit of 131,072 characters."
    ]


@pytest.mark.parametrize(
    "row", [",Brigade Nord,,,,,Leopard 2,tank,six,", "Norway,Guard,Narvik,militia,TBD,TBD,,,,"]
)
def test_a_faulty_first_row_is_never_taken_for_one_of_units(row):
    assert {fault.row for fault in faults(as_csv([ROWS[0], row.split(","), *ROWS[1:]]))} == {2}


@pytest.mark.parametrize("save", [as_csv, as_xlsx])
def test_one_cell_far_to_the_right_is_passed_over_and_many_are_refused(save):
    far = [*ROWS[0], *[""] * 16_000, "x"]
    assert battlegroups(save([far, *ROWS[1:]])) == SCENARIO["battlegroups"]
    assert "over the limit of 500,000 cells" in str(faults(save([far] * 32))[0])


@pytest.mark.parametrize("delimiter", [",\t", ";\t"])
def test_a_tab_after_each_delimiter_is_only_space(delimiter):
    assert battlegroups("\n".join(map(delimiter.join, ROWS)).encode()) == SCENARIO["battlegroups"]


def test_a_cell_far_down_costs_no_more_than_any_other():
    book, file = Workbook(), io.BytesIO()
    for _ in range(8):
        book.create_sheet()["A1048576"] = "x"
    book.save(file)
    calls, profile = count(), sys.getprofile()
    sys.setprofile(lambda *_: next(calls))
    sheets = read_sheets(file.getvalue())
    sys.setprofile(profile)
    assert [sheet.rows for sheet in sheets[1:]] == [{1_048_576: ["x"]}] * 8
    assert next(calls) < 1_048_576
