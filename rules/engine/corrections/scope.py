"""How far back a correction's orders reach, and what lies between there and the present."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rules.engine.corrections import overturning
from rules.engine.corrections.history import History, Played, Version, played_between
from rules.engine.corrections.orders import Orders, named_actions, read_requests, require_neutral_for_desk
from rules.ruleset import Action


@dataclass(frozen=True)
class Scope:
    history: History
    orders: Orders
    named: dict[str, Played]
    asked: dict[str, Action[Any]]  # What the orders amend, insert and adjust, by their place in them.
    first: int  # The earliest entry that can change.
    later: list[Played]  # The actions from there on.
    restored: Mapping[str, Version]  # What an overturn gives back to each action.
    exact_before: int  # Up to this entry, an overturn leaves nothing to decide again.

    @property
    def voided(self) -> list[Played]:
        return [self.named[key] for key in self.orders.void]

    @property
    def standing(self) -> list[Played]:
        return [each for each in self.later if each.now.events and each.id not in self.orders.void]

    @property
    def passes_secrets(self) -> bool:
        logged = (event for each in self.later for event in each.versions[0].events)
        return not all(self.history.seat.sees(event.audience) for event in logged)


def scope_of(history: History, orders: Orders) -> Scope:
    """Raises Refused or Malformed if the orders are not this seat's to give, before any die is rolled."""
    log, head = history.log, history.present.seq
    named = named_actions(log, orders, history.seat)
    asked = read_requests(log, orders, named)
    places = [named[key].place for key in (*orders.targets, *(each.before for each in orders.insert))]
    if orders.overturn:
        places += overturning.places_changed(log, named[orders.overturn])
    first = min((place.first for place in places), default=head + 1)
    later = played_between(log, first, head) if places else []
    restored = overturning.restorations(later, orders.overturn)
    for played in (each for each in later if each.id in restored):
        require_neutral_for_desk(log, played, history.seat)
    return Scope(
        history=history,
        orders=orders,
        named=named,
        asked=asked,
        first=first,
        later=later,
        restored=restored,
        exact_before=overturning.exact_before(later, orders.overturn),
    )
