"""Ships on the move: search, disengagement and landings (NW-20 to NW-22)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from rules.dice import Dice
from rules.next_war.combat import Combat, Forecast, Prospect, overall
from rules.next_war.mines import mine_risk, run_mines
from rules.next_war.orders import (
    Fields,
    Group,
    Order,
    UnitEvent,
    in_play,
    living,
    names,
    require_phase,
    require_side,
    ship_named,
    side_of,
    unit_named,
)
from rules.next_war.scenario import Hex, Side
from rules.next_war.state import SIDES, Ship, State, Unit, enemy_of
from rules.refusals import Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id

HEXES_TO_LEAVE = 2
Waters = Literal["zone", "hex"]


class FleetEvent(Event[State]):
    rules = ("NW-20",)
    ships: tuple[str, ...]

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"ships.{key}" for key in self.ships)


class ShipsMoved(FleetEvent):
    tag = "ships_moved"
    to: str
    disengaging: bool = False

    def evolve(self, state: State) -> None:
        for key in self.ships:
            state.ships[key].hex, state.ships[key].engaged = self.to, None

    def describe(self, state: State) -> str:
        how = "Disengaging" if self.disengaging else "Sailing"
        return f"{how} to {self.to}: {names(state.ships, self.ships)}."


class ShipsSearched(FleetEvent):
    tag = "ships_searched"
    where: Waters
    die: int | None  # None if they were spotted already.
    finds_on: int
    spotted: bool

    def evolve(self, state: State) -> None:
        for key in self.ships:
            state.ships[key].spotted |= self.spotted

    def describe(self, state: State) -> str:
        ships = names(state.ships, self.ships)
        if self.die is None:
            return f"The enemy in the hex sees {ships} at once."
        found = "spots" if self.spotted else "misses"
        roll = f"rolls {self.die}, needing {self.finds_on} or less"
        return f"A search of the {self.where} {roll}, and {found} {ships}."


class DepthChanged(FleetEvent):
    tag = "depth_changed"
    rules = ("NW-21",)
    submerged: bool

    def evolve(self, state: State) -> None:
        for key in self.ships:
            state.ships[key].submerged = self.submerged

    def describe(self, state: State) -> str:
        return f"{names(state.ships, self.ships)} {'dives' if self.submerged else 'surfaces'}."


class Embarked(UnitEvent):
    tag = "embarked"
    rules = ("NW-22",)
    ship: str

    def change(self, unit: Unit) -> None:
        unit.aboard = self.ship

    def tell(self, state: State) -> str:
        return f"boards {state.ships[self.ship].name}"


class Landed(UnitEvent):
    tag = "landed"
    rules = ("NW-20",)
    hex: str

    def change(self, unit: Unit) -> None:
        unit.aboard, unit.hex = None, self.hex

    def tell(self, state: State) -> str:
        return f"lands in {self.hex}"


def _search(
    state: State, dice: Dice, ships: tuple[str, ...], where: Waters, *, spotted: bool
) -> ShipsSearched:
    die = None if spotted else dice.roll(1, "search", min(ships), state.when)[0]
    finds_on = state.base_game.search_finds_on
    found = die is None or die <= finds_on
    return ShipsSearched(ships=ships, where=where, die=die, finds_on=finds_on, spotted=found)


def _odds(state: State, searches: int, mines: Sequence[Prospect] = ()) -> Forecast:
    if not searches:
        return Forecast(prospects=[*mines], notes=[] if mines else ["Nothing is rolled."])
    finds_on = state.base_game.search_finds_on
    missed = (1 - Fraction(finds_on, 6)) ** searches
    title = "Searched for twice" if searches > 1 else "Searched for once"
    return Forecast(
        prospects=[*mines],
        overall=[overall(title, [("not spotted", missed), ("spotted", 1 - missed)])],
        notes=[f"A search spots them on {finds_on} in 6."],
    )


class SearchShips(Combat):
    """Search for a stack of enemy ships, whenever the printed rules allow it."""

    tag = "search_ships"
    targets: Group

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        ships = [ship_named(state, key) for key in self.targets]
        side, hex = enemy_of(ships[0].side), ships[0].hex
        seat.require_side(side, SIDES[side])
        require_side(ships[0].side, ships)
        if any(ship.hex != hex for ship in ships):
            raise Refused("not_stacked", "NW-20", f"targets: one search is for one hex, such as {hex}.")
        if all(ship.spotted for ship in ships):
            raise Refused("already_spotted", "NW-20", f"Already spotted: {names(state.ships, self.targets)}.")
        yield _search(
            state, dice, self.targets, "hex" if state.ships_in(hex, side) else "zone", spotted=False
        )

    def forecast(self, state: State, seat: Seat) -> Forecast:
        return _odds(state, 1)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return (
            {"targets": (key,)}
            for key, ship in living(state.ships, enemy_of(side)).items()
            if not ship.spotted
        )


class MoveShips(Combat):
    """Move ships to a hex, where any enemy searches for them and any mines are run."""

    tag = "move_ships"
    ships: Group
    to: Hex
    search_zone: bool = Field(False, description="They enter an enemy's search zone on the way.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        ships = [ship_named(state, key) for key in self.ships]
        require_phase(state, "NW-20", side_of(seat, *ships))
        if engaged := [key for key in self.ships if state.ships[key].engaged]:
            raise Refused("engaged", "NW-20", f"ships: {names(state.ships, engaged)} must disengage first.")
        yield ShipsMoved(ships=self.ships, to=self.to)
        spotted = all(ship.spotted for ship in ships)
        for where in self._searches(state, ships):
            yield (search := _search(state, dice, self.ships, where, spotted=spotted))
            spotted = search.spotted
        yield from _entering(state, dice, self.ships, self.to)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        ships = [ship_named(state, key) for key in self.ships]
        searches = 0 if all(ship.spotted for ship in ships) else len(self._searches(state, ships))
        return _odds(state, searches, _mine_risks(state, self.ships, self.to))

    def _searches(self, state: State, ships: list[Ship]) -> list[Waters]:
        searches: dict[Waters, bool] = {
            "zone": self.search_zone and not all(ship.spotted for ship in ships),
            "hex": bool(state.ships_in(self.to, enemy_of(ships[0].side))),
        }
        return [where for where, made in searches.items() if made]

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, enemy in zip(
            living(state.ships, side), living(state.ships, enemy_of(side)).values(), strict=False
        ):
            yield {"ships": (key,), "to": enemy.hex, "search_zone": True}


class DisengageShips(Combat):
    """After a round, take away ships that meet case 26.4. They stay spotted."""

    tag = "disengage_ships"
    ships: Group
    to: Hex
    hexes: Annotated[int, Field(ge=1, le=99)] = Field(HEXES_TO_LEAVE, description="How far away that is.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        ships = [ship_named(state, key) for key in self.ships]
        side = side_of(seat, *ships)
        if idle := [key for key in self.ships if not state.ships[key].engaged]:
            raise Refused("not_engaged", "NW-20", f"There has been no round for {names(state.ships, idle)}.")
        in_hex = any(ship.engaged == "in_hex" for ship in ships)
        if side != state.phase and in_hex and self.hexes != HEXES_TO_LEAVE:
            raise Refused("wrong_distance", "NW-20", "hexes: out of turn, ships leave a shared hex by two.")
        yield ShipsMoved(ships=self.ships, to=self.to, disengaging=True)
        yield from _entering(state, dice, self.ships, self.to)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        return _odds(state, 0, _mine_risks(state, self.ships, self.to))

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        ports = [site.hex for site in state.sites.values() if (site.side, site.kind) == (side, "port")]
        for key, ship in living(state.ships, side).items():
            yield from ({"ships": (key,), "to": hex} for hex in ports[:1] if ship.engaged)


class SetDepth(Order):
    """Dive or surface a submarine."""

    tag = "set_depth"
    ship: Id
    submerged: bool

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, ship := ship_named(state, self.ship))
        if not ship.submarine:
            raise Refused("wrong_kind", "NW-21", f"ship: {ship.name} is not a submarine.")
        yield DepthChanged(ships=(self.ship,), submerged=self.submerged)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        ships = living(state.ships, side).items()
        return ({"ship": key, "submerged": not ship.submerged} for key, ship in ships if ship.submarine)


class Embark(Order):
    """Put a unit aboard a transport in its hex."""

    tag = "embark"
    unit: Id
    ship: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        unit, ship = unit_named(state, self.unit), ship_named(state, self.ship)
        require_phase(state, "NW-22", side_of(seat, unit, ship))
        if not ship.transport:
            raise Refused("wrong_kind", "NW-22", f"ship: {ship.name} carries no troops.")
        if ship.hex != unit.hex:
            raise Refused("not_stacked", "NW-22", f"ship: {ship.name} is not in {unit.hex}.")
        yield Embarked(unit=self.unit, ship=self.ship)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, ship in living(state.ships, side).items():
            if ship.transport:
                yield from ({"unit": unit, "ship": key} for unit in state.units_in(ship.hex, side))


class Land(Order):
    """Land a unit in its ship's hex, if no enemy unit is there."""

    tag = "land"
    unit: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        unit = in_play(look_up("unit", self.unit, state.units))
        require_phase(state, "NW-20", side := side_of(seat, unit))
        if not unit.aboard:
            raise Refused("not_at_sea", "NW-20", f"{unit.name} is ashore.")
        hex = state.ships[unit.aboard].hex
        if enemies := list(state.units_in(hex, enemy_of(side))):
            raise Refused("enemy_held", "NW-20", f"{hex} is held by {names(state.units, enemies)}.")
        yield Landed(unit=self.unit, hex=hex)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"unit": key} for key, unit in living(state.units, side).items() if unit.aboard)


def _at_risk(state: State, ships: tuple[str, ...], hex: str) -> list[str]:
    return [key for key in ships if ship_named(state, key).hex != hex and hex in state.mines]


def _mine_risks(state: State, ships: tuple[str, ...], hex: str) -> list[Prospect]:
    return [mine_risk(state, hex, "Each ship that enters")] if _at_risk(state, ships, hex) else []


def _entering(state: State, dice: Dice, ships: tuple[str, ...], hex: str) -> Events:
    for key in _at_risk(state, ships, hex):
        yield from run_mines(state, dice, key, hex)
