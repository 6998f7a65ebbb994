"""Watches one value in a seat's own view, through the stretches of the history that can bear on it.

A ruleset can declare what a type of event changes. Those that cannot change the value are never looked at,
and a long run of them is not even read. Of any other type, only the subjects are known. So the value is
looked at around those about its subject, and every so often in between. A stride in which it changed unseen
is gone through again, event by event, and the type of event that changed it is watched from then on.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import JsonValue
from pydantic_core import to_json

from rules.engine.campaign import CampaignState, Log
from rules.engine.corrections.replacements import Overlay
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Fact, Record, ShownEvent, is_about
from rules.engine.log.replay import apply
from rules.seats import Seat

STRIDE, MOST_STRIDES = 50, 300  # Entries between looks, unless that would make more.
LEAP = 200  # Over more entries than this, a stored state is quicker than a replay.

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


def may_change(declared: Iterable[str], keys: Sequence[str], event: Record | None = None) -> bool:
    """Whether this event, or any of its type, can change the value at these keys. See `Ruleset.changes`."""
    return _reaches(tuple(declared), tuple(keys), event is None or is_about(event, ".".join(keys[:2])))


@lru_cache(maxsize=4096)
def _reaches(declared: tuple[str, ...], keys: tuple[str, ...], of_its_subject: bool) -> bool:
    wild = ("*", "$") if of_its_subject else ("*",)
    paths = (zip(path.split("."), keys, strict=False) for path in declared)
    return any(all(part == key or part in wild for part, key in path) for path in paths)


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
    keys: Sequence[str]
    look: Callable[[CampaignState[Any]], Look]
    declared: Mapping[str, Sequence[str]]
    _watched: set[str] = field(default_factory=set)  # Types that changed it unannounced.

    @property
    def subject(self) -> str:
        return ".".join(self.keys[:2])

    def between(self, since: int, last: int) -> tuple[JsonValue, list[Seen]]:
        """The value at `since`, and what was seen to happen after it."""
        state, at, seen = self.state_at(since), since, list[Seen]()
        known = first = self.look(state)
        for start, end in self._strides(since, last):
            if start - at > LEAP:
                state, at = self.state_at(start), start
            some, now = self._watch(state, known, at, end, closely=False)
            if now is None:
                some, now = self._watch(state := self.state_at(at), known, at, end, closely=True)
            if now is None:
                break
            seen += some
            known, at = now, end
        if self.declared and (at < last or self.look(state).value != known.value):
            self.declared = {}  # They are wrong, which `ruleset check` would have said.
            return self.between(since, last)
        return first.value, seen

    def bystanders(self, first: int, last: int) -> Iterator[Seen]:
        """The events about the subject that are declared to leave the value alone."""
        for order, event, _ in standing(self.log, self.overlay, first, last, self._is_named):
            if isinstance(event, ShownEvent) and self._is_about(event) and not self._bears(event):
                touched = may_change(self.declared[event.type], self.keys[:2], event)
                yield Seen(order, event, None, None, touched)

    def _strides(self, since: int, last: int) -> Iterator[tuple[int, int]]:
        """Between them is nothing that can change the value."""
        undeclared = {each.tag for each in codec_for(self.log.ruleset).events} - self.declared.keys()
        places = {*self.log.places_of(undeclared | self._bearing, since + 1, last), *self.overlay, last}
        stride = max(STRIDE, (last - since) // MOST_STRIDES)
        within = sorted(seq for seq in places if since < seq <= last)
        for _, group in groupby(within, lambda seq: (seq - since) // stride):
            some = list(group)
            yield some[0] - 1, some[-1]

    def _watch(
        self, state: CampaignState[Any], known: Look, start: int, end: int, *, closely: bool
    ) -> tuple[list[Seen], Look | None]:
        """With the last look, or None if the value changed unseen."""
        seen = list[Seen]()
        fresh = False  # The last look was at this very state,
        sure = True  # or its value at least holds.
        heads = tuple(f'{{"type":"{tag}"' for tag in self._bearing | self._watched)

        def may_bear(body: str) -> bool:
            return closely or self._is_named(body) or body.startswith(heads)

        for order, event, own_entry in standing(self.log, self.overlay, start + 1, end, may_bear):
            if not (isinstance(event, ShownEvent) and (closely or self._bears(event))):
                apply(state, event, own_entry)
                fresh, sure = False, sure and event.type in self.declared
                continue
            will_do = fresh or (sure and event.type in self.declared and not closely)
            if not will_do and known.value != (known := self.look(state)).value:
                return seen, None
            apply(state, event, own_entry)
            before, known, fresh, sure = known, self.look(state), True, True
            if before.value != known.value and not self._bears(event):
                self._watched.add(event.type)
            seen.append(Seen(order, event, before.value, known.value, before != known))
        return seen, None if not sure and known.value != (known := self.look(state)).value else known

    @property
    def _bearing(self) -> set[str]:
        """The types that are declared able to change the value."""
        return {tag for tag, paths in self.declared.items() if may_change(paths, self.keys)}

    @cached_property
    def _is_named(self) -> Callable[[str], bool]:
        """True of every entry that `_is_about` is, and far quicker."""
        own, whole = to_json(self.subject).decode()[:-1], to_json(self.keys[0]).decode()
        return lambda body: own in body or whole in body

    def _bears(self, event: ShownEvent) -> bool:
        if event.type in self._watched:
            return True
        if event.type in self.declared:
            return may_change(self.declared[event.type], self.keys, event)
        return self._is_about(event)

    def _is_about(self, event: ShownEvent) -> bool:
        """Also if it is about the whole, such as `clock`, of which the subject is a part."""
        about = is_about(event, self.subject) or self.keys[0] in event.subjects
        return about and self.eyes.sees(event.audience)
