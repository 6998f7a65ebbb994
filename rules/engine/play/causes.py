"""Which earlier events a change of a value needed: those without which it would not have come."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from rules.engine.campaign import CampaignState
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Record
from rules.engine.log.replay import apply
from rules.ruleset import Ruleset
from rules.seats import Seat


def causes(
    ruleset: Ruleset[Any],
    eyes: Seat,
    state: CampaignState[Any],
    history: Iterable[tuple[Record, int | None]],
    suspects: Mapping[int, list[int]],
    value: Callable[[CampaignState[Any]], object],
) -> Iterator[int]:
    """Events are numbered by their place in `history`, which follows `state`. `suspects` is by change."""
    numbered, done = enumerate(history), 0
    for change, earlier in suspects.items():
        if not earlier:
            continue
        for _, (event, own_entry) in islice(numbered, earlier[0] - done):
            apply(state, event, own_entry)
        stretch, done = dict(islice(numbered, change + 1 - earlier[0])), change + 1
        # Secret events are left out of every trial, so that the answer tells nothing of them.
        known = {number: event for number, (event, _) in stretch.items() if eyes.sees(event.audience)}
        outcome, *others = (_without(ruleset, state, known, each, value) for each in (None, *earlier))
        yield from (each for each, other in zip(earlier, others, strict=True) if other != outcome)
        for event, own_entry in stretch.values():
            apply(state, event, own_entry)


def _without(
    ruleset: Ruleset[Any],
    start: CampaignState[Any],
    events: Mapping[int, Record],
    left_out: int | None,
    value: Callable[[CampaignState[Any]], object],
) -> object:
    """Such a history never was, so a later event may not fit it, nor the view."""
    state = codec_for(ruleset).copy(start)
    for number, event in events.items():
        if number != left_out:
            with suppress(LookupError, ValueError):
                apply(state, event, None)
    with suppress(LookupError, ValueError):
        return value(state)
    return None
