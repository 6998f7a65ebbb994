"""Laying, sweeping and running mines, and crossing a mined ferry (NW-10, NW-19, NW-22)."""

from collections.abc import Iterator
from fractions import Fraction

from rules.dice import Dice
from rules.next_war.combat import Combat, Forecast, Prospect, Rolled, either, overall, prospect
from rules.next_war.formations import UnitReported
from rules.next_war.losses import ship_losses, unit_losses
from rules.next_war.orders import (
    Fields,
    Order,
    living,
    require_open,
    require_phase,
    ship_named,
    side_of,
    unit_named,
)
from rules.next_war.scenario import Hex, MineLevel, Side
from rules.next_war.state import State
from rules.prose import counted
from rules.refusals import Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.tables import Reading
from rules.values import Id

HIGHEST_LEVEL = 6
CLOSES_A_FERRY = 4


def raise_mines(state: State, hex: str, by: int) -> None:
    if (level := state.mines.pop(hex, 0) + by) > 0:
        state.mines[hex] = min(level, state.highest_mine_level)


class MinesLaid(Event[State]):
    tag = "mines_laid"
    rules = ("NW-10",)
    ship: str
    hex: str
    levels: int

    def evolve(self, state: State) -> None:
        ship = state.ships[self.ship]
        ship.mines = max(ship.mines - self.levels, 0)
        raise_mines(state, self.hex, self.levels)

    def describe(self, state: State) -> str:
        return f"{state.ships[self.ship].name} lays {counted(self.levels, 'level')} of mines in {self.hex}."

    def subjects(self) -> tuple[str, ...]:
        return (f"ships.{self.ship}", f"mines.{self.hex}")


class MinesLoaded(Event[State]):
    tag = "mines_loaded"
    rules = ("NW-19",)
    ship: str

    def evolve(self, state: State) -> None:
        state.ships[self.ship].mines = state.ships[self.ship].full_mines

    def describe(self, state: State) -> str:
        return f"{state.ships[self.ship].name} takes on a full load of mines."

    def subjects(self) -> tuple[str, ...]:
        return (f"ships.{self.ship}",)


class MinesRun(Rolled):
    tag = "mines_run"
    piece: str
    by_ferry: bool = False
    hex: str

    def tell(self, state: State) -> str:
        piece = state.units[self.piece] if self.by_ferry else state.ships[self.piece]
        return f"{piece.name} {'strikes' if self.working.result == 'S' else 'passes'} the mines in {self.hex}"

    def cites(self) -> tuple[str, ...]:
        return ("NW-10", "NW-22") if self.by_ferry else ("NW-10",)

    def subjects(self) -> tuple[str, ...]:
        return (f"{'units' if self.by_ferry else 'ships'}.{self.piece}",)


class MinesSwept(Rolled):
    tag = "mines_swept"
    rules = ("NW-10",)
    ship: str
    hex: str
    passed: bool

    def evolve(self, state: State) -> None:
        if self.passed:
            raise_mines(state, self.hex, -1)

    def tell(self, state: State) -> str:
        did = "clears" if self.passed else "fails to clear"
        return f"{state.ships[self.ship].name} {did} a level of mines in {self.hex}"

    def subjects(self) -> tuple[str, ...]:
        return (f"mines.{self.hex}",)


def _reading(state: State, hex: str) -> Reading:
    return Reading(state.table("mines"), state.mines[hex])


def mine_risk(state: State, hex: str, title: str, harm: str = "a step lost") -> Prospect:
    return prospect(title, _reading(state, hex), either("S", harm, "safe"))


def run_mines(state: State, dice: Dice, ship: str, hex: str) -> Events:
    working = _reading(state, hex).roll(dice, "mines", ship, state.when)
    yield MinesRun(piece=ship, hex=hex, working=working)
    yield from ship_losses(state, ship, working.result == "S")


