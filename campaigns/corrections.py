"""Which corrections bear on a stretch of the log."""

from functools import cached_property
from typing import NamedTuple

from campaigns import entries
from campaigns.models import Campaign
from rules.engine.corrections.replacements import HistoryCorrected, Overlay, overlay_of
from rules.seats import SYSTEM, Seat


class Span(NamedTuple):
    reaches_back_to: int
    seq: int
    action: str


class Corrections:
    """Those known at entry `known_at` that reach back to `last` or before."""

    def __init__(self, campaign: Campaign, last: int, known_at: int) -> None:
        self._campaign, self._last, self._known_at = campaign, last, min(known_at, campaign.corrected_at)

    def latest_over(self, seq: int) -> int:
        """The last that comes after `seq` and changes the state at it, or 0."""
        return max((span.seq for span in self._after(seq) if span.reaches_back_to <= seq), default=0)

    def overlay(self, after: int, eyes: Seat = SYSTEM) -> Overlay:
        if not (spans := self._after(after)):
            return {}
        actions = {span.action for span in spans}
        shares = entries.where(self._campaign, after, type=HistoryCorrected.tag, action__in=actions)
        return overlay_of(self._campaign.ruleset, shares, eyes)

    def _after(self, seq: int) -> list[Span]:
        return [span for span in self._spans if span.seq > seq] if seq < self._known_at else []

    @cached_property
    def _spans(self) -> list[Span]:
        found = self._campaign.entries.filter(
            type=HistoryCorrected.tag, seq__lte=self._known_at, reaches_back_to__lte=self._last
        )
        return [*map(Span._make, found.values_list("reaches_back_to", "seq", "action"))]
