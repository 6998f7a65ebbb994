"""The cells of an ods workbook. A row may repeat a million times, so only filled rows are written out."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from rules.sheets.cells import A_DATE, HIDDEN, MOST_BYTES, MOST_COLUMNS, Grid, Unclear, text_of, within

MARK = b"application/vnd.oasis.opendocument.spreadsheet"
OFFICE, TABLE, TEXT, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)


def visible_sheets(data: bytes, grid: Grid, across: bool) -> Iterator[tuple[str, dict[int, list[str]]]]:
    with ZipFile(BytesIO(data)) as archive:
        within(archive.getinfo("content.xml").file_size, 4 * MOST_BYTES, "bytes unpacked")
        markup = archive.read("content.xml")
    within((markup.count(b"<") - markup.count(b"</")) // 2, grid.most_cells, "cells, counting its formatting")
    content = fromstring(markup)
    hidden = {
        style.get(f"{STYLE}name")
        for style in content.iter(f"{STYLE}style")
        if any(part.get(f"{TABLE}display") == "false" for part in style)
    }
    for table in content.iter(f"{TABLE}table"):
        if table.get(f"{TABLE}style-name") not in hidden:
            yield table.get(f"{TABLE}name", ""), grid.rows(_rows(table, across))


def _rows(table: Any, across: bool) -> Iterator[tuple[int, list[str]]]:
    number, merged = 1, dict[int, tuple[str, int]]()  # By column: its text, and the row at which that stops.
    for row in table.iter(f"{TABLE}table-row"):
        cells, repeats = list[str](), _times(row, "rows-repeated")
        for cell in row:
            text, column = _text(cell), len(cells)
            for at in range(
                column, min(column + (_times(cell, "columns-spanned") if across else 1), MOST_COLUMNS)
            ):
                if text:
                    merged[at] = text, number + _times(cell, "rows-spanned")
            cells += [text] * min(_times(cell, "columns-repeated"), MOST_COLUMNS - column)
        if any(cells):
            cells = [
                text or (merged[at][0] if merged.get(at, ("", 0))[1] > number else "")
                for at, text in enumerate(cells)
            ]
            cells = cells[: max(at for at, text in enumerate(cells) if text) + 1]
            if row.get(f"{TABLE}visibility", "visible") != "visible":
                cells = [text and Unclear(text, HIDDEN) for text in cells]
            yield from ((each, list(cells)) for each in range(number, number + repeats))
        number += repeats


def _times(element: Any, what: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{what}", 1)))


def _text(cell: Any) -> str:
    kind = cell.get(f"{OFFICE}value-type")
    if kind in ("float", "percentage", "currency", "boolean"):
        return text_of(cell.get(f"{OFFICE}value") or cell.get(f"{OFFICE}boolean-value"))
    for gap in (each for each in cell.iter() if each.tag in (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break")):
        gap.text = " "
    text = text_of(" ".join("".join(line.itertext()) for line in cell.findall(f"{TEXT}p")))
    return Unclear(text or "date", A_DATE) if kind in ("date", "time") else text
