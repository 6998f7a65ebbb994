"""Supply paths, ammo and replacements (NW-14, NW-16, NW-18)."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.next_war.orders import Fields, Order, UnitEvent, living, require_side, side_of, unit_named
from rules.next_war.scenario import Hex, Side
from rules.next_war.state import State, Unit, nation_name
from rules.prose import counted, listed
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Count, Id


class SupplyTraced(UnitEvent):
    tag = "supply_traced"
    rules = ("NW-14",)
    hq: str
    length: int
    from_air_attacks: int

    def change(self, unit: Unit) -> None:
        unit.supplied = True

    def tell(self, state: State) -> str:
        air = f", {self.from_air_attacks} of it from air attacks" if self.from_air_attacks else ""
        return f"is in supply through {state.units[self.hq].name}, by a path of length {self.length}{air}"


class SupplyCut(UnitEvent):
    tag = "supply_cut"
    rules = ("NW-14",)

    def change(self, unit: Unit) -> None:
        unit.supplied = False

    def tell(self, state: State) -> str:
        return "is out of supply"


class AmmoSpent(UnitEvent):
    tag = "ammo_spent"
    rules = ("NW-16",)
    flak: bool = False

    def change(self, unit: Unit) -> None:
        if self.flak:
            unit.flak_ammo = max(unit.flak_ammo - 1, 0)
        else:
            unit.ammo = max(unit.ammo - 1, 0)

    def tell(self, state: State) -> str:
        return f"spends a point of {'flak ' if self.flak else ''}ammo"


class Resupplied(UnitEvent):
    tag = "resupplied"
    rules = ("NW-16",)
    ammo: int
    flak_ammo: int

    def change(self, unit: Unit) -> None:
        unit.ammo = min(unit.ammo + self.ammo, unit.full_ammo)
        unit.flak_ammo = min(unit.flak_ammo + self.flak_ammo, unit.full_flak_ammo)
        unit.fuel_1, unit.resupplied = False, True

    def tell(self, state: State) -> str:
        drawn = ((self.ammo, "ammo point"), (self.flak_ammo, "flak point"))
        return f"draws {listed(['fuel', *(counted(points, noun) for points, noun in drawn if points)])}"


class StepReplaced(UnitEvent):
    tag = "step_replaced"
    rules = ("NW-18",)
    points: int

    def evolve(self, state: State) -> None:
        unit = state.units[self.unit]
        unit.lost -= 1
        state.replacements[unit.nation] = state.replacements.get(unit.nation, 0) - self.points

    def tell(self, state: State) -> str:
        return f"regains a step, for {counted(self.points, 'replacement point')}"


def spending(state: State, keys: tuple[str, ...]) -> Iterator[AmmoSpent]:
    """What it costs these units to fight (NW-16)."""
    for key in keys:
        unit = state.units[key]
        if unit.ammo and (unit.kind == "artillery" or not unit.supplied):
            yield AmmoSpent(unit=key)


def serves(hq: Unit, unit: Unit) -> bool:
    return hq.kind == "hq" and (unit.side == "pact" or hq.nation == unit.nation)


class TraceSupply(Order):
    """Report a unit's supply path to an HQ. If the path holds, the unit is in supply."""

    tag = "trace_supply"
    unit: Id
    hq: Id
    path: Annotated[tuple[Hex, ...], Field(max_length=200)] = Field((), description="The hexes between them.")
    length: Count | None = Field(
        None, description="Before air attacks, if it is not one for each hex entered."
    )

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        unit, hq = unit_named(state, self.unit), unit_named(state, self.hq)
        require_side(side_of(seat, unit), [hq])
        if not serves(hq, unit):
            raise Refused("wrong_hq", "NW-14", f"hq: {unit.name} cannot trace supply through {hq.name}.")
        entered = [hex for hex in dict.fromkeys((*self.path, hq.hex)) if hex != unit.hex]
        if fouled := [hex for hex in entered if hex in state.contaminated]:
            raise Refused("contaminated", "NW-14", f"path: chemicals contaminate {listed(fouled)}.")
        air = sum(state.penalties[unit.side].get(hex, 0) for hex in entered)
        length, most = (
            air + (len(entered) if self.length is None else self.length),
            state.base_game.supply_range,
        )
        if length > most:
            why = f"its length is {length}, with {air} from air attacks, and supply reaches {most}"
            raise Refused("path_too_long", "NW-14", f"path: {why}.")
        yield SupplyTraced(unit=self.unit, hq=self.hq, length=length, from_air_attacks=air)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        units = living(state.units, side)
        for key, unit in units.items():
            if not unit.supplied:
                yield from ({"unit": key, "hq": name} for name, hq in units.items() if serves(hq, unit))


class CutSupply(Order):
    """Report that a unit has no supply path."""

    tag = "cut_supply"
    unit: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, unit_named(state, self.unit))
        yield SupplyCut(unit=self.unit)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"unit": key} for key, unit in living(state.units, side).items() if unit.supplied)


class Resupply(Order):
    """Draw fuel, ammo and flak ammo for a unit in supply, once a turn."""

    tag = "resupply"
    unit: Id
    interdicted: bool = Field(
        False, description="Case 10.1 leaves it no ammo. Flak is refilled all the same."
    )

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, unit := unit_named(state, self.unit))
        if not unit.supplied:
            raise Refused("unsupplied", "NW-16", f"{unit.name} is out of supply.")
        if unit.resupplied:
            raise Refused("already_resupplied", "NW-16", f"{unit.name} has drawn supply this turn.")
        ammo = 0 if self.interdicted else unit.full_ammo - unit.ammo
        if (unit.nation, unit.kind) == ("soviet", "division"):
            ammo = min(ammo, 1)
        yield Resupplied(unit=self.unit, ammo=ammo, flak_ammo=unit.full_flak_ammo - unit.flak_ammo)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, unit in living(state.units, side).items():
            short = unit.fuel_1 or unit.ammo < unit.full_ammo or unit.flak_ammo < unit.full_flak_ammo
            if short and unit.supplied and not unit.resupplied:
                yield {"unit": key}


class ReplaceStep(Order):
    """Rebuild a step from the replacements of the unit's own nation."""

    tag = "replace_step"
    unit: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, unit := unit_named(state, self.unit))
        points, cost = state.replacements.get(unit.nation, 0), state.base_game.replacement_cost
        if not unit.lost:
            raise Refused("full_strength", "NW-18", f"{unit.name} has lost no step.")
        if points < cost:
            pool = f"the {nation_name(unit.nation)} pool has {points}"
            why = f"A step costs {counted(cost, 'point')}, and {pool}."
            raise Refused("no_replacements", "NW-18", why)
        yield StepReplaced(unit=self.unit, points=cost)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"unit": key} for key, unit in living(state.units, side).items() if unit.lost)
