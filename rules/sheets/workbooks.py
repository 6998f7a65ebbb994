"""The cells of an xlsx workbook, at a cost that follows what it holds and not how far apart that lies.

openpyxl's own sheets pad every gap, and leave out merges, hidden rows and formulas. Its parser has them all.
"""

import re
from collections.abc import Iterator
from datetime import date, time, timedelta
from io import BytesIO
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from rules.sheets.cells import A_DATE, HIDDEN, MOST_BYTES, MOST_COLUMNS, Grid, Unclear, text_of, within

MOST_SHEETS = 100
# What a cell is written with. Any other element, such as a style, costs openpyxl as much as five cells.
_OF_CELLS = re.compile(rb"<(?:\w+:)?(?:[cvft]|is|si|row)[ />]")
_EMPTY_CELL = re.compile(rb'<c r="\w+"[^<>]*/>')


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        formula = element.find(FORMULA_TAG)
        if formula is not None and cell["value"] is None and element.get("t") != "str":
            why = "this formula has no saved value; open the workbook and save it again, or type the value"
            cell["value"] = Unclear(f"={formula.text or ''}", why)
        elif isinstance(cell["value"], date | time | timedelta):
            cell["value"] = Unclear(str(cell["value"]), A_DATE)
        return cell


def visible_sheets(data: bytes, grid: Grid, across: bool) -> Iterator[tuple[str, dict[int, list[str]]]]:
    reader: Any = ExcelReader(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    archive, parts = reader.archive, reader.archive.infolist()
    within(sum(part.file_size for part in parts), MOST_BYTES, "bytes unpacked")
    shared = (part for part in parts if not re.search("media/|worksheets/", part.filename))
    cost = _cost(b"".join(map(archive.read, shared)), grid)
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    apply_stylesheet(archive, book := reader.wb)
    sheets = {link.target: sheet for sheet, link in reader.parser.find_sheets() if "worksheet" in link.Type}
    within(len(sheets), MOST_SHEETS, "sheets")
    for part, sheet in sheets.items():
        if sheet.state in ("visible", None):
            formats = book._date_formats, book._timedelta_formats
            cost = _cost(markup := _EMPTY_CELL.sub(b"", archive.read(part)), grid, cost)
            parser = _Parser(BytesIO(markup), reader.shared_strings, True, book.epoch, *formats)
            rows = grid.rows(_rows(parser))
            _fill_merged(rows, parser, grid, across)
            yield sheet.name, rows


def _cost(markup: bytes, grid: Grid, so_far: int = 0) -> int:
    """In cells. It is counted before parsing, which is what takes the time."""
    elements, of_cells = markup.count(b"<") - markup.count(b"</"), len(_OF_CELLS.findall(markup))
    cost = so_far + of_cells // 2 + 5 * (elements - of_cells)
    within(cost, grid.most_cells, "cells, counting its formatting")
    return cost


def _rows(parser: Any) -> Iterator[tuple[int, list[str]]]:
    for number, cells in parser.parse():
        if texts := {cell["column"]: text_of(cell["value"]) for cell in cells if cell["value"] is not None}:
            row = [texts.get(column, "") for column in range(1, max(texts) + 1)]
            if parser.row_dimensions.get(str(number), {}).get("hidden") in ("1", "true"):
                row = [text and Unclear(text, HIDDEN) for text in row]
            yield number, row


def _fill_merged(rows: dict[int, list[str]], parser: Any, grid: Grid, across: bool) -> None:
    last = max(rows, default=0)
    for merge in parser.merged_cells.mergeCell if parser.merged_cells else ():
        column, top, right, bottom = merge.bounds
        if column <= len(rows.get(top, ())):
            down = range(top, min(bottom, last) + 1)
            right = max(column, min(right, MOST_COLUMNS)) if across else column
            cells = [rows[top][column - 1]] * (right - column + 1)
            grid.count(len(down) * len(cells))
            for row in filter(None, map(rows.get, down)):
                row += [""] * (right - len(row))
                row[column - 1 : right] = cells
