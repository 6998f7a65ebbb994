"""A day's play ends and the next begins. The clock follows `State.night`."""

from collections.abc import Iterator, Sequence
from typing import Self

from pydantic import Field

from rules.arctic_strike.air_superiority import end_air_hour
from rules.arctic_strike.logistics import settle_supply
from rules.arctic_strike.orders import require_play
from rules.arctic_strike.recovery import UnitsReturned, rolls_unmade
from rules.arctic_strike.state import POOLS, Casualties, State
from rules.dice import Dice
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Action, Event, Events
from rules.seats import Seat


class DayEnded(Event[State]):
    tag = "day_ended"
    rules = ("AS-31", "AS-32")
    day: int
    hour: int
    charged: bool = Field(description="Whether combat in the unfinished hour costs a LORI.")

    def evolve(self, state: State) -> None:
        state.night = True
        if not self.charged:
            state.free_hours.add(self.hour)

    def describe(self, state: State) -> str:
        return f"Day {self.day} ends during hour {self.hour}, and each repair and medical unit may roll once."


class DayStarted(Event[State]):
    tag = "day_started"
    day: int

    def evolve(self, state: State) -> None:
        state.night, state.day = False, self.day
        for group in state.battlegroups.values():
            group.recovering, group.recovery_rolls = Casualties(), {}

    def describe(self, state: State) -> str:
        return f"Day {self.day} begins."


class DayOrder(Action[State]):
    final = True

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        yield cls()


class EndDay(DayOrder):
    """End the hour where it stands, stop the bells and open the night's recovery rolls."""

    tag = "end_day"

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_play(state)
        charged = state.settings.charge_part_hour
        yield DayEnded(day=state.day, hour=state.hour, charged=charged)
        yield from settle_supply(state, state.hour, free=not charged)
        yield from end_air_hour(state, state.hour)


class StartDay(DayOrder):
    """Bring recovered units back, and start a fresh hour."""

    tag = "start_day"

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        if not state.night:
            raise Refused("not_overnight", None, "The day has not ended.")
        yield DayStarted(day=state.day + 1)
        for key, group in state.battlegroups.items():
            if group.recovering != Casualties():
                yield UnitsReturned(battlegroup=key, units=group.recovering)

    def costs(self, state: State, events: Sequence[Event[State]]) -> Iterator[str]:
        for group in state.battlegroups.values():
            if pools := [pool for pool in POOLS if rolls_unmade(group, pool)]:
                yield f"{group.name} has not made its recovery roll for {listed(pools)}, and will lose it."
