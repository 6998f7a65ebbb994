"""Sheets as a file. Whatever a cell holds, no spreadsheet takes it for a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from rules.sheets import Sheet
from rules.sheets.open_document import MARK, OFFICE, TABLE, TEXT

Choices = Mapping[str, Mapping[str, Sequence[str]]]
HEADINGS = 2  # The row that has them, under a line of help.
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,11}")
_LIKE_A_FORMULA = re.compile(r"'*[=+\-@](?![0-9.]+$)")


def as_xlsx(sheets: Sequence[Sheet], choices: Choices) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book, file = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    for sheet in sheets:
        page: Any = book.create_sheet(sheet.name)
        page.freeze_panes, widths = f"A{HEADINGS + 1}", dict[int, int]()
        for number, row in sheet.rows.items():
            for column, text in ((n, each) for n, each in enumerate(row, 1) if each):
                cell = page.cell(number, column, int(text) if _WHOLE.fullmatch(text) else text)
                if cell.data_type != "n":
                    cell.data_type, cell.number_format = "s", "@"
                if number <= HEADINGS:
                    cell.font = Font(bold=number == HEADINGS, italic=number < HEADINGS)
                widths[column] = max(widths.get(column, 12), len(text) * (number >= HEADINGS))
        for heading in page[HEADINGS]:
            letter = heading.column_letter
            page.column_dimensions[letter].width = min(60, widths.get(heading.column, 12) + 2)
            if words := choices.get(sheet.name, {}).get(heading.value):
                menu = DataValidation(type="list", formula1=f'"{",".join(words)}"', allow_blank=True)
                menu.add(f"{letter}{HEADINGS + 1}:{letter}2000")
                page.add_data_validation(menu)
    book.save(file)
    return file.getvalue()


def as_ods(sheets: Sequence[Sheet], choices: Choices) -> bytes:
    def cell(text: str) -> str:
        kind = f'"float" office:value="{text}"' if _WHOLE.fullmatch(text) else '"string"'
        return (
            f"<table:table-cell office:value-type={kind}><text:p>{escape(text)}</text:p></table:table-cell>"
        )

    def table(sheet: Sheet) -> str:
        rows = "".join(
            f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in sheet.rows.values()
        )
        return f"<table:table table:name={quoteattr(sheet.name)}><table:table-column/>{rows}</table:table>"

    spaces = " ".join(
        f'xmlns:{name}="{urn[1:-1]}"' for name, urn in (("office", OFFICE), ("table", TABLE), ("text", TEXT))
    )
    body = (
        f"<office:body><office:spreadsheet>{''.join(map(table, sheets))}</office:spreadsheet></office:body>"
    )
    whole = "office:document-content"
    parts = (("/", MARK.decode()), ("content.xml", "text/xml"))
    listed = "".join(
        f'<manifest:file-entry manifest:full-path="{at}" manifest:media-type="{kind}"/>' for at, kind in parts
    )
    manifest = 'xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0" manifest:version="1.2"'
    return _zipped(
        {
            "mimetype": MARK,
            "META-INF/manifest.xml": f"<manifest:manifest {manifest}>{listed}</manifest:manifest>".encode(),
            "content.xml": f'<{whole} {spaces} office:version="1.2">{body}</{whole}>'.encode(),
        }
    )


def as_csvs(sheets: Sequence[Sheet]) -> Iterator[tuple[str, bytes]]:
    """What begins like a formula gets a `'` before it, which `unguarded` takes off again."""
    for sheet in sheets:
        text = io.StringIO()
        rows = (
            ["'" * bool(_LIKE_A_FORMULA.match(cell)) + cell for cell in row] for row in sheet.rows.values()
        )
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
        yield f"{sheet.name}.csv", text.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _LIKE_A_FORMULA.match(cell) else cell


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data, ZIP_STORED if name == "mimetype" else ZIP_DEFLATED)
    return file.getvalue()


FORMATS: dict[str, Callable[[Sequence[Sheet], Choices], bytes]] = {
    "xlsx": as_xlsx,
    "ods": as_ods,
    "zip": lambda sheets, choices: _zipped(dict(as_csvs(sheets))),
}
