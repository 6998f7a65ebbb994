"""The three ways of throwing dice for a table, each as a ladder of steps that modifiers move along."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import ClassVar, Literal

from rules.dice import Read

DiceKind = Literal["1d6", "2d6", "d66"]


@dataclass(frozen=True)
class Throw:
    """Dice that are added up. A roll's step is the roll itself."""

    dice: int
    read: ClassVar[Read] = "total"

    def roll_of(self, faces: Sequence[int]) -> int:
        return sum(faces)

    def is_roll(self, roll: int) -> bool:
        """Whether a modifier could lead to it."""
        return True

    def step_of(self, roll: int) -> int:
        return roll

    def roll_at(self, step: int) -> int:
        return step

    @cached_property
    def ways(self) -> dict[int, int]:
        """How many of the equally likely throws land on each step, lowest first."""
        throws = product(range(1, 7), repeat=self.dice)
        return dict(sorted(Counter(self.step_of(self.roll_of(faces)) for faces in throws).items()))

    @property
    def outcomes(self) -> int:
        return sum(self.ways.values())


class Digits(Throw):
    """Two dice read as tens and units. 11 is step 0, and one step on from 16 is 21."""

    read = "digits"

    def roll_of(self, faces: Sequence[int]) -> int:
        return 10 * faces[0] + faces[1]

    def is_roll(self, roll: int) -> bool:
        return 1 <= roll % 10 <= 6

    def step_of(self, roll: int) -> int:
        tens, units = divmod(roll, 10)
        return 6 * (tens - 1) + units - 1

    def roll_at(self, step: int) -> int:
        tens, units = divmod(step, 6)
        return 10 * (tens + 1) + units + 1


THROWS: dict[DiceKind, Throw] = {"1d6": Throw(1), "2d6": Throw(2), "d66": Digits(2)}
