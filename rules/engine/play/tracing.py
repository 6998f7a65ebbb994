"""Watches one value in a seat's own view while a stretch of the history is replayed.

Building a view costs a hundred times more than applying an event. So the value is looked at only around the
events that can bear on it, and every so often in between. A stride in which it changed unseen is gone through
again, event by event, and the type of event that changed it is watched from then on.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import JsonValue
from pydantic_core import to_json

from rules.engine.campaign import CampaignState, Log
from rules.engine.corrections.replacements import Overlay
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Fact, ShownEvent, is_about
from rules.engine.log.replay import apply
from rules.seats import Seat

STRIDE, MOST_STRIDES = 50, 300  # Entries between looks, unless that would make more.
TRUSTED_AFTER = 3  # So often the very same event has left the very same value alone. It is then let pass.

Order = tuple[int, int]  # An entry, and the number of the event among those that stand there.


class Look(NamedTuple):
    value: JsonValue
    subject: JsonValue


class Seen(NamedTuple):
    order: Order
    event: ShownEvent
    before: JsonValue
    after: JsonValue
    touched: bool  # It changed something of the subject.


def standing(
    log: Log, overlay: Overlay, first: int, last: int, in_full: Callable[[str], bool] = lambda body: True
) -> Iterator[tuple[Order, Fact, int | None]]:
    """Each event of the corrected history, with its entry if it has its own. Most are read only as facts."""
    codec = codec_for(log.ruleset)
    for entry in log.between(first, last):
        if patch := overlay.get(entry.seq):
            around = patch.around(entry.seq, entry.audience, patch.mark(codec.read_event(entry)))
            yield from (((entry.seq, number), *each) for number, each in enumerate(around))
        else:
            event = codec.read_event(entry) if in_full(entry.body) else codec.read_fact(entry.body)
            yield (entry.seq, 0), event, entry.seq


@dataclass
class Tracer:
    log: Log
    eyes: Seat
    overlay: Overlay
    state_at: Callable[[int], CampaignState[Any]]  # The caller's own.
    subject: str
    look: Callable[[CampaignState[Any]], Look]
    _bearing: set[str] = field(
        default_factory=set
    )  # Types that change it, though they are about other things.
    _harmless: Counter[bytes] = field(default_factory=Counter)
    _touching: set[bytes] = field(default_factory=set)

    def between(self, since: int, last: int) -> tuple[JsonValue, list[Seen]]:
        """The value at `since`, and what was seen to happen after it."""
        state, seen, stride = self.state_at(since), list[Seen](), max(STRIDE, (last - since) // MOST_STRIDES)
        known = first = self.look(state)
        for start in range(since, last, stride):
            end = min(last, start + stride)
            some, now = self._watch(state, known, start, end, closely=False)
            if now is None:
                some, now = self._watch(state := self.state_at(start), known, start, end, closely=True)
            assert now is not None
            seen += some
            known = now
        return first.value, seen

    def _watch(
        self, state: CampaignState[Any], known: Look, start: int, end: int, *, closely: bool
    ) -> tuple[list[Seen], Look | None]:
        """With the last look, or None if the value changed unseen."""
        seen, stale, named = list[Seen](), False, to_json(self.subject).decode()[:-1]
        heads = tuple(f'{{"type":"{tag}"' for tag in self._bearing)

        def may_bear(body: str) -> bool:
            return closely or named in body or body.startswith(heads)

        for order, event, own_entry in standing(self.log, self.overlay, start + 1, end, may_bear):
            key, about = b"", isinstance(event, ShownEvent) and self._is_about(event)
            if isinstance(event, ShownEvent) and (closely or about or event.type in self._bearing):
                key = to_json((event.type, event.data, known.value), exclude={1: {"hour", "turn"}})
                if not closely and self._harmless[key] >= TRUSTED_AFTER:
                    seen += [Seen(order, event, known.value, known.value, key in self._touching)] * about
                    key = b""
            if key and stale and known.value != (known := self.look(state)).value:
                return seen, None
            apply(state, event, own_entry)
            stale = not key
            if key and isinstance(event, ShownEvent):
                before, known = known, self.look(state)
                self._learn(key, event, before, known)
                seen.append(Seen(order, event, before.value, known.value, before != known))
        return seen, None if stale and known.value != (known := self.look(state)).value else known

    def _is_about(self, event: ShownEvent) -> bool:
        return self.eyes.sees(event.audience) and is_about(event, self.subject)

    def _learn(self, key: bytes, event: ShownEvent, before: Look, after: Look) -> None:
        if before.value == after.value:
            self._harmless[key] += 1
            self._touching.update([key] * (before != after))
        else:
            self._harmless[key] = -(2**62)  # For good.
            self._bearing.update([event.type] * (not self._is_about(event)))
