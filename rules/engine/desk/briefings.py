"""What the umpire tells a side or a seat to keep at hand."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints

from rules.dice import Dice
from rules.engine.campaign import AddressedEvent, CampaignState, DeskAction, Moment, require_neutral
from rules.engine.desk.addresses import audience_of, names_of
from rules.engine.desk.papers import Briefing
from rules.prose import said
from rules.ruleset import Events
from rules.seats import EVERYONE, Seat
from rules.values import PROSE_PATTERN, Id


class BriefingGiven(AddressedEvent):
    tag = "briefing_given"
    routine = True
    to: str
    text: str

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.briefings[self.to] = Briefing(self.readers, self.text)

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The briefing for {names_of(state, [self.to])} is: {said(self.text)}"


class GiveBriefing(DeskAction):
    """It stands on their Messages page, in place of any earlier one, until the end opens it to all."""

    tag = "give_briefing"
    editable = ("to", "text")
    to: Id = Field(description="A seat, a side, `umpires` or `everyone`.")
    text: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=5000, pattern=PROSE_PATTERN)
    ]

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Briefing")
        yield BriefingGiven(readers=audience_of(state.campaign, self.to, "to"), to=self.to, text=self.text)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(to=EVERYONE, text="What to keep in mind")
