"""The map as an organiser writes it, and the board that it becomes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from rules.north_german_plain.hexes import Grid, Hex
from rules.values import Id, Name, Strict, pattern

# Floats hold halves exactly, so sums of these never drift.
Cost = Annotated[float, Field(ge=0.5, le=60, multiple_of=0.5)]
Columns = Annotated[int, Field(ge=0, le=10)]
Letter = Annotated[
    str, StringConstraints(max_length=1, pattern=pattern(r"^[A-Za-z]$", "one letter, from A to Z"))
]
StrengthKind = Literal["mobile", "close"]
Hexside = tuple[Hex, Hex]
Road = Annotated[tuple[Hex, ...], Field(min_length=2, max_length=500)]
Faults = Iterator[tuple[str, str]]

NO_SIDES = ord("0")


class HexTerrain(Strict):
    name: Name
    cost: Cost | None = Field(description="Movement points to enter it. Null if no unit can.")
    strength: StrengthKind = Field("mobile", description="What both sides use when it is attacked.")
    shift: Columns = Field(0, description="Columns in the defender's favour.")
    look: Literal["open", "woods", "rough", "marsh", "town", "city", "water"] = "open"


class River(Strict):
    name: Name
    cost: Cost | None = Field(description="Added for crossing where no road does. Null if no unit can.")
    shift: Columns = Field(0, description="Columns for the defender, if every attacker is across a river.")
    hexsides: Annotated[tuple[Hexside, ...], Field(max_length=10_000)]


class HexMap(Strict):
    first_hex: Hex = Field("0101", description="The north-west corner.")
    last_hex: Hex = Field(description="The south-east corner.")
    low_columns: Literal["even", "odd"] = Field("even", description="Those half a hex further south.")
    terrain: Annotated[dict[Letter, HexTerrain], Field(min_length=1, max_length=52)]
    rows: Annotated[tuple[Annotated[str, StringConstraints(max_length=100)], ...], Field(max_length=100)] = (
        Field(description="From north to south, with a letter of `terrain` for each hex.")
    )
    road_cost: Cost = Field(
        0.5, description="Replaces terrain and river, from one hex of a road to the next."
    )
    roads: Annotated[tuple[Road, ...], Field(max_length=500)] = ()
    rivers: Annotated[dict[Id, River], Field(max_length=20)] = {}

    @property
    def grid(self) -> Grid:
        return Grid(self.first_hex, self.last_hex, self.low_columns)

    def faults(self) -> Faults:
        grid = self.grid
        if not (grid.columns and grid.rows):
            yield "last_hex", f"{self.last_hex} lies north or west of the first hex, {self.first_hex}"
            return
        if len(self.rows) != len(grid.rows):
            yield "rows", f"should be {len(grid.rows)} rows, not {len(self.rows)}"
        for number, row in enumerate(self.rows):
            if len(row) != len(grid.columns):
                yield f"rows.{number}", f"should be {len(grid.columns)} letters, not {len(row)}"
            for letter in sorted(set(row) - set(self.terrain)):
                yield f"rows.{number}", f"{letter!r} is not a letter of the map's terrain"
        for number, road in enumerate(self.roads):
            yield from self._line_faults(f"roads.{number}", road)
            for hex in filter(self._is_closed, road):
                yield f"roads.{number}", f"no unit can enter {hex}"
        for key, river in self.rivers.items():
            for number, hexside in enumerate(river.hexsides):
                yield from self._line_faults(f"rivers.{key}.hexsides.{number}", hexside)

    def standing_faults(self, field: str, hex: str) -> Faults:
        """Why nothing could be put in this hex."""
        if hex not in self.grid:
            yield field, f"{hex} is off the map"
        elif self._is_closed(hex):
            yield field, f"no unit can enter {hex}"

    def _is_closed(self, hex: str) -> bool:
        """The rows may have faults of their own, which are told elsewhere."""
        grid = self.grid
        if hex not in grid:
            return False
        row, column = divmod(grid.index(hex), len(grid.columns))
        terrain = self.terrain.get(self.rows[row][column : column + 1]) if row < len(self.rows) else None
        return terrain is not None and terrain.cost is None

    def _line_faults(self, field: str, hexes: tuple[str, ...]) -> Faults:
        grid = self.grid
        yield from ((field, f"{hex} is off the map") for hex in hexes if hex not in grid)
        for one, other in pairwise(hexes):
            if grid.side_towards(one, other) is None:
                yield field, f"{one} and {other} do not touch"


@dataclass(frozen=True, slots=True)
class Waterway:
    name: str
    cost: float | None
    shift: int
    layer: str


@dataclass(frozen=True, slots=True)
class Board:
    """Every request loads the state from JSON, so a large map is kept as a few strings, which load at once.

    Each has a character for each hex: its terrain's letter, or in a layer a bit for each of its sides.
    """

    grid: Grid
    terrain: dict[str, HexTerrain]
    letters: str
    road_cost: float
    roads: str
    rivers: dict[str, Waterway]

    def terrain_at(self, hex: str) -> HexTerrain:
        return self.terrain[self.letters[self.grid.index(hex)]]

    def rivers_along(self, hex: str, side: int) -> list[Waterway]:
        index = self.grid.index(hex)
        return [river for river in self.rivers.values() if _has(river.layer[index], side)]

    def cost(self, hex: str, side: int, neighbour: str) -> float | None:
        """What terrain and hexside ask for a step across this side, or None if it cannot be made."""
        if _has(self.roads[self.grid.index(hex)], side):
            return self.road_cost
        costs = [self.terrain_at(neighbour).cost, *(river.cost for river in self.rivers_along(hex, side))]
        return None if None in costs else sum(filter(None, costs))


def lay_out(written: HexMap) -> Board:
    grid = written.grid
    return Board(
        grid=grid,
        terrain=written.terrain,
        letters="".join(written.rows),
        road_cost=written.road_cost,
        roads=_layer(grid, (link for road in written.roads for link in pairwise(road))),
        rivers={
            key: Waterway(river.name, river.cost, river.shift, _layer(grid, river.hexsides))
            for key, river in written.rivers.items()
        },
    )


def hexsides_in(grid: Grid, layer: str) -> Iterator[Hexside]:
    """Each once, with the lower number first."""
    for hex, sides in zip(grid, layer, strict=True):
        if ord(sides) != NO_SIDES:
            for side, other in grid.neighbours(hex).items():
                if hex < other and _has(sides, side):
                    yield hex, other


def _layer(grid: Grid, hexsides: Iterable[Hexside]) -> str:
    bits = [0] * (len(grid.columns) * len(grid.rows))
    for one, other in hexsides:
        for hex, neighbour in ((one, other), (other, one)):
            if (side := grid.side_towards(hex, neighbour)) is not None:
                bits[grid.index(hex)] |= 1 << side
    return "".join(chr(NO_SIDES + sides) for sides in bits)


def _has(sides: str, side: int) -> bool:
    return bool((ord(sides) - NO_SIDES) >> side & 1)
