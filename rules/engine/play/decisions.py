"""Whether a seat may take an action, and what comes of it. Nothing here changes state."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from rules.decisions import may_send
from rules.dice import Dice, Draw, Roll
from rules.engine.campaign import CampaignAction, CampaignState, DeskAction, Moment
from rules.engine.log.records import Record
from rules.engine.play.submissions import Submission
from rules.lifecycle import SeatAdded
from rules.prose import listed
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Action, Event
from rules.seats import Role, Seat


class Outcome(NamedTuple):
    event: Event[Any]
    dice: tuple[Roll, ...] = ()
    draws: tuple[Draw, ...] = ()

    def record(self, action: str, at: datetime, hour: int, **more: Any) -> Record:
        """Its text is left empty, since an event is described once it has been applied."""
        event = self.event
        if event.hides_sender():
            more |= {"seat": None, "player": None, "on_behalf_of": None}
        return Record(
            type=event.tag,
            version=event.version,
            data=event,
            action=action,
            recorded_at=at,
            dice=self.dice,
            draws=self.draws,
            seal=event.seal(),
            audience=event.audience(),
            hour=getattr(event, "hour", hour),
            text="",
            rules=event.cites(),
            subjects=event.subjects(),
            **more,
        )


def describe(event: Event[Any], state: CampaignState[Any]) -> str:
    return event.describe(state if event.of_campaign else state.game)


def may_enter_dice(state: CampaignState[Any], sender: Seat) -> bool:
    allowed: str = state.game.settings.entered_dice
    return allowed == "anyone" or (allowed == "umpires" and sender.role is Role.UMPIRE)


def acting_seat(state: CampaignState[Any], sender: Seat, submission: Submission) -> Seat:
    """The seat that the rules should see: the sender, or whoever an umpire is acting for."""
    umpire = sender.role is Role.UMPIRE
    if (submission.dice or submission.total) and not may_enter_dice(state, sender):
        raise Forbidden(
            f"dice: in this campaign real dice are entered by {state.game.settings.entered_dice}."
        )
    if submission.on_behalf_of in (None, sender.name):
        return sender
    if not umpire:
        raise Forbidden("on_behalf_of: only an umpire can act for another seat.")
    seat = look_up("seat", submission.on_behalf_of or "", state.seats | state.departed)
    if not sender.speaks_for(seat.side):
        raise Forbidden("on_behalf_of: an umpire with a side can act only for that side's seats.")
    if isinstance(submission.action, DeskAction) and not sender.neutral_umpire:
        raise Forbidden("on_behalf_of: what a seat says at the desk is its own, even to its side's umpire.")
    return seat


def hour_of(state: CampaignState[Any], submission: Submission) -> int:
    """The hour that an action counts for. One that names its hour or its turn is judged by that."""
    now: int = state.game.hour
    action, named = submission.action, getattr(submission.action, "hour", None)
    tapped = submission.hour if named is None else named if action.fact else None
    if tapped is None:
        return now
    if tapped < now and not (action.fact or hasattr(action, "turn")):
        raise Refused("wrong_hour", None, f"hour: this was meant for hour {tapped}, and it is hour {now}.")
    return min(tapped, now)


def require_play_goes_on(state: CampaignState[Any], action: Action[Any]) -> None:
    if state.ended and not (isinstance(action, CampaignAction) and action.after_the_end):
        raise Refused("campaign_ended", None, "The campaign has ended.")


def decide(moment: Moment, action: Action[Any], seat: Seat, dice: Dice) -> list[Outcome]:
    if not may_send(seat, type(action)):
        roles = listed((*action.roles, Role.UMPIRE), "or")
        raise Forbidden(f"{action.tag} is for a seat whose role is {roles}.")
    require_play_goes_on(moment.campaign, action)
    state = moment if action.of_campaign else moment.campaign.game
    outcomes = [Outcome(event, *dice.collect()) for event in action.decide(state, seat, dice)]
    dice.refuse_leftovers()
    require_free_names(moment.campaign, (each.event for each in outcomes))
    return outcomes


def require_free_names(state: CampaignState[Any], events: Iterable[Event[Any]]) -> None:
    """A ruleset does not know the organiser's own seats."""
    for event in events:
        if event.tag == SeatAdded.tag and isinstance(event, SeatAdded) and not _is_free(state, event.seat):
            raise Refused("name_taken", None, f"'{event.seat.name}' is, or was, the name of another seat.")


def _is_free(state: CampaignState[Any], seat: Seat) -> bool:
    return state.seats.get(seat.name, seat) == seat and seat.name not in state.departed


def costs_of(state: CampaignState[Any], action: Action[Any], outcomes: list[Outcome]) -> list[str]:
    return [] if action.of_campaign else list(action.costs(state.game, [each.event for each in outcomes]))


def require_costs_accepted(
    state: CampaignState[Any], submission: Submission, outcomes: list[Outcome]
) -> None:
    if submission.accepts is not None:
        costs = costs_of(state, submission.action, outcomes)
        if unseen := [cost for cost in costs if cost not in submission.accepts]:
            raise Refused("has_cost", None, " ".join(unseen))
