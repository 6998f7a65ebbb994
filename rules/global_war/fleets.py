"""Where fleets may sail, and what they can reach (GW-3, GW-9)."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.exchanges import require_no_exchange
from rules.global_war.forces import LONG_REACH, SHIPS, part, strength
from rules.global_war.movement import Path
from rules.global_war.orders import (
    TurnOrder,
    about,
    may_attack,
    own_fleet,
    require_active,
    require_phase,
    require_water,
)
from rules.global_war.scenario import COMMONWEALTH, MOST_FLEETS, USA, Side
from rules.global_war.state import Engagement, Fleet, State, enemy_of
from rules.refusals import Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id


def fleets_of(state: State, side: Side) -> dict[str, Fleet]:
    return {key: fleet for key, fleet in state.fleets.items() if state.side_of(key) == side}


def spare_name(state: State, nation: str) -> str:
    return next(name for n in count(1) if (name := f"{nation[:50].rstrip('-')}-{n}") not in state.fleets)


def require_free_name(state: State, key: str) -> None:
    if key in state.fleets:
        raise Refused("name_taken", None, f"There is already a fleet called {state.fleet_name(key)}.")
    if len(state.fleets) >= MOST_FLEETS:
        raise Refused("too_many", None, f"A game has at most {MOST_FLEETS} fleets.")


def require_seaworthy(state: State, key: str) -> None:
    fleet = state.fleets[key]
    require_active(state, fleet.nation, fleet.hex)
    if fleet.idle:
        name = state.fleet_name(key)
        raise Refused(
            "unmaintained", "GW-3", f"{name} has unmaintained ships. Split off those that can sail."
        )


def is_berth(state: State, key: str, side: Side) -> bool:
    """Open sea, or a port that the side holds."""
    place = state.hex(key)
    return place.terrain in ("sea", "unlisted") or (place.terrain != "land" and place.holder == side)


def firepower(fleet: Fleet, *, same_hex: bool) -> int:
    """Only carriers and ASW reach the next hex, so surface B controls just its own (GW-9, GW-10)."""
    return strength(part(fleet.maintained, SHIPS if same_hex else LONG_REACH))


def stranded(state: State) -> list[str]:
    """The Commonwealth fleets that must still make port (GW-9). One that cannot is let off."""
    if (state.side, state.phase) != ("allies", "naval"):
        return []
    ports = [place for place in state.hexes.values() if place.terrain in ("port", "small_island")]
    escorted = {fleet.hex for fleet in state.fleets.values() if fleet.nation == USA}
    return [
        key
        for key, fleet in state.fleets.items()
        if fleet.nation == COMMONWEALTH and state.hex(fleet.hex).terrain in ("sea", "unlisted")
        if fleet.hex not in escorted and not fleet.idle and any(port.holder == "allies" for port in ports)
    ]


class FleetEvent(Event[State]):
    fleet: str

    def subjects(self) -> tuple[str, ...]:
        return (f"fleets.{self.fleet}",)


class FleetMoved(FleetEvent):
    tag = "fleet_moved"
    rules = ("GW-9",)
    through: tuple[str, ...]
    to: str
    watchers: tuple[str, ...] = Field(description="Enemy fleets that may make a transit attack.")

    def evolve(self, state: State) -> None:
        if fleet := state.fleets.get(self.fleet):
            fleet.hex = self.to
            fleet.movement_spent += len(self.through) + 1
            state.engagements[self.fleet] = Engagement(
                "", "intercept", list(self.watchers), list(self.through)
            )

    def describe(self, state: State) -> str:
        return f"The fleet {state.fleet_name(self.fleet)} sails to {state.hex(self.to).name}."


class MoveFleet(TurnOrder):
    """Report a fleet's move. Enemy fleets in or next to the hexes passed may make transit attacks."""

    tag = "move_fleet"
    editable = ("to", "through")
    fleet: Id
    to: Id
    through: Path = ()
    past: Annotated[tuple[Id, ...], Field(max_length=MOST_FLEETS)] = Field(
        (), description="Enemy fleets that it passed next to, where the scenario lists no adjacent hexes."
    )

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        fleet, side = own_fleet(state, seat, self.fleet), state.side
        require_phase(state, state.side_of(self.fleet), "naval")
        require_no_exchange(state)
        require_seaworthy(state, self.fleet)
        for index, key in enumerate(self.through):
            with about(f"through.{index}"):
                require_water(state, key)
        with about("to"):
            require_water(state, self.to)
        if self.to == fleet.hex and not self.through:
            raise Refused("same_hex", None, "to: the fleet is already there.")
        if not is_berth(state, self.to, side):
            raise Refused("enemy_held", None, f"to: {state.hex(self.to).name} is not a friendly port.")
        enemies = fleets_of(state, enemy_of(side))
        for key in self.past:
            look_up("fleet", key, enemies)
        watchers = tuple(key for key, enemy in enemies.items() if self._passes(state, fleet, key, enemy))
        yield FleetMoved(fleet=self.fleet, through=self.through, to=self.to, watchers=watchers)

    def _passes(self, state: State, fleet: Fleet, key: str, enemy: Fleet) -> bool:
        same_hex = enemy.hex in self.through
        near = same_hex or key in self.past or not set(state.hex(enemy.hex).adjacent).isdisjoint(self.through)
        hostile = may_attack(state, enemy.nation, [fleet.nation]) and not state.inactive(
            enemy.nation, enemy.hex
        )
        # A hidden fleet is asked whatever it holds, or the question would give its carriers away.
        return near and hostile and (state.settings.spotting or firepower(enemy, same_hex=same_hex) > 0)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        if (state.side, state.phase) != (side, "naval"):
            return
        homeless = stranded(state)
        for key, fleet in fleets_of(state, side).items():
            near = [to for to in state.hex(fleet.hex).adjacent if is_berth(state, to, side)]
            if key in homeless and all(state.hexes[to].terrain == "sea" for to in near):
                near += [
                    at
                    for at, port in state.hexes.items()
                    if port.terrain != "sea" and is_berth(state, at, side)
                ][:1]
            yield from (cls(turn=state.turn, fleet=key, to=to) for to in near)
            for first in (at for at in near if state.hexes[at].terrain == "sea"):
                for to in [at for at in state.hexes[first].adjacent if at not in (*near, fleet.hex)][:1]:
                    yield cls(turn=state.turn, fleet=key, to=to, through=(first,))
