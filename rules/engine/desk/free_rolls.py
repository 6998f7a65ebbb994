"""A roll for whatever no rule foresaw."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints

from rules.dice import Dice
from rules.engine.campaign import AddressedEvent, CampaignState, DeskAction, Moment
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import EVERYONE, PLAYERS, Seat
from rules.values import LINE_PATTERN, MOST_SIDES, Name

MOST_DICE, LARGEST_MODIFIER = 100, 1000
_ROLL = re.compile(r" *([0-9]*) *d *([0-9]+|%) *(?:([-+−–]) *([0-9]+))? *", re.IGNORECASE)


class DiceRolled(AddressedEvent):
    tag = "dice_rolled"
    by: str
    roll: str
    purpose: str | None
    faces: tuple[int, ...]
    total: int

    def describe(self, state: CampaignState[Any]) -> str:
        how = "" if self.readers == EVERYONE else " in private"
        why = f" for “{self.purpose}”" if self.purpose else ""
        faces = "" if self.faces in ((), (self.total,)) else f" ({', '.join(map(str, self.faces))})"
        return f"{state.seat_name(self.by)} rolls {self.roll}{how}{why}: {self.total}{faces}."


class RollDice(DeskAction):
    """Roll for something that no rule foresaw."""

    tag = "roll_dice"
    roles = PLAYERS
    editable = ("roll", "purpose", "private")
    most_sides = MOST_SIDES
    roll: Annotated[str, StringConstraints(max_length=40, pattern=LINE_PATTERN)] = Field(
        description="Such as 2d6+1, d20 or 3d10."
    )
    purpose: Name | None = None
    private: bool = Field(False, description="Only the roller and umpires with no side see it.")

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        number, sides, modifier = _read(self.roll)
        # Private rolls are counted apart, or a public one's ordinal would tell how many there had been.
        kind = "private-roll" if self.private else "free-roll"
        faces = dice.roll(number, kind, seat.name, "game", "total", sides)
        yield DiceRolled(
            readers=seat.alone if self.private else EVERYONE,
            by=seat.name,
            roll=f"{number if number > 1 else ''}d{sides}{f'{modifier:+}' if modifier else ''}",
            purpose=self.purpose,
            faces=() if dice.only_total_entered else faces,
            total=sum(faces) + modifier,
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(roll="d6")


def _read(roll: str) -> tuple[int, int, int]:
    """How many dice, their sides, and what is added."""
    if not (found := _ROLL.fullmatch(roll)):
        raise Refused("bad_roll", None, "roll: write it like 2d6+1, d20 or 3d10.")
    number, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    if not 1 <= number <= MOST_DICE:
        raise Refused("bad_roll", None, f"roll: roll from 1 to {MOST_DICE} dice.")
    if not 2 <= sides <= MOST_SIDES:
        raise Refused("bad_roll", None, f"roll: a die has from 2 to {MOST_SIDES} sides.")
    if (modifier := int(found[4] or 0)) > LARGEST_MODIFIER:
        raise Refused("bad_roll", None, f"roll: add or take away at most {LARGEST_MODIFIER}.")
    return number, sides, modifier if found[3] == "+" else -modifier
