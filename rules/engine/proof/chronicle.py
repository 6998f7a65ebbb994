"""A verified export, read as a story. It is all in memory."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from pydantic_core import from_json

from rules.engine.campaign import CampaignState
from rules.engine.corrections.replacements import Patch, is_correction, overlay_of
from rules.engine.desk.seat_changes import SeatReissued
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.records import ShownEvent
from rules.engine.log.replay import apply, replay
from rules.engine.log.verification import Verifier
from rules.engine.proof.fairness import Fairness, fairness_of
from rules.lifecycle import SeatAdded


class Chronicle:
    def __init__(self, verifier: Verifier) -> None:
        self.ruleset, self.found = verifier.ruleset, verifier.found
        lines = map(from_json, filter(str.strip, verifier.lines()))
        self.entries = [
            Entry(line["seq"], from_json(line["body"])["audience"], line["body"], line["hash"])
            for line in lines
            if "body" in line
        ]
        self.logged = [*map(codec_for(self.ruleset).read_event, self.entries)]
        # No state can be had beyond an entry that is face down.
        self.known_to = (self.found.first_face_down or self.found.entries + 1) - 1

    def standing(self) -> Iterator[tuple[int, ShownEvent]]:
        """The events as rulings have left them, each with the entry at which it stands."""
        shares = [entry for entry in self.entries if is_correction(entry.body)]
        # The last share of a correction may be face down, and it is in effect all the same.
        overlay, untouched = overlay_of(self.ruleset, shares, known_to=self.found.entries), Patch()
        last = 0
        for logged in (*self.logged, None):
            for seq in range(last + 1, last := logged.seq if logged else self.found.entries + 1):
                patch = overlay.get(seq, untouched)
                yield from ((seq, event) for event in (*patch.before, *patch.after))
            if logged:
                patch = overlay.get(last, untouched)
                yield from (
                    (last, event) for event, _ in patch.around(last, logged.audience, patch.mark(logged))
                )

    def states(self, stops: Iterable[int]) -> Iterator[CampaignState[Any]]:
        """One state, moved on to each stop in turn, as corrected."""
        known = self.entries[: self.known_to]
        state, overlay = None, overlay_of(self.ruleset, (each for each in known if is_correction(each.body)))
        for stop in stops:
            state = replay(self.ruleset, known[state.seq if state else 0 : stop], state, overlay)
            yield state

    @cached_property
    def cast(self) -> CampaignState[Any]:
        """The last state that can be had, with the seats that came later."""
        (state,) = self.states([self.known_to])
        for event in self.logged[self.known_to :]:
            with suppress(LookupError):
                if isinstance(event.data, SeatAdded | SeatReissued):
                    apply(state, event, None)
        return state

    @property
    def fairness(self) -> Fairness:
        return fairness_of(self.logged, self.cast)
