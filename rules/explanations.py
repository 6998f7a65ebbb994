"""Why a value is what it is: found by watching it in the seat's own view while the history is replayed.

Building a view costs far more than applying an event. So the value is looked at around each event that is
about its subject, and every so often in between; a stretch in which it changed unseen is then gone through
again, event by event.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import ne
from typing import Any, NamedTuple

from pydantic import Field, JsonValue

from rules.campaign import CampaignState, Log
from rules.codec import codec_for
from rules.corrections.replacements import HistoryCorrected, Overlay, Patch
from rules.malformed import Malformed
from rules.prose import listed
from rules.records import FaceDown, Shown, ShownEvent, is_about
from rules.replay import apply
from rules.ruleset import Rule
from rules.seats import Seat
from rules.values import Frozen
from rules.views import view_clock

STRIDE = 50  # Entries between looks.


class Step(Frozen):
    seq: int
    before: JsonValue
    after: JsonValue


class Explanation(Frozen):
    path: str
    value: JsonValue
    seq: int = Field(description="The moment that is explained.")
    since: int = Field(description="The entry from which it is traced: 1, unless the log is very long.")
    initial: JsonValue = Field(description="The value then.")
    steps: list[Step] = Field(description="Each change of the value.")
    events: list[Shown] = Field(
        description="Those that changed it, those that led there, and rulings on them."
    )
    rules: list[Rule]


class Look(NamedTuple):
    value: JsonValue
    subject: JsonValue


class Seen(NamedTuple):
    order: int
    event: ShownEvent
    before: Look
    after: Look


@dataclass(frozen=True)
class Inquiry:
    log: Log
    eyes: Seat
    overlay: Overlay
    start: Callable[[], CampaignState[Any]]  # A state of the caller's own, from which to trace.
    as_known: Callable[[int], CampaignState[Any]]

    def explain(self, path: str, state: CampaignState[Any]) -> Explanation:
        keys = _resolve(path.removeprefix("game."), self._view(state, path.startswith("clock")))
        subject, look, start = ".".join(keys[:2]), partial(self._look, keys), self.start()
        since, initial = start.seq, look(start).value
        seen, blind = self._watch(start, state.seq, subject, look, set())
        if blind:
            seen, _ = self._watch(self.start(), state.seq, subject, look, blind)
        steps = [each for each in seen if each.before.value != each.after.value]
        story = list(self._story(seen, steps))
        events = [*story, *self._rulings(since, subject, look, story)]
        cited = {rule for event in events if isinstance(event, ShownEvent) for rule in event.rules}
        return Explanation(
            path=path,
            value=look(state).value,
            seq=state.seq,
            since=since,
            initial=initial,
            steps=[
                Step(seq=each.event.seq, before=each.before.value, after=each.after.value) for each in steps
            ],
            events=events,
            rules=[rule for rule in self.log.ruleset.citable if rule.id in cited],
        )

    def _watch(
        self,
        state: CampaignState[Any],
        last: int,
        subject: str,
        look: Callable[[Any], Look],
        closely: set[int],
    ) -> tuple[list[Seen], set[int]]:
        """What was seen to happen, and the strides in which the value changed unseen."""
        seen, blind, known, stale = list[Seen](), set(), look(state), False
        stride = state.seq // STRIDE
        for order, (seq, event, own_entry) in enumerate(self._standing(state.seq + 1, last)):
            watched = seq // STRIDE in closely or (
                self.eyes.sees(event.audience) and is_about(event, subject)
            )
            if stale and (watched or seq // STRIDE != stride):
                earlier, known, stale = known, look(state), False
                blind |= {stride} if earlier.value != known.value else set()
            stride = seq // STRIDE
            apply(state, event, own_entry)
            if watched:
                seen.append(Seen(order, event, known, known := look(state)))
            stale = not watched
        return seen, blind | ({stride} if look(state).value != known.value else set())

    def _standing(self, first: int, last: int) -> Iterator[tuple[int, ShownEvent, int | None]]:
        read, untouched = codec_for(self.log.ruleset).read_event, Patch()
        for entry in self.log.between(first, last):
            patch = self.overlay.get(entry.seq, untouched)
            for event, own_entry in patch.around(entry.seq, entry.audience, patch.mark(read(entry))):
                yield entry.seq, event, own_entry

    def _story(self, seen: list[Seen], steps: list[Seen]) -> Iterator[ShownEvent | FaceDown]:
        """Each step, after its action's dice and grounds, among what changed the subject under its rules."""
        visible = [step for step in steps if self.eyes.sees(step.event.audience)]
        rules = {rule for step in visible for rule in step.event.rules}
        end, told = visible[-1].order if visible else 0, list[ShownEvent]()
        for each in seen:
            event, changed = each.event, each.before.value != each.after.value
            if not self.eyes.sees(event.audience):
                if changed:
                    yield FaceDown(seq=event.seq, digest=event.digest, hash=event.hash)
            elif changed or (
                each.order < end and each.before != each.after and rules.intersection(event.rules)
            ):
                for part in (*(self._grounds(event) if changed else ()), event):
                    if part not in told[-20:]:
                        told.append(part)
                        yield part

    def _grounds(self, event: ShownEvent) -> Iterator[ShownEvent]:
        """The earlier events of its action that asked, rolled, or were about the same things."""
        place = event.correction.place if event.correction else self.log.of_action(event.action)[0].seq
        for _, other, _ in self._standing(place, event.seq):
            if other == event:
                return
            bears = other.input or other.labels or set(other.subjects) & set(event.subjects)
            if other.action == event.action and bears and self.eyes.sees(other.audience):
                yield other

    def _rulings(
        self, since: int, subject: str, look: Callable[[Any], Look], told: list[Shown]
    ) -> Iterator[ShownEvent]:
        """Those that changed the value when they were made, or an event of its story."""
        read = codec_for(self.log.ruleset).read_event
        applied = {mark.ruling for patch in self.overlay.values() for mark in patch.all_marks()}
        behind = {
            event.correction.ruling for event in told if isinstance(event, ShownEvent) and event.correction
        }
        for share in map(read, self.log.of_type(HistoryCorrected.tag, since)):
            if share.action in applied and self.eyes.sees(share.audience) and is_about(share, subject):
                ruling = self.log.of_action(share.action)[0]
                around = (look(self.as_known(seq)).value for seq in (ruling.seq - 1, share.data.effective_at))
                if share.action in behind or ne(*around):
                    yield from ([read(ruling)] if self.eyes.sees(ruling.audience) else [])
                    yield share

    def _view(self, state: CampaignState[Any], of_clock: bool) -> dict[str, Any]:
        if of_clock:
            return {"clock": view_clock(state).model_dump(mode="json")}
        return self.log.ruleset.view(state.game, self.eyes).model_dump(mode="json")

    def _look(self, keys: list[str], state: CampaignState[Any]) -> Look:
        nodes: list[Any] = [self._view(state, keys[0] == "clock")]
        for key in keys:
            nodes.append(_children(nodes[-1]).get(key))
        return Look(nodes[-1], nodes[min(2, len(keys))])


def _children(node: Any) -> dict[str, Any]:
    if isinstance(node, list):
        return {str(index): child for index, child in enumerate(node)}
    return node if isinstance(node, dict) else {}


def _resolve(path: str, node: Any) -> list[str]:
    """Keys may have dots of their own, as a unit's name can."""
    children = _children(node)
    fitting = [key for key in children if path == key or path.startswith(f"{key}.")]
    if not fitting:
        known = listed(list(children)[:40])
        raise Malformed.at("path", f"this seat's state has no '{path}' there; it has {known}")
    key = max(fitting, key=len)
    return [key] if key == path else [key, *_resolve(path[len(key) + 1 :], children[key])]
