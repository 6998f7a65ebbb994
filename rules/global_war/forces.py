"""Strength points by nation and kind, and their arithmetic. No function here changes its arguments."""

from collections.abc import Callable, Collection, Iterator
from operator import sub
from typing import Annotated, Literal

from pydantic import Field

from rules.prose import listed
from rules.values import Count, Id

Kind = Literal[
    "infantry", "mechanized", "fort", "air", "bomber", "submarine", "asw", "surface_a", "surface_b"
]
MOBILE: tuple[Kind, ...] = ("infantry", "mechanized")
LAND: tuple[Kind, ...] = (*MOBILE, "fort")
AIR: tuple[Kind, ...] = ("air", "bomber")
SHIPS: tuple[Kind, ...] = ("submarine", "asw", "surface_a", "surface_b")
LONG_REACH: tuple[Kind, ...] = ("surface_a", "asw")  # GW-10: surface A units are the carriers.
KINDS = (*LAND, *AIR, *SHIPS)
NOUNS: dict[str, str] = {kind: kind for kind in KINDS} | {
    "asw": "ASW",
    "surface_a": "surface A",
    "surface_b": "surface B",
}
MOST_NATIONS = 20

Points = dict[Kind, int]
Force = dict[str, Points]  # By nation. It holds no zero and no empty nation.
SentPoints = Annotated[dict[Kind, Count], Field(max_length=len(KINDS))]
SentForce = Annotated[
    dict[Id, SentPoints], Field(max_length=MOST_NATIONS, description="Strength points by nation and kind.")
]


def strength(force: Force) -> int:
    return sum(sum(points.values()) for points in force.values())


def lines(force: Force) -> Iterator[tuple[str, Kind, int]]:
    for nation, points in force.items():
        for kind, number in points.items():
            yield nation, kind, number


def tidy(force: Force) -> Force:
    return {
        nation: kept
        for nation, points in force.items()
        if (kept := {kind: number for kind, number in points.items() if number > 0})
    }


def plus(*forces: Force) -> Force:
    total: Force = {}
    for force in forces:
        for nation, points in force.items():
            own = total.setdefault(nation, {})
            for kind, number in points.items():
                own[kind] = own.get(kind, 0) + number
    return tidy(total)


def minus(force: Force, taken: Force) -> Force:
    return _line_by_line(sub, force, taken)


def common(one: Force, other: Force) -> Force:
    return _line_by_line(min, one, other)


def part(force: Force, kinds: Collection[Kind] = KINDS, nations: Collection[str] | None = None) -> Force:
    return {
        nation: chosen
        for nation, points in force.items()
        if (nations is None or nation in nations)
        and (chosen := {kind: number for kind, number in points.items() if kind in kinds})
    }


def ways_to_lose(force: Force, points: int) -> list[Force]:
    """One way for each line that could go first. There is just one if the owner has no choice."""
    held, ways = list(lines(force)), list[Force]()
    for first in range(len(held)):
        way, owed = Force(), points
        for nation, kind, number in held[first:] + held[:first]:
            way.setdefault(nation, {})[kind] = min(number, owed)
            owed -= way[nation][kind]
        if tidy(way) not in ways:
            ways.append(tidy(way))
    return ways or [{}]


def spelt(points: Points) -> str:
    return listed(f"{points[kind]} {NOUNS[kind]}" for kind in KINDS if points.get(kind))


def _line_by_line(combine: Callable[[int, int], int], one: Force, other: Force) -> Force:
    return tidy(
        {
            nation: {
                kind: combine(number, other.get(nation, {}).get(kind, 0)) for kind, number in points.items()
            }
            for nation, points in one.items()
        }
    )
