"""A seat's allowed actions, found by trying each candidate on the very rules that will judge it."""

from typing import Any

from pydantic import Field, JsonValue

from rules.campaign import CampaignState, Moment
from rules.codec import codec_for
from rules.decisions import decide, may_send
from rules.dice import Dice
from rules.refusals import Refused
from rules.ruleset import Ruleset
from rules.seats import Seat
from rules.values import Frozen

# Not the campaign's seed, so trying an action says nothing about the dice that it would get.
_TRIAL_SEED = b"trial"


class AllowedAction(Frozen):
    type: str
    choices: list[dict[str, JsonValue]] = Field(description="Each is a `data` that would be accepted now.")
    editable: tuple[str, ...] = Field(description="Fields whose values are only examples.")
    rolls: bool = Field(description="Whether the action rolls dice.")


def allowed_actions(ruleset: Ruleset[Any], state: CampaignState[Any], seat: Seat) -> list[AllowedAction]:
    moment = Moment(state, state.recorded_at, _TRIAL_SEED)
    allowed = []
    for kind in codec_for(ruleset).actions.values():
        if not may_send(seat, kind):
            continue
        choices, rolls = [], False
        for action in kind.candidates(moment if kind.of_campaign else state.game, seat):
            try:
                outcomes = decide(moment, action, seat, Dice(_TRIAL_SEED, state.ledger))
            except Refused:
                continue
            choices.append(action.model_dump(mode="json", exclude_none=True))
            rolls = rolls or any(outcome.dice for outcome in outcomes)
        if choices:
            allowed.append(AllowedAction(type=kind.tag, choices=choices, editable=kind.editable, rolls=rolls))
    return allowed
