"""What happens as a day's play ends, and as the next begins."""

from collections.abc import Iterator, Sequence

from pydantic import Field

from rules import days
from rules.arctic_strike.air_superiority import end_air_hour
from rules.arctic_strike.logistics import settle_supply
from rules.arctic_strike.recovery import UnitsReturned, rolls_unmade
from rules.arctic_strike.state import POOLS, Casualties, State
from rules.dice import Dice
from rules.prose import listed
from rules.ruleset import Event, Events


class DayEnded(days.DayEnded[State]):
    rules = ("AS-31", "AS-32")
    charged: bool = Field(description="Whether combat in the unfinished hour costs a LORI.")

    def evolve(self, state: State) -> None:
        super().evolve(state)
        if not self.charged:
            state.free_hours.add(self.hour)

    def describe(self, state: State) -> str:
        return f"Day {self.day} ends during hour {self.hour}, and each repair and medical unit may roll once."


class DayStarted(days.DayStarted[State]):
    def evolve(self, state: State) -> None:
        super().evolve(state)
        for group in state.battlegroups.values():
            group.recovering, group.recovery_rolls = Casualties(), {}


class EndDay(days.EndDay[State]):
    """End the hour where it stands, stop the bells and open the night's recovery rolls."""

    def nightfall(self, state: State, dice: Dice) -> Events:
        charged = state.settings.charge_part_hour
        yield DayEnded(day=state.day, hour=state.hour, charged=charged)
        yield from settle_supply(state, state.hour, free=not charged)
        yield from end_air_hour(state, state.hour)


class StartDay(days.StartDay[State]):
    """Bring recovered units back, and start a fresh hour."""

    def dawn(self, state: State, dice: Dice) -> Events:
        yield DayStarted(day=state.day + 1)
        for key, group in state.battlegroups.items():
            if group.recovering != Casualties():
                yield UnitsReturned(battlegroup=key, units=group.recovering)

    def costs(self, state: State, events: Sequence[Event[State]]) -> Iterator[str]:
        for group in state.battlegroups.values():
            if pools := [pool for pool in POOLS if rolls_unmade(group, pool)]:
                yield f"{group.name} has not made its recovery roll for {listed(pools)}, and will lose it."
