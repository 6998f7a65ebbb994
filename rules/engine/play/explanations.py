"""Why a value is what it is: found by watching it in the seat's own view while the history is replayed.

Building a view costs far more than applying an event. So the value is looked at around each event that is
about its subject, and every so often in between; a stretch in which it changed unseen is then gone through
again, event by event. What an event only set off, as the end of a turn does a jamming, is found by `causes`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from pydantic import Field, JsonValue

from rules.engine.campaign import CampaignState, Log
from rules.engine.corrections.replacements import HistoryCorrected, Overlay, Patch
from rules.engine.desk.house_rules import citable
from rules.engine.log.codec import codec_for
from rules.engine.log.records import FaceDown, Shown, ShownEvent, is_about
from rules.engine.log.replay import apply
from rules.engine.play.causes import causes
from rules.engine.play.views import view_clock
from rules.malformed import Malformed
from rules.names import Names
from rules.prose import listed
from rules.ruleset import Rule
from rules.seats import Seat
from rules.values import Frozen

STRIDE = 50  # Entries between looks.
STEPS_FOLLOWED, SUSPECTS = (
    5,
    12,
)  # The causes of the last few steps are looked for, among this many events each.


class Step(Frozen):
    seq: int
    before: JsonValue
    after: JsonValue


class Explanation(Frozen):
    path: str
    name: str = Field(description="Such as `Brigade Nord: command modifier`.")
    value: JsonValue
    workings: list[str] = Field(description="If it is worked out: its formula, then with the numbers in.")
    seq: int = Field(description="The moment that is explained.")
    since: int = Field(description="The entry from which it is traced: 1, unless the log is very long.")
    initial: JsonValue = Field(description="The value then.")
    steps: list[Step] = Field(description="Each change of the value, in the history as it stands.")
    corrections: list[Step] = Field(description="Each change that a ruling or take-back made when it came.")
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
    known_at: int  # Later rulings are left out.

    def explain(self, path: str, state: CampaignState[Any]) -> Explanation:
        view = self._view(state, path.startswith("clock"))
        keys = _resolve(path.removeprefix("game."), view)
        subject, look, start = ".".join(keys[:2]), partial(self._look, keys), self.start()
        since, ends = start.seq, (look(start), _within(view, keys))
        seen, blind = self._watch(start, state.seq, subject, look, ends, set())
        if blind:
            seen, _ = self._watch(self.start(), state.seq, subject, look, ends, blind)
        steps = [each for each in seen if each.before.value != each.after.value]
        opening = [each for each in steps if each.event.action == "setup"]  # Secrets follow the first entry.
        steps = steps[len(opening) :]
        story = list(self._story(seen, steps, set(self._causes(seen, steps, state.seq, look))))
        rulings = list(self._rulings(since, subject, look, story))
        events = [*story, *{event.seq: event for _, told in rulings for event in told}.values()]
        cited = {rule for event in events if isinstance(event, ShownEvent) for rule in event.rules}
        return Explanation(
            path=path,
            name=Names(view).at(keys),
            value=ends[1].value,
            workings=list(self.log.ruleset.workings(state.game, self.eyes, keys)),
            seq=state.seq,
            since=since,
            initial=opening[-1].after.value if opening else ends[0].value,
            steps=[
                Step(seq=each.event.seq, before=each.before.value, after=each.after.value) for each in steps
            ],
            corrections=list({step.seq: step for step, _ in rulings if step.before != step.after}.values()),
            events=events,
            rules=[rule for rule in citable(self.log.ruleset, state) if rule.id in cited],
        )

    def _watch(
        self,
        state: CampaignState[Any],
        last: int,
        subject: str,
        look: Callable[[Any], Look],
        ends: tuple[Look, Look],
        closely: set[int],
    ) -> tuple[list[Seen], set[int]]:
        """What was seen to happen, and the strides in which the value changed unseen."""
        seen, blind, known, stale = list[Seen](), set(), ends[0], False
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
        return seen, blind | ({stride} if stale and ends[1].value != known.value else set())

    def _standing(self, first: int, last: int) -> Iterator[tuple[int, ShownEvent, int | None]]:
        read, untouched = codec_for(self.log.ruleset).read_event, Patch()
        for entry in self.log.between(first, last):
            patch = self.overlay.get(entry.seq, untouched)
            for event, own_entry in patch.around(entry.seq, entry.audience, patch.mark(read(entry))):
                yield entry.seq, event, own_entry

    def _causes(
        self, seen: list[Seen], steps: list[Seen], last: int, look: Callable[[Any], Look]
    ) -> Iterator[int]:
        """The orders of the events since the step before without which a step would not have come."""
        about = [each.order for each in seen if self.eyes.sees(each.event.audience)]
        bounds = list(pairwise((-1, *(step.order for step in steps))))[-STEPS_FOLLOWED:]
        suspects = {end: [each for each in about if after < each < end][-SUSPECTS:] for after, end in bounds}
        if not any(suspects.values()):
            return iter(())
        state = self.start()
        history = ((event, own_entry) for _, event, own_entry in self._standing(state.seq + 1, last))
        return causes(self.log.ruleset, self.eyes, state, history, suspects, lambda then: look(then).value)

    def _story(self, seen: list[Seen], steps: list[Seen], led: set[int]) -> Iterator[ShownEvent | FaceDown]:
        """Each step and cause, after its action's grounds, among what changed the subject under its rules."""
        visible = [step for step in steps if self.eyes.sees(step.event.audience)]
        rules = {rule for step in visible for rule in step.event.rules}
        end, told = visible[-1].order if visible else 0, list[ShownEvent]()
        for each in seen:
            event, changed = each.event, each.before.value != each.after.value
            if not self.eyes.sees(event.audience):
                if changed:
                    yield FaceDown(seq=event.seq, digest=event.digest, hash=event.hash)
            elif (decisive := changed or each.order in led) or (
                each.order < end and each.before != each.after and rules.intersection(event.rules)
            ):
                for part in (*(self._grounds(event) if decisive else ()), event):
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
    ) -> Iterator[tuple[Step, list[ShownEvent]]]:
        """Those that changed the value when they were made, or an event of its story."""
        read = codec_for(self.log.ruleset).read_event
        behind = {
            event.correction.ruling for event in told if isinstance(event, ShownEvent) and event.correction
        }
        for share in map(read, self.log.of_type(HistoryCorrected.tag, since)):
            end = share.data.effective_at
            if end <= self.known_at and self.eyes.sees(share.audience) and is_about(share, subject):
                ruling = self.log.of_action(share.action)[0]
                before, after = (look(self.as_known(seq)).value for seq in (ruling.seq - 1, end))
                if share.action in behind or before != after:
                    shown = [read(ruling)] if self.eyes.sees(ruling.audience) else []
                    yield Step(seq=ruling.seq, before=before, after=after), [*shown, share]

    def _view(
        self, state: CampaignState[Any], of_clock: bool, parts: set[str] | None = None
    ) -> dict[str, Any]:
        if of_clock:
            return {"clock": view_clock(state).model_dump(mode="json")}
        return self.log.ruleset.view(state.game, self.eyes).model_dump(mode="json", include=parts)

    def _look(self, keys: list[str], state: CampaignState[Any]) -> Look:
        return _within(self._view(state, keys[0] == "clock", {keys[0]}), keys)


def _within(view: dict[str, Any], keys: list[str]) -> Look:
    nodes: list[Any] = [view]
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
