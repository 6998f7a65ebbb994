"""Undoing a correction: each action that it changed gets back the version that it had before."""

from collections.abc import Sequence
from itertools import pairwise

from rules.engine.campaign import Log
from rules.engine.corrections.history import Played, Version
from rules.engine.corrections.replacements import HistoryCorrected, Place
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Record
from rules.refusals import Refused

RULING, TAKE_BACK = "ruling_issued", "action_taken_back"


def overturned(rulings: Sequence[Record]) -> dict[str, str]:
    """By which ruling each is overturned. One that is itself overturned no longer counts."""
    by: dict[str, str] = {}
    for ruling in reversed(rulings):
        if ruling.data.overturns and ruling.action not in by:
            by[ruling.data.overturns] = ruling.action
    return by


def places_changed(log: Log, correction: Played) -> list[Place]:
    if correction.head.type not in (RULING, TAKE_BACK):
        raise Refused("not_a_ruling", None, "overturn: that is not a ruling or a take-back.")
    later = log.of_type(RULING, correction.place.last)
    if correction.id in overturned([*map(codec_for(log.ruleset).read_event, later)]):
        raise Refused("already_overturned", None, "overturn: that is already overturned.")
    return [correction.place, *(part.place for share in _shares(correction) for part in share.replacements)]


def restoration(played: Played, correction: str | None) -> Version | None:
    """The version that overturning the correction gives back to this action."""
    for before, written in pairwise(played.versions):
        if written.ruling != correction:
            continue
        ordered = written.basis != before.basis  # As against recalculated along the way.
        if ordered and played.now.basis != written.basis:
            detail = "overturn: a later ruling has changed one of the same actions. Overturn that one first."
            raise Refused("ruled_on_since", None, detail)
        if ordered or played.now is written:
            return before
    return None


def exact_before(log: Log, correction: Played) -> int:
    """If nothing has been corrected since, the history before the correction needs no deciding. Else 0."""
    is_latest = _shares(correction) and not any(log.of_type(HistoryCorrected.tag, correction.place.last))
    return correction.place.first if is_latest else 0


def _shares(played: Played) -> list[HistoryCorrected]:
    return [event.data for event in played.now.events if isinstance(event.data, HistoryCorrected)]
