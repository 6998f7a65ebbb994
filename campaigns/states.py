"""The state of a campaign at any entry, and its log as the rules read it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from campaigns import entries, snapshots, statements
from campaigns.corrections import Corrections
from campaigns.models import Campaign
from rules.engine.campaign import CampaignState
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.log.chain import BrokenChain, Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay
from rules.ruleset import Ruleset


def state_at(campaign: Campaign, seq: int, known_at: int | None = None) -> CampaignState[Any]:
    """A state that is the caller's own: as known then, or as corrected by the rulings up to `known_at`."""
    if seq == campaign.seq:
        with present(campaign) as state:
            return codec_for(campaign.ruleset).copy(state)
    return _brought_to(campaign, seq, Corrections(campaign, seq, known_at or seq), None)


@contextmanager
def present(campaign: Campaign) -> Iterator[CampaignState[Any]]:
    """Lent, to be read. Nothing of it may be changed, or held on to afterwards."""
    state = take_present(campaign)
    try:
        yield state
    finally:
        snapshots.keep(campaign, state)


def take_present(campaign: Campaign) -> CampaignState[Any]:
    corrections = Corrections(campaign, campaign.seq, campaign.seq)
    return _brought_to(campaign, campaign.seq, corrections, snapshots.take(campaign, corrections))


def _brought_to(
    campaign: Campaign, seq: int, corrections: Corrections, state: CampaignState[Any] | None
) -> CampaignState[Any]:
    state = state or snapshots.nearest(campaign, seq, corrections)
    known = state.seq if state else 0
    if state and known == seq:
        return state
    overlay, every = corrections.overlay(known), snapshots.EVERY
    # A long replay leaves snapshots behind it, so that the next reader of that stretch has a short one.
    stops = range(known + every, seq, every) if seq - known > 2 * every else ()
    with snapshots.storing(campaign) as store:
        for stop in stops:
            state = replay(campaign.ruleset, entries.rows(campaign, stop - every + 1, stop), state, overlay)
            store(state, corrections.latest_over(stop))
    state = replay(
        campaign.ruleset, entries.rows(campaign, state.seq + 1 if state else 1, seq), state, overlay
    )
    if state.seq != seq:
        raise BrokenChain(state.seq + 1)
    return state


@dataclass(frozen=True, slots=True)
class StoredLog:
    """A `rules.engine.campaign.Log` that ends where the campaign's row said when it was read."""

    campaign: Campaign
    _actions: dict[str, list[Entry]] = field(default_factory=dict)

    @property
    def ruleset(self) -> Ruleset[Any]:
        return self.campaign.ruleset

    def between(self, first: int, last: int) -> Iterator[Entry]:
        return entries.between(self.campaign, first, last)

    def of_action(self, action: str) -> list[Entry]:
        if action not in self._actions:
            self._actions[action] = entries.of_action(self.campaign, action)
        return self._actions[action]

    def of_type(self, tag: str, after: int = 0) -> Iterator[Entry]:
        if tag == HistoryCorrected.tag and after >= self.campaign.corrected_at:
            return iter(())
        return entries.of_type(self.campaign, tag, after)

    def places_of(self, tags: Collection[str], first: int, last: int) -> list[int]:
        return statements.places_of(self.campaign, tags, first, last)

    def containing(self, text: str, after: int) -> Iterator[Entry]:
        return entries.where(self.campaign, after, body__contains=text)

    def last_action_of(self, seat: str) -> str | None:
        return statements.last_action_of(self.campaign, seat)

    def state_at(self, seq: int) -> CampaignState[Any]:
        return state_at(self.campaign, seq, self.campaign.seq)
