"""A counter: its steps, its stacking points and its strengths (NGP-1, NGP-2, NGP-10)."""

from dataclasses import dataclass
from typing import Literal

from rules.north_german_plain.hexes import Facing
from rules.north_german_plain.map import StrengthKind

Alliance = Literal["nato", "pact"]
UnitSize = Literal["regiment", "battalion", "company"]
UnitKind = Literal[
    "armour",
    "mechanised",
    "infantry",
    "recce",
    "airmobile",
    "helicopter",
    "field_artillery",
    "self_propelled_artillery",
    "rocket_artillery",
]

ALLIANCES: tuple[Alliance, ...] = ("nato", "pact")
ENEMY: dict[Alliance, Alliance] = {"nato": "pact", "pact": "nato"}
STEPS: dict[UnitSize, int] = {"regiment": 3, "battalion": 2, "company": 1}  # NGP-1
STACKING_LIMIT: dict[Alliance, int] = {"nato": 4, "pact": 3}  # NGP-2
ARTILLERY = ("field_artillery", "self_propelled_artillery", "rocket_artillery")  # NGP-7
PAIR = {"airmobile", "helicopter"}  # NGP-6


def after_a_step(strength: int, steps: int) -> int:
    """What is left of a strength when one of this many steps is lost (NGP-10)."""
    if steps == 1:
        return 0
    loss = (2 * strength + steps) // (2 * steps)  # To the nearest, with halves up.
    return max(strength - loss, min(strength, 1))


@dataclass(kw_only=True, slots=True)
class Unit:
    name: str
    side: Alliance
    size: UnitSize
    kind: UnitKind
    printed: dict[StrengthKind, int]
    movement: int
    range: int
    hex: str  # Once it is eliminated, where that happened.
    facing: Facing
    full_steps: int
    steps: int  # Also its stacking points (NGP-1).
    # What it has done in this phase.
    moved: bool = False
    fought: bool = False
    disengaged: bool | None = None  # None until it has rolled.

    @property
    def is_artillery(self) -> bool:
        return self.kind in ARTILLERY

    @property
    def strengths(self) -> str:
        return f"{self.strength('mobile')}-{self.strength('close')}"

    def strength(self, kind: StrengthKind) -> int:
        strength = self.printed[kind]
        for steps in range(self.full_steps, self.steps, -1):
            strength = after_a_step(strength, steps)
        return strength
