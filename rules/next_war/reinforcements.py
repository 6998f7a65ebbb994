"""Forces that join after the start."""

from collections.abc import Iterator
from itertools import count

from rules.dice import Dice
from rules.next_war.opening import launch, muster, scramble
from rules.next_war.orders import Fields, Order, living, require_side
from rules.next_war.scenario import ListedShip, ListedSquadron, ListedUnit, Side
from rules.next_war.state import SIDES, State
from rules.refusals import Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import Seat


class Reinforced(Event[State]):
    tag = "reinforced"
    unit: ListedUnit | None = None
    squadron: ListedSquadron | None = None
    ship: ListedShip | None = None

    def evolve(self, state: State) -> None:
        if self.unit:
            state.units[self.unit.id] = muster(self.unit)
            state.replacements.setdefault(self.unit.nation, 0)
        if self.squadron:
            state.squadrons[self.squadron.id] = scramble(self.squadron)
        if self.ship:
            state.ships[self.ship.id] = launch(self.ship)

    def describe(self, state: State) -> str:
        (piece,) = filter(None, (self.unit, self.squadron, self.ship))
        return f"{piece.name} joins {SIDES[piece.side]}."

    def subjects(self) -> tuple[str, ...]:
        pieces = {"units": self.unit, "squadrons": self.squadron, "ships": self.ship}
        return tuple(f"{force}.{piece.id}" for force, piece in pieces.items() if piece)


class Reinforce(Order):
    """Bring on one unit, squadron or ship."""

    tag = "reinforce"
    one_of = ("unit", "squadron", "ship")
    unit: ListedUnit | None = None
    squadron: ListedSquadron | None = None
    ship: ListedShip | None = None

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        pieces = [each for each in (self.unit, self.squadron, self.ship) if each]
        if len(pieces) != 1:
            raise Refused("wrong_reinforcement", None, "Give exactly one of unit, squadron and ship.")
        (piece,) = pieces
        seat.require_side(piece.side, SIDES[piece.side])
        if piece.id in (state.units if self.unit else state.squadrons if self.squadron else state.ships):
            raise Refused("name_taken", None, f"'{piece.id}' is listed already. Start a new form.")
        if self.unit and (faults := [f"unit.{field}: {message}." for field, message in self.unit.faults()]):
            raise Refused("wrong_reinforcement", None, " ".join(faults))
        if self.squadron and self.squadron.airfield:
            airfields = {key: site for key, site in state.sites.items() if site.kind == "airfield"}
            require_side(piece.side, [look_up("site", self.squadron.airfield, airfields)])
        yield Reinforced(unit=self.unit, squadron=self.squadron, ship=self.ship)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        keys = (f"{side}-arrival-{number}" for number in count(1))
        key = next(key for key in keys if key not in state.units)
        for unit in living(state.units, side).values():
            alike = {name: getattr(unit, name) for name in ("nation", "kind", "arm", "counter", "hex")}
            yield {"unit": ListedUnit(id=key, name="New arrival", side=side, **alike)}
