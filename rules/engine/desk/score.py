"""Objectives, points and a result put right. What changes a hidden score is for the umpires."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import (
    AddressedEvent,
    CampaignAction,
    CampaignEvent,
    CampaignState,
    DeskAction,
    Moment,
    require_neutral,
)
from rules.engine.desk.addresses import require_side
from rules.engine.desk.ending import ResultEvent
from rules.engine.desk.papers import Award, Objective
from rules.prose import counted, said
from rules.refusals import Refused, look_up
from rules.ruleset import Events, Ruleset
from rules.seats import EVERYONE, UMPIRES, Audience, Seat
from rules.values import Id, Name, Prose

MOST_OBJECTIVES, MOST_AWARDS = 200, 1000
Points = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class ObjectiveAdded(AddressedEvent):
    tag = "objective_added"
    objective: str
    name: str
    points: int
    holder: str | None

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.objectives[self.objective] = Objective(self.name, self.points, self.holder)
        _add_up(state)

    def describe(self, state: CampaignState[Any]) -> str:
        worth = counted(self.points, "point")
        return f"{self.name} is an objective worth {worth}, held by {_holder(state, self.holder)}."


class ObjectiveHeld(AddressedEvent):
    tag = "objective_held"
    objective: str
    holder: str | None

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.objectives[self.objective].holder = self.holder
        _add_up(state)

    def describe(self, state: CampaignState[Any]) -> str:
        return f"{state.desk.objectives[self.objective].name} is now held by {_holder(state, self.holder)}."


class PointsAwarded(AddressedEvent):
    tag = "points_awarded"
    award: str = Field(description="The ID of its action.")
    side: str
    points: int
    reason: str

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.awards.append(Award(self.award, self.side, self.points, self.reason))
        _add_up(state)

    def describe(self, state: CampaignState[Any]) -> str:
        change = f"{'loses' if self.points < 0 else 'gains'} {counted(abs(self.points), 'point')}"
        return f"{state.side_name(self.side)} {change}: {said(self.reason)}"


class ScoreHidden(CampaignEvent):
    tag = "score_hidden"
    hidden: bool

    def evolve(self, state: CampaignState[Any]) -> None:
        state.game.umpires_score.hidden = self.hidden

    def describe(self, state: CampaignState[Any]) -> str:
        return "The score is kept from the players." if self.hidden else "The score is shown to all again."


class ResultCorrected(ResultEvent):
    tag = "result_corrected"

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The result is put right. {self.result(state)}"


class AddObjective(DeskAction):
    """Its points count for whichever side holds it."""

    tag = "add_objective"
    editable = ("id", "name", "points", "holder")
    id: Id
    name: Name
    points: Points
    holder: Id | None = None

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        readers, objectives = _readers(state, seat, self.holder), state.campaign.desk.objectives
        if self.id in objectives or any(each.name == self.name for each in objectives.values()):
            raise Refused("name_taken", None, f"name: {self.name} is an objective already.")
        if len(objectives) >= MOST_OBJECTIVES:
            raise Refused("too_many", None, f"A campaign has at most {MOST_OBJECTIVES} objectives.")
        yield ObjectiveAdded(
            readers=readers, objective=self.id, name=self.name, points=self.points, holder=self.holder
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        number = len(state.campaign.desk.objectives) + 1
        yield cls(id=f"objective-{number}", name=f"Objective {number}", points=1)


class HoldObjective(DeskAction):
    """Say who holds an objective now."""

    tag = "hold_objective"
    editable = ("holder",)
    objective: Id
    holder: Id | None = Field(None, description="Without one, nobody does.")

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        readers = _readers(state, seat, self.holder)
        look_up("objective", self.objective, state.campaign.desk.objectives)
        yield ObjectiveHeld(readers=readers, objective=self.objective, holder=self.holder)

    def choice_label(self, state: Moment) -> str:
        return f"Say who holds {state.campaign.desk.objectives[self.objective].name}"

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(objective=key) for key in state.campaign.desk.objectives)


class AwardPoints(DeskAction):
    """Give a side points or, with a number below 0, take some away."""

    tag = "award_points"
    after_the_end = True
    editable = ("side", "points", "reason")
    side: Id
    points: Points
    reason: Prose

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        readers = _readers(state, seat, self.side)
        if len(state.campaign.desk.awards) >= MOST_AWARDS:
            raise Refused("too_many", None, f"A campaign has at most {MOST_AWARDS:,} awards.")
        yield PointsAwarded(
            readers=readers, award=state.action, side=self.side, points=self.points, reason=self.reason
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(side=side, points=1, reason="Why") for side in state.campaign.sides[:1])


class HideScore(DeskAction):
    """Keep the points and objectives from the players until the end, or show them again."""

    tag = "hide_score"
    hidden: bool

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Keeping the score")
        yield ScoreHidden(hidden=self.hidden)

    def choice_label(self, state: Moment) -> str:
        return "Hide the score" if self.hidden else "Show the score"

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(hidden=not state.campaign.game.umpires_score.hidden)


class CorrectResult(CampaignAction):
    """Put the result right after the end. The first one stays on the record."""

    tag = "correct_result"
    after_the_end = True
    editable = ("winner", "reason")
    winner: Id | None = Field(None, description="Without one, no side wins.")
    reason: Prose

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        _readers(state, seat, self.winner)
        if not state.campaign.ended:
            raise Refused("not_ended", None, "There is no result until the campaign has ended.")
        yield ResultCorrected(winner=self.winner, reason=self.reason)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(reason="Why")


def points_of(ruleset: Ruleset[Any], state: CampaignState[Any]) -> dict[str, int]:
    shares = (state.game.umpires_score.points, ruleset.points(state.game) if ruleset.points else {})
    return {side: sum(share.get(side, 0) for share in shares) for side in state.sides}


def _add_up(state: CampaignState[Any]) -> None:
    held, awards = state.desk.objectives.values(), state.desk.awards
    state.game.umpires_score.points = {
        side: sum(each.points for each in held if each.holder == side)
        + sum(each.points for each in awards if each.side == side)
        for side in state.sides
    }


def readers_of_score(state: CampaignState[Any]) -> Audience:
    return UMPIRES if state.game.umpires_score.hidden and not state.ended else EVERYONE


def _readers(moment: Moment, seat: Seat, side: str | None) -> Audience:
    """Or raise Refused, unless this seat may change the score of that side."""
    require_neutral(seat, "Keeping the score")
    require_side(moment.campaign, side)
    return readers_of_score(moment.campaign)


def _holder(state: CampaignState[Any], side: str | None) -> str:
    return state.side_name(side) if side else "nobody"
