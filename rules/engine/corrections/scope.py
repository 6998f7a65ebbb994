"""How far back a correction's orders reach."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules.engine.corrections import overturning
from rules.engine.corrections.history import History, Played, played_between
from rules.engine.corrections.orders import Orders, named_actions, read_requests, require_neutral_for_desk
from rules.engine.log.records import Record
from rules.ruleset import Action


@dataclass(frozen=True)
class Scope:
    history: History
    orders: Orders
    named: dict[str, Played]
    asked: dict[str, Action[Any]]  # What the orders amend, insert and adjust, by their place in them.
    first: int  # The earliest entry that can change.
    exact_before: int  # Up to this entry, an overturn leaves nothing to decide again.

    @property
    def voided(self) -> list[Played]:
        return [self.named[key] for key in self.orders.void]

    @cached_property
    def voided_events(self) -> list[Record]:
        return [event for each in self.voided for event in each.now.events]

    @cached_property
    def last_named(self) -> int:
        return max((played.place.last for played in self.named.values()), default=0)

    def stands(self, played: Played) -> bool:
        return bool(played.now.events) and played.id not in self.orders.void


def scope_of(history: History, orders: Orders) -> Scope:
    """Raises Refused or Malformed if the orders are not this seat's to give, before any die is rolled."""
    log, head = history.log, history.present.seq
    named = named_actions(log, orders, history.seat)
    asked = read_requests(log, orders, named)
    places = [named[key].place for key in (*orders.targets, *(each.before for each in orders.insert))]
    if orders.overturn:
        places += overturning.places_changed(log, named[orders.overturn])
    first, exact_before = min((place.first for place in places), default=head + 1), 0
    if orders.overturn:
        later = played_between(log, first, head)
        for played in [each for each in later if overturning.restoration(each, orders.overturn)]:
            require_neutral_for_desk(log, played, history.seat)
        exact_before = overturning.exact_before(log, named[orders.overturn])
    return Scope(history, orders, named, asked, first, exact_before)
