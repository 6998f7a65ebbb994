"""A CSV, xlsx or ods file as rows of clean text, for any ruleset that reads spreadsheets."""

import csv
import io
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from anyascii import anyascii

from rules.malformed import Fault, Malformed
from rules.sheets import cells
from rules.sheets.cells import HIDDEN, Grid, Unclear, text_of, within

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = cells.MOST_BYTES, cells.MOST_ROWS, cells.MOST_COLUMNS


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

    def unclear(self, row: int, columns: Iterable[int]) -> list[Fault]:
        """Hidden rows, dates, and formulas with an error or no value. Ask it of each cell that is used."""
        found = {at: self.rows[row][at] for at in sorted(columns) if at < len(self.rows[row])}
        reasons = {at: cell.why for at, cell in found.items() if isinstance(cell, Unclear)}
        if HIDDEN in reasons.values():
            return [self.fault(row, None, HIDDEN)]
        return [self.fault(row, at, why) for at, why in reasons.items()]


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


def read_sheets(data: bytes, *, across: bool = False, most_cells: int = cells.MOST_CELLS) -> list[Sheet]:
    """A merged cell holds for each row that it spans, and with `across` for each column too."""
    within(len(data), MOST_BYTES, "bytes")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise Malformed.at("file", "this is an old .xls or a locked workbook; save it as .xlsx or CSV")
    if not data.startswith(b"PK\x03\x04"):
        return [Sheet("", Grid(most_cells).rows(_csv_rows(data)))]
    from rules.sheets import open_document, workbooks  # Only here, because playing never needs openpyxl.

    reader = open_document if open_document.MARK in data[:200] else workbooks

    try:
        with warnings.catch_warnings(action="ignore"):  # It remarks on every Excel feature that it skips.
            sheets = [*map(Sheet._make, reader.visible_sheets(data, Grid(most_cells), across))]
    except Malformed:
        raise
    except Exception:  # A damaged workbook fails with whatever its zip, XML or style parser raises.
        raise Malformed.at("file", "this is not a readable xlsx workbook; save it as .xlsx or CSV") from None
    return sheets if len(sheets) > 1 else [Sheet("", sheet.rows) for sheet in sheets]


def read_workbook(data: bytes) -> list[Sheet]:
    """An xlsx or ods file, or a zip with a CSV for each sheet."""
    within(len(data), MOST_BYTES, "bytes")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            parts = [each for each in archive.infolist() if is_csv(each.filename)]
            within(sum(each.file_size for each in parts), MOST_BYTES, "bytes unpacked")
            files = {each.filename: archive.read(each) for each in parts}
    except (BadZipFile, RuntimeError, NotImplementedError, EOFError, zlib.error):
        files = {}
    return read_csvs(files) if files else read_sheets(data)


def is_csv(path: str) -> bool:
    """Not the shadow of one that a Mac or an open spreadsheet leaves."""
    return path.lower().endswith(".csv") and not re.search(r"(^|[/\\])(\.|~\$|__MACOSX)", path)


def read_csvs(files: Mapping[str, bytes]) -> list[Sheet]:
    """Each is the sheet of its name."""
    within(sum(map(len, files.values())), MOST_BYTES, "bytes")
    grid, sheets = Grid(cells.MOST_CELLS), []
    for path, data in files.items():
        name = re.split(r"[/\\]", path)[-1][:-4]
        try:
            sheets.append(Sheet(name, grid.rows(_csv_rows(data))))
        except Malformed as error:
            raise Malformed.at(f"sheet {name}, {error.faults[0].field}", error.faults[0].message) from None
    return sheets


def _csv_rows(data: bytes) -> Iterator[tuple[int, list[str]]]:
    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "cp1252"], threshold=1).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise Malformed.at("file", "this is not text in UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8")
    lines, start = io.StringIO(text, newline="").readlines(), 0
    delimiter = max(";,\t", key=lambda each: _evenness(lines, each))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for number, row in enumerate(reader, start=1):
            if reader.line_num > start + 1:  # A cell of several lines, or a stray quote that swallows rows.
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            start = reader.line_num
            if any(row):
                yield number, [cell and text_of(cell) for cell in row]
    except csv.Error as error:
        too_long = f"a cell is over the limit of {csv.field_size_limit():,} characters"
        causes = ["a quotation mark is left open"] * (reader.line_num > start + 1)
        causes += [too_long] * ("field limit" in str(error))
        raise Malformed.at(f"line {start + 1}", ", or ".join(causes)) from None


def _evenness(lines: list[str], delimiter: str) -> tuple[int, int, bool]:
    """How many of the first rows it cuts, and how evenly. Any of the three may also be in a note."""
    widths = Counter[int]()
    with suppress(csv.Error):
        widths.update(map(len, csv.reader(islice(filter(str.strip, lines), 50), delimiter=delimiter)))
    alike = max((rows * min(width - 1, 3) for width, rows in widths.items()), default=0)
    return widths.total() - widths[1], alike, not alike and delimiter == ","


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
