"""Ordering a force to move, and the umpire's putting one somewhere."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field

from rules.days import require_hour
from rules.dice import Dice
from rules.homebrew.changes import Addressed
from rules.homebrew.language.world import World
from rules.homebrew.map.battles import release
from rules.homebrew.map.command import commanded, free_force
from rules.homebrew.map.routes import bells_for, order_of, plan, ways_from
from rules.homebrew.periods import require_settled
from rules.homebrew.running import Run
from rules.homebrew.state import PROGRESS, ROUTE, State, commands
from rules.prose import counted, listed
from rules.refusals import CannotApply, Refused, look_up
from rules.ruleset import Action, Events
from rules.seats import PLAYERS, Role, Seat
from rules.values import Hour, Id

MOST_STOPS = 100


class ForceEvent(Addressed):
    force: str
    sentence: str

    def subjects(self) -> tuple[str, ...]:
        return (f"forces.{self.force}",)

    def describe(self, state: State) -> str:
        return self.sentence


class MoveOrdered(ForceEvent):
    tag = "move_ordered"
    route: tuple[str, ...] = Field(description="From the area that it is in. That one alone is to stay.")

    def evolve(self, state: State) -> None:
        if not (kept := state.things["force"].get(self.force)):
            raise CannotApply(f"there is no '{self.force}'")
        if tuple(str(kept.get(ROUTE)).split()[:2]) != self.route[:2]:
            kept[PROGRESS] = None
        kept[ROUTE] = " ".join(self.route) if self.route[1:] else None


class ForcePlaced(ForceEvent):
    tag = "force_placed"


class OrderMove(Action[State]):
    """Order a march, face down. It stands until it is finished or changed. To stay, name its own area."""

    tag = "order_move"
    roles = PLAYERS
    editable = ("to", "via")
    force: Id
    to: Id
    hour: Hour
    via: Annotated[tuple[Id, ...], Field(max_length=MOST_STOPS)] = Field(
        (), description="Areas to pass through, in this order."
    )

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        world = state.world()
        side = free_force(world, seat, self.force)
        for area in (self.to, *self.via):
            look_up("area", area, world.things["area"])
        require_hour(state, self.hour)
        require_settled(state)
        name = world.told("force", self.force)
        if not world.things["force"][self.force].get("area"):
            raise Refused("no_route", None, f"force: {name} is in no area. Ask the umpire to place it.")
        route = plan(world, self.force, (*self.via, self.to))
        yield MoveOrdered(
            readers=state.told_as(side),
            force=self.force,
            route=tuple(route),
            sentence=f"{name} is ordered to {_told(state, world, self.force, route)}.",
        )

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        """A commander is offered each neighbouring area, and a staff one for each force."""
        world = state.world()
        for force in commanded(world, seat) if state.hour else ():
            area = world.things["force"][force].get("area")
            near = sorted(ways_from(world, str(area))) if area else []
            for to in near[: None if seat.role is Role.COMMANDER else 1]:
                yield cls(force=force, to=to, hour=state.hour)


class PlaceForce(Action[State]):
    """Put a force in any area at once, even one that is not in play. It leaves its order and its battle."""

    tag = "place_force"
    editable = ("force", "area")
    force: Id
    area: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        run, values = Run(state, dice, state.hour), state.book.cast.values["force"]
        kept = look_up("force", self.force, state.things["force"])
        area = look_up("area", self.area, state.things["area"])
        seat.require_side(str(kept["side"]), str(kept["name"]))
        left = release(run, self.force)
        yield ForcePlaced(
            readers=state.readers(state.keeper(run.world, values["area"], self.force)),
            force=self.force,
            sentence=f"The umpire puts {kept['name']} at {area['name']}.",
        )
        yield from left
        run.minutes.drop_order(self.force)
        run.minutes.set(values["area"], self.force, self.area)
        run.minutes.set(values["on_map"], self.force, after=True)
        yield from run.events(())

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        """Two examples, of areas that its first force is not in."""
        world = state.world()
        for force in [key for key in world.things["force"] if commands(seat, world, key)][:1]:
            others = [key for key in world.things["area"] if key != world.things["force"][force].get("area")]
            yield from (cls(force=force, area=area) for area in others[:2] or world.things["area"])


def _told(state: State, world: World, force: str, route: list[str]) -> str:
    here, *ahead = (world.told("area", area) for area in route)
    if not ahead:
        return f"stay at {here}"
    standing, progress = order_of(world, force)
    knows_speed = state.keeper(world, world.cast.values["force"]["speed"], force)
    bells = knows_speed and bells_for(world, force, route, progress if standing[:2] == route[:2] else 0)
    by = f" by way of {listed(ahead[:-1])}" * bool(ahead[1:])
    return f"{ahead[-1]}{by}" + (f", which takes {counted(bells, 'bell')}" if bells else "")
