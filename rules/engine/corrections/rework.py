"""The steps that carry a correction's orders through the later history, on states of their own.

Two states run side by side, one as the history stands and one as corrected. A later action is affected only
if it is decided differently on them, so what an earlier ruling kept stays kept.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self

from rules.engine.campaign import CampaignState
from rules.engine.corrections.foresight import Foresight
from rules.engine.corrections.history import Change, Played, Version
from rules.engine.corrections.obstacles import Obstacles, OpensASecret
from rules.engine.corrections.overturning import restoration
from rules.engine.corrections.redeciding import Author, Redecider, Verdict, author_of, records_of
from rules.engine.corrections.replacements import Place
from rules.engine.corrections.scope import Scope
from rules.engine.desk.clock import TimerRanOut
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Flag, How, Record
from rules.engine.log.replay import apply
from rules.engine.play.decisions import Outcome, acting_seat, describe
from rules.engine.play.submissions import Submission
from rules.prose import capitalised, quoted, words
from rules.refusals import CannotApply, Forbidden, Refused
from rules.ruleset import LONGEST_CASCADE, Ruleset
from rules.seats import SYSTEM, Seat


@dataclass
class Rework:
    ruleset: Ruleset[Any]
    seat: Seat
    as_it_stands: CampaignState[Any]
    corrected: CampaignState[Any]
    redecider: Redecider
    obstacles: Obstacles
    changes: list[Change] = field(default_factory=list)
    previous: Place | None = None

    @classmethod
    def at_start_of(cls, scope: Scope) -> Self:
        log, seat = scope.history.log, scope.history.seat
        start, redecider = log.state_at(scope.first - 1), Redecider(Foresight(scope))
        corrected = codec_for(log.ruleset).copy(start)
        return cls(log.ruleset, seat, start, corrected, redecider, Obstacles(log.ruleset, seat))

    @property
    def scope(self) -> Scope:
        return self.redecider.scope

    def move_to(self, scope: Scope, was: int) -> bool:
        """To a present after entry `was`, if it still holds. What it inserts is numbered by the present."""

        def moved(place: Place) -> Place:
            order = tuple(-scope.history.present.seq if each == -was else each for each in place.order)
            return place.model_copy(update={"order": order})

        for change in self.changes:
            if (played := change.played).place.order[-1:] == (-was,):
                tag, _, number = played.id.rsplit("-", 2)
                played.id, played.place = (
                    f"{tag}-{scope.history.present.seq + 1}-{number}",
                    moved(played.place),
                )
                for event in change.new.events:
                    event.action = played.id
        self.previous = self.previous and moved(self.previous)
        return self.redecider.foresight.holds_in(scope)

    def fill_in_before(self, played: Played) -> None:
        """What the orders insert before this action, and what the correction has made due by then."""
        orders, head = self.scope.orders, played.head
        follows_up = orders.later_actions == "recalculate"
        unprompted = head.seat or (head.input and head.input.type == TimerRanOut.tag)
        if follows_up and unprompted and played.place.first > self.scope.exact_before:
            self.follow_up(played)
        for number, each in enumerate(orders.insert):
            if each.before == played.id:
                action = self.scope.asked[f"insert.{number}"]
                self._insert(played, self.seat, Submission("", action, each.dice, each.on_behalf_of))
                if follows_up:
                    self.follow_up(played)

    def revisit(self, played: Played) -> None:
        """Void, amend, restore, recalculate or keep one action, and play it on both states."""
        scope, old = self.scope, played.now
        if played.id in scope.orders.void:
            change = Change(played, self._ruled("voided", ()))
        elif played.id in scope.named and played.id in scope.orders.targets:
            change = Change(played, self._amended(played))
        elif before := restoration(played, scope.orders.overturn):
            restored = replace(before, how="restored", ruling=scope.history.moment.action)
            exact = played.place.first <= scope.exact_before
            change = Change(played, restored) if exact else self._recalculated(played, restored)
        elif played.place.first < scope.exact_before:
            change = Change(played, old)
        else:
            change = self._recalculated(played, old)
        self._play(self.as_it_stands, played, old.events)
        self._stand(change, played)

    def adjust(self) -> None:
        """Set the values that the orders lay down from now on."""
        for number in range(len(self.scope.orders.adjust)):
            self._insert(None, self.seat, Submission("", self.scope.asked[f"adjust.{number}"]))

    def follow_up(self, before: Played | None = None) -> None:
        """Insert what the correction has made due, unless the history has it later anyway.

        At the end it would happen at once, so the ruling shows it.
        """
        if not self.changes or self.obstacles.told:
            return
        for _ in range(LONGEST_CASCADE):
            action = next(iter(self.ruleset.due(self.corrected.game)), None)
            if action is None or action in self.ruleset.due(self.as_it_stands.game):
                return
            if self.redecider.foresight.has_request(repr(action), before):
                return
            self._insert(before, SYSTEM, Submission("", action))

    def _amended(self, played: Played) -> Version:
        orders, head, key = self.scope.orders, played.head, played.id
        assert head.input
        seat, reroll = author_of(head, self.corrected), key in orders.reroll
        if key in orders.amend and seat.side and not self.seat.speaks_for(seat.side):
            raise Forbidden("amend: an umpire with a side cannot change what the other side asked for.")
        action, was = self.scope.asked[f"amend.{key}"], head.input
        entered, total = ((), None) if reroll or key in orders.dice else (was.dice, was.total)
        entered = orders.dice.get(key, entered)
        asked = Submission(key, action, entered, None, was.occurred_at, was.hour, total).as_input()
        # Sent by an umpire with no side, the action may have been the other side's all the same.
        seat = self.seat if seat.neutral_umpire and self.seat.side and key in orders.amend else seat
        verdict = self.redecider.decide(self.corrected, action, seat, asked, played.now.events, reroll=reroll)
        outcomes = self._required("The amended action", verdict, seat)
        how: How = "rerolled" if reroll and key not in orders.amend else "amended"
        return self._ruled(how, records_of(played, outcomes, head, asked, self.corrected.game.hour))

    def _recalculated(self, played: Played, version: Version) -> Change:
        history, asked = self.scope.history, version.events[0].input if version.events else None
        if asked is None or codec_for(self.ruleset).actions[asked.type].of_campaign:
            return Change(played, version)
        verdict = self.redecider.as_logged(self.corrected, version, asked)
        flag = Flag(code=verdict.refusal.code, rule=verdict.refusal.rule) if verdict.refusal else None
        same = flag or verdict.outcomes == [Outcome(e.data, e.dice, e.draws) for e in version.events]
        if same and flag == version.flag:
            return Change(played, version)
        if version is played.now and verdict.is_like(
            self.redecider.as_logged(self.as_it_stands, version, asked)
        ):
            return Change(played, version)
        ours = replace(version, ruling=history.moment.action, flag=flag)
        if verdict.refusal:
            author = history.present.seats.get(played.head.on_behalf_of or played.head.seat or "", SYSTEM)
            return Change(played, replace(ours, how="flagged"), self._as_told(verdict.refusal, author))
        if same:
            return Change(played, replace(ours, how="cleared"))
        self._note_dice(verdict)
        events = records_of(played, verdict.outcomes, version.events[0], asked, self.corrected.game.hour)
        if self.scope.orders.recalculates(played.id):
            return Change(played, replace(ours, how="recalculated", events=events))
        self._play(codec_for(self.ruleset).copy(self.corrected), played, events)  # To have them described.
        return Change(played, replace(ours, how="cleared") if version.flag else version, passed_over=events)

    def _insert(self, before: Played | None, sender: Seat, what: Submission) -> None:
        history, asked = self.scope.history, what.as_input()
        head, seat = history.present.seq, acting_seat(self.corrected, sender, what)
        verdict = self.redecider.decide(self.corrected, what.action, seat, asked)
        outcomes = self._required(quoted(capitalised(words(what.action.tag))), verdict, seat)
        anchor = before.place.first if before else head + 1
        # A later ruling sorts first, so that this comes straight after whatever it follows.
        follows = self.previous.order if self.previous and self.previous.first == anchor else ()
        place = Place(first=anchor, last=anchor, order=(*follows, -head))
        number = 1 + sum(not change.played.now.events for change in self.changes)
        played = Played(f"{what.action.tag}-{head + 1}-{number}", place)
        author = Author(
            recorded_at=before.head.recorded_at if before else history.moment.now,
            seat=None if sender is SYSTEM else sender.name,
            on_behalf_of=None if seat is sender else seat.name,
        )
        events = records_of(played, outcomes, author, asked, self.corrected.game.hour)
        voided = self.scope.voided if sender is SYSTEM else ()
        again = (each for each in voided if self.redecider.foresight.request_of(each) == repr(what.action))
        self._stand(Change(played, self._ruled("inserted", events)), next(again, played))

    def _stand(self, change: Change, in_place_of: Played) -> None:
        played, events = change.played, change.new.events
        if change.new is not played.now or change.passed_over is not None:
            if not self.seat.neutral_umpire:
                known = (event for version in in_place_of.versions for event in version.events)
                if self._opened(chain(events, change.passed_over or ())) - self._opened(known):
                    raise OpensASecret
            self.changes.append(change)
            self.redecider.reserve(events)
        self.previous = played.place
        self.obstacles.note_play(events)
        try:
            self._play(self.corrected, played, events)
        except CannotApply:  # Such as the move of a force that is no longer in the game.
            self.obstacles.cannot_hold(events[0])

    def _play(self, state: CampaignState[Any], played: Played, events: Sequence[Record]) -> None:
        for index, event in enumerate(events):
            try:
                apply(state, event, played.own_entry(index, event))
            except self.ruleset.cannot_apply as error:
                raise CannotApply(event.type) from error
            event.text = event.text or describe(event.data, state)

    def _opened(self, events: Iterable[Record]) -> set[str]:
        """The seals, and what would be shown of another side though a correction has left it unsealed."""
        opened = set()
        for event in (each.data for each in events):
            with suppress(*self.ruleset.cannot_apply):  # It is about something that is not in this history.
                if not event.opens() and event.side_revealed(self.corrected.game) not in (
                    None,
                    self.seat.side,
                ):
                    opened.add(repr(event))
            opened.update(event.opens())
        return opened

    def _required(self, what: str, verdict: Verdict, author: Seat) -> list[Outcome]:
        """The orders ask for this action, so they are refused with it."""
        if refused := verdict.refusal:
            detail = f"{what} would be refused. {self._as_told(refused, author).detail}"
            raise Refused(refused.code, refused.rule, detail)
        self._note_dice(verdict)
        return verdict.outcomes

    def _as_told(self, refused: Refused, author: Seat) -> Refused:
        """The reason was worded for the action's author, and may tell of secrets that only the author has."""
        own_side = self.seat.speaks_for(author.side) and not self.ruleset.seats_keep_secrets
        if self.seat.neutral_umpire or own_side or author == self.seat or refused.code == "wrong_dice":
            return refused
        return Refused(refused.code, refused.rule, "The rules do not allow it then.")

    def _note_dice(self, verdict: Verdict) -> None:
        seen = (each for each in verdict.outcomes if self.seat.sees(each.event.audience()))
        made = {roll.label for each in seen for rolls in (each.dice, each.draws) for roll in rolls}
        self.obstacles.new_dice |= bool(made & verdict.fresh)

    def _ruled(self, how: How, events: tuple[Record, ...]) -> Version:
        ruling = self.scope.history.moment.action
        return Version(events, how, ruling=ruling, basis=ruling)
