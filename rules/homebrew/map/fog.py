"""What each side has seen of hidden forces. It is logged, so that no view need ask where one really is."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.homebrew.changes import Minutes
from rules.homebrew.language.world import World
from rules.homebrew.state import in_the_open

SIGHTING = "(sighting) "  # With a force's ID, it is a value of the side that saw it.


class Sighting(NamedTuple):
    area: str
    period: int | None = None  # In which it was last seen. None while it is in sight.

    def __str__(self) -> str:
        return self.area if self.period is None else f"{self.area} {self.period}"


def sighting_of(world: World, force: str, sides: Iterable[str]) -> Sighting | None:
    """The latest that any of these sides has."""
    kept = (str(each).split() for side in sides if (each := world.things["side"][side].get(SIGHTING + force)))
    found = (Sighting(area, *map(int, period)) for area, *period in kept)
    return max(found, key=lambda each: (each.period is None, each.period, each.area), default=None)


def within(world: World, area: object, links: float) -> set[str]:
    """Sight goes along any link, even one that is closed or leads the other way."""
    found = edge = {str(area)} if area else set()
    while edge and (links := links - 1) >= 0:
        edge = {other for each in edge for other, _ in world.cast.beside[each]} - found
        found = found | edge
    return found


def look_around(minutes: Minutes) -> None:
    world = minutes.world
    if not minutes.state.book.has_fog:
        return
    forces, present = world.things["force"], world.all_of("force")
    hidden = {key for key in present if not in_the_open(world, key)}
    posts = {
        (forces[key]["side"], forces[key].get("area"), world.amount("force", "sight", key)) for key in present
    }
    for side, friends in world.cast.friends.items():
        watched = set[str]().union(*(within(world, area, sight) for own, area, sight in posts if own == side))
        known = {key.removeprefix(SIGHTING) for key in world.things["side"][side] if key.startswith(SIGHTING)}
        for force in sorted(key for key in hidden | known if forces[key]["side"] not in friends):
            last, area = sighting_of(world, force, [side]), forces[force].get("area")
            if force not in hidden:
                now = None
            elif area in watched:
                now = Sighting(str(area))
            elif was_at := minutes.last_in_the_open.get(force) or (
                last and last.period is None and last.area
            ):
                now = Sighting(str(was_at), world.period)
            else:
                now = last
            if now != last:
                _note(minutes, side, force, now)
    minutes.last_in_the_open.clear()


def _note(minutes: Minutes, side: str, force: str, now: Sighting | None) -> None:
    minutes.keep(side, "side", side, SIGHTING + force, now and str(now))
    if now:
        told, verb = minutes.world.told, "sees" if now.period is None else "last saw"
        minutes.say(side, f"{told('side', side)} {verb} {told('force', force)} at {told('area', now.area)}.")
