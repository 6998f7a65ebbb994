"""All forces move at once. A bell lasts from 0 to 1, and each arrival has its exact moment in it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush

from rules.homebrew.changes import Minutes
from rules.homebrew.language.kinds import LARGEST, Number, number_of, spelt, stored
from rules.homebrew.language.world import World
from rules.homebrew.map.routes import order_of, speed_of, ways_from
from rules.homebrew.state import CAME_FROM, PROGRESS, ROUTE

Lane = tuple[str, bool]  # A link, and whether it is being followed from its To to its From.


@dataclass(eq=False)
class March:
    force: str
    route: list[str]  # From the area that it counts as in.
    progress: Number
    came_from: str | None = None
    news: str = ""  # Why it has not got to the end.


class Roads:
    def __init__(self, world: World) -> None:
        self.world, self.forces = world, world.things["force"]
        self.marches = [
            March(key, *order) for key in world.all_of("force") if (order := order_of(world, key))[0]
        ]
        self._sides = defaultdict[object, Counter[object]](Counter)  # How many forces each has, by area.
        self._on = defaultdict[Lane, set[March]](set)
        self._due: list[tuple[Fraction, Lane, str, March]] = []

    def run(self) -> None:
        for key in self.world.all_of("force") if self.marches else ():
            self._sides[self.forces[key].get("area")][self.forces[key]["side"]] += 1
        for march in self.marches:
            self._set_off(march, Fraction(0))
        while self._due:
            now, arrived = self._due[0][0], []
            while self._due and self._due[0][0] == now:  # In a dead heat, the link's own direction is first.
                _, lane, _, march = heappop(self._due)
                if march in self._on[lane]:
                    self._arrive(march, lane)
                    arrived.append(march)
            for march in arrived:
                if self._meets_an_enemy(march):
                    march.news = "has met an enemy"
                elif march.route[1:]:
                    self._set_off(march, now)

    def _set_off(self, march: March, now: Fraction) -> None:
        world, (here, there, *_) = self.world, march.route
        speed, name = speed_of(world, march.force), world.told("area", there)
        if march.force in world.fighting:
            march.news = "is in a battle, and stays"
        elif not (way := ways_from(world, here).get(there)):
            march.news = f"waits, as the way to {name} is closed"
        elif not speed:
            march.news = "has no speed, and stays"
        else:
            lane = way.link, world.things["link"][way.link]["to"] == here
            self._on[lane].add(march)
            if (due := now + Fraction(max(0, way.cost - march.progress)) / speed) <= 1:
                heappush(self._due, (due, lane, march.force, march))
            else:
                march.progress = number_of((march.progress + (1 - now) * speed).limit_denominator(LARGEST))
                so_far = f", with {spelt(march.progress)} of {spelt(way.cost)} behind it" * bool(
                    march.progress
                )
                march.news = f"is on the way to {name}{so_far}"

    def _arrive(self, march: March, lane: Lane) -> None:
        self._on[lane].remove(march)
        march.came_from, march.progress, march.news = march.route.pop(0), 0, ""
        side, oncoming = self.forces[march.force]["side"], self._on[lane[0], not lane[1]]
        self._sides[march.came_from][side] -= 1
        self._sides[march.route[0]][side] += 1
        for other in [each for each in oncoming if self.world.hostile(march.force, each.force)]:
            oncoming.remove(other)
            other.progress, other.news = 0, "is turned back by an enemy on its way"

    def _meets_an_enemy(self, march: March) -> bool:
        friends = self.world.cast.friends[str(self.forces[march.force]["side"])]
        return any(number and side not in friends for side, number in self._sides[march.route[0]].items())


def march(minutes: Minutes) -> list[str]:
    """Gives the forces that have entered an area."""
    world, roads = minutes.world, Roads(minutes.world)
    roads.run()
    for each in roads.marches:
        side, left = world.side_of("force", each.force), " ".join(each.route) if each.route[1:] else None
        minutes.keep(side, "force", each.force, ROUTE, left)
        minutes.keep(side, "force", each.force, PROGRESS, stored(each.progress) or None)
        if each.came_from:
            minutes.keep(side, "force", each.force, CAME_FROM, each.came_from)
            minutes.set(world.cast.values["force"]["area"], each.force, each.route[0])
        if each.news:
            minutes.say(side, f"{world.told('force', each.force)} {each.news}.", each.force)
    return [each.force for each in roads.marches if each.came_from]
