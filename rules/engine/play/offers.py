"""A seat's allowed actions, found by trying each candidate on the very rules that will judge it."""

from datetime import datetime
from typing import Any

from pydantic import Field, JsonValue

from rules.decisions import may_send
from rules.dice import TRIAL_SEED, Dice
from rules.engine.campaign import CampaignState, Log, Moment
from rules.engine.log.codec import codec_for
from rules.engine.play.decisions import decide, require_play_goes_on
from rules.refusals import Refused
from rules.ruleset import Action
from rules.seats import Seat
from rules.values import Frozen


class AllowedAction(Frozen):
    type: str
    choices: list[dict[str, JsonValue]] = Field(description="Each is a `data` that would be accepted now.")
    editable: tuple[str, ...] = Field(description="Fields whose values are only examples.")
    rolls: bool = Field(description="Whether the action rolls dice.")
    fact: bool = Field(description="Whether it can arrive after its hour, since hindsight cannot help it.")
    until: datetime | None = Field(description="When time alone ends the offer.")


def allowed_actions(log: Log, state: CampaignState[Any], seat: Seat) -> list[AllowedAction]:
    """As of the last entry, so that they can be cached. One whose `until` has passed is to be left out."""
    offers = (offer_of(log, state, seat, kind) for kind in codec_for(log.ruleset).actions.values())
    return [offer for offer in offers if offer]


def offer_of(
    log: Log, state: CampaignState[Any], seat: Seat, kind: type[Action[Any]]
) -> AllowedAction | None:
    moment = Moment(state, state.recorded_at, TRIAL_SEED, log, "trial")
    choices, rolls, until = [], False, None
    subject = moment if kind.of_campaign else state.game
    for action in kind.candidates(subject, seat) if kind.sendable() and may_send(seat, kind) else ():
        try:
            rolls |= _rolls(moment, action, seat)
        except Refused:
            continue
        choices.append(action.model_dump(mode="json", exclude_none=True, exclude_defaults=kind.of_campaign))
        until = action.offered_until(subject)
    if not choices:
        return None
    return AllowedAction(
        type=kind.tag, choices=choices, editable=kind.editable, rolls=rolls, fact=kind.fact, until=until
    )


def _rolls(moment: Moment, action: Action[Any], seat: Seat) -> bool:
    """Raises Refused if the action would be."""
    dice = Dice(TRIAL_SEED, moment.campaign.ledger)
    if not action.of_campaign:
        return any(outcome.dice for outcome in decide(moment, action, seat, dice))
    require_play_goes_on(moment.campaign)
    next(
        action.decide(moment, seat, dice)
    )  # These refuse before their first event, and the rest can be dear.
    return False
