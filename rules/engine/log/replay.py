"""From entries to state. Replay applies recorded outcomes: it never rolls and never decides."""

from collections.abc import Iterable
from typing import Any

from rules.engine.campaign import CampaignState
from rules.engine.corrections.replacements import Overlay, is_correction, overlay_of
from rules.engine.log.chain import BrokenChain, Entry, digest_of, link
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Fact
from rules.ruleset import G, Ruleset
from rules.seats import EVERYONE

Row = tuple[int, str, str, str]  # An Entry, or the same four values straight from a database.


def replay(
    ruleset: Ruleset[G],
    entries: Iterable[Row],
    state: CampaignState[G] | None = None,
    overlay: Overlay | None = None,
) -> CampaignState[G]:
    """Fold entries into `state`, which must be the caller's own, checking the chain on the way.

    Without an overlay, the corrections among the entries apply, and all the entries are held in memory.
    """
    if overlay is None:
        entries = list(entries)
        overlay = overlay_of(ruleset, (Entry(*row) for row in entries if is_correction(row[2])))
    read = codec_for(ruleset).read_fact
    for seq, audience, body, chain_hash in entries:
        fact = read(body)
        if state is None:
            state = fact.data.opening_state(ruleset, fact.recorded_at)
        if link(state.hash, state.seq + 1, audience == EVERYONE, digest_of(body)) != chain_hash:
            raise BrokenChain(state.seq + 1)
        if seq in overlay:
            for standing, own_entry in overlay[seq].around(seq, audience, fact):
                apply(state, standing, own_entry)
        else:
            apply(state, fact, seq)
        state.seq, state.hash, state.recorded_at = seq, chain_hash, fact.recorded_at
    if state is None:
        raise BrokenChain(1)
    return state


def apply(state: CampaignState[Any], fact: Fact, seq: int | None) -> None:
    event = fact.data
    event.evolve(state if event.of_campaign else state.game)
    for roll in fact.dice:
        state.ledger.note(roll.label)
    for draw in fact.draws:
        state.ledger.note(draw.label)
    if fact.seal:
        state.seals[fact.seal] = seq or getattr(fact, "sealed_at", None) or 0
