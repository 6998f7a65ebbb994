"""A CSV or xlsx file as rows of clean text, for any ruleset that reads spreadsheets."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple
from zipfile import ZipFile

from anyascii import anyascii

from rules.malformed import Fault, Malformed

MOST_BYTES = 5_000_000
MOST_ROWS = 20_000
MOST_COLUMNS = 256


class Sheet(NamedTuple):
    name: str  # Empty if the file has only one.
    rows: dict[int, list[str]]  # Those that are not blank, by their number in the spreadsheet.

    def fault(self, row: int, column: int | None, message: str, heading: str = "") -> Fault:
        letters = _letters(column) if column is not None else None
        place = [
            f"sheet {self.name}" if self.name else "",
            f"row {row}",
            f"column {letters}" if letters else "",
        ]
        field = ", ".join(filter(None, place)) + (f" ({heading})" if heading else "")
        return Fault(field=field, message=message, row=row, column=letters)


def slug(text: str) -> str:
    """`Tromsø – Lyngen` gives `tromso-lyngen`."""
    return "-".join(re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", "")))


def whole_number(text: str, unit: str = "") -> int | None:
    """Also as spreadsheets write them: `8.0`, `8,0`, `8E+00`. Not `8.000`, which may be eight thousand."""
    if re.fullmatch(r"\d([.,]\d{1,15})?E\+0?\d", text, re.IGNORECASE):
        number = Fraction(text.replace(",", "."))
        return int(number) if number.denominator == 1 else None
    found = re.fullmatch(rf"(\d{{1,9}})(?:[.,]0{{1,2}})? ?(?:{unit})?", text, re.IGNORECASE)
    return int(found[1]) if found else None


def measure(text: str, unit: str) -> int | None:
    """Rounded down: `76.2 mm` is 76."""
    return whole_number(re.sub(r"(?<=\d)[.,]\d\d?(?![\dE])", "", text, flags=re.IGNORECASE), unit)


def read_sheets(data: bytes, *, across: bool = False) -> list[Sheet]:
    """A merged cell holds for each row that it spans, and with `across` for each column too."""
    _within(len(data), MOST_BYTES, "bytes")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Malformed.at("file", "this is an old .xls or a locked workbook; save it as .xlsx or CSV")
    if not data.startswith(b"PK\x03\x04"):
        return [Sheet("", _tidy(_csv_rows(data)))]
    try:
        sheets = list(_workbook(data, across))
    except Malformed:
        raise
    except Exception:  # A damaged workbook fails with whatever its zip, XML or style parser raises.
        raise Malformed.at("file", "this is not a readable xlsx workbook; save it as .xlsx or CSV") from None
    _within(sum(len(sheet.rows) for sheet in sheets), MOST_ROWS, "rows")
    return sheets if len(sheets) > 1 else [Sheet("", sheet.rows) for sheet in sheets]


def _csv_rows(data: bytes) -> Iterator[list[str]]:
    # Imported here, like openpyxl below, because playing a game never needs them.
    from charset_normalizer import from_bytes
    from clevercsv import Detector

    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise Malformed.at("file", "this is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")
    dialect = Detector().detect(text[:4000], delimiters=[",", ";", "\t"]) if text.strip() else None
    delimiter = (dialect and dialect.delimiter) or ","
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    lines, start = io.StringIO(text, newline="").readlines(), 0
    try:
        for row in reader:
            if reader.line_num > start + 1:  # A cell of several lines, or a stray quote that swallows rows.
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            start = reader.line_num
            yield row
    except csv.Error:
        raise Malformed.at(f"line {start + 1}", "a quotation mark is left open") from None


def _workbook(data: bytes, across: bool) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    _within(
        sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()), MOST_BYTES, "bytes unpacked"
    )
    with warnings.catch_warnings(action="ignore"):  # It remarks on every Excel feature that it skips.
        sheet: Any
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # Some programs state them wrongly.
                rows = _tidy(_bounded(sheet.iter_rows(values_only=True)))
                _fill_merged(rows, sheet, across)
                yield Sheet(sheet.title, rows)


def _bounded(rows: Iterable[tuple[object, ...]]) -> Iterator[tuple[object, ...]]:
    """One stray cell can claim to be a billion rows down."""
    for number, row in enumerate(rows):
        _within(number, 1_048_576, "rows")
        yield row


def _fill_merged(rows: dict[int, list[str]], sheet: Any, across: bool) -> None:
    """openpyxl's streaming reader leaves merges out."""
    from defusedxml.ElementTree import iterparse
    from openpyxl.utils import range_boundaries

    last, filled = max(rows, default=0), 0
    for _, element in iterparse(sheet._get_source()):
        if element.tag.endswith("}mergeCell"):
            column, top, right, bottom = (edge or 1 for edge in range_boundaries(element.get("ref", "")))
            if column <= len(rows.get(top, ())):
                down = range(top, min(bottom, last) + 1)
                right = max(column, min(right, MOST_COLUMNS)) if across else column
                cells = [rows[top][column - 1]] * (right - column + 1)
                _within(filled := filled + len(down) * len(cells), MOST_BYTES, "merged cells")
                for row in filter(None, map(rows.get, down)):
                    row += [""] * (right - len(row))
                    row[column - 1 : right] = cells
        element.clear()


def _tidy(rows: Iterable[Iterable[object]]) -> dict[int, list[str]]:
    tidy = {}
    for number, row in enumerate(rows, start=1):
        if any(cells := [_text(cell) for cell, _ in zip(row, range(MOST_COLUMNS), strict=False)]):
            tidy[number] = cells
            _within(len(tidy), MOST_ROWS, "rows")
    return tidy


def _text(cell: object) -> str:
    if cell is None or cell == "":
        return ""
    visible = re.sub("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "", str(cell))
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _within(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise Malformed.at("file", f"it is over the limit of {limit:,} {unit}")


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
