"""Flak, against aircraft and against special forces (NW-11, NW-16, NW-23)."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.next_war.combat import Combat, Forecast, Rolled, prospect
from rules.next_war.losses import squadron_losses, unit_losses
from rules.next_war.orders import (
    Fields,
    living,
    require_phase,
    require_side,
    side_of,
    squadron_named,
    unit_named,
)
from rules.next_war.scenario import Flak, Side
from rules.next_war.sites import SiteChanged
from rules.next_war.stand_ins import casualties
from rules.next_war.state import FLAK, State, Unit, enemy_of
from rules.next_war.supply import AmmoSpent
from rules.prose import counted
from rules.refusals import Refused, look_up
from rules.ruleset import Events
from rules.seats import Seat
from rules.tables import Reading
from rules.values import Id


class FlakFired(Rolled):
    tag = "flak_fired"
    rules = ("NW-16", "NW-23")
    firer: str
    afloat: bool = False
    squadron: str

    def tell(self, state: State) -> str:
        firer = state.ships[self.firer] if self.afloat else state.units[self.firer]
        return f"{firer.name} fires flak at {state.squadrons[self.squadron].name}"

    def cites(self) -> tuple[str, ...]:
        return ("NW-21",) if self.afloat else self.rules

    def subjects(self) -> tuple[str, ...]:
        return (f"squadrons.{self.squadron}",)


class RaidMade(Rolled):
    tag = "raid_made"
    rules = ("NW-11",)
    team: str
    site: str

    def tell(self, state: State) -> str:
        return f"{state.units[self.team].name} raids {state.sites[self.site].name}"

    def subjects(self) -> tuple[str, ...]:
        return (f"units.{self.team}", f"sites.{self.site}")


def flak_reading(state: State, flak: Flak) -> Reading:
    """The one table of the nine that goes by class of flak."""
    return Reading(state.table("special-forces"), flak)


def flak_meaning(result: str) -> str:
    return counted(hits, "damaging hit") if (hits := casualties(result)) else "no effect"


def _shot(key: str, unit: Unit) -> Iterator[AmmoSpent]:
    if unit.spends_flak_ammo and unit.flak_ammo:
        yield AmmoSpent(unit=key, flak=True)


class FireFlak(Combat):
    """Fire a unit's flak at a squadron."""

    tag = "fire_flak"
    unit: Id
    target: Id
    range: Annotated[int, Field(ge=0, le=20)] = Field(0, description="In hexes.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, unit := unit_named(state, self.unit))
        working = self._reading(state).roll(dice, "flak", self.unit, state.when)
        yield FlakFired(firer=self.unit, squadron=self.target, working=working)
        yield from _shot(self.unit, unit)
        yield from squadron_losses(state, [self.target], casualties(working.result))

    def forecast(self, state: State, seat: Seat) -> Forecast:
        return Forecast(prospects=[prospect("Flak", self._reading(state), flak_meaning)])

    def _reading(self, state: State) -> Reading:
        unit, squadron = unit_named(state, self.unit), squadron_named(state, self.target)
        require_side(enemy_of(unit.side), [squadron])
        if unit.suppressed:
            raise Refused("suppressed", "NW-8", f"unit: the flak of {unit.name} is suppressed.")
        if unit.flak is None:
            raise Refused("no_ammo", "NW-16", f"unit: {unit.name} has no flak ammo.")
        if self.range and squadron.kind == "helicopter" and unit.printed_flak in ("A", "B"):
            raise Refused("out_of_range", "NW-23", f"range: against helicopters, {unit.name} has range 0.")
        return flak_reading(state, unit.flak)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        targets = reversed(living(state.squadrons, enemy_of(side)))
        return (
            {"unit": own, "target": enemy}
            for own, enemy in zip(living(state.units, side), targets, strict=False)
        )


class Raid(Combat):
    """Send special forces against an airfield or a port, through the best flak in its hex."""

    tag = "raid"
    team: Id
    site: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_phase(state, "NW-11", side_of(seat, team := unit_named(state, self.team)))
        flak, guard = self._defence(state)
        working = flak_reading(state, flak).roll(dice, "raid", self.site, state.when)
        yield RaidMade(team=self.team, site=self.site, working=working)
        if guard:
            yield from _shot(guard, state.units[guard])
        yield from unit_losses(state, {self.team: casualties(working.result)})
        if casualties(working.result) < team.left:
            yield SiteChanged(site=self.site, damaged=True)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        def meaning(result: str) -> str:
            if (lost := casualties(result)) >= state.units[self.team].left:
                return "the team is lost"
            return f"target damaged, for {counted(lost, 'step')}"

        return Forecast(prospects=[prospect("Raid", flak_reading(state, self._defence(state)[0]), meaning)])

    def _defence(self, state: State) -> tuple[Flak, str | None]:
        team, site = unit_named(state, self.team), look_up("site", self.site, state.sites)
        require_side(enemy_of(team.side), [site])
        if team.kind != "special_forces":
            raise Refused("wrong_kind", "NW-11", f"team: {team.name} is not special forces.")
        stack = state.units_in(site.hex, site.side).items()
        guards = [(unit.flak, key) for key, unit in stack if unit.flak and not unit.suppressed]
        return max(guards, key=lambda guard: FLAK.index(guard[0])) if guards else ("D", None)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, unit in living(state.units, side).items():
            if unit.kind == "special_forces":
                yield from (
                    {"team": key, "site": name} for name, site in state.sites.items() if site.side != side
                )
