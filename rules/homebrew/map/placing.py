"""Where each area is drawn. Distances are in units, in which neighbours are at least about 100 apart."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import count, product
from math import ceil, dist, hypot, sqrt
from random import Random
from typing import NamedTuple

Point = tuple[float, float]
Links = tuple[tuple[str, str], ...]
MARGIN, NARROWEST, WIDEST = 80, 480, 12_000
ROUNDS, NEAR, LANDMARKS = 25, 3, 12
SPREAD = 0.92  # Of a link, in steps of the lattice. More would leave gaps, and so make the names smaller.


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Places(NamedTuple):
    given: dict[str, Point]  # As X and Y, also for those that have none.
    drawn: dict[str, tuple[int, int]]
    frame: Box  # From 0 to 100 in X and Y.
    whole: Box


@lru_cache(maxsize=32)
def place(
    areas: tuple[tuple[str, Point | None], ...], links: Links, wide: float, apart: int, framed: bool
) -> Places:
    """A step in X is `wide` times as long as one in Y. If it is `framed`, all the frame is shown."""
    given = {key: point for key, point in areas if point}
    if unplaced := [key for key, point in areas if not point]:
        given |= _in_rows(unplaced, given.values()) if given else _laid_out(unplaced, links, wide)
    points = {(x * wide, y) for x, y in given.values()}
    corners = [*points, *[(0, 0), (100 * wide, 100)] * (framed or not points)]
    extent = max(max(each) - min(each) for each in zip(*corners, strict=True)) or 100
    # A few areas that nearly touch must not shrink all the rest.
    gaps = sorted(
        min((dist(one, other) for other in points if other != one), default=extent) for one in points
    )
    scale = min(WIDEST / extent, max(NARROWEST / extent, apart / gaps[len(gaps) // 10] if gaps else 0))
    drawn = {key: (round(x * wide * scale), round(y * scale)) for key, (x, y) in given.items()}
    frame = Box(0, 0, round(100 * wide * scale), round(100 * scale))
    edges = [(x + step, y + step) for x, y in drawn.values() for step in (-MARGIN, MARGIN)]
    xs, ys = zip(*edges, *[(0, 0), frame[2:]] * (framed or not points), strict=True)
    return Places(given, drawn, frame, Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)))


def _in_rows(areas: list[str], others: Iterable[Point]) -> dict[str, Point]:
    """Under the others, where the organiser will notice them."""
    xs, ys = zip(*others, strict=True)
    across = max(5, ceil(sqrt(len(areas) + len(xs))))
    step = (max(max(xs) - min(xs), max(ys) - min(ys)) or 80) / (across - 1)
    return {
        key: (min(xs) + step * (n % across), max(ys) + step * (1 + n // across))
        for n, key in enumerate(areas)
    }


def _laid_out(areas: list[str], links: Links, wide: float) -> dict[str, Point]:
    """Pairs are nudged until they are as far apart as their links say."""
    random, near = Random(0), {key: list[str]() for key in areas}
    for one, other in links:
        near[one].append(other)
        near[other].append(one)
    landmarks, afar = areas[:: ceil(len(areas) / LANDMARKS)], sqrt(len(areas))
    pairs = list[tuple[str, str, float]]()
    for key in areas:
        steps = _steps_from(key, near, len(areas) if key in landmarks else NEAR)
        others = areas if key in landmarks else list(steps)[:25]
        pairs += ((key, other, steps.get(other, afar)) for other in others if other != key)
    at = {key: complex(random.random(), random.random()) for key in areas}
    longest = max((length for *_, length in pairs), default=1)
    for done in range(ROUNDS):
        pull = longest**2 * (0.05 / longest**2) ** (done / (ROUNDS - 1))
        random.shuffle(pairs)
        for one, other, length in pairs:
            gap = at[one] - at[other] or 0.01j
            shift = min(1, pull / length**2) * gap * (1 - length / abs(gap)) / 2
            at[one], at[other] = at[one] - shift, at[other] + shift
    middle = sum(at.values()) / len(at)
    along = sum((each - middle) ** 2 for each in at.values()) ** 0.5 or 1  # Its longest way goes across.
    at = {key: SPREAD * (each - middle) * abs(along) / along for key, each in at.items()}
    across, down = (
        max(map(abs, part)) + 1 for part in zip(*((p.real, p.imag) for p in at.values()), strict=True)
    )
    squeeze = min(1.25, max(1, sqrt(across / down / 1.4)))  # Towards the shape of a screen.
    spots = _on_a_lattice({key: complex(p.real / squeeze, p.imag * squeeze) for key, p in at.items()})
    reach = max(max(abs(x) / wide, abs(y)) for x, y in spots.values()) or 1
    return {key: (50 + 42 * x / wide / reach, 50 + 42 * y / reach) for key, (x, y) in spots.items()}


def _steps_from(start: str, near: dict[str, list[str]], most: int) -> dict[str, float]:
    steps = {start: 0.0}
    for here in (queue := [start]):
        for other in near[here] if steps[here] < most else ():
            if other not in steps:
                steps[other] = steps[here] + 1
                queue.append(other)
    return steps


def _on_a_lattice(wanted: dict[str, complex]) -> dict[str, Point]:
    """So that no two overlap."""
    taken, high = dict[Point, str](), sqrt(3) / 2
    for key, point in wanted.items():
        column, row = round(point.real), round(point.imag / high)
        for reach in count(1):
            steps = product(range(-reach, reach + 1), repeat=2)
            spots = ((column + x + (row + y) % 2 / 2, (row + y) * high) for x, y in steps)
            if free := [
                (hypot(x - point.real, y - point.imag), x, y) for x, y in spots if (x, y) not in taken
            ]:
                taken[min(free)[1:]] = key
                break
    return {key: spot for spot, key in taken.items()}
