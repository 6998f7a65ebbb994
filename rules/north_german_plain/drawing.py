"""Where everything goes on the SVG board, worked out from a view. The templates only put it there."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import cos, radians, sin

from rules.north_german_plain.hexes import FACINGS, Grid
from rules.values import Json

RADIUS, HALF_HEIGHT = 32, 27.7
MARGIN = 22  # Room for the handles that face a unit on the map's edge.
SIZE_MARKS = {"regiment": "III", "battalion": "II", "company": "I"}
STACK_STEP = 4

Point = tuple[float, float]


def board(game: Json) -> Json:
    written = game["map"]
    grid = Grid(written["first_hex"], written["last_hex"], written["low_columns"])
    top = [(hex, *centre(grid, hex)) for hex in islice(grid, len(grid.columns))]
    return {
        "width": round(2 * MARGIN + RADIUS * (1.5 * len(grid.columns) + 0.5)),
        "height": round(2 * MARGIN + HALF_HEIGHT * (2 * len(grid.rows) + 1)),
        "ground": {
            "top": top,
            "step": 2 * HALF_HEIGHT,
            "rows": written["rows"],
            "terrain": written["terrain"],
        },
        "roads": _lines((centre(grid, one), centre(grid, other)) for one, other in written["roads"]),
        "rivers": [
            {
                "line": _lines(edge(grid, *hexside) for hexside in river["hexsides"]),
                "major": river["cost"] is None or river["cost"] > 2,
            }
            for river in written["rivers"].values()
        ],
        "objectives": [{**each, "at": _at(centre(grid, hex))} for hex, each in game["objectives"].items()],
        "zones": sorted(
            {
                (unit["side"], _at(centre(grid, hex)))
                for unit in game["units"].values()
                for hex in unit["zone"]
            }
        ),
        "targets": [
            _at(centre(grid, hex)) for hex in ([game["combat"]["hex"]] if game["combat"] else game["targets"])
        ],
        "counters": list(_counters(game, grid)),
    }


def centre(grid: Grid, hex: str) -> Point:
    column, half_rows = grid.position(hex)
    return (
        MARGIN + RADIUS * (1 + 1.5 * (column - grid.columns.start)),
        MARGIN + HALF_HEIGHT * (1 + half_rows - 2 * grid.rows.start),
    )


def edge(grid: Grid, hex: str, other: str) -> tuple[Point, Point]:
    """The two ends of the side that they share."""
    (x, y), side = centre(grid, hex), grid.side_towards(hex, other) or 0
    start, end = (radians(60 * side + turn) for turn in (-30, 30))
    return (x + RADIUS * sin(start), y - RADIUS * cos(start)), (x + RADIUS * sin(end), y - RADIUS * cos(end))


def _counters(game: Json, grid: Grid) -> Iterator[Json]:
    stacks: dict[str, list[str]] = {}
    for key, unit in game["units"].items():
        if unit["hex"]:
            stacks.setdefault(unit["hex"], []).append(key)
    for hex, keys in stacks.items():
        x, y = centre(grid, hex)
        for number, key in enumerate(keys):
            unit, shift = game["units"][key], STACK_STEP * ((len(keys) - 1) / 2 - number)
            yield {
                **unit,
                "id": key,
                "centre": _at((x, y)),
                "at": _at((x + shift, y + shift)),
                "mark": SIZE_MARKS[unit["size"]],
                "bearings": [
                    30 + 60 * turn
                    for turn, facing in enumerate(FACINGS)
                    if unit["all_round"] or facing == unit["facing"]
                ],
                "ready": _is_ready(game, key, unit),
            }


def _is_ready(game: Json, key: str, unit: Json) -> bool:
    """Whether it has a move, a retreat or an advance to make now."""
    if combat := game["combat"]:
        return combat["stage"] in ("retreat", "advance") and key in combat["units"]
    return not (game["over"] or unit["moved"]) and (game["to_play"], game["phase"]) == (
        unit["side"],
        "movement",
    )


def _at(point: Point) -> str:
    return "{:.1f} {:.1f}".format(*point)


def _lines(segments: Iterable[tuple[Point, Point]]) -> str:
    return "".join(f"M{_at(start)}L{_at(end)}" for start, end in segments)
