"""Workbooks as people save them, and as we write them."""

import io
from datetime import date
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from rules.homebrew.workbook import WORKBOOKS, example, read, write
from rules.malformed import Malformed
from rules.sheets import read_csvs, read_workbook
from rules.sheets.writing import FORMATS
from tests.support.homebrew import BASE, faults, scenario

CLEAN = {
    "areas": "Name,Owner,Worth,Depot\nKeep,North,1.5,yes\nFord,,2,no\nMoor,,3,no\nPort,,4,no",
    "rules": 'ID,When,For each,If,Do\nR-1,bell,area,worth >= 2 - 1,"set table to ""Hall"""',
}
AS_SAVED = {
    "Our campaign - SIDES.csv": "NAME\tallies\tNotes\r\nNorth\t\tOurs\r\nSouth\r\nEast\tSouth".encode(
        "utf-16"
    ),
    "book/areas.csv": "The areas, spring;;;\n\nname;OWNER;worth;Depot\n"
    "Keep;North;1,5;TRUE\n;;;\nFord;;2,0;FALSE\nMoor;;3E+00;No\nPort;;4;no".encode("cp1252"),
    "Links.csv": BASE["links"].encode("utf-8-sig"),
    "Forces.csv": BASE["forces"].encode(),
    "Rules.csv": "id,when,For Each,IF,do\nR-1,bell,Area,worth ≥ 2 − 1,set table to “Hall”".encode(),
    "Shopping list.csv": b"Dice,Tape\n12,1",
}


def saved(sheets, kind="xlsx"):
    return FORMATS[kind](write(sheets), WORKBOOKS.choices)


def test_sheets_as_people_save_them_read_as_clean_ones():
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in {**AS_SAVED, "__MACOSX/._Sides.csv": b"\0\5"}.items():
            archive.writestr(name, data)
    clean = {name: part for name, part in scenario(**CLEAN).items() if part}
    assert read(read_csvs(AS_SAVED))["scenario"] == read(read_workbook(file.getvalue()))["scenario"] == clean


@pytest.mark.parametrize(
    ("sheets", "told"),
    [
        ({"areas": CLEAN["areas"].replace("1.5", '"1,500"')}, "“1,500” may be 1500 or 1.500"),
        ({"areas": CLEAN["areas"] + ",stray"}, "row 5, column E: its column has no heading"),
        ({"rule": CLEAN["rules"]}, "sheet Rule: did you mean Rules"),
        ({"rules": CLEAN["rules"].replace("For each", "Foreach")}, "did you mean “For each”"),
        ({"campaign": "Name,Minutes\nOurs,soon"}, "(Minutes): should be a number of minutes"),
        ({"forces": ""}, "sheet Forces: it needs at least one force"),
    ],
)
def test_what_is_unclear_is_told_with_its_cause(sheets, told):
    assert told in " ".join(faults(**sheets))


def test_a_cell_that_became_a_date_or_an_error_is_named_as_such():
    book = load_workbook(io.BytesIO(saved(example("salt-road")["scenario"])))
    book["Tables"]["B4"], book["Links"]["C3"] = date(2026, 10, 5), "#REF!"
    book.save(file := io.BytesIO())
    with pytest.raises(Malformed) as error:
        read(read_workbook(file.getvalue()))
    assert [
        str(each)[:70] for each in error.value.faults if each.field.endswith(("4, column B", "3, column C"))
    ] == [
        "sheet Links, row 3, column C: #REF! is a formula's error; mend the for",
        "sheet Tables, row 4, column B: it has been turned into a date or a tim",
    ]


def test_an_ods_file_is_read_with_its_repeats_dates_and_notes():
    def changed(old, new):
        with (
            ZipFile(io.BytesIO(saved(scenario(), "ods"))) as source,
            ZipFile(file := io.BytesIO(), "w") as archive,
        ):
            for name in source.namelist():
                archive.writestr(name, source.read(name).replace(old.encode(), new.encode()))
        return read(read_workbook(file.getvalue()))

    blank = '<table:table-row table:number-rows-repeated="1048000">'
    blank += '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    note = "<office:annotation><text:p>Mine</text:p></office:annotation>"
    assert (
        changed("</table:table>", blank + "</table:table>")
        == changed("<text:p>Keep", note + "<text:p>Keep")
        == changed("none", "none")
    )
    with pytest.raises(Malformed, match=r"row 3, column H: it has been turned into a date"):
        changed('"float" office:value="6"', '"date"')
    with pytest.raises(Malformed, match="over the limit"):
        changed("<table:table-row>", '<table:table-row table:number-rows-repeated="999999999">')


def test_a_blank_workbook_has_help_and_drop_downs_and_names_stay_text():
    book = load_workbook(io.BytesIO(saved({"sides": [{"name": "=cmd|' /C calc'!A0"}]})))
    assert (len(book.worksheets), all(len(sheet["A1"].value) > 30 for sheet in book)) == (11, True)
    assert '"everyone,own side,umpires"' in [
        each.formula1 for each in book["Values"].data_validations.dataValidation
    ]
    assert book["Sides"]["A3"].data_type == "s"
    with ZipFile(io.BytesIO(saved({"sides": [{"name": "=1+1"}]}, "zip"))) as archive:
        assert b'"\'=1+1"' in archive.read("Sides.csv")


@pytest.mark.parametrize(
    ("sheets", "told"),
    [
        ({"forces": "Name,Side,Hiden\nGuards,North,yes"}, "did you mean “Hidden”"),
        ({"values": "Name,Of,Seen by\nStrenght,force,own side"}, "did you mean “Strenght”"),
        ({"house rules": "ID,When,Do\nR-1,bell,win"}, "did you mean Rules"),
        ({"rules": "ID,When,For each,Do\nR-1,end of turn,side,win"}, "the moments are start, bell"),
        ({"rules": "ID,When,For each,Do\nR-1,bell,force,take 1 from strength."}, "full stop"),
        ({"rules": "ID,When,For each,Do\nR-1,bell,force,take 1d6 from strength"}, 'like roll("1d6")'),
        ({"rules": "ID,When,For each,If,Do\nR-1,bell,force,strength != 0,win"}, "write <>"),
        ({"rules": "ID,When,For each,If,Do\nR-1,bell,force,name = Storm,win"}, "in double quotes"),
    ],
)
def test_a_slip_is_named_with_its_cure(sheets, told):
    (fault,) = faults(**sheets)
    assert told in fault
