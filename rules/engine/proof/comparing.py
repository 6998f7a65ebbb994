"""Holds what an action logged against what the rules give for it, and words the first difference."""

from contextlib import suppress
from itertools import zip_longest
from typing import Any, NamedTuple

from rules.differences import differences, spelt
from rules.engine.campaign import CampaignState, Log
from rules.engine.corrections.replacements import HistoryCorrected, SecretResealed
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Record, ShownEvent
from rules.engine.log.replay import apply
from rules.engine.play.decisions import describe
from rules.prose import quoted, words
from rules.refusals import Refused
from rules.ruleset import Ruleset

OUTCOME = ("type", "data", "dice", "draws", "audience", "seal", "action", "recorded_at", "input")
ENVELOPE = (*OUTCOME, "seat", "player", "on_behalf_of", "hour", "rules", "subjects")
WORDING = {"summary", "challenged", "withdrawn", "instructions", "about"}  # In the engine's own events.
# The engine's fields that release 0.1.0 did not write, by event.
ADDED_SINCE = {"clock_stopped": {"seconds_left"}, "campaign_ended": {"winner", "reason"}}


class Difference(NamedTuple):
    seq: int
    logged: Record | None
    given: Record | Refused | None
    why: str = ""

    @property
    def rules(self) -> set[str]:
        given = self.given
        cited = [given.rule or ""] if isinstance(given, Refused) else given.rules if given else ()
        return {*cited, *(self.logged.rules if self.logged else ())}


def difference(
    log: Log, logged: list[ShownEvent], given: list[Record] | Refused, *, exact: bool, may_go_on: bool
) -> Difference | None:
    """Unless it is `exact`, another release wrote it, and may have worded and filed it otherwise."""
    if isinstance(given, Refused):
        return Difference(logged[0].seq, logged[0], given)
    pairs = [*enumerate(zip_longest(logged, given), start=logged[0].seq)]
    # A draw may be logged after what came of it. If it is missing, nothing before it can be judged.
    drawn = {draw.label for each in logged for draw in each.draws}
    missing = (at for at, each in enumerate(given) if any(draw.label not in drawn for draw in each.draws))
    for seq, (theirs, ours) in pairs[min(next(missing, 0), len(logged)) :]:
        if theirs is None and may_go_on:
            break
        if not _alike(log, theirs, ours, exact):
            return _within(log, Difference(seq, theirs, ours), exact)
    return None


def _alike(log: Log, theirs: Record | None, ours: Record | None, exact: bool) -> bool:
    if not (theirs and ours and theirs.type == ours.type):
        return False
    if not exact and (unwritten := ADDED_SINCE.get(theirs.type, set()) - theirs.data.model_fields_set):
        defaults = {name: getattr(theirs.data, name) for name in unwritten}
        ours = ours.model_copy(update={"data": ours.data.model_copy(update=defaults)})
    return _essence(log, theirs, exact) == _essence(log, ours, exact)


def _essence(log: Log, event: Record, exact: bool) -> list[object]:
    if exact:
        return [getattr(event, name) for name in ENVELOPE]
    data = event.data
    if data.of_campaign:
        data = data.model_dump(exclude={*WORDING, "replacements", "sealed"})
        data["carried"] = [
            (part, [each and _essence(log, each, exact) for each in events])
            for part, events in _carried(log, event)
        ]
    return [data, *(getattr(event, name) for name in OUTCOME if name not in ("data", "input"))]


def _carried(log: Log, event: Record) -> list[tuple[object, list[Record | None]]]:
    def read(body: Any) -> Record | None:
        return codec_for(log.ruleset).read_event(Entry(0, "", "", ""), body) if body else None

    if isinstance(event.data, SecretResealed):
        return [(None, [read(event.data.sealed)])]
    parts = event.data.replacements if isinstance(event.data, HistoryCorrected) else ()
    return [
        ((part.model_dump(exclude={"events"}), [*part.events]), [*map(read, part.events.values())])
        for part in parts
    ]


def carried_by(log: Log, event: Record) -> list[Record]:
    return [each for _, events in _carried(log, event) for each in events if each]


def _within(log: Log, found: Difference, exact: bool) -> Difference:
    """Of two corrections, the first events that they carry and that differ."""
    if isinstance(found.logged, Record) and isinstance(found.given, Record):
        for theirs, ours in zip_longest(carried_by(log, found.logged), carried_by(log, found.given)):
            if not _alike(log, theirs, ours, exact) or (exact and theirs.text != ours.text):
                return Difference(found.seq, theirs, ours, "the correction is not the one that was ordered")
    return found


def told(
    found: Difference, given: list[Record] | Refused, state: CampaignState[Any], ruleset: Ruleset[Any]
) -> str:
    """`state` is that before the action."""
    after = codec_for(ruleset).copy(state)
    with suppress(LookupError, ValueError):
        for event in given if isinstance(given, list) else ():
            apply(after, event, None)
            event.text = describe(event.data, after)
    theirs, ours = found.logged, found.given
    start = f"Entry {found.seq}: {f'{found.why}. The' if found.why else 'the'} log has {_said(theirs)}"
    if isinstance(ours, Refused):
        return f"{start}, but the rules refuse that action: {quoted(ours.detail)}."
    same = _said(theirs) == _said(ours)
    sentence = f"{start}, but the rules give {'other details for it' if same else _said(ours)}."
    if theirs and ours and theirs.type == ours.type:
        values = (_numbered(each.model_dump(mode="json", include={*ENVELOPE})) for each in (theirs, ours))
        for path, was, should in ((each.path, each.before, each.after) for each in differences(*values)):
            name = ", ".join(words(step) for step in path if step != "data")
            return f"{sentence} Its {name} is {spelt(was)}, and should be {spelt(should)}."
    return sentence


def _numbered(node: Any) -> Any:
    """With each list of records as a dict, so that a difference is followed into it."""
    if isinstance(node, list) and any(isinstance(each, dict | list) for each in node):
        node = {f"number {number}": each for number, each in enumerate(node, start=1)}
    return {key: _numbered(each) for key, each in node.items()} if isinstance(node, dict) else node


def _said(event: Record | None) -> str:
    return quoted(event.text or words(event.type)) if event else "nothing more"
