"""The geometry of a small line chart, which a template draws as SVG."""

from collections.abc import Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from rules.ruleset import Measures

LEFT, RIGHT, TOP, BOTTOM = 44, 470, 12, 190


class Line(NamedTuple):
    name: str
    values: list[float | None]
    points: list[tuple[int, int]]


class Chart(NamedTuple):
    title: str
    periods: list[str]
    lines: list[Line]
    across: list[tuple[int, str]]  # Each label, with its position.
    up: list[tuple[int, int]]


def charts(measured: Sequence[Measures]) -> Iterator[Chart]:
    periods = [each.period for each in measured]
    xs = [LEFT + (RIGHT - LEFT) * (2 * index + 1) // (2 * len(periods)) for index in range(len(periods))]
    for title, last in measured[-1].charts.items():
        series = {name: [each.charts.get(title, {}).get(name) for each in measured] for name in last}
        every = [0, *(value or 0 for values in series.values() for value in values)]
        foot = floor(min(every))
        step = ceil((max(every) - foot) / 4) or 1
        lines = [
            Line(
                name,
                values,
                [(x, _height(v - foot, step)) for x, v in zip(xs, values, strict=True) if v is not None],
            )
            for name, values in series.items()
        ]
        across = list(zip(xs, periods, strict=True))[:: ceil(len(periods) / 10)]
        if any(line.points for line in lines):
            yield Chart(
                title, periods, lines, across, [(_height(n * step, step), foot + n * step) for n in range(5)]
            )


def _height(value: float, step: int) -> int:
    return BOTTOM - floor((BOTTOM - TOP) * value / (4 * step))
