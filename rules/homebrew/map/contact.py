"""The bell's part on the map: forces move, meet, and open battles."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from pydantic import Field

from rules.homebrew.book.book import FIELDS
from rules.homebrew.language.world import World
from rules.homebrew.map.fog import look_around
from rules.homebrew.map.marches import march
from rules.homebrew.map.tables import Tables
from rules.homebrew.running import Run
from rules.homebrew.state import Battle, State
from rules.prose import listed
from rules.refusals import CannotApply
from rules.ruleset import Event


class BattleArranged(Event[State]):
    """It opens, or a force joins or leaves it."""

    tag = "battle_arranged"
    area: str
    forces: dict[str, bool] = Field(description="Each with whether it was met there, and not challenged.")
    table: str | None
    sentence: str

    def evolve(self, state: State) -> None:
        if self.area not in state.things["area"] or self.forces.keys() - state.things["force"].keys():
            raise CannotApply("it names what is not in the game")
        battle = state.battles.setdefault(self.area, Battle({}, self.table))
        battle.forces = dict(self.forces)
        state.challenges = {
            key: each
            for key, each in state.challenges.items()
            if each.area != self.area and self.forces.keys().isdisjoint((key, each.against))
        }

    def subjects(self) -> tuple[str, ...]:
        return ("battles", *(f"forces.{key}" for key in self.forces))

    def describe(self, state: State) -> str:
        return self.sentence


def move_and_meet(run: Run) -> None:
    world = run.world
    arrived = march(run.minutes)
    fire_for(run, "arrives", {key: str(world.things["force"][key]["area"]) for key in arrived})
    look_around(run.minutes)  # Those that part again have seen each other.
    fire_for(run, "contact", {key: area for area, met in _contacts(run) for key in met})
    meetings = {}
    for area, met in _contacts(run):
        if keen := [key for key in met if key not in run.halted]:
            meetings[area] = dict.fromkeys(keen if area in run.state.battles else met, True)
    open_battles(run, meetings)


def open_battles(run: Run, meetings: Mapping[str, dict[str, bool]]) -> None:
    """Or, where there is one already, let these forces join it."""
    world, tables = run.world, Tables(run.world.things, run.state.battles)
    run.announced += tables.call_the_queue()
    for area, forces in meetings.items():
        where, under_way = world.told("area", area), run.state.battles.get(area)
        if under_way:
            table, names = under_way.table, listed(world.told("force", key) for key in forces)
            told = f"The battle at {where} is joined by {names}."
        else:
            table = tables.take(area)
            waits = " It waits for a table." * bool(tables.fit_for(area))
            told = f"A battle opens at {where}: {line_up(world, forces)}."
            told += f" Its table is {table}." if table else waits
        whole = (under_way.forces if under_way else {}) | forces
        run.announced.append(BattleArranged(area=area, forces=whole, table=table, sentence=told))
    world.set_fighting(
        {**world.fighting, **{k: met for each in meetings.values() for k, met in each.items()}}
    )
    fire_for(run, "battle", {key: area for area, forces in meetings.items() for key in forces})


def fire_for(run: Run, when: str, fields: Mapping[str, str], **names: Any) -> None:
    """For these forces, the areas that they are given with, and their sides."""
    if fields:
        forces = run.world.things["force"]
        among: Any = {
            "force": sorted(key for key in fields if forces[key]["on_map"]),
            "area": sorted(set(fields.values())),
            "side": sorted({str(forces[key]["side"]) for key in fields}),
        }
        run.fire(when, among, {FIELDS: fields, **names})


def line_up(world: World, forces: Collection[str]) -> str:
    """`Lancers and Royal Column against Free Company`."""
    camps = list[list[str]]()
    for key in sorted(forces):
        if camp := next((c for c in camps if not any(world.hostile(key, other) for other in c)), None):
            camp.append(key)
        else:
            camps.append([key])
    return " against ".join(listed(world.told("force", key) for key in camp) for camp in camps)


def _contacts(run: Run) -> Iterator[tuple[str, list[str]]]:
    """By area, the free forces that have an enemy there. None joins a battle that has been reported."""
    world, forces = run.world, run.world.things["force"]
    for area in sorted(world.things["area"]):
        battle = run.state.battles.get(area) or Battle({}, None)
        free = sorted(set(world.having(world.cast.values["force"]["area"], area)) - world.fighting.keys())
        sides = {forces[key]["side"] for key in (*free, *battle.forces)}
        met = [key for key in free if not sides <= world.cast.friends[str(forces[key]["side"])]]
        if met and not battle.reports:
            yield area, met
