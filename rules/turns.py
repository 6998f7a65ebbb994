"""Turns and phases: the order in which they come, and orders that say which they are meant for.

A game's state keeps its own `turn`, and a phase is whatever the game likes: a word, a side, or both.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar, Generic, Protocol, Self, TypeVar, cast

from rules.dice import Dice
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Action, Event, Events
from rules.seats import Role, Seat
from rules.values import Turn


class InTurns(Protocol):
    @property
    def turn(self) -> int: ...


T = TypeVar("T", bound=InTurns)
P = TypeVar("P")
D = TypeVar("D", bound=str)


@dataclass(frozen=True)
class OrderOfPlay(Generic[P]):
    """The phases of one turn. Turns count from 1."""

    phases: Sequence[P]
    name: Callable[[P], str] = str  # Within a sentence, such as `the air phase`.

    def after(self, turn: int, phase: P) -> tuple[int, P]:
        """The turn and phase that come next."""
        return self.reached((turn - 1) * len(self.phases) + self.phases.index(phase) + 1)

    def reached(self, ended: int) -> tuple[int, P]:
        """The turn and phase, once this many phases have ended."""
        turns, place = divmod(ended, len(self.phases))
        return turns + 1, self.phases[place]

    def require(self, now: P, rule: str | None, *wanted: P) -> None:
        if now not in wanted:
            names = listed(map(self.name, wanted), "or")
            raise Refused("wrong_phase", rule, f"This is for {names}, and it is {self.name(now)}.")


def this_turn(state: InTurns) -> str:
    """The `when` of a roll's label."""
    return f"turn-{state.turn}"


class TurnOrder(Action[T], Generic[T, D]):
    """It names its turn, so that a late tap never slides into the next. `D` is the type of a side."""

    roles: ClassVar[tuple[Role, ...]] = (Role.STAFF,)
    sides: ClassVar[tuple[str, ...]] = ()  # Those for which `options` is asked.
    most_options: ClassVar[int | None] = None  # For each side. Each is tried at every read of the state.
    turn_rule: ClassVar[str | None] = None  # Cited when it is too late.
    turn: Turn

    def decide(self, state: T, seat: Seat, dice: Dice) -> Events:
        if why := self.missed(state):
            raise Refused("wrong_turn", self.turn_rule, f"turn: {why}.")
        return self.carry_out(state, seat, dice)

    def missed(self, state: T) -> str | None:
        """Why this is not its moment. An order that names its phase as well says more."""
        return None if self.turn == state.turn else f"it is turn {state.turn}, not turn {self.turn}"

    def carry_out(self, state: T, seat: Seat, dice: Dice) -> Events:
        """As `decide`, once the turn is known to be right."""
        raise NotImplementedError

    @classmethod
    def candidates(cls, state: T, seat: Seat) -> Iterator[Self]:
        for side in filter(seat.speaks_for, cls.sides):
            for options in cls.kinds_of_option(state, cast(D, side)):
                yield from islice(options, cls.most_options)

    @classmethod
    def kinds_of_option(cls, state: T, side: D) -> Iterator[Iterable[Self]]:
        """Each kind has a limit of its own, so that none crowds another out."""
        yield cls.options(state, side)

    @classmethod
    def options(cls, state: T, side: D) -> Iterable[Self]:
        """What one side might send."""
        return ()


class TurnEnded(Event[T]):
    """A game's own subclass has an `evolve` that clears whatever lasts for a turn."""

    tag = "turn_ended"
    turn: int

    def describe(self, state: T) -> str:
        return f"Turn {self.turn} ends."
