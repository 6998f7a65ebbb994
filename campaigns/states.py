"""The state of a campaign at any entry."""

from typing import Any

from campaigns import entries, snapshots
from campaigns.models import Campaign
from rules.campaign import CampaignState
from rules.chain import BrokenChain
from rules.replay import replay


def state_at(campaign: Campaign, seq: int) -> CampaignState[Any]:
    """A state that is the caller's own, replayed from the nearest snapshot."""
    start = snapshots.nearest(campaign, seq)
    known = start.seq if start else 0
    state = replay(campaign.ruleset, entries.between(campaign, known + 1, seq), start)
    if state.seq != seq:
        raise BrokenChain(state.seq + 1)
    if seq > known:
        snapshots.keep(campaign, state, store=seq - known > 2 * snapshots.EVERY)
    return state
