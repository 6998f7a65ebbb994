"""Days and nights. The bells stop while a game's `night` is set, and a fresh hour starts when it clears.

Give the state a field `day: int = 1`, and put this module among the topics. A game to which something
happens at nightfall or dawn subclasses what is here instead.
"""

from collections.abc import Iterator
from typing import Protocol, Self, TypeVar

from rules.dice import Dice
from rules.refusals import Refused
from rules.ruleset import Action, Event, Events, Game
from rules.seats import Seat


class InDays(Protocol):
    hour: int
    night: bool
    day: int


S = TypeVar("S", bound=InDays)


def require_play(state: Game | InDays) -> None:
    if not state.hour:
        raise Refused("clock_not_started", None, "The clock has not been started.")
    if state.night:
        raise Refused("clock_overnight", None, "Play has stopped for the night.")


def require_hour(state: Game, hour: int, rule: str | None = None) -> None:
    """A choice that missed its moment never slides into the next hour."""
    require_play(state)
    if hour != state.hour:
        word = state.hour_word()
        raise Refused("wrong_hour", rule, f"hour: it is {word} {state.hour}, not {word} {hour}.")


def this_hour(state: Game) -> str:
    """The `when` of a roll's label."""
    return f"hour-{state.hour}"


class DayEnded(Event[S]):
    tag = "day_ended"
    day: int
    hour: int

    def evolve(self, state: S) -> None:
        state.night = True

    def describe(self, state: S) -> str:
        return f"Day {self.day} ends during hour {self.hour}."


class DayStarted(Event[S]):
    tag = "day_started"
    day: int

    def evolve(self, state: S) -> None:
        state.night, state.day = False, self.day

    def describe(self, state: S) -> str:
        return f"Day {self.day} begins."


class _DayOrder(Action[S]):
    final = True

    @classmethod
    def candidates(cls, state: S, seat: Seat) -> Iterator[Self]:
        yield cls()


class EndDay(_DayOrder[S]):
    """End the hour where it stands, and stop the bells."""

    tag = "end_day"

    def decide(self, state: S, seat: Seat, dice: Dice) -> Events:
        require_play(state)
        return self.nightfall(state, dice)

    def nightfall(self, state: S, dice: Dice) -> Events:
        yield DayEnded(day=state.day, hour=state.hour)


class StartDay(_DayOrder[S]):
    """Start a fresh hour."""

    tag = "start_day"

    def decide(self, state: S, seat: Seat, dice: Dice) -> Events:
        if not state.night:
            raise Refused("not_overnight", None, "The day has not ended.")
        return self.dawn(state, dice)

    def dawn(self, state: S, dice: Dice) -> Events:
        yield DayStarted(day=state.day + 1)