class LayMines(Order):
    """Lay mines in a ship's own hex."""

    tag = "lay_mines"
    ship: Id
    levels: MineLevel = 1

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_phase(state, "NW-10", side_of(seat, ship := ship_named(state, self.ship)))
        if self.levels > ship.mines:
            raise Refused("no_mines", "NW-10", f"levels: {ship.name} carries {ship.mines}.")
        if self.levels > (room := state.highest_mine_level - state.mines.get(ship.hex, 0)):
            raise Refused("minefield_full", "NW-10", f"levels: {ship.hex} has room for {room}.")
        yield MinesLaid(ship=self.ship, hex=ship.hex, levels=self.levels)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"ship": key} for key, ship in living(state.ships, side).items() if ship.mines)


class LoadMines(Order):
    """Refill a ship's mines at the undamaged port that it is in."""

    tag = "load_mines"
    ship: Id
    port: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        ship, port = ship_named(state, self.ship), look_up("site", self.port, state.sites)
        require_open(state, port, side_of(seat, ship))
        if (port.kind, port.hex) != ("port", ship.hex):
            raise Refused("not_stacked", "NW-19", f"port: {ship.name} is not in port at {port.name}.")
        yield MinesLoaded(ship=self.ship)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, ship in living(state.ships, side).items():
            if ship.mines < ship.full_mines:
                yield from (
                    {"ship": key, "port": name} for name, site in state.sites.items() if site.hex == ship.hex
                )


class SweepMines(Combat):
    """Sweep a mined hex, at the ship's sweep strength less the level."""

    tag = "sweep_mines"
    ship: Id
    hex: Hex

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_phase(state, "NW-10", side_of(seat, ship_named(state, self.ship)))
        working = self._sweep(state).roll(dice, "sweep", self.hex, state.when)
        yield MinesSwept(ship=self.ship, hex=self.hex, passed=working.result == "P", working=working)
        if working.result != "P":
            yield from run_mines(state, dice, self.ship, self.hex)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        reading, cleared = self._sweep(state), "passes, and clears a level"
        fails = 1 - reading.chances().get("P", Fraction(0))
        struck = fails * _reading(state, self.hex).chances().get("S", 0)
        ends = [("fails, and loses a step", struck), ("fails", fails - struck), (cleared, 1 - fails)]
        rolls = [
            prospect("Sweep", reading, either("P", cleared, "fails")),
            mine_risk(state, self.hex, "After a failure"),
        ]
        return Forecast(prospects=rolls, overall=[overall(state.ships[self.ship].name, ends, rolls)])

    def _sweep(self, state: State) -> Reading:
        if not (ship := ship_named(state, self.ship)).sweep:
            raise Refused("wrong_kind", "NW-10", f"ship: {ship.name} cannot sweep.")
        return Reading(
            state.table("sweeping"), ship.sweep - look_up("minefield", self.hex, state.mines, "NW-10")
        )

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, ship in living(state.ships, side).items():
            yield from ({"ship": key, "hex": hex} for hex in state.mines if ship.sweep)


class CrossFerry(Combat):
    """Take a unit over a ferry, which may be mined."""

    tag = "cross_ferry"
    unit: Id
    ferry: Hex
    to: Hex

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_phase(state, "NW-22", side_of(seat, unit_named(state, self.unit)))
        if self._mined(state):
            working = _reading(state, self.ferry).roll(dice, "ferry", self.unit, state.when)
            yield MinesRun(piece=self.unit, by_ferry=True, hex=self.ferry, working=working)
            if working.result == "S":
                yield from unit_losses(state, {self.unit: 1})
                return
        yield UnitReported(unit=self.unit, hex=self.to)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        if self._mined(state):
            return Forecast(
                prospects=[mine_risk(state, self.ferry, "Crossing", "a step lost, and turned back")]
            )
        return Forecast(prospects=[], notes=["The ferry is not mined, so nothing is rolled."])

    def _mined(self, state: State) -> bool:
        if (level := state.mines.get(self.ferry, 0)) >= CLOSES_A_FERRY:
            raise Refused("ferry_closed", "NW-22", f"ferry: mines of level {level} close {self.ferry}.")
        return level > 0

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for (key, unit), ferry in zip(living(state.units, side).items(), state.mines, strict=False):
            yield {"unit": key, "ferry": ferry, "to": unit.hex}
