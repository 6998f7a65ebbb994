"""Decides every action of a log again, from its logged input and dice. docs/verifying.md has more.

The state only ever takes the logged events, as in a replay. The rules are asked what they give on it.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import Any

from rules.dice import Dice, LoggedSeed
from rules.engine.campaign import CampaignState, Moment
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.corrections.rulings import IssueRuling, RulingIssued
from rules.engine.desk import clock, duties, provenance, recovery
from rules.engine.desk.founding import CampaignCreated
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.findings import Unsound
from rules.engine.log.listed import ListedLog
from rules.engine.log.records import Input, Record, ShownEvent
from rules.engine.log.releases import FIRST, is_before
from rules.engine.log.replay import apply
from rules.engine.play.decisions import acting_seat, decide, describe, hour_of
from rules.engine.play.submissions import Submission
from rules.engine.proof.comparing import Difference, carried_by, difference, told
from rules.engine.proof.doings import doing_of
from rules.prose import quoted
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Ruleset
from rules.seats import SYSTEM

# No action sets these off. They are the server's word about the world outside the game.
UNPROMPTED = (
    *(clock.TimerRanOut, clock.FollowTime, provenance.NoteRelease, provenance.NoteFork, provenance.BeginFork),
    *(recovery.NoteRestore, recovery.AwaitRecovery, recovery.EndRecovery, recovery.FollowLostClock),
)
CANNOT_BE_READ = (LookupError, ValueError, TypeError, AttributeError)


@dataclass
class Rehearing:
    """`release` is the one whose rules these are."""

    ruleset: Ruleset[Any]
    release: str
    seed: bytes = b""  # If it has been published.
    actions: int = 0
    checked_to: int = 0
    releases: list[str] = field(default_factory=list)
    doings: list[str] = field(default_factory=list)  # The umpires' own.
    unsettled: list[str] = field(default_factory=list)
    reworded: list[str] = field(default_factory=list)  # Another release's sentences that are not ours.

    def __post_init__(self) -> None:
        self._entries: list[Entry] = []
        self._log, self._ticks = ListedLog(self.ruleset, self._entries), deque[Action[Any]]()
        self._state: CampaignState[Any]
        self._recovering = False
        self._waiting = False  # From a restore until an umpire has recovered or played on.

    def hear(self, entries: Iterable[Entry], *, whole: bool) -> None:
        """Raises Unsound. Unless they are the `whole` log, the last action may go on after them."""
        read = codec_for(self.ruleset).read_event
        groups = groupby(((entry, read(entry)) for entry in entries), key=lambda pair: pair[1].action)
        try:
            for action, is_last in _marking_the_last([*group] for _, group in groups):
                self._hear(action, may_go_on=is_last and not whole)
            if whole and (owed := self._owed()):
                self._left_out(owed, None)
        except CANNOT_BE_READ:
            raise Unsound(f"Entry {self.checked_to + 1}: its action cannot be decided again.") from None

    def _hear(self, action: list[tuple[Entry, ShownEvent]], *, may_go_on: bool) -> None:
        logged, head = [event for _, event in action], action[0][1]
        if head.seq == 1:
            self._begin(head)
        found, words = (None, "") if head.seq == 1 else self._difference(logged, may_go_on=may_go_on)
        worded_by_us = self._decided_by == self.release
        for entry, event in action:
            if found and found.seq == entry.seq:  # Only now, since a sentence before it may be false too.
                self._differs(found, words)
            self._take(entry, event, worded_by_us=worded_by_us)
        if found and found.seq > self.checked_to:
            self._differs(found, words)
        if not may_go_on and any(isinstance(each.data, HistoryCorrected) for each in logged):
            self._state = self._log.state_at(self.checked_to)
        if isinstance(head.data, RulingIssued):
            self.doings += doing_of(logged)

    def _difference(self, logged: list[ShownEvent], *, may_go_on: bool) -> tuple[Difference | None, str]:
        if (head := logged[0]).input is None:
            raise Unsound(f"Entry {head.seq}: no action asked for {quoted(head.text)}.")
        self._require_its_turn(head, asked := codec_for(self.ruleset).read_input(head.input))
        self.actions += 1
        # A fork has another first entry than the one that its parent's players could quote.
        quotes_the_parent = head.seq <= self._state.inherited and head.input.data.get("action") == "setup"
        exact = self._decided_by == self.release and not quotes_the_parent
        for folds_in in (True, False) if self._decided_by == FIRST else (True,):
            given = self._given(head, head.input, asked, logged, folds_in=folds_in)
            if not (found := difference(self._log, logged, given, exact=exact, may_go_on=may_go_on)):
                return None, ""
        assert found
        return found, told(found, given, self._state, self.ruleset)

    def _begin(self, head: ShownEvent) -> None:
        created: CampaignCreated = head.data
        self._state = created.opening_state(self.ruleset, head.recorded_at)
        self.releases.append(self._decided_by)

    @property
    def _decided_by(self) -> str:
        return self._state.release or FIRST

    def _owed(self) -> Action[Any] | None:
        """What the last action has set off, as `Referee` finds it."""
        state = self._state
        due = chain(
            self._ticks,
            duties.due(state, state.recorded_at, waiting=self._waiting),
            self.ruleset.due(state.game),
        )
        return None if state.ended else next(due, None)

    def _require_its_turn(self, head: ShownEvent, asked: Action[Any]) -> None:
        state, by_system = self._state, head.seat is None
        if self._log.of_action(head.action) or (by_system and head.action != f"{asked.tag}-{head.seq}"):
            raise Unsound(f"Entry {head.seq}: its action's ID is not its own.")
        on_duty = by_system and asked == next(duties.due(state, head.recorded_at), None)
        if on_duty and self._waiting and not self._ticks:  # It need not have come, but then it goes first.
            return
        if owed := self._owed():
            if not (by_system and asked == owed):
                self._left_out(owed, head)
            if self._ticks:
                self._ticks.popleft()
        elif not by_system:
            if not asked.sendable():
                raise Unsound(f"Entry {head.seq}: no seat can send what gave {quoted(head.text)}.")
        elif not on_duty and not self._may_come(asked, head):
            found = Difference(head.seq, head, None, "nothing had made it due")
            self._differs(found, told(found, [], state, self.ruleset))

    def _may_come(self, asked: Action[Any], head: ShownEvent) -> bool:
        match asked:
            case recovery.FollowLostClock() | recovery.EndRecovery():
                return self._recovering
            case clock.FollowTime():
                return clock.was_set_back(self._state, head.recorded_at)
            case provenance.NoteRelease():
                return is_before(self._decided_by, asked.release)
            case provenance.BeginFork():
                return head.seq <= self._state.inherited + 1
        return isinstance(asked, UNPROMPTED)

    def _left_out(self, owed: Action[Any], head: ShownEvent | None) -> None:
        seq, asked = self.checked_to + 1, Submission("", owed).as_input()
        when: dict[str, Any] = {"action": f"{owed.tag}-{seq}", "recorded_at": self._state.recorded_at}
        at = Record.model_construct(**when)
        given = self._given(at, asked, owed, [])
        first = given if isinstance(given, Refused) else given[0]
        found = Difference(seq, head, first, "what had become due is left out")
        self._differs(found, told(found, given, self._state, self.ruleset))

    def _given(
        self,
        head: Record,
        asked: Input,
        action: Action[Any],
        logged: list[ShownEvent],
        *,
        folds_in: bool = True,
    ) -> list[Record] | Refused:
        state = self._state
        if isinstance(action, IssueRuling):  # Its digest is keyed with the seed, and decides nothing.
            action = action.model_copy(update={"preview": None})
        tap = Submission(head.action, action, asked.dice, head.on_behalf_of, None, asked.hour, asked.total)
        own = self.seed if self.checked_to >= self._state.inherited else b""
        events = [each for event in logged for each in (event, *carried_by(self._log, event))]
        seed = LoggedSeed(own, chain(*(each.dice for each in events), *(each.draws for each in events)))
        try:
            sender = look_up("seat", head.seat, state.seats) if head.seat else SYSTEM
            # A recovery may enter the dice that a player has seen, whatever the settings.
            seat = acting_seat(state, sender, replace(tap, dice=(), total=None) if self._recovering else tap)
            moment = Moment(state, head.recorded_at, seed, self._log, tap.id, folds_in=folds_in)
            hour = hour_of(state, tap)
            outcomes = decide(moment, action, seat, Dice(seed, state.ledger, asked.dice, asked.total))
        except Refused as refused:
            return refused
        by = {"seat": head.seat, "player": state.players.get(sender.name), "on_behalf_of": head.on_behalf_of}
        return [
            each.record(tap.id, head.recorded_at, hour, **by, input=None if number else asked)
            for number, each in enumerate(outcomes)
        ]

    def _take(self, entry: Entry, event: ShownEvent, *, worded_by_us: bool) -> None:
        state, data = self._state, event.data
        if worded_by_us and [each.seq for each in event.opened] != [
            state.seals[each] for each in data.opens()
        ]:
            raise Unsound(f"Entry {entry.seq}: it does not open the secrets that stood.")
        apply(state, event, entry.seq)
        if (text := describe(data, state)) != event.text:
            line = f"Entry {entry.seq}: the log says {quoted(event.text)}, but it means {quoted(text)}."
            if worded_by_us:
                raise Unsound(line)
            self.reworded.append(line)
        state.seq, state.hash, state.recorded_at = entry.seq, entry.hash, event.recorded_at
        self._entries.append(entry)
        self.checked_to = entry.seq
        self._follow_restores(event)
        if isinstance(data, clock.BellRang):
            self._ticks.extendleft(reversed([*self.ruleset.ticks(data.hour)]))
        elif self._decided_by != self.releases[-1]:
            self.releases.append(self._decided_by)

    def _follow_restores(self, event: ShownEvent) -> None:
        match event.data:
            case recovery.CampaignRestored():
                self._waiting = True
            case recovery.RecoveryBegan():
                self._recovering = True
            case recovery.RecoveryEnded():
                self._recovering = self._waiting = False
            case _ if (sender := self._state.seats.get(event.seat or "")) and sender.neutral_umpire:
                self._waiting &= self._recovering

    def _differs(self, found: Difference, words: str) -> None:
        """Raises, unless it is under a rule that has been corrected since."""
        then = self._decided_by
        if is_before(self.release, then):
            raise Unsound(f"{words} Release {then} decided it, so upgrade Watchkeeper and verify it again.")
        corrected = {rule for rule, at in self.ruleset.corrected_in.items() if is_before(then, at)}
        if not (rules := sorted(corrected & found.rules)):
            raise Unsound(words)
        self.unsettled.append(
            f"{words} {rules[0]} was corrected in release {self.ruleset.corrected_in[rules[0]]}, so only the "
            f"verifier of release {then}, which decided it, can settle this."
        )


def _marking_the_last(items: Iterator[Any]) -> Iterator[tuple[Any, bool]]:
    item = next(items, None)
    while item is not None:
        following = next(items, None)
        yield item, following is None
        item = following
