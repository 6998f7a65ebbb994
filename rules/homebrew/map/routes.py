"""The ways across the map. They depend on nothing that is hidden."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from itertools import pairwise
from math import ceil, inf
from typing import Any, NamedTuple

from rules.homebrew.language.kinds import LARGEST, Number, number_of
from rules.homebrew.language.world import World
from rules.homebrew.state import CAME_FROM, PROGRESS, ROUTE, in_the_open
from rules.refusals import Refused

LONGEST_ROUTE = 1000


class Way(NamedTuple):
    link: str
    cost: Number


def ways_from(world: World, area: str) -> dict[str, Way]:
    """By where each leads. A closed link is none."""
    links = world.things["link"]
    return {
        other: Way(link, cost)
        for other, link in world.cast.beside[area]
        if link in links
        and not (links[link].get("one_way") and links[link]["to"] == area)
        and (cost := world.cost(link)) != inf
    }


def order_of(world: World, force: str) -> tuple[list[str], Number]:
    """Its route from the area that it is in, which is empty if it has no order, and its progress."""
    kept = world.things["force"][force]
    route = str(kept.get(ROUTE) or "").split()
    return (route, number_of(kept.get(PROGRESS))) if route[:1] == [kept.get("area")] else ([], 0)


def speed_of(world: World, force: str) -> Number:
    speed: Number = min(LARGEST, world.amount("force", "speed", force))
    return speed


def plan(world: World, force: str, stops: Sequence[str]) -> list[str]:
    """The cheapest route through these areas. If there are several, a link between two is taken as meant."""
    route = [str(world.things["force"][force]["area"])]
    standing, progress = order_of(world, force)
    for stop in stops:
        if stops[1:] and stop in ways_from(world, route[-1]):
            route.append(stop)
        else:
            route += _cheapest(world, route[-1], stop, {} if route[1:] else {tuple(standing[:2]): progress})
        if len(route) > LONGEST_ROUTE:
            raise Refused("no_route", None, f"via: a route has at most {LONGEST_ROUTE:,} areas.")
    return route


def bells_for(world: World, force: str, route: Sequence[str], progress: Number) -> int | None:
    """As things are now. None if it would never get there."""
    costs = [ways_from(world, one).get(other) for one, other in pairwise(route)]
    if not (speed := speed_of(world, force)) or None in costs:
        return None
    first, *rest = (way.cost for way in costs if way)
    return max(1, ceil(Fraction(max(0, first - progress) + sum(rest)) / speed))


def refuge_of(world: World, force: str) -> str | None:
    """A neighbouring area with no enemy in the open: where it came from, or else its side's, or else any."""
    kept, values = world.things["force"][force], world.cast.values

    def is_free(area: str) -> bool:
        there = world.having(values["force"]["area"], area)
        return not any(world.hostile(force, other) and in_the_open(world, other) for other in there)

    def worse(area: str) -> tuple[bool, bool, str]:
        friendly = world.things["area"][area].get("owner") in world.cast.friends[str(kept["side"])]
        return area != kept.get(CAME_FROM), not friendly, area

    near = ways_from(world, str(kept["area"])) if kept.get("area") else {}
    return min(filter(is_free, near), key=worse, default=None)


def _cheapest(world: World, start: str, goal: str, behind: dict[Any, Number]) -> Iterator[str]:
    """Of two that cost the same, it is the one with fewer links, and then the first by the areas' IDs."""
    reached = set[str]()
    queue: list[tuple[Number, int, tuple[str, ...]]] = [(0, 0, (start,))]
    while queue:
        cost, links, route = heappop(queue)
        if (here := route[-1]) == goal:
            return iter(route[1:])
        if here not in reached:
            reached.add(here)
            for other, way in ways_from(world, here).items():
                left = max(0, way.cost - behind.get((here, other), 0))
                heappush(queue, (cost + left, links + 1, (*route, other)))
    ends = (world.told("area", each) for each in (start, goal))
    raise Refused("no_route", None, "to: there is no open way from {} to {}.".format(*ends))
