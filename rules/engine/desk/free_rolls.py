"""A roll for whatever no rule foresaw."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints

from rules.dice import Dice, read_roll
from rules.engine.campaign import AddressedEvent, CampaignState, DeskAction, Moment
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import EVERYONE, PLAYERS, Seat
from rules.values import LINE_PATTERN, MOST_SIDES, Name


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
        try:
            number, sides, modifier = read_roll(self.roll)
        except ValueError as error:
            raise Refused("bad_roll", None, f"roll: {error}.") from None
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
