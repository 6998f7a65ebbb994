"""The game as formulas read it. It can be written to, which never touches the state that it was made from."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from typing import Any

from rules.homebrew.book.cast import Cast, Things, Value
from rules.homebrew.language.kinds import BLANK, Kind, Stored, Unworkable, number_of, spelt

MOST_WORK = 3_000_000  # Things that the formulas of one action, or of one view, may go through.
SIDE_IS: dict[Kind, str] = {"force": "side", "area": "owner", "bid": "side"}


class World:
    def __init__(
        self,
        cast: Cast,
        things: Things,
        period: int,
        awarded: Mapping[str, int],
        fighting: Mapping[str, bool],
    ) -> None:
        self.fighting = fighting  # The forces that are in battles, each with whether it was met there.
        self.cast, self.period, self.work, self._awarded = cast, period, 0, awarded
        self.things: Things = {"bid": {}, **things}
        self._own: set[object] = set()
        self._known: dict[object, Any] = {}
        self.groups: dict[object, list[str]] = {}  # Those that are the same for every subject.

    def read(self, value: Value, thing: str) -> Any:
        if derive := value.derive or (value.derive_for and value.derive_for.get(thing)):
            if (value, thing) not in self._known:
                found = derive(Place(self, thing))
                self._known[value, thing] = value.held(found) if value.kind == "number" else found
            return self._known[value, thing]
        kept = self.things[value.of][thing].get(value.key)
        if value.kind != "number":
            return BLANK.get(value.kind) if kept is None else kept
        number = kept if type(kept) is int else number_of(kept)
        return (
            number + self._awarded.get(thing, 0) if value.key == "points" and value.of == "side" else number
        )

    def write(self, kind: Kind, thing: str, key: str, kept: Stored) -> None:
        if kind not in self._own:
            self.things[kind] = dict(self.things[kind])
        if (kind, thing) not in self._own:
            self.things[kind][thing] = dict(self.things[kind].get(thing, {}))
            self._own |= {kind, (kind, thing)}
        self.things[kind][thing][key] = kept
        self._forget()

    def set_fighting(self, fighting: Mapping[str, bool]) -> None:
        self.fighting = fighting
        self._forget()

    def amount(self, of: Kind, key: str, thing: str, otherwise: float = 0) -> Any:
        """A speed, a sight or a cost. Movement goes on even if one cannot be worked out."""
        try:
            return max(0, self.read(self.cast.values[of][key], thing))
        except Unworkable:
            return otherwise

    def cost(self, link: str) -> Any:
        """Infinite while it is closed."""
        return inf if self.things["link"][link].get("closed") else self.amount("link", "cost", link, inf)

    def hostile(self, force: str, other: str) -> bool:
        forces = self.things["force"]
        return forces[other]["side"] not in self.cast.friends[str(forces[force]["side"])]

    def all_of(self, kind: Kind) -> list[str]:
        """Forces count only while they are on the map."""
        if kind not in self._known:
            self._known[kind] = [key for key, each in self.things[kind].items() if each.get("on_map", True)]
        found: list[str] = self._known[kind]
        return found

    def having(self, value: Value, wanted: str | None) -> list[str]:
        """By an index, so that asking it for each of many forces goes through them only once."""
        if value not in self._known:
            index: dict[Any, list[str]] = {}
            for thing in self.all_of(value.of):
                index.setdefault(self.read(value, thing), []).append(thing)
            self._known[value] = index
        found: list[str] = self._known[value].get(wanted, [])
        return found

    def side_of(self, kind: Kind, thing: str) -> str | None:
        side = thing if kind == "side" else self.things[kind][thing].get(SIDE_IS.get(kind, ""))
        return str(side) if side else None

    def distance(self, start: str | None, goals: Sequence[str], through: Sequence[str] | None) -> float:
        """Found from the goals outwards, and once for all the forces that ask the same."""
        asked = (tuple(goals), None if through is None else tuple(through))
        if asked not in self._known:
            ways, open_ = self._ways_in(), self.things["area"] if through is None else set(through)
            found = dict.fromkeys(goals, 0)
            for area in (queue := list(found)):
                for origin in ways.get(area, ()) if area in open_ else ():
                    if origin not in found:
                        found[origin] = found[area] + 1
                        queue.append(origin)
            self.spend(len(found))
            self._known[asked] = found
        steps: float = self._known[asked].get(start, inf)
        return steps

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise Unworkable(f"it is over the limit of {MOST_WORK:,} things gone through at one time")

    def told(self, kind: Kind, found: Any) -> str:
        return str(self.things[kind][found]["name"]) if found and kind in self.things else spelt(found)

    def _forget(self) -> None:
        self._known.clear()
        self.groups.clear()

    def _ways_in(self) -> dict[Any, list[Any]]:
        if "ways" not in self._known:
            ways = self._known["ways"] = {}
            by_formula = self.cast.values["link"]["cost"].derive_for
            for key, link in self.things["link"].items():
                if link.get("closed") or (key in by_formula and self.cost(key) == inf):
                    continue
                ways.setdefault(link["to"], []).append(link["from"])
                if not link.get("one_way"):
                    ways.setdefault(link["from"], []).append(link["to"])
        found: dict[Any, list[Any]] = self._known["ways"]
        return found


class Place:
    """Where a formula is worked out: its subject, the thing that a `where` is testing, and its own names."""

    __slots__ = ("it", "names", "roll", "this", "world")
    roll: Callable[["Place", str], int]

    def __init__(self, world: World, this: str, names: dict[str, Any] | None = None) -> None:
        self.world, self.this, self.it, self.names = world, this, this, names or {}
