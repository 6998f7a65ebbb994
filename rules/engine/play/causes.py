"""Which earlier events a change of a value needed: those without which it would not have come."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from rules.engine.campaign import CampaignState
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Record
from rules.engine.log.replay import apply
from rules.engine.play.tracing import Look, Order
from rules.ruleset import Ruleset
from rules.seats import Seat


def causes(
    ruleset: Ruleset[Any],
    eyes: Seat,
    state: CampaignState[Any],
    history: Iterable[tuple[Order, Any, int | None]],
    suspects: list[Order],
    change: Order,
    look: Callable[[CampaignState[Any]], Look],
) -> Iterator[Order]:
    """`history` follows `state`, and its events are read in full."""
    known: dict[Order, Record] = {}
    for order, event, own_entry in history:
        if order < suspects[0]:
            apply(state, event, own_entry)
        # Secret events are left out of every trial, so that the answer tells nothing of them.
        elif order <= change and eyes.sees(event.audience):
            known[order] = event
    outcome, *others = (_without(ruleset, state, known, each, look) for each in (None, *suspects))
    return (each for each, other in zip(suspects, others, strict=True) if other != outcome)


def _without(
    ruleset: Ruleset[Any],
    start: CampaignState[Any],
    events: Mapping[Order, Record],
    left_out: Order | None,
    look: Callable[[CampaignState[Any]], Look],
) -> object:
    """Such a history never was, so a later event may not fit it, nor the view."""
    state = codec_for(ruleset).copy(start)
    for order, event in events.items():
        if order != left_out:
            with suppress(LookupError, ValueError):
                apply(state, event, None)
    with suppress(LookupError, ValueError):
        return look(state).value
    return None
