"""A whole grid of squares or hexes from one row of Areas."""

import re
from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase

from rules.homebrew.book.rows import Row
from rules.homebrew.layout import SHEETS
from rules.sheets import slug

_GRID = re.compile(r"([0-9]{1,3}) ?(?:x|×|by) ?([0-9]{1,3}) (square|hex)(?:e?s)?", re.IGNORECASE)


def grid_in(areas: list[Row]) -> str | None:
    """`square` or `hex`, if the map is a grid of them."""
    return next((found[3].lower() for row in areas if (found := _GRID.fullmatch(row["grid"]))), None)


def spread(areas: list[Row], links: list[Row]) -> tuple[list[Row], list[Row]]:
    """With each grid written out. A row that names one of its areas or links changes that one."""
    own = {slug(row["name"]): row for row in areas if not row["grid"]}
    joined = {frozenset((slug(row["from"]), slug(row["to"]))) for row in links}
    made, more = list[Row](), list[Row]()
    for grid in (row for row in areas if row["grid"]):
        for name, x, y, near in _cells(grid):
            given = own.pop(slug(name), None)
            cells = {**grid.cells, "name": name, "x": str(x), "y": str(y), "grid": ""}
            made.append(
                replace(
                    given or grid,
                    cells=cells | {k: v for k, v in (given.cells.items() if given else ()) if v},
                )
            )
            more += (
                replace(grid, cells={"from": name, "to": other})
                for other in near
                if frozenset((slug(name), slug(other))) not in joined
            )
    left = [row for row in areas if not row["grid"] and slug(row["name"]) in own]
    return made + left, more + links


def _cells(grid: Row) -> Iterator[tuple[str, int, int, list[str]]]:
    """Each with its place and its later neighbours. Of hexes, every second column sits half a hex lower."""
    found, most = _GRID.fullmatch(grid["grid"]), SHEETS["areas"].most_rows
    across, down = (int(found[1]), int(found[2])) if found else (0, 0)
    if not (found and 0 < across <= 26 and 0 < across * down <= most):
        grid.fault(
            "grid", f"should be like 6 x 4 hexes or 8 x 8 squares: at most 26 across, and {most:,} in all"
        )
        return
    hexes = found[3].lower() == "hex"
    for column in range(across):
        low = hexes and column % 2
        for line in range(down):
            near = [
                (column, line + 1),
                (column + 1, line),
                *[(column + 1, line + (1 if low else -1))] * hexes,
            ]
            names = [f"{ascii_uppercase[x]}{y + 1}" for x, y in near if x < across and 0 <= y < down]
            yield f"{ascii_uppercase[column]}{line + 1}", 10 * column, 10 * line + 5 * low, names
