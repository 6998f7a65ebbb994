"""How the USSR and the US come into the war (GW-14, GW-15).

A player's action only records the choice. The entry itself is a system action that looks at the grounds
again and never refuses. A refused action would stand under a ruling, whereas this one is recalculated.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple, Self

from rules.dice import Dice
from rules.global_war.orders import NationEvent, TurnOrder, entry_rule, own_nation
from rules.global_war.scenario import (
    BRITAIN,
    GERMANY,
    GIBRALTAR,
    ITALY,
    JAPAN,
    SIBERIA,
    SUEZ,
    SWEDEN,
    TURKEY,
    USA,
    USSR,
    Footing,
    Side,
)
from rules.global_war.state import State
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat
from rules.values import Id

US_LOSS_LIMIT = 10
FOOTINGS = {"peace": "at peace", "limited": "in limited war", "full": "in full war"}


class Entry(NamedTuple):
    war: Footing
    because: str
    enemies: tuple[str, ...] = ()


def offered(state: State, key: str) -> Iterator[Entry]:
    """Where the rule says that the nation may."""
    war = state.nations[key].war
    if key == USSR:
        if war == "peace" and (grounds := _soviet_grounds(state)):
            yield Entry("limited", listed(grounds))
        if war != "full" and (lost := soviet_losses(state)) > state.settings.soviet_loss_limit:
            yield Entry("full", f"it lost {lost} land points")
    elif key == USA:
        if (enemies := _new_enemies(state, GERMANY, ITALY)) and (grounds := _us_grounds(state)):
            yield Entry("limited", listed(grounds), enemies)
    elif war != "full":  # These corrections leave other nations' entry to the printed rules.
        yield Entry("full", "these rules do not hold it back")


def compelled(state: State, key: str) -> Iterator[Entry]:
    nation = state.nations[key]
    if key == USSR and nation.war != "full":
        if any(region.nation == USSR and region.violated_by for region in state.regions.values()):
            yield Entry("full", "its territory was violated")
    elif key == USA:
        if _violators(state, SIBERIA) and (enemies := _new_enemies(state, JAPAN)):
            yield Entry("limited", "Siberia was violated", enemies)
        invaders = (region.violated_by for region in state.regions.values() if region.nation == USA)
        if enemies := _new_enemies(state, *sorted(nation.attacked_by.union(*invaders))):
            yield Entry("limited", "it was attacked", enemies)
        if nation.war != "full" and nation.lost >= US_LOSS_LIMIT:
            yield Entry("full", f"it has lost {nation.lost} points in combat")


def soviet_losses(state: State) -> int:
    """Only Axis turns that are over count."""
    by_turn = state.nations[USSR].land_lost_in_axis_turns
    over = [lost for turn, lost in by_turn.items() if turn < state.turn or state.side == "allies"]
    return sum(over) if state.settings.soviet_losses_counted == "in_all" else max(over, default=0)


def _soviet_grounds(state: State) -> list[str]:
    grounds = {
        "Germany violated Sweden": GERMANY in _violators(state, SWEDEN),
        "Germany violated Turkey": GERMANY in _violators(state, TURKEY),
        "the Axis took Suez": bool(_violators(state, SUEZ)),
        "Germany invaded Britain": GERMANY in _violators(state, BRITAIN),
    }
    return [ground for ground, holds in grounds.items() if holds]


def _us_grounds(state: State) -> list[str]:
    held = {place.region for place in state.hexes.values() if place.holder == "axis"}
    grounds = {
        "the Axis holds Gibraltar": GIBRALTAR in held,
        "the Axis holds Suez": SUEZ in held,
        "Turkey was violated": bool(_violators(state, TURKEY)),
    }
    return [ground for ground, holds in grounds.items() if holds]


def _violators(state: State, region: str) -> set[str]:
    return state.regions[region].violated_by if region in state.regions else set()


def _new_enemies(state: State, *nations: str) -> tuple[str, ...]:
    return tuple(key for key in nations if key in state.nations and key not in state.nations[USA].enemies)


class EntryEvent(NationEvent):
    def cites(self) -> tuple[str, ...]:
        return (entry_rule(self.nation),) if self.nation in (USA, USSR) else ()


class WarChosen(EntryEvent):
    tag = "war_chosen"
    war: Footing

    def evolve(self, state: State) -> None:
        state.nations[self.nation].chosen_war = self.war

    def describe(self, state: State) -> str:
        return f"{state.nations[self.nation].name} chooses {self.war} war."


class WarEntered(EntryEvent):
    tag = "war_entered"
    war: Footing
    because: str
    enemies: tuple[str, ...]

    def evolve(self, state: State) -> None:
        nation = state.nations[self.nation]
        nation.war = "full" if nation.war == "full" else self.war
        nation.enemies.update(self.enemies)
        nation.chosen_war = None

    def describe(self, state: State) -> str:
        against = f" with {listed(state.nations[key].name for key in self.enemies)}" if self.enemies else ""
        step = "full production" if (self.nation, self.war) == (USA, "full") else f"{self.war} war{against}"
        return f"{state.nations[self.nation].name} goes to {step}, because {self.because}."


class WarEntryLapsed(EntryEvent):
    tag = "war_entry_lapsed"

    def evolve(self, state: State) -> None:
        state.nations[self.nation].chosen_war = None

    def describe(self, state: State) -> str:
        nation = state.nations[self.nation]
        return f"{nation.name} has no grounds to go further, and stays {FOOTINGS[nation.war]}."


class EnterWar(TurnOrder):
    """Take up an offer of limited or full war, in any phase."""

    tag = "enter_war"
    nation: Id
    war: Literal["limited", "full"]

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        nation = own_nation(state, seat, self.nation)
        if all(entry.war != self.war for entry in offered(state, self.nation)):
            raise Refused(
                "no_grounds", entry_rule(self.nation), f"{nation.name} has no grounds for {self.war} war."
            )
        yield WarChosen(nation=self.nation, war=self.war)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key in state.nations_of(side):
            for entry in offered(state, key):
                yield cls(turn=state.turn, nation=key, war="full" if entry.war == "full" else "limited")


class ReviewWarEntry(TurnOrder):
    tag = "review_war_entry"
    system = True
    nation: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        key, wanted = self.nation, state.nations[self.nation].chosen_war
        entries = [*(entry for entry in offered(state, key) if entry.war == wanted), *compelled(state, key)]
        yield WarEntered(nation=key, **entries[0]._asdict()) if entries else WarEntryLapsed(nation=key)


def due(state: State) -> Iterator[ReviewWarEntry]:
    for key, nation in state.nations.items():
        if nation.chosen_war or any(compelled(state, key)):
            yield ReviewWarEntry(turn=state.turn, nation=key)
