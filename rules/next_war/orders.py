"""What the actions share: the phase that they are meant for, and whose pieces they may name."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, Field

from rules.next_war.scenario import Side
from rules.next_war.state import PLAY, SIDES, Phase, Piece, Ship, Site, Squadron, State, Unit
from rules.prose import listed
from rules.refusals import Refused, look_up
from rules.ruleset import Event
from rules.seats import Seat
from rules.turns import TurnOrder
from rules.values import Id

P = TypeVar("P", bound=Piece)
Fields = dict[str, Any]


def _distinct(keys: tuple[str, ...]) -> tuple[str, ...]:
    if twice := [key for index, key in enumerate(keys) if key in keys[:index]]:
        raise ValueError(f"'{twice[0]}' is named twice")
    return keys


Some = Annotated[tuple[Id, ...], Field(max_length=12), AfterValidator(_distinct)]
Group = Annotated[tuple[Id, ...], Field(min_length=1, max_length=12), AfterValidator(_distinct)]
UpToThree = Annotated[tuple[Id, ...], Field(min_length=1, max_length=3), AfterValidator(_distinct)]


def in_play(piece: P) -> P:
    if not piece.left:
        raise Refused("out_of_play", None, f"{piece.name} is no longer in play.")
    return piece


def unit_named(state: State, key: str) -> Unit:
    """One that is in play, and ashore."""
    unit = in_play(look_up("unit", key, state.units))
    if unit.aboard:
        raise Refused("at_sea", "NW-22", f"{unit.name} is at sea.")
    return unit


def ship_named(state: State, key: str) -> Ship:
    return in_play(look_up("ship", key, state.ships))


def squadron_named(state: State, key: str) -> Squadron:
    return in_play(look_up("squadron", key, state.squadrons))


def flying(state: State, keys: Iterable[str]) -> list[Squadron]:
    squadrons = [squadron_named(state, key) for key in keys]
    for squadron in squadrons:
        if squadron.aborted:
            raise Refused("aborted", "NW-6", f"{squadron.name} has aborted this turn.")
        if squadron.airfield:
            require_open(state, state.sites[squadron.airfield], squadron.side)
    return squadrons


def require_open(state: State, site: Site, side: Side) -> None:
    if site.side != side:
        raise Refused("site_closed", "NW-19", f"{site.name} is held by {SIDES[site.side]}.")
    if state.closed(site):
        why = "is damaged" if site.damaged else "is closed by chemicals"
        raise Refused("site_closed", "NW-19", f"{site.name} {why}.")


def side_of(seat: Seat, *pieces: Piece | Site) -> Side:
    """The one side that these belong to, and that the seat speaks for."""
    side = pieces[0].side
    seat.require_side(side, pieces[0].name)
    require_side(side, pieces)
    return side


def require_side(side: Side, pieces: Iterable[Piece | Site]) -> None:
    for piece in pieces:
        if piece.side != side:
            raise Refused("wrong_side", None, f"{piece.name} does not belong to {SIDES[side]}.")


def require_phase(state: State, rule: str | None, *phases: Phase) -> None:
    PLAY.require(state.phase, rule, *phases)


def living(pieces: Mapping[str, P], side: Side) -> dict[str, P]:
    return {key: piece for key, piece in pieces.items() if piece.side == side and piece.left}


def names(pieces: Mapping[str, Piece], keys: Sequence[str]) -> str:
    return listed(pieces[key].name for key in keys)


class Order(TurnOrder[State, Side]):
    """It names its phase too."""

    sides = tuple(SIDES)
    most_options = 2  # Players name the pieces, so an offer only shows the form.
    phase: Phase

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.editable = tuple(name for name in cls.model_fields if name not in Order.model_fields)

    def missed(self, state: State) -> str | None:
        if (self.turn, self.phase) == (state.turn, state.phase):
            return None
        return f"this was meant for another phase, and it is {PLAY.name(state.phase)} of turn {state.turn}"

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        return (cls(turn=state.turn, phase=state.phase, **fields) for fields in cls.examples(state, side))

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterable[Fields]:
        return ()


class UnitEvent(Event[State]):
    unit: str

    def evolve(self, state: State) -> None:
        self.change(state.units[self.unit])

    def change(self, unit: Unit) -> None:
        """For an event that changes nothing but its unit."""

    def describe(self, state: State) -> str:
        return f"{state.units[self.unit].name} {self.tell(state)}."

    def tell(self, state: State) -> str:
        raise NotImplementedError

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.unit}",)
