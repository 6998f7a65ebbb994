"""A seat's allowed actions, found by trying each candidate on the very rules that will judge it."""

from collections.abc import Iterable
from datetime import datetime
from functools import cache, lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import Field, JsonValue, WithJsonSchema

from rules.decisions import may_send
from rules.dice import TRIAL_SEED, Dice, derive_faces
from rules.engine.campaign import CampaignState, Log, Moment, Workings
from rules.engine.log.codec import codec_for
from rules.engine.play.decisions import require_free_names, require_play_goes_on
from rules.engine.play.labels import labels_for
from rules.engine.play.submissions import data_of
from rules.names import Names
from rules.refusals import Refused
from rules.ruleset import Action, Ruleset
from rules.seats import Role, Seat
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
        if self.action.of_campaign:
            return self.action.model_dump(mode="json", exclude_defaults=True)
        return data_of(self.action)


def allowed_actions(moment: Moment, seat: Seat, names: Names) -> list[AllowedAction]:
    """As of the last entry, so that they can be cached. One whose `until` has passed is to be left out."""
    every = (offers(moment, seat, kind) for kind in kinds_for(moment.log.ruleset, seat.role))
    return [allowed_action(moment, seat, found, names) for found in every if found]


def allowed_action(moment: Moment, seat: Seat, found: list[Offer], names: Names) -> AllowedAction:
    kind, choices = type(found[0].action), [each.data for each in found]
    subject, title = (
        moment if kind.of_campaign else moment.campaign.game,
        moment.log.ruleset.title_of(kind.tag),
    )
    own = [each.action.choice_label(subject) for each in found]
    return AllowedAction(
        type=kind.tag,
        title=title,
        choices=choices,
        labels=labels_for(title, choices, own, kind.editable, seat, names),
        editable=kind.editable,
        rolls=any(each.rolls for each in found),
        fact=kind.fact,
        until=found[-1].action.offered_until(subject),
    )


@cache
def kinds_for(ruleset: Ruleset[Any], role: Role) -> list[type[Action[Any]]]:
    seat = Seat(name="", role=role)
    return [kind for kind in codec_for(ruleset).actions.values() if kind.sendable() and may_send(seat, kind)]


def trial_moment(log: Log, state: CampaignState[Any], workings: Workings | None = None) -> Moment:
    return Moment(state, state.recorded_at, TRIAL_SEED, log, "trial", {} if workings is None else workings)


def offers(moment: Moment, seat: Seat, kind: type[Action[Any]]) -> list[Offer]:
    subject = moment if kind.of_campaign else moment.campaign.game
    proposed = kind.candidates(subject, seat) if kind.sendable() and may_send(seat, kind) else ()
    return accepted(moment.campaign, subject, seat, proposed)


def accepted(
    state: CampaignState[Any], subject: Any, seat: Seat, proposed: Iterable[Action[Any]]
) -> list[Offer]:
    """`subject` is what they are decided on."""
    found = []
    for action in proposed:
        dice = _TrialDice(TRIAL_SEED, state.ledger)
        try:
            require_play_goes_on(state, action)
            events = action.decide(subject, seat, dice)
            # The engine's own refuse before their first event, and the rest can be dear.
            require_free_names(state, [next(events)] if action.of_campaign else events)
        except Refused:
            continue
        found.append(Offer(action, dice.rolled and not dice.unseen))
    return found


class _TrialDice(Dice):
    rolled = False

    def _faces(self, label: str, dice: int, sides: int) -> tuple[int, ...]:
        self.rolled = True
        return _trial_faces(TRIAL_SEED, label, dice, sides)


_trial_faces = lru_cache(maxsize=4096)(derive_faces)
