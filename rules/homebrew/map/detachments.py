"""Splitting a force and merging two. Everyone knows which forces there are, but not where or how strong."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Self

from pydantic import Field, StringConstraints

from rules.days import require_hour
from rules.dice import Dice
from rules.homebrew.book.cast import Value
from rules.homebrew.buttons import Typed
from rules.homebrew.language.kinds import Number, Stored, key_of, number_in, spelt, stored
from rules.homebrew.language.world import World
from rules.homebrew.layout import SHEETS
from rules.homebrew.map.command import commanded, free_force
from rules.homebrew.map.orders import ForceEvent
from rules.homebrew.periods import require_settled
from rules.homebrew.running import Run
from rules.homebrew.state import CAME_FROM, PARENTS, State
from rules.lifecycle import SeatAdded
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Action, Events
from rules.seats import EVERYONE, PLAYERS, Role, Seat
from rules.sheets import slug
from rules.values import Hour, Id, Name

MOST_DETACHMENTS = 200


class ForceSplit(ForceEvent):
    tag = "force_split"


class ForcesMerged(ForceEvent):
    tag = "forces_merged"


class SplitForce(Action[State]):
    """Detach a new force, which gets a seat. Its parent's commander commands it too."""

    tag = "split_force"
    roles = PLAYERS
    editable = ("name", "shares")
    force: Id
    name: Annotated[Name, StringConstraints(max_length=50)]
    hour: Hour
    shares: Annotated[dict[Typed, int | float], Field(max_length=200)] = Field(
        {}, description="What it takes of each divided value. Of any other it takes half, rounded down."
    )

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        run, side = _begin(state, seat, self.force, self.hour, dice)
        world, minutes, key = run.world, run.minutes, slug(self.name)
        forces, values = world.things["force"], world.cast.values["force"]
        if not 0 < len(key) <= 50 or key in world.cast.taken or key in forces:
            raise Refused("name_taken", None, "name: that one is taken, or cannot be used. Give it another.")
        if len(forces) >= min(len(world.cast.names["force"]) + MOST_DETACHMENTS, SHEETS["forces"].most_rows):
            raise Refused("not_now", None, "The campaign has as many forces as it can hold.")
        shares, parent = self._shares(world), forces[self.force]
        taking = listed(f"{value.label.lower()} {spelt(share)}" for value, share in shares.items())
        told = f"{parent['name']} detaches {self.name}"
        yield ForceSplit(readers=state.told_as(side), force=self.force, sentence=f"{told}, with {taking}.")
        known: dict[str, Stored] = {
            "name": self.name,
            "side": side,
            "on_map": True,
            "hidden": bool(parent.get("hidden")),
        }
        known[PARENTS] = f"{parent.get(PARENTS) or ''} {self.force}".strip()
        for name, kept in known.items():
            minutes.record(EVERYONE, "force", key, name, None, kept)
        minutes.say(EVERYONE, f"{told}.")
        minutes.keep(side, "force", key, CAME_FROM, parent.get(CAME_FROM))
        for value in (
            each for each in values.values() if not each.derive and each.key not in (*known, "arrives")
        ):
            kept = stored(shares.get(value, parent.get(value.key)))
            minutes.record(state.keeper(world, value, key), "force", key, value.key, None, kept)
        for value, share in shares.items():
            minutes.set(value, self.force, world.read(value, self.force) - share, added=True)
        yield from run.events(minutes.all_keepers)
        yield SeatAdded(seat=Seat(name=key, role=Role.COMMANDER, side=side))

    def _shares(self, world: World) -> dict[Value, Number]:
        asked, shares = {key_of(name): share for name, share in self.shares.items()}, {}
        for value in _divided(world):
            whole = world.read(value, self.force)
            share = number_in(str(asked.pop(value.key, whole // 2)))
            if share is None or not min(0, whole) <= share <= max(0, whole):
                raise Refused("bad_input", None, f"shares.{value.key}: should be from 0 to {spelt(whole)}.")
            if any(value.held(part) != part for part in (share, whole - share)):
                raise Refused(
                    "bad_input", None, f"shares.{value.key}: each part must stay within its bounds."
                )
            shares[value] = share
        for name in asked:
            raise Refused("bad_input", None, f"shares: “{name}” is not a value that is divided.")
        return shares

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        world = state.world()
        for force in commanded(world, seat) if state.hour and _divided(world) else ():
            names = (f"{world.told('force', force)[:40]} {number}" for number in count(2))
            name = next(each for each in names if not state.name_of(slug(each)))
            yield cls(force=force, name=name, hour=state.hour)


class MergeForces(Action[State]):
    """Add a force's divided values to another of its side in the same area. It then leaves play."""

    tag = "merge_forces"
    roles = PLAYERS
    force: Id
    into: Id
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        run, side = _begin(state, seat, self.force, self.hour, dice)
        world = run.world
        of_side = free_force(world, None, self.into, "into") == side
        one, other = (world.things["force"][key] for key in (self.force, self.into))
        if not of_side or one is other or one.get("area") != other.get("area"):
            raise Refused("bad_input", None, "into: should be another force of its side, in the same area.")
        if other.get("hidden") and not one.get("hidden"):
            why = f"{other['name']} is hidden, and would be given away. Merge it into {one['name']} instead."
            raise Refused("bad_input", None, f"into: {why}")
        told = f"{one['name']} is merged into {other['name']}."
        yield ForcesMerged(readers=state.told_as(side), force=self.force, sentence=told)
        for value in _divided(world):
            total = sum(world.read(value, key) for key in (self.force, self.into))
            run.minutes.set(value, self.into, value.held(total), added=True)
            run.minutes.set(value, self.force, value.held(0))
        run.minutes.drop_order(self.force)
        run.minutes.set(world.cast.values["force"]["on_map"], self.force, after=False)
        yield from run.events(run.minutes.all_keepers, unsigned=True)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        world = state.world()
        for force in commanded(world, seat) if state.hour and _divided(world) else ():
            area = world.cast.values["force"]["area"]
            for other in world.having(area, world.read(area, force)):
                if other != force and world.side_of("force", other) == seat.side:
                    yield cls(force=force, into=other, hour=state.hour)


def _divided(world: World) -> list[Value]:
    return [value for value in world.cast.values["force"].values() if value.divided]


def _begin(state: State, seat: Seat, force: str, hour: int, dice: Dice) -> tuple[Run, str]:
    run = Run(state, dice, state.hour)
    side = free_force(run.world, seat, force)
    if not _divided(run.world):
        raise Refused(
            "not_now", None, "Forces split and merge only if the workbook has a value that is Divided."
        )
    require_hour(state, hour)
    require_settled(state)
    return run, side
