"""The outcomes of an engagement's steps (GW-10 to GW-12)."""

from pydantic import Field

from rules.global_war.fleets import FleetEvent
from rules.global_war.forces import Force, strength
from rules.global_war.scenario import USA
from rules.global_war.state import Engagement, NavalStep, State
from rules.prose import listed
from rules.ruleset import Event
from rules.tables import Working

SECOND_SEGMENT = ("close_in", "second_choice", "closing_fire", "gunnery", "retreat")


class FleetAttacked(FleetEvent):
    tag = "fleet_attacked"
    rules = ("GW-10",)
    target: str
    step: NavalStep

    def evolve(self, state: State) -> None:
        fleet, target = state.fleets.get(self.fleet), state.fleets.get(self.target)
        if fleet and target:
            fleet.attacked.add(self.target)
            state.engagements[self.fleet] = Engagement(self.target, self.step)
            if target.nation == USA:
                state.nations[USA].attacked_by.add(fleet.nation)

    def describe(self, state: State) -> str:
        how = "from the next hex" if self.step == "first_choice" else "in its own hex"
        return f"The fleet {state.fleet_name(self.fleet)} attacks {state.fleet_name(self.target)} {how}."


class SearchMade(FleetEvent):
    tag = "search_made"
    rules = ("GW-12",)
    target: str
    movement: int
    closes_to: str | None

    def evolve(self, state: State) -> None:
        if fleet := state.fleets.get(self.fleet):
            fleet.searched_for.add(self.target)
            fleet.movement_spent += self.movement
            fleet.hex = self.closes_to or fleet.hex

    def describe(self, state: State) -> str:
        closes = f"closes to {state.hex(self.closes_to).name} and " if self.closes_to else ""
        return (
            f"The fleet {state.fleet_name(self.fleet)} {closes}searches for {state.fleet_name(self.target)}."
        )


class EngagementEvent(Event[State]):
    """One step of an engagement. If a ruling has left none at that step, it lapses and changes nothing."""

    engagement: str
    at: NavalStep
    then: NavalStep

    def evolve(self, state: State) -> None:
        if (engagement := state.engagements.get(self.engagement)) and engagement.step == self.at:
            self.change(state, engagement)
            engagement.step = self.then

    def change(self, state: State, engagement: Engagement) -> None:
        """For a step that does more than lead to the next."""

    def cites(self) -> tuple[str, ...]:
        return (
            ("GW-11",) if self.at in SECOND_SEGMENT else ("GW-9",) if self.at == "intercept" else ("GW-10",)
        )

    def subjects(self) -> tuple[str, ...]:
        return (f"engagements.{self.engagement}",)


class FleetStood(EngagementEvent):
    tag = "fleet_stood"
    fleet: str

    def describe(self, state: State) -> str:
        return f"The fleet {state.fleet_name(self.fleet)} stands."


class ClosingDecided(EngagementEvent):
    tag = "closing_decided"

    def describe(self, state: State) -> str:
        verb = "breaks off" if self.then == "done" else "means to close in"
        return f"The fleet {state.fleet_name(self.engagement)} {verb}."


class WatchersStoodDown(EngagementEvent):
    tag = "watchers_stood_down"
    fleets: tuple[str, ...]
    attacking: bool

    def change(self, state: State, engagement: Engagement) -> None:
        engagement.watchers = [key for key in engagement.watchers if key not in self.fleets]

    def describe(self, state: State) -> str:
        passing, *watchers = map(state.fleet_name, (self.engagement, *self.fleets))
        if self.attacking:
            return f"The fleet {listed(watchers)} tries a transit attack on {passing}."
        return f"The fleet {passing} passes, with no attack by {listed(watchers, 'or')}."


class FleetRetreated(EngagementEvent):
    tag = "fleet_retreated"
    fleet: str
    to: str | None = Field(description="Null if it has nowhere to go.")

    def change(self, state: State, engagement: Engagement) -> None:
        if fleet := state.fleets.get(self.fleet):
            fleet.hex, fleet.withdrawn = self.to or fleet.hex, self.at != "retreat"

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"fleets.{self.fleet}")

    def describe(self, state: State) -> str:
        why = "is beaten, and" if self.at == "retreat" else "refuses battle, and"
        way = f"retreats to {state.hex(self.to).name}" if self.to else "has nowhere to go"
        return f"The fleet {state.fleet_name(self.fleet)} {why} {way}."


class FleetFired(EngagementEvent):
    tag = "fleet_fired"
    fleet: str
    working: Working | None = Field(description="Null if it has nothing that can fire.")
    losses: dict[str, int]

    def change(self, state: State, engagement: Engagement) -> None:
        engagement.owed = dict(self.losses)
        closing, target = state.fleets.get(self.engagement), state.fleets.get(engagement.target)
        if self.at == "closing_fire" and closing and target:
            closing.hex = target.hex

    def describe(self, state: State) -> str:
        if not self.working:
            return f"The fleet {state.fleet_name(self.fleet)} has nothing that can fire at that range."
        losses = listed(f"{state.fleet_name(key)} {points}" for key, points in self.losses.items())
        return f"The fleet {state.fleet_name(self.fleet)} fires. {self.working.sentence()} Losses: {losses}."


class ShipsSunk(FleetEvent):
    tag = "ships_sunk"
    rules = ("GW-10", "GW-11")
    engagement: str
    ships: Force

    def evolve(self, state: State) -> None:
        engagement = state.engagements.get(self.engagement)
        if engagement and engagement.owed.pop(self.fleet, 0):
            engagement.lost[self.fleet] = engagement.lost.get(self.fleet, 0) + strength(self.ships)
            state.sink(self.fleet, self.ships)
            state.count_losses(self.ships)

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), *(f"nations.{key}" for key in self.ships))

    def describe(self, state: State) -> str:
        return f"The fleet {state.fleet_name(self.fleet)} loses {state.spell(self.ships)}."
