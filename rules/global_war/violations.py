"""What crossing a border will cost, which a page says before the units move (GW-8, GW-14, GW-15)."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Annotated

from pydantic import Field

from rules.global_war.neutrality import AlliesViolatedNeutral, Crossing
from rules.global_war.orders import TurnOrder
from rules.global_war.state import State
from rules.global_war.war_entry import Entry, compelled, offered
from rules.prose import listed
from rules.ruleset import Event
from rules.values import Id

Forfeit = Annotated[
    Id | None,
    Field(description="The centre that pays if the Allies violate a neutral. By default the first."),
]


class MayViolate(TurnOrder):
    def costs(self, state: State, events: Sequence[Event[State]]) -> Iterator[str]:
        if crossings := [event for event in events if isinstance(event, Crossing)]:
            for crossing in crossings:
                yield from _neutrality_lost(state, crossing)
            before, after = set(_entries(state)), deepcopy(state)
            for event in events:
                event.evolve(after)
            yield from (entry for entry in _entries(after) if entry not in before)


def _neutrality_lost(state: State, crossing: Crossing) -> Iterator[str]:
    region = state.regions[crossing.region]
    if isinstance(crossing, AlliesViolatedNeutral):
        centre = state.hexes[crossing.centre].name
        yield f"This violates {region.name}, so {centre} will count for the Axis in the victory count."
        yield f"{region.name} turns pro-Axis unless an Allied land point stays there."
    elif region.stance == "neutral":
        yield f"This violates {region.name}, which the Allies may then enter freely."


def _entries(state: State) -> Iterator[str]:
    for key, nation in state.nations.items():
        forced = list(compelled(state, key))
        yield from (f"{nation.name} will go to {_war(state, entry)}." for entry in forced)
        for entry in offered(state, key):
            if not any(each.war == "full" for each in forced):
                yield f"{nation.name} may then enter {_war(state, entry)}."


def _war(state: State, entry: Entry) -> str:
    enemies = listed(state.nations[key].name for key in entry.enemies)
    return f"{entry.war} war with {enemies}" if entry.enemies else f"{entry.war} war"
