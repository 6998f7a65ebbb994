"""Actions that are proposed for each piece in turn, such as each battlegroup."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Self

from rules.ruleset import Action, S
from rules.seats import Seat


class PieceOrder(Action[S]):
    """When one piece changes, only its own candidates are tried again, unless another's have read it."""

    pieces: ClassVar[str]  # The field of the state that holds them, by ID.

    @classmethod
    def candidates_for(cls, state: S, seat: Seat, key: str) -> Iterable[Self]:
        raise NotImplementedError(f"{cls.__name__} needs a `candidates_for`, in place of `candidates`")

    @classmethod
    def candidates(cls, state: S, seat: Seat) -> Iterator[Self]:
        """Not to be overridden."""
        for key in getattr(state, cls.pieces):
            yield from cls.candidates_for(state, seat, key)
