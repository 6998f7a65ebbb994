"""What every action that rolls on a table shares: odds beforehand, and an event with its working."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeVar

from pydantic import Field

from rules.next_war.orders import Order
from rules.next_war.state import State
from rules.ruleset import Event
from rules.seats import Seat
from rules.tables import Odds, Reading, Table, Working
from rules.values import Frozen

K = TypeVar("K")

TABLE_RULES = ("NW-1", "NW-2", "NW-3")  # How a continuous table is read.


class Outcome(Frozen):
    what: str
    chance: str = Field(description="An exact fraction.")
    percent: int = Field(description="Rounded, for display.")


class Prospect(Frozen):
    title: str
    odds: Odds
    outcomes: list[Outcome] = Field(description="What the results come to here, worst for the roller first.")


class Overall(Frozen):
    title: str
    stand_in: bool = Field(description="They rest on a table that is Watchkeeper's own, not the game's.")
    outcomes: list[Outcome] = Field(description="They add up to 1.")


class Forecast(Frozen):
    prospects: list[Prospect] = Field(description="One for each roll, or for each end of a range.")
    notes: list[str] = []
    overall: list[Overall] = Field(
        [], description="How the whole action ends, where that is more than one reading of a table."
    )


def totals(ways: Iterable[tuple[K, Fraction]]) -> dict[K, Fraction]:
    """The chance of each thing that can happen, given that of each way to it."""
    chances: dict[K, Fraction] = {}
    for what, chance in ways:
        if chance:
            chances[what] = chances.get(what, Fraction(0)) + chance
    return chances


def outcomes(ways: Iterable[tuple[str, Fraction]]) -> list[Outcome]:
    return [Outcome(what=what, chance=str(p), percent=round(100 * p)) for what, p in totals(ways).items()]


def overall(title: str, ways: Iterable[tuple[str, Fraction]], rolls: Iterable[Prospect] = ()) -> Overall:
    return Overall(title=title, stand_in=any(each.odds.stand_in for each in rolls), outcomes=outcomes(ways))


def prospect(title: str, reading: Reading, meaning: Callable[[str], str]) -> Prospect:
    ways = ((meaning(result), chance) for result, chance in reading.chances().items())
    return Prospect(title=title, odds=reading.odds(), outcomes=outcomes(ways))


def either(code: str, yes: str, no: str) -> Callable[[str], str]:
    return lambda result: yes if result == code else no


def effect(table: Table, result: str, kind: str, otherwise: int = 0) -> int:
    return table.effects.get(result, {}).get(kind, otherwise)


class Combat(Order):
    def forecast(self, state: State, seat: Seat) -> Forecast:
        """For any seat and in any phase, so that a player can plan ahead and weigh a threat."""
        raise NotImplementedError


class Rolled(Event[State]):
    working: Working

    def describe(self, state: State) -> str:
        return f"{self.tell(state)}. {self.working.sentence()}"

    def tell(self, state: State) -> str:
        raise NotImplementedError
