"""Carries a ruling's orders through the later history, on states of its own.

Two states run side by side, one as the history stands and one as corrected. A later action is affected only
if it is decided differently on them, so what an earlier ruling kept stays kept.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, NamedTuple

from rules.dice import rerolled, stem_of
from rules.engine.campaign import CampaignState, Moment
from rules.engine.corrections import overturning
from rules.engine.corrections.history import Played, Version, played_between
from rules.engine.corrections.obstacles import Obstacles, OpensASecret
from rules.engine.corrections.orders import Orders, named_actions, read_requests
from rules.engine.corrections.recorded_dice import RecordedDice
from rules.engine.corrections.replacements import Place
from rules.engine.desk.clock import TimerRanOut
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Flag, How, Input, Record
from rules.engine.log.replay import apply
from rules.engine.play.decisions import Outcome, acting_seat, decide, describe
from rules.engine.play.submissions import Submission
from rules.prose import capitalised, quoted, words
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import LONGEST_CASCADE, Action
from rules.seats import SYSTEM, Seat

Verdict = list[Outcome] | Refused


class Author(NamedTuple):
    recorded_at: datetime
    seat: str | None
    on_behalf_of: str | None
    player: str | None = None


@dataclass(slots=True)
class Change:
    played: Played
    new: Version
    refusal: Refused | None = None  # Why it is flagged.
    passed_over: tuple[Record, ...] | None = None  # What recalculating would have given, where it is kept.


class Rework:
    def __init__(self, moment: Moment, seat: Seat, orders: Orders, seed: bytes) -> None:
        """`seed` rolls whatever was not rolled before."""
        self.moment, self.seat, self.orders, self._seed = moment, seat, orders, seed
        self.log, self._head = moment.log, moment.campaign.seq
        self.changes: list[Change] = []
        self.obstacles = Obstacles(self.log.ruleset, seat)
        self.unreadable = False  # An event that the seat can see could not even be applied.
        self._after_new_dice = False
        self.named = named_actions(self.log, orders, seat)
        self._asked = read_requests(self.log, orders, self.named)

        places = [
            self.named[key].place for key in (*orders.targets, *(each.before for each in orders.insert))
        ]
        if orders.overturn:
            places += overturning.places_changed(self.log, self.named[orders.overturn])
        first = min((place.first for place in places), default=self._head + 1)
        later = played_between(self.log, first, self._head)
        self._restored = overturning.restorations(later, orders.overturn)
        self._exact_before = overturning.exact_before(later, orders.overturn)
        standing = [each for each in later if each.now.events and each.id not in orders.void]
        self._reserved = _stems(event for each in standing for event in each.now.events)
        self._to_come = Counter(self._request(each) for each in standing if each.head.seat is None)
        self._voided = [self.named[key] for key in orders.void]
        self.obstacles.passes_secrets = not all(
            seat.sees(event.audience) for each in later for event in each.versions[0].events
        )
        self._old = self.log.state_at(first - 1)
        self.state = codec_for(self.log.ruleset).copy(self._old)
        self._previous = Place(first=0, last=0)
        try:
            self._run(later)
        except Refused as refused:
            if not self.obstacles.hangs_on_dice(refused):
                raise
            self.obstacles.add(refused.detail)
            self.unreadable = True

    def _run(self, later: list[Played]) -> None:
        follow_up = self.orders.later_actions == "recalculate"
        for played in later:
            anchor = played.place.first
            unprompted = played.head.seat or (played.head.input and played.head.input.type == TimerRanOut.tag)
            if follow_up and unprompted and anchor > self._exact_before:
                self._insert_due(anchor, played.head)
            for number, each in enumerate(self.orders.insert):
                if each.before == played.id:
                    action = self._asked[f"insert.{number}"]
                    self._insert(anchor, played.head, Submission("", action, each.dice, each.on_behalf_of))
                    if follow_up:
                        self._insert_due(anchor, played.head)
            self._revisit(played)
        for number in range(len(self.orders.adjust)):
            self._insert(self._head + 1, None, Submission("", self._asked[f"adjust.{number}"]))
        if not self.unreadable:
            self.obstacles.check(self.state.game, self.moment.campaign.game)
        self._insert_due(self._head + 1, None)  # It would happen at once anyway, so the ruling shows it.

    def _revisit(self, played: Played) -> None:
        old = played.now
        if old.events and played.head.seat is None and played.id not in self.orders.void:
            self._to_come[self._request(played)] -= 1
        if played.id in self.orders.void:
            change = Change(played, self._ruled("voided", ()))
        elif played.id in self.orders.targets:
            change = Change(played, self._amended(played))
        elif played.id in self._restored:
            restored = replace(self._restored[played.id], how="restored", ruling=self.moment.action)
            exact = played.place.first <= self._exact_before
            change = Change(played, restored) if exact else self._recalculated(played, restored)
        elif played.place.first < self._exact_before:
            change = Change(played, old)
        else:
            change = self._recalculated(played, old)
        _fold(self._old, played, old.events)
        self._stand(change, played)

    def _amended(self, played: Played) -> Version:
        orders, head, key = self.orders, played.head, played.id
        assert head.input
        seat, reroll = self._author(head), key in orders.reroll
        if key in orders.amend and seat.side and not self.seat.speaks_for(seat.side):
            raise Forbidden("amend: an umpire with a side cannot change what the other side asked for.")
        action = self._asked[f"amend.{key}"]
        was = head.input
        entered, total = ((), None) if reroll or key in orders.dice else (was.dice, was.total)
        entered = orders.dice.get(key, entered)
        asked = Submission(key, action, entered, None, was.occurred_at, was.hour, total).as_input()
        # Sent by an umpire with no side, the action may have been the other side's all the same.
        seat = self.seat if seat.neutral_umpire and key in orders.amend else seat
        dice = self._dice(self.state, asked, played.now.events, reroll=reroll)
        outcomes = self._decide("The amended action", action, seat, dice)
        how: How = "rerolled" if reroll and key not in orders.amend else "amended"
        return self._ruled(how, self._records(played, outcomes, head, asked))

    def _recalculated(self, played: Played, version: Version) -> Change:
        asked = version.events[0].input if version.events else None
        if asked is None or codec_for(self.log.ruleset).actions[asked.type].of_campaign:
            return Change(played, version)
        verdict, fresh = self._try(self.state, version, asked)
        flag = Flag(code=verdict.code, rule=verdict.rule) if isinstance(verdict, Refused) else None
        same = flag is not None or verdict == [Outcome(e.data, e.dice, e.draws) for e in version.events]
        if same and flag == version.flag:
            return Change(played, version)
        if version is played.now and _alike(verdict, self._try(self._old, version, asked)[0]):
            return Change(played, version)
        ours = replace(version, ruling=self.moment.action, flag=flag)
        if isinstance(verdict, Refused):
            author = self.moment.campaign.seats.get(
                played.head.on_behalf_of or played.head.seat or "", SYSTEM
            )
            return Change(played, replace(ours, how="flagged"), self._as_told(verdict, author))
        if same:
            return Change(played, replace(ours, how="cleared"))
        events = self._records(played, verdict, version.events[0], asked)
        self._note_dice(verdict, fresh)
        if self.orders.recalculates(played.id):
            return Change(played, replace(ours, how="recalculated", events=events))
        _fold(codec_for(self.log.ruleset).copy(self.state), played, events)  # Only to have them described.
        return Change(played, replace(ours, how="cleared") if version.flag else version, passed_over=events)

    def _insert_due(self, anchor: int, beside: Record | None) -> None:
        """What the correction has made due, unless the history has it later anyway."""
        ruleset = self.log.ruleset
        if not self.changes or self.obstacles.told:
            return
        for _ in range(LONGEST_CASCADE):
            action = next(iter(ruleset.due(self.state.game)), None)
            if action is None or action in ruleset.due(self._old.game):
                return
            if self._to_come[repr(action)] > 0:
                return
            self._insert(anchor, beside, Submission("", action), by_system=True)

    def _insert(
        self, anchor: int, beside: Record | None, what: Submission, *, by_system: bool = False
    ) -> None:
        sender = SYSTEM if by_system else self.seat
        seat, title = acting_seat(self.state, sender, what), quoted(capitalised(words(what.action.tag)))
        outcomes = self._decide(title, what.action, seat, self._dice(self.state, what, ()))
        # A later ruling sorts first, so that this comes straight after whatever it follows.
        follows = self._previous.order if self._previous.first == anchor else ()
        place = Place(first=anchor, last=anchor, order=(*follows, -self._head))
        number = 1 + sum(len(change.played.versions[-1].events) == 0 for change in self.changes)
        played = Played(f"{what.action.tag}-{self._head + 1}-{number}", place)
        head = Author(
            recorded_at=beside.recorded_at if beside else self.moment.now,
            seat=None if by_system else sender.name,
            on_behalf_of=None if seat is sender else seat.name,
        )
        events = self._records(played, outcomes, head, what.as_input())
        again = (each for each in self._voided if by_system and self._request(each) == repr(what.action))
        self._stand(Change(played, self._ruled("inserted", events)), next(again, played))

    def _stand(self, change: Change, in_place_of: Played) -> None:
        played, events = change.played, change.new.events
        if change.new is not played.now or change.passed_over is not None:
            if not self.seat.neutral_umpire:
                known = (event for version in in_place_of.versions for event in version.events)
                if self._opened((*events, *(change.passed_over or ()))) - self._opened(known):
                    raise OpensASecret
            self.changes.append(change)
            self._reserved |= _stems(events)
        self._previous = played.place
        in_play = any(self.seat.sees(each.audience) and not each.data.of_campaign for each in events)
        self.obstacles.play_follows_dice |= self._after_new_dice and in_play
        self._after_new_dice = self.obstacles.new_dice
        try:
            _fold(self.state, played, events)
        except (LookupError, ValueError):  # Such as the move of a force that is no longer in the game.
            self._cannot_hold(events[0])

    def _opened(self, events: Iterable[Record]) -> set[str]:
        """The seals, and what would be shown of another side though a correction has left it unsealed."""
        opened = set()
        for event in (each.data for each in events):
            with suppress(LookupError):  # It is about something that is not in this history.
                if not event.opens() and event.side_revealed(self.state.game) not in (None, self.seat.side):
                    opened.add(repr(event))
            opened.update(event.opens())
        return opened

    def _cannot_hold(self, head: Record) -> None:
        if not self.seat.sees(head.audience):
            self.obstacles.add(None)
            return
        which = quoted(head.text or words(head.type))
        advice = "Void it too or, if a choice is now missing before it, insert that."
        self.obstacles.add(
            f"Nor {which}." if self.unreadable else f"The corrected history cannot hold {which}. {advice}"
        )
        self.unreadable = True

    def _decide(self, what: str, action: Action[Any], seat: Seat, dice: RecordedDice) -> list[Outcome]:
        try:
            outcomes = decide(replace(self.moment, campaign=self.state), action, seat, dice)
        except Refused as refused:
            detail = f"{what} would be refused. {self._as_told(refused, seat).detail}"
            raise Refused(refused.code, refused.rule, detail) from None
        self._note_dice(outcomes, dice.fresh)
        return outcomes

    def _as_told(self, refused: Refused, author: Seat) -> Refused:
        """The reason was worded for the action's author, and may tell of that side's secrets."""
        if self.seat.speaks_for(author.side) or refused.code == "wrong_dice":
            return refused
        return Refused(refused.code, refused.rule, "The rules do not allow it then.")

    def _note_dice(self, outcomes: list[Outcome], fresh: set[str]) -> None:
        seen = (each for each in outcomes if self.seat.sees(each.event.audience()))
        made = {roll.label for each in seen for rolls in (each.dice, each.draws) for roll in rolls}
        self.obstacles.new_dice |= bool(made & fresh)

    def _request(self, played: Played) -> str:
        """What a system action asked, in a form that is the same for every version of it."""
        asked = played.head.input
        return repr(asked and codec_for(self.log.ruleset).read_input(asked))

    def _try(self, state: CampaignState[Any], version: Version, asked: Input) -> tuple[Verdict, set[str]]:
        dice = self._dice(state, asked, version.events)
        action = codec_for(self.log.ruleset).read_input(asked)
        try:
            seat = self._author(version.events[0])
            return decide(replace(self.moment, campaign=state), action, seat, dice), dice.fresh
        except Refused as refused:
            return refused, set()

    def _dice(
        self,
        state: CampaignState[Any],
        asked: Input | Submission,
        events: Sequence[Record],
        *,
        reroll: bool = False,
    ) -> RecordedDice:
        voided = [event for each in self._voided for event in each.now.events]
        anew = (label for each in voided if each.action in self.orders.reroll for label in each.labels)
        rerolls = self.moment.campaign.ledger.rerolls | {stem_of(label): rerolled(label) for label in anew}
        ledger = replace(state.ledger, rerolls=rerolls)
        return RecordedDice(
            self._seed, ledger, asked.dice, events, self._reserved, voided, reroll=reroll, total=asked.total
        )

    def _author(self, head: Record) -> Seat:
        name = head.on_behalf_of or head.seat
        return look_up("seat", name, self.state.seats) if name else SYSTEM

    def _records(
        self, played: Played, outcomes: list[Outcome], head: Record | Author, asked: Input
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
                    min(self.state.game.hour, asked.hour or self.state.game.hour),
                    seat=head.seat,
                    player=head.player,
                    on_behalf_of=head.on_behalf_of,
                    input=its_input,
                )
            )
        return tuple(records)

    def _ruled(self, how: How, events: tuple[Record, ...]) -> Version:
        return Version(events, how, ruling=self.moment.action, basis=self.moment.action)


def _fold(state: CampaignState[Any], played: Played, events: Sequence[Record]) -> None:
    for index, event in enumerate(events):
        apply(state, event, played.own_entry(index, event))
        event.text = event.text or describe(event.data, state)


def _alike(one: Verdict, other: Verdict) -> bool:
    if isinstance(one, Refused) and isinstance(other, Refused):
        return one.code == other.code
    return one == other


def _stems(events: Iterable[Record]) -> set[str]:
    return {stem_of(label) for event in events for label in event.labels}
