"""How far guns, rockets and ships reach (AS-25, AS-26)."""

from collections.abc import Iterator
from typing import Self

from rules.arctic_strike.orders import (
    BattlegroupEvent,
    BattlegroupOrder,
    SideEvent,
    StaffOrder,
    require_on_table,
    sides_of,
    surviving,
)
from rules.arctic_strike.scenario import Arm
from rules.arctic_strike.state import Battlegroup, State, Unit
from rules.days import require_play
from rules.dice import Dice
from rules.prose import listed
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Role, Seat
from rules.values import Id, Name

ARTILLERY = (Arm.GUN, Arm.ROCKET_LAUNCHER, Arm.HEAVY_ROCKET)


def heavy(unit: Unit) -> bool:
    calibre = unit.calibre_mm or 0
    return unit.arm is Arm.HEAVY_ROCKET or (unit.arm is Arm.GUN and (calibre > 159 or calibre == 130))


def reach_now(state: State, group: Battlegroup, unit: Unit) -> list[str]:
    ready = unit.arm in ARTILLERY and unit.left and unit.available
    if not ready or group.broken or group.transit or group.must_deploy:
        return []
    return [group.table, *(state.tables[group.table].adjacent if heavy(unit) else ())]


def ships_reach(state: State, side: str, target: str) -> bool:
    table = state.tables[target]
    offshore = (target,) if table.closed_to_naval_gunfire else (target, *table.adjacent)
    return any(side in state.tables[each].naval_gunfire for each in offshore)


class MissionFired(BattlegroupEvent):
    tag = "mission_fired"
    rules = ("AS-25",)
    unit: str
    table: str

    def tell(self, state: State, name: str) -> str:
        return f"The {self.unit} of {name} fires into {state.tables[self.table].name}."


class ArtilleryAvailabilitySet(BattlegroupEvent):
    tag = "artillery_availability_set"
    rules = ("AS-25",)
    unit: str
    available: bool

    def change(self, group: Battlegroup) -> None:
        group.units[self.unit].available = self.available

    def tell(self, state: State, name: str) -> str:
        return f"The {self.unit} of {name} is {'' if self.available else 'not '}available for fire missions."


class NavalMissionFired(SideEvent):
    tag = "naval_mission_fired"
    rules = ("AS-26",)
    table: str

    def describe(self, state: State) -> str:
        return f"{state.sides[self.side].name}'s ships fire into {state.tables[self.table].name}."


class NavalGunfireSet(SideEvent):
    tag = "naval_gunfire_set"
    rules = ("AS-26",)
    table: str
    available: bool

    def evolve(self, state: State) -> None:
        table = state.tables[self.table]
        others = {*table.naval_gunfire} - {self.side}
        table.naval_gunfire = sorted(others | {self.side} if self.available else others)

    def subjects(self) -> tuple[str, ...]:
        return (f"sides.{self.side}", f"tables.{self.table}")

    def describe(self, state: State) -> str:
        side, table = state.sides[self.side].name, state.tables[self.table].name
        return f"{side} has {'' if self.available else 'no '}ships off {table}."


class CoastSet(Event[State]):
    tag = "coast_set"
    rules = ("AS-26",)
    table: str
    closed: bool

    def evolve(self, state: State) -> None:
        state.tables[self.table].closed_to_naval_gunfire = self.closed

    def subjects(self) -> tuple[str, ...]:
        return (f"tables.{self.table}",)

    def describe(self, state: State) -> str:
        table = state.tables[self.table].name
        return f"Ships off other tables {'cannot' if self.closed else 'can'} fire into {table}."


class FireMission(BattlegroupOrder):
    """Fire one of the roster's guns or rocket units into a table that it reaches."""

    tag = "fire_mission"
    unit: Name
    table: Id

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        require_play(state)
        require_on_table(state, group)
        name, unit = surviving(group, self.unit, ARTILLERY, "AS-25")
        target = look_up("table", self.table, state.tables, "AS-1")
        if not unit.available:
            raise Refused("unavailable", "AS-25", f"The umpire has made the {name} unavailable.")
        if self.table not in (reach := reach_now(state, group, unit)):
            weight, tables = "heavy" if heavy(unit) else "medium", listed(state.tables[t].name for t in reach)
            raise Refused(
                "out_of_range", "AS-25", f"The {name} is {weight}: it reaches {tables}, not {target.name}."
            )
        yield MissionFired(battlegroup=self.battlegroup, unit=name, table=self.table)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        for name, unit in group.units.items():
            yield from (
                cls(battlegroup=key, unit=name, table=table) for table in reach_now(state, group, unit)
            )


class SetArtilleryAvailability(BattlegroupOrder):
    """Take a unit off fire missions, or put it back."""

    tag = "set_artillery_availability"
    roles = ()
    unit: Name
    available: bool

    def carry_out(self, state: State, group: Battlegroup, dice: Dice) -> Events:
        name, _ = surviving(group, self.unit, ARTILLERY, "AS-25")
        yield ArtilleryAvailabilitySet(battlegroup=self.battlegroup, unit=name, available=self.available)

    @classmethod
    def options(cls, state: State, key: str, group: Battlegroup) -> Iterator[Self]:
        for name, unit in group.units.items():
            if unit.arm in ARTILLERY:
                yield cls(battlegroup=key, unit=name, available=not unit.available)


class FireNavalMission(StaffOrder):
    """Call on the side's ships."""

    tag = "fire_naval_mission"
    fact = True
    roles = (Role.STAFF, Role.COMMANDER)
    table: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        require_play(state)
        table = look_up("table", self.table, state.tables, "AS-1")
        if not ships_reach(state, side, self.table):
            raise Refused(
                "out_of_range", "AS-26", f"No ship of {state.sides[side].name} can fire into {table.name}."
            )
        yield NavalMissionFired(side=side, table=self.table)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        return (cls(side=side, table=table) for side in sides_of(state, seat) for table in state.tables)


class SetNavalGunfire(StaffOrder):
    """Give a side ships off a table, or take them away."""

    tag = "set_naval_gunfire"
    fact = True
    roles = ()
    table: Id
    available: bool

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        look_up("table", self.table, state.tables, "AS-1")
        yield NavalGunfireSet(side=side, table=self.table, available=self.available)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for side in sides_of(state, seat):
            for key, table in state.tables.items():
                yield cls(side=side, table=key, available=side not in table.naval_gunfire)


class SetCoast(Action[State]):
    """Say whether ships off the neighbouring tables can fire into this one."""

    tag = "set_coast"
    fact = True
    table: Id
    closed: bool

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        look_up("table", self.table, state.tables, "AS-1")
        yield CoastSet(table=self.table, closed=self.closed)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for key, table in state.tables.items():
            if table.adjacent:
                yield cls(table=key, closed=not table.closed_to_naval_gunfire)
