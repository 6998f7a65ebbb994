"""Deciding an action on a position of the past, with the dice that it had."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from rules.dice import Ledger, rerolled, stem_of
from rules.engine.campaign import CampaignState, Moment
from rules.engine.corrections.foresight import Foresight
from rules.engine.corrections.history import Played, Version
from rules.engine.corrections.recorded_dice import RecordedDice
from rules.engine.corrections.scope import Scope
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Input, Record
from rules.engine.play.decisions import Outcome, decide
from rules.refusals import Refused, look_up
from rules.ruleset import Action
from rules.seats import SYSTEM, Seat


class Verdict(NamedTuple):
    outcomes: list[Outcome]
    refusal: Refused | None = None
    fresh: frozenset[str] = frozenset()  # The labels of dice that nobody has seen yet.

    def is_like(self, other: "Verdict") -> bool:
        if self.refusal and other.refusal:
            return self.refusal.code == other.refusal.code
        return self[:2] == other[:2]


class Author(NamedTuple):
    recorded_at: datetime
    seat: str | None
    on_behalf_of: str | None
    player: str | None = None


@dataclass
class Redecider:
    foresight: Foresight
    rolled: bool = False  # It has needed the seed.
    _taken: set[str] = field(default_factory=set)  # The stems of the labels that the correction has used.

    @property
    def scope(self) -> Scope:
        return self.foresight.scope

    def reserve(self, events: Iterable[Record]) -> None:
        """No new roll may take their labels, nor those of any action that stands."""
        self._taken |= {stem_of(label) for event in events for label in event.labels}

    def as_logged(self, state: CampaignState[Any], version: Version, asked: Input) -> Verdict:
        try:
            seat = author_of(version.events[0], state)
        except Refused as refused:
            return Verdict([], refused)
        action = codec_for(self.scope.history.log.ruleset).read_input(asked)
        return self.decide(state, action, seat, asked, version.events)

    def decide(
        self,
        state: CampaignState[Any],
        action: Action[Any],
        seat: Seat,
        asked: Input,
        had: Sequence[Record] = (),
        *,
        reroll: bool = False,
    ) -> Verdict:
        """`had` are the events whose dice it keeps."""
        history, voided = self.scope.history, self.scope.voided_events
        rerolls = history.present.ledger.rerolls
        if ordered := self.scope.orders.reroll:
            anew = (label for each in voided if each.action in ordered for label in each.labels)
            rerolls = rerolls | {stem_of(label): rerolled(label) for label in anew}
        ledger, now = Ledger(state.ledger.standing, rerolls), history.moment
        dice = RecordedDice(
            history.seed, ledger, asked.dice, had, self._is_reserved, voided, reroll=reroll, total=asked.total
        )
        at, key = (had[0].recorded_at, had[0].action) if had else (now.now, now.action)
        try:
            outcomes = decide(Moment(state, at, now.seed, now.log, key), action, seat, dice)
        except Refused as refused:
            return Verdict([], refused)
        finally:
            self.rolled |= bool(dice.fresh)
        return Verdict(outcomes, fresh=frozenset(dice.fresh))

    def _is_reserved(self, stem: str) -> bool:
        return stem in self._taken or self.foresight.has_label(stem)


def author_of(head: Record, state: CampaignState[Any]) -> Seat:
    name = head.on_behalf_of or head.seat
    return look_up("seat", name, state.seats | state.departed) if name else SYSTEM


def records_of(
    played: Played, outcomes: list[Outcome], head: Record | Author, asked: Input, hour: int
) -> tuple[Record, ...]:
    """An event that comes out as it was, in the same position, is that very event."""
    records = []
    for index, outcome in enumerate(outcomes):
        its_input = None if index else asked
        earlier = (v.events[index] for v in (played.versions[0], played.now) if index < len(v.events))
        alike = (e for e in earlier if (e.data, e.dice, e.draws, e.input) == (*outcome, its_input))
        records.append(
            next(alike, None)
            or outcome.record(
                played.id,
                head.recorded_at,
                min(hour, asked.hour or hour),
                seat=head.seat,
                player=head.player,
                on_behalf_of=head.on_behalf_of,
                input=its_input,
            )
        )
    return tuple(records)
