"""Takes a rework through the log as far as that goes, and further when it has grown."""

from dataclasses import replace
from functools import partial

from rules.engine.corrections.history import History, played_between
from rules.engine.corrections.orders import Orders
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.corrections.rework import Rework
from rules.engine.corrections.scope import Scope
from rules.engine.log.codec import codec_for
from rules.refusals import Refused

COMPARE_EVERY = 32  # Actions.


class Progress:
    def __init__(self, scope: Scope) -> None:
        self.rework = Rework.at_start_of(scope)
        self.refusal: Refused | None = None
        self._done = scope.first - 1  # The last entry that has been taken into account.
        self._stopped = False  # It is refused, or has too many changes.
        self._rejoined = False  # The two histories have come to the same state, so nothing later can differ.

    def follows(self, history: History, orders: Orders) -> bool:
        """Moves it to that present, unless what has been logged meanwhile could have changed it."""
        scope = self.rework.scope
        if orders != scope.orders or history.present.seq < self._done:
            return False
        if any(history.log.of_type(HistoryCorrected.tag, self._done)):
            return False
        return self.rework.move_to(replace(scope, history=history), self._done)

    def advance(self, most_changes: float) -> None:
        rework, history = self.rework, self.rework.scope.history
        first, self._done = self._done + 1, history.present.seq
        if not (rework.obstacles.passes_secrets or history.seat.neutral_umpire):
            passed = history.log.between(first, self._done)
            rework.obstacles.passes_secrets = not all(history.seat.sees(each.audience) for each in passed)
        if self._stopped or self._rejoined:
            return
        self._stopped = True
        try:
            with rework.obstacles.noting_what_hangs_on_dice():
                for number, played in enumerate(played_between(history.log, first, self._done)):
                    rework.fill_in_before(played)
                    rework.revisit(played)
                    if len(rework.changes) > most_changes:
                        return
                    if number % COMPARE_EVERY == 0 and self._has_rejoined(played.place.first):
                        self._rejoined = True
                        break
                self._stopped = False
        except Refused as refused:
            self.refusal = refused

    def finish(self) -> bool:
        """Brings it to the present. Returns whether it could still be carried on."""
        if self.refusal:
            raise self.refusal
        rework, present = self.rework, self.rework.scope.history.present
        if self._stopped:
            return True
        if self._rejoined:
            rework.as_it_stands, rework.corrected = present, codec_for(rework.ruleset).copy(present)
        before = len(rework.changes), rework.obstacles.found
        with rework.obstacles.noting_what_hangs_on_dice():
            rework.adjust()
            rework.obstacles.check(rework.corrected.game, present.game)
            if rework.scope.history.moment.folds_in:
                rework.follow_up()
        return before == (len(rework.changes), rework.obstacles.found)

    def _has_rejoined(self, seq: int) -> bool:
        """Their texts are compared too, for the order of their keys."""
        rework = self.rework
        if seq <= rework.scope.last_named or rework.obstacles.new_dice:
            return False
        text = partial(codec_for(rework.ruleset).snapshots.dump_json, exclude={"ledger", "seals"})
        return rework.corrected == rework.as_it_stands and text(rework.corrected) == text(rework.as_it_stands)
