"""Turns an action, and all that it sets off, into entries for the log."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain
from typing import Any

from rules.dice import Dice
from rules.engine.campaign import CORRECTED, CampaignState, Log, Moment, Workings
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.desk import clock, duties
from rules.engine.desk.founding import CampaignCreated
from rules.engine.log.chain import Entry, digest_of, link
from rules.engine.log.codec import write_body
from rules.engine.log.records import Input, Opened, Record
from rules.engine.log.replay import apply
from rules.engine.play.decisions import (
    Outcome,
    acting_seat,
    decide,
    describe,
    hour_of,
    require_costs_accepted,
)
from rules.engine.play.submissions import Submission
from rules.refusals import Forbidden, Refused
from rules.ruleset import LONGEST_CASCADE, Action, Event
from rules.seats import EVERYONE, SYSTEM, Seat


@dataclass
class Referee:
    """One transaction's work on a state of its own. A refusal leaves the state and the entries untouched."""

    log: Log
    state: CampaignState[Any]
    seed: bytes
    now: datetime
    salt: Callable[[], str]
    waiting: bool = False  # For an umpire's word after a restore.
    written: list[tuple[Entry, Record]] = field(default_factory=list)
    workings: Workings = field(default_factory=dict)
    reached_back_to: int | None = None  # The earliest entry that a correction changed.

    def create(self, created: CampaignCreated, secrets: Sequence[Event[Any]]) -> None:
        for event in (created, *secrets):
            self._write(Outcome(event), "setup", 0)
        self.run_due()

    def submit(self, sender: Seat, submission: Submission) -> None:
        if sender is not SYSTEM and self.state.seats.get(sender.name) != sender:
            raise Forbidden("This seat is no longer in the game.")
        self._run(submission, sender)
        self.run_due()

    def by_system(self, action: Action[Any]) -> None:
        self.submit(SYSTEM, self._by_system(action))

    def ring(self, hour: int) -> None:
        self.by_system(clock.TimerRanOut(hour=max(1, hour)))

    def catch_up(self) -> None:
        """Do what time has made due, so that no action comes between a sitting's end and its pause."""
        if clock.was_set_back(self.state, self.now):
            self.by_system(clock.FollowTime())
        if next(self._duties(), None):
            self.run_due()

    def _run(self, submission: Submission, sender: Seat) -> None:
        seat, hour = acting_seat(self.state, sender, submission), hour_of(self.state, submission)
        outcomes = self._decide(submission, seat)
        if (faces := submission.rolled_before) and faces != _faces_shown(outcomes, sender):
            # Its label has gone to another roll. The table played these faces, so they stand, as entered.
            entered = replace(submission, dice=faces, total=None)
            with suppress(Refused):
                submission, outcomes = entered, self._decide(entered, seat)
        require_costs_accepted(self.state, submission, outcomes)
        for number, outcome in enumerate(outcomes):
            self._write(outcome, submission.id, hour, sender, seat, None if number else submission.as_input())
        if shares := [each.event for each in outcomes if isinstance(each.event, HistoryCorrected)]:
            places = (part.place.first for share in shares for part in share.replacements)
            self._correct(min(places, default=None), len(outcomes))
        for outcome in outcomes:
            if isinstance(outcome.event, clock.BellRang):
                for tick in self.log.ruleset.ticks(outcome.event.hour):
                    self._run(self._by_system(tick), SYSTEM)

    def _decide(self, submission: Submission, seat: Seat) -> list[Outcome]:
        moment = Moment(self.state, self.now, self.seed, self.log, submission.id, self.workings)
        dice = Dice(self.seed, self.state.ledger, submission.dice, submission.total)
        return decide(moment, submission.action, seat, dice)

    def _correct(self, first: int | None, written: int) -> None:
        """The last few entries are a correction's, and follow the present as its plan has made it."""
        was, state = self.state, self.workings.pop(CORRECTED)
        if first is None:
            return
        for entry, record in self.written[-written:]:
            apply(state, record, entry.seq)
        state.seq, state.hash, state.recorded_at = was.seq, was.hash, was.recorded_at
        self.state, self.reached_back_to = state, first

    def run_due(self) -> None:
        for _ in range(LONGEST_CASCADE + len(self.state.desk.letters)):
            action = next(chain(self._duties(), self.log.ruleset.due(self.state.game)), None)
            if action is None or self.state.ended:
                return
            self._run(self._by_system(action), SYSTEM)
        raise RuntimeError(f"{self.log.ruleset.name} never runs out of system actions.")

    def _duties(self) -> Iterator[Action[Any]]:
        return duties.due(self.state, self.now, waiting=self.waiting)

    def _by_system(self, action: Action[Any]) -> Submission:
        """Its ID is not a UUID, so no client can take it."""
        return Submission(f"{action.tag}-{self.state.seq + 1}", action)

    def _write(
        self,
        outcome: Outcome,
        action: str,
        hour: int,
        sender: Seat = SYSTEM,
        seat: Seat = SYSTEM,
        asked: Input | None = None,
    ) -> None:
        state, event, seq = self.state, outcome.event, self.state.seq + 1
        record = outcome.record(
            action,
            self.now,
            hour,
            seat=None if sender is SYSTEM else sender.name,
            player=state.players.get(sender.name),
            on_behalf_of=None if seat is sender else seat.name,
            input=asked,
            opened=tuple(self._open(state.seals[seal]) for seal in event.opens()),
        )
        previous, state.hash = state.hash, ""  # Until it is whole again, it belongs to no log.
        apply(state, record, seq)
        record.text = describe(event, state)
        body = write_body(record, self.salt())
        state.hash = link(previous, seq, record.audience == EVERYONE, digest_of(body))
        state.seq, state.recorded_at = seq, self.now
        self.written.append((Entry(seq, record.audience, body, state.hash), record))

    def _open(self, seq: int) -> Opened:
        fresh = [entry for entry, _ in self.written if entry.seq == seq]
        (entry,) = fresh or self.log.between(seq, seq)
        return Opened(seq=seq, body=entry.body)


def _faces_shown(outcomes: list[Outcome], seat: Seat) -> tuple[int, ...]:
    seen = (each for each in outcomes if seat.sees(each.event.audience()))
    return tuple(face for each in seen for roll in each.dice for face in roll.faces)
