"""Air strikes lodged before the start, and secret until flown (AS-12)."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from rules.arctic_strike.air_support import require_clear_sky
from rules.arctic_strike.orders import SideEvent, StaffOrder, sides_of
from rules.arctic_strike.state import State, Strike
from rules.days import require_hour
from rules.dice import Dice
from rules.refusals import Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import Audience, Seat, only
from rules.values import Hour, Id, Name

MOST_STRIKES = 100


class StrikeEvent(SideEvent):
    strike: str
    hour: int
    sector: str

    def subjects(self) -> tuple[str, ...]:
        return (f"sides.{self.side}", f"sectors.{self.sector}")


class StrikeScheduled(StrikeEvent):
    tag = "strike_scheduled"
    rules = ("AS-12",)
    note: str | None

    def evolve(self, state: State) -> None:
        state.sides[self.side].strikes[self.strike] = Strike(self.hour, self.sector, self.note)

    def audience(self) -> Audience:
        return only(self.side)

    def seal(self) -> str:
        return f"strike/{self.side}/{self.strike}"

    def describe(self, state: State) -> str:
        side, sector = state.sides[self.side].name, state.sectors[self.sector].name
        return f"{side} lodges a strike on {sector} for hour {self.hour}."


class ScheduledStrikeFlown(StrikeEvent):
    tag = "scheduled_strike_flown"
    rules = ("AS-11", "AS-12")
    note: str | None

    def evolve(self, state: State) -> None:
        state.sides[self.side].strikes[self.strike] = Strike(self.hour, self.sector, self.note, flown=True)

    def opens(self) -> tuple[str, ...]:
        return (f"strike/{self.side}/{self.strike}",)

    def agrees_with(self, sealed: Event[State]) -> bool:
        return dict(sealed) == dict(self)

    def describe(self, state: State) -> str:
        return (
            f"{state.sides[self.side].name} flies its scheduled strike on {state.sectors[self.sector].name}."
        )


class ScheduleStrike(StaffOrder):
    """Lodge a strike before the clock starts. Lodging the same name again revises it."""

    tag = "schedule_strike"
    editable = ("strike", "hour", "sector", "note")
    strike: Id = Field(description="The side's own name for it.")
    hour: Hour
    sector: Id
    note: Name | None = Field(None, description="Aircraft and target, for the umpire.")

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        if state.hour:
            raise Refused("too_late", "AS-12", "Strikes are lodged before the clock starts.")
        look_up("sector", self.sector, state.sectors, "AS-1")
        if len(state.sides[side].strikes.keys() | {self.strike}) > MOST_STRIKES:
            raise Refused("too_many", "AS-12", f"A side can lodge at most {MOST_STRIKES} strikes.")
        yield StrikeScheduled(
            side=side, strike=self.strike, hour=self.hour, sector=self.sector, note=self.note
        )

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for side in sides_of(state, seat):
            yield cls(side=side, strike="dawn", hour=1, sector=next(iter(state.sectors)))


class FlyScheduledStrike(StaffOrder):
    """Fly a lodged strike in its hour."""

    tag = "fly_scheduled_strike"
    strike: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        plan = look_up("strike", self.strike, state.sides[side].strikes, "AS-12")
        if plan.flown:
            raise Refused("already_flown", "AS-12", f"The strike '{self.strike}' has been flown.")
        require_hour(state, plan.hour, "AS-12")
        require_clear_sky(state, side, state.sectors[plan.sector])
        yield ScheduledStrikeFlown(
            side=side, strike=self.strike, hour=plan.hour, sector=plan.sector, note=plan.note
        )

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for side in sides_of(state, seat):
            yield from (cls(side=side, strike=strike) for strike in state.sides[side].strikes)
