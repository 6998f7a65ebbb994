"""A seat's allowed actions, found by trying each candidate on the very rules that will judge it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, NamedTuple

from pydantic import Field, JsonValue, WithJsonSchema

from rules.decisions import may_send
from rules.dice import TRIAL_SEED, Dice
from rules.engine.campaign import CampaignState, Log, Moment, Workings
from rules.engine.log.codec import codec_for
from rules.engine.play.decisions import decide, require_play_goes_on
from rules.engine.play.labels import labels_for
from rules.names import Names
from rules.refusals import Refused
from rules.ruleset import Action
from rules.seats import Seat
from rules.values import Frozen

# With no word of its fields, TypeScript takes it as opaque: a request can carry it, but no mistyped literal.
CHOICE = {"type": "object"}


class AllowedAction(Frozen):
    type: str
    title: str = Field(description="What to call the action, such as `Report combat`.")
    choices: list[Annotated[dict[str, JsonValue], WithJsonSchema(CHOICE)]] = Field(
        description="Each is a `data` that would be accepted now."
    )
    labels: list[str] = Field(description="One for each choice, such as `Report combat: Brigade Nord`.")
    editable: tuple[str, ...] = Field(description="Fields whose values are only examples.")
    rolls: bool = Field(description="Whether the action rolls dice.")
    fact: bool = Field(description="Whether it can arrive after its hour, since hindsight cannot help it.")
    until: datetime | None = Field(description="When time alone ends the offer.")


class Offer(NamedTuple):
    action: Action[Any]
    rolls: bool

    @property
    def data(self) -> dict[str, Any]:
        return self.action.model_dump(
            mode="json", exclude_none=True, exclude_defaults=self.action.of_campaign
        )


def allowed_actions(moment: Moment, seat: Seat, names: Names) -> Iterator[AllowedAction]:
    """As of the last entry, so that they can be cached. One whose `until` has passed is to be left out."""
    log, state = moment.log, moment.campaign
    for kind in codec_for(log.ruleset).actions.values():
        if found := offers(moment, seat, kind):
            subject, title = moment if kind.of_campaign else state.game, log.ruleset.title_of(kind.tag)
            choices, own = (
                [each.data for each in found],
                [each.action.choice_label(subject) for each in found],
            )
            yield AllowedAction(
                type=kind.tag,
                title=title,
                choices=choices,
                labels=labels_for(title, choices, own, kind.editable, seat, names),
                editable=kind.editable,
                rolls=any(each.rolls for each in found),
                fact=kind.fact,
                until=found[-1].action.offered_until(subject),
            )


def trial_moment(log: Log, state: CampaignState[Any], workings: Workings | None = None) -> Moment:
    return Moment(state, state.recorded_at, TRIAL_SEED, log, "trial", {} if workings is None else workings)


def offers(moment: Moment, seat: Seat, kind: type[Action[Any]]) -> list[Offer]:
    found, subject = [], moment if kind.of_campaign else moment.campaign.game
    for action in kind.candidates(subject, seat) if kind.sendable() and may_send(seat, kind) else ():
        try:
            found.append(Offer(action, _rolls(moment, action, seat)))
        except Refused:
            continue
    return found


def _rolls(moment: Moment, action: Action[Any], seat: Seat) -> bool:
    """Raises Refused if the action would be."""
    dice = Dice(TRIAL_SEED, moment.campaign.ledger)
    if not action.of_campaign:
        return any(outcome.dice for outcome in decide(moment, action, seat, dice)) and not dice.unseen
    require_play_goes_on(moment.campaign, action)
    # These refuse before their first event, and the rest can be dear.
    next(action.decide(moment, seat, dice))
    return any(dice.collect())
