"""Why a value is what it is. `tracing` finds its changes, and `causes` what only set one off."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import Any

from pydantic import Field, JsonValue

from rules.engine.campaign import CampaignState, Log
from rules.engine.corrections.replacements import HistoryCorrected, Overlay
from rules.engine.desk.house_rules import citable
from rules.engine.log.codec import codec_for
from rules.engine.log.records import FaceDown, Shown, ShownEvent, is_about
from rules.engine.play.causes import causes
from rules.engine.play.tracing import Look, Order, Seen, Tracer, standing
from rules.engine.play.views import view_clock
from rules.malformed import Malformed
from rules.names import Names
from rules.prose import listed
from rules.ruleset import Rule
from rules.seats import Seat
from rules.values import Frozen

FIRST_HOP = 100  # Entries.
# The causes of the last few steps are looked for, each among so many events of so many entries.
STEPS_FOLLOWED, SUSPECTS, LONGEST_FUSE = 5, 12, 2000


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
    since: int = Field(
        description="The entry from which it is traced: 1, unless `last` has left earlier changes out."
    )
    initial: JsonValue = Field(description="The value then.")
    steps: list[Step] = Field(description="Each change of the value, in the history as it stands.")
    corrections: list[Step] = Field(description="Each change that a ruling or take-back made when it came.")
    events: list[Shown] = Field(
        description="Those that changed it, those that led there, and rulings on them."
    )
    rules: list[Rule]


@dataclass(frozen=True)
class Inquiry:
    log: Log
    eyes: Seat
    overlay: Overlay
    state_at: Callable[[int], CampaignState[Any]]  # As corrected, and the caller's own.
    as_known: Callable[[int], CampaignState[Any]]
    known_at: int  # Later rulings are left out.

    def explain(self, path: str, state: CampaignState[Any], last: int | None = None) -> Explanation:
        view = self._view(state, path.startswith("clock"))
        keys = _resolve(path.removeprefix("game."), view)
        look, declared = partial(self._look, keys), self.log.ruleset.changes
        tracer = Tracer(self.log, self.eyes, self.overlay, self.state_at, keys, look, declared)
        since, initial, seen = _traced_back(tracer, state.seq, last)
        steps = [each for each in seen if each.before != each.after]
        opening = [each for each in steps if each.event.action == "setup"]  # Secrets follow the first entry.
        steps = steps[len(opening) :]
        seen = _with_bystanders(tracer, since, seen, steps)
        story = list(self._story(seen, steps, set(self._causes(seen, steps, look))))
        rulings = list(self._rulings(since, tracer.subject, look, story))
        events = [*story, *{event.seq: event for _, told in rulings for event in told}.values()]
        cited = {rule for event in events if isinstance(event, ShownEvent) for rule in event.rules}
        return Explanation(
            path=path,
            name=Names(view).at(keys),
            value=_within(view, keys).value,
            workings=list(self.log.ruleset.workings(state.game, self.eyes, keys)),
            seq=state.seq,
            since=since,
            initial=opening[-1].after if opening else initial,
            steps=[Step(seq=each.event.seq, before=each.before, after=each.after) for each in steps],
            corrections=list({step.seq: step for step, _ in rulings if step.before != step.after}.values()),
            events=events,
            rules=[rule for rule in citable(self.log.ruleset, state) if rule.id in cited],
        )

    def _causes(self, seen: list[Seen], steps: list[Seen], look: Callable[[Any], Look]) -> Iterator[Order]:
        """The events since the step before without which a step would not have come."""
        about = [each.order for each in seen if self.eyes.sees(each.event.audience)]
        for after, end in list(pairwise(((0, 0), *(step.order for step in steps))))[-STEPS_FOLLOWED:]:
            after = max(after, (end[0] - LONGEST_FUSE, 0))
            if suspects := [each for each in about if after < each < end][-SUSPECTS:]:
                history = standing(self.log, self.overlay, first := suspects[0][0], end[0])
                state = self.state_at(first - 1)
                yield from causes(self.log.ruleset, self.eyes, state, history, suspects, end, look)

    def _story(self, seen: list[Seen], steps: list[Seen], led: set[Order]) -> Iterator[ShownEvent | FaceDown]:
        """Each step and cause, after its action's grounds, among what changed the subject under its rules."""
        visible = [step for step in steps if self.eyes.sees(step.event.audience)]
        rules = {rule for step in visible for rule in step.event.rules}
        end, told = visible[-1].order if visible else (0, 0), list[ShownEvent]()
        for each in seen:
            event, changed = each.event, each.before != each.after
            if not self.eyes.sees(event.audience):
                if changed:
                    yield FaceDown(seq=event.seq, digest=event.digest, hash=event.hash)
            elif (decisive := changed or each.order in led) or (
                each.order < end and each.touched and rules.intersection(event.rules)
            ):
                for part in (*(self._grounds(event) if decisive else ()), event):
                    if part not in told[-20:]:
                        told.append(part)
                        yield part

    def _grounds(self, event: ShownEvent) -> Iterator[ShownEvent]:
        """The earlier events of its action that asked, rolled, or were about the same things."""
        place = event.correction.place if event.correction else self.log.of_action(event.action)[0].seq
        for _, other, _ in standing(self.log, self.overlay, place, event.seq):
            assert isinstance(other, ShownEvent)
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


def _traced_back(tracer: Tracer, seq: int, last: int | None) -> tuple[int, JsonValue, list[Seen]]:
    """From where, its value there, and what followed. For `last`, it goes back in ever longer hops."""
    seen, since, hop = list[Seen](), seq, FIRST_HOP if last else seq
    while True:
        end, since, hop = since, max(1, since - hop), 2 * hop
        initial, earlier = tracer.between(since, end)
        seen = earlier + seen
        steps = [each for each in seen if each.before != each.after and each.event.action != "setup"]
        if last and len(steps) > last:
            since = steps[-last - 1].order[0]
            initial = next(each.after for each in reversed(steps) if each.order[0] == since)
            return since, initial, [each for each in seen if each.order[0] > since]
        if since == 1:
            return since, initial, seen


def _with_bystanders(tracer: Tracer, since: int, seen: list[Seen], steps: list[Seen]) -> list[Seen]:
    """Those shortly before each step, which may have led to it."""
    stretches: list[tuple[int, int]] = []
    for step in steps if tracer.declared else ():
        first, last = max(since + 1, step.order[0] - LONGEST_FUSE), step.order[0]
        stretches.append((stretches.pop()[0] if stretches and first <= stretches[-1][1] else first, last))
    beside = (each for stretch in stretches for each in tracer.bystanders(*stretch))
    return sorted({each.order: each for each in (*beside, *seen)}.values(), key=attrgetter("order"))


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
