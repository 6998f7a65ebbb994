"""What a path costs, and where the cheapest ones lead (NGP-4, NGP-6). Both use the same price for a step."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from pydantic import Field

from rules.north_german_plain.orders import has_room, require_on_map
from rules.north_german_plain.state import State
from rules.north_german_plain.units import ENEMY, Unit
from rules.north_german_plain.zones import enemy_zones
from rules.refusals import Refused
from rules.values import Frozen

ZOC_COST = 2


class Route(Frozen):
    path: tuple[str, ...] = Field(description="The hexes entered, in order.")
    cost: float = Field(description="Movement points. A retreat or an advance costs none.")


STANDING = Route(path=(), cost=0)


class Going:
    """The map as it lies before one unit, or an airmobile unit and its helicopter."""

    def __init__(self, state: State, *movers: Unit) -> None:
        self.state, self.movers, self.grid = state, movers, state.board.grid
        self.start, self.allowance = movers[0].hex, min(unit.movement for unit in movers)
        self.held = {enemy.hex for enemy in state.army(ENEMY[movers[0].side]).values()}
        self.zones = enemy_zones(state, movers[0].side) if len(movers) == 1 else set()

    def steps_from(self, hex: str) -> dict[str, float]:
        """The hexes that can be entered from this one, each with its price."""
        return {
            neighbour: cost + (ZOC_COST if neighbour in self.zones else 0)
            for side, neighbour in self.grid.neighbours(hex).items()
            if neighbour not in self.held
            and (cost := self.state.board.cost(hex, side, neighbour)) is not None
        }

    def prices(self, path: Sequence[str], rule: str) -> Iterator[tuple[str, float]]:
        """Each step in turn, up to the first that cannot be made at any price."""
        for here, there in pairwise((self.start, *path)):
            require_on_map(self.state, there, rule)
            if self.grid.side_towards(here, there) is None:
                raise Refused("gap_in_path", rule, f"path: {there} does not touch {here}.")
            if there in self.held:
                raise Refused("enemy_held", rule, f"path: the enemy holds {there}.")
            if (price := self.steps_from(here).get(there)) is None:
                raise Refused("impassable", rule, f"path: no unit can enter {there} from {here}.")
            yield there, price

    def costs(self, path: Sequence[str]) -> tuple[float, ...]:
        costs: list[float] = []
        for hex, price in self.prices(path, "NGP-4"):
            costs.append(price)
            if sum(costs) > self.allowance:
                slowest = min(self.movers, key=lambda unit: unit.movement)
                zone = f", with {ZOC_COST} for its enemy zone of control" if hex in self.zones else ""
                needs = f"reaching {hex} takes {sum(costs):g} movement points{zone}"
                raise Refused("too_far", "NGP-4", f"path: {needs}, and {slowest.name} has {self.allowance}.")
        return tuple(costs)

    def routes(self, via: Sequence[str] = ()) -> Iterator[tuple[str, Route]]:
        """To each hex in which it may stop, by way of these in turn."""
        so_far: Route | None = STANDING
        for waypoint in via:
            so_far = so_far and next((route for hex, route in self._onward(so_far) if hex == waypoint), None)
        ways = self._onward(so_far) if so_far else ()
        return ((hex, route) for hex, route in ways if has_room(self.state, hex, *self.movers))

    def _onward(self, so_far: Route) -> Iterator[tuple[str, Route]]:
        """Dijkstra's search, cheapest first. It stops at the allowance, so the map's size is no matter."""
        here = (self.start, *so_far.path)[-1]
        frontier, cheapest = [(so_far.cost, here, so_far.path)], {here: so_far.cost}
        while frontier:
            spent, hex, path = heappop(frontier)
            if spent > cheapest[hex]:
                continue
            yield hex, Route(path=path, cost=spent)
            for neighbour, price in self.steps_from(hex).items():
                total = spent + price
                if total <= self.allowance and (neighbour not in cheapest or total < cheapest[neighbour]):
                    cheapest[neighbour] = total
                    heappush(frontier, (total, neighbour, (*path, neighbour)))
