"""Flak suppression and air to ground (NW-8)."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.next_war.combat import Combat, Forecast, Rolled, effect, either, prospect
from rules.next_war.losses import unit_losses
from rules.next_war.orders import (
    Fields,
    UpToThree,
    flying,
    living,
    names,
    require_phase,
    require_side,
    side_of,
    unit_named,
)
from rules.next_war.scenario import Hex, Side
from rules.next_war.sites import SiteChanged
from rules.next_war.state import State, enemy_of
from rules.prose import counted
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import SYSTEM, Seat
from rules.tables import Modifier, Reading
from rules.values import Id


class SuppressionFlown(Rolled):
    tag = "suppression_flown"
    rules = ("NW-8",)
    squadrons: tuple[str, ...]
    target: str
    suppressed: bool

    def evolve(self, state: State) -> None:
        state.units[self.target].suppressed |= self.suppressed

    def tell(self, state: State) -> str:
        did = "is suppressed by" if self.suppressed else "survives"
        return f"The flak of {state.units[self.target].name} {did} {names(state.squadrons, self.squadrons)}"

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.target}",)


class GroundStruck(Rolled):
    tag = "ground_struck"
    rules = ("NW-8", "NW-14")
    squadrons: tuple[str, ...]
    victim: Side
    hex: str
    penalty: int

    def evolve(self, state: State) -> None:
        if self.penalty:
            penalties = state.penalties[self.victim]
            penalties[self.hex] = penalties.get(self.hex, 0) + self.penalty

    def tell(self, state: State) -> str:
        penalty = f", adding {self.penalty} to the cost of moving there" if self.penalty else ""
        return f"Strike on {self.hex} by {names(state.squadrons, self.squadrons)}{penalty}"

    def subjects(self) -> tuple[str, ...]:
        return ("penalties",)


class Mission(Combat):
    squadrons: UpToThree

    def side(self, state: State, seat: Seat = SYSTEM) -> Side:
        return side_of(seat, *flying(state, self.squadrons))

    def strength(self, state: State) -> int:
        if not (strength := sum(each.ground for each in flying(state, self.squadrons))):
            raise Refused("no_strength", "NW-8", "squadrons: they have no ground support strength.")
        return strength

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        able = [
            key for key, each in living(state.squadrons, side).items() if each.ground and not each.aborted
        ]
        for own, enemy in zip(able, living(state.units, enemy_of(side)), strict=False):
            yield {"squadrons": (own,), "target": enemy}


class SuppressFlak(Mission):
    """Attack a unit's flak with up to three squadrons, in either side's phase."""

    tag = "suppress_flak"
    target: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        self.side(state, seat)
        require_phase(state, "NW-8", "pact", "nato")
        working = self._reading(state).roll(dice, "suppression", self.target, state.when)
        yield SuppressionFlown(
            squadrons=self.squadrons, target=self.target, suppressed=working.result == "S", working=working
        )

    def forecast(self, state: State, seat: Seat) -> Forecast:
        meaning = either("S", "suppressed", "no effect")
        return Forecast(prospects=[prospect("Suppression", self._reading(state), meaning)])

    def _reading(self, state: State) -> Reading:
        require_side(enemy_of(self.side(state)), [unit_named(state, self.target)])
        return Reading(state.table("flak-suppression"), self.strength(state))


class StrikeGround(Mission):
    """Strike a unit, or a hex and any airfield or port in it, with up to three squadrons."""

    tag = "strike_ground"
    one_of = ("target", "hex")
    target: Id | None = None
    hex: Hex | None = Field(None, description="In place of a target.")
    drm: Annotated[int, Field(ge=-5, le=5)] = Field(0, description="Plus favours the aircraft.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_phase(state, "NW-8", side := self.side(state, seat))
        hex, victim = self._hex(state), enemy_of(side)
        working = self._reading(state).roll(dice, "strike", hex, state.when)
        steps, penalty = _harm(state, working.result)
        yield GroundStruck(squadrons=self.squadrons, victim=victim, hex=hex, penalty=penalty, working=working)
        if self.target:
            yield from unit_losses(state, {self.target: steps}, from_the_air=True)
        elif steps:
            sites = (key for key, site in state.sites.items() if (site.hex, site.side) == (hex, victim))
            yield from (SiteChanged(site=key, damaged=True) for key in sites)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        def meaning(result: str) -> str:
            steps, penalty = _harm(state, result)
            loss = f"{counted(steps, 'step')} lost" if self.target else "any airfield or port damaged"
            return ", ".join([loss] * bool(steps) + [f"movement +{penalty}"] * bool(penalty)) or "no effect"

        return Forecast(prospects=[prospect(f"Strike on {self._hex(state)}", self._reading(state), meaning)])

    def _hex(self, state: State) -> str:
        if self.hex and not self.target:
            return self.hex
        if self.hex or not self.target:
            raise Refused("no_target", "NW-8", "target: name either a unit or a hex.")
        require_side(enemy_of(self.side(state)), [unit := unit_named(state, self.target)])
        return unit.hex

    def _reading(self, state: State) -> Reading:
        table = state.table("air-to-ground")
        return Reading(
            table, self.strength(state), modifiers=[Modifier(reason="DRMs", by=table.drm(self.drm))]
        )


def _harm(state: State, result: str) -> tuple[int, int]:
    table = state.table("air-to-ground")
    return effect(table, result, "defender_steps"), effect(table, result, "movement_penalty")
