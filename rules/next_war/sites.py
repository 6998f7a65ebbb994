"""Airfields, ports and chemical markers (NW-19)."""

from collections.abc import Iterator

from pydantic import Field

from rules.dice import Dice
from rules.next_war.formations import UnitReported
from rules.next_war.orders import (
    Fields,
    Order,
    flying,
    living,
    require_open,
    require_phase,
    side_of,
    unit_named,
)
from rules.next_war.scenario import Hex, Side
from rules.next_war.state import SIDES, State, enemy_of
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id


class SiteChanged(Event[State]):
    tag = "site_changed"
    rules = ("NW-19",)
    site: str
    damaged: bool
    captured_by: Side | None = None

    def evolve(self, state: State) -> None:
        site = state.sites[self.site]
        site.damaged, site.side = self.damaged, self.captured_by or site.side

    def describe(self, state: State) -> str:
        name = state.sites[self.site].name
        if self.captured_by:
            return f"{name} falls to {SIDES[self.captured_by]}, damaged."
        return f"{name} is {'damaged' if self.damaged else 'repaired'}."

    def subjects(self) -> tuple[str, ...]:
        return (f"sites.{self.site}",)


class ChemicalsUsed(Event[State]):
    tag = "chemicals_used"
    rules = ("NW-19", "NW-14")
    hex: str
    persistent: bool

    def evolve(self, state: State) -> None:
        state.no_zoc = sorted({*state.no_zoc, self.hex})
        if self.persistent:
            state.contaminated = sorted({*state.contaminated, self.hex})

    def describe(self, state: State) -> str:
        return (
            f"Chemicals put a no-ZOC marker on {self.hex}{', and contaminate it' if self.persistent else ''}."
        )

    def subjects(self) -> tuple[str, ...]:
        return ("no_zoc", "contaminated")


class ContaminationCleared(Event[State]):
    tag = "contamination_cleared"
    rules = ("NW-14",)
    hex: str

    def evolve(self, state: State) -> None:
        state.contaminated = [hex for hex in state.contaminated if hex != self.hex]

    def describe(self, state: State) -> str:
        return f"{self.hex} is no longer contaminated."

    def subjects(self) -> tuple[str, ...]:
        return ("contaminated",)


class SquadronRebased(Event[State]):
    tag = "squadron_rebased"
    rules = ("NW-19",)
    squadron: str
    airfield: str

    def evolve(self, state: State) -> None:
        state.squadrons[self.squadron].airfield = self.airfield

    def describe(self, state: State) -> str:
        return f"{state.squadrons[self.squadron].name} lands at {state.sites[self.airfield].name}."

    def subjects(self) -> tuple[str, ...]:
        return (f"squadrons.{self.squadron}",)


class UseChemicals(Order):
    """Put a chemical no-ZOC marker on a hex, in the Pact's phase."""

    tag = "use_chemicals"
    hex: Hex
    persistent: bool = Field(False, description="It contaminates the hex as well.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        if not seat.speaks_for("pact"):
            raise Forbidden("Chemical markers are the Pact's to place.", "NW-19")
        require_phase(state, "NW-19", "pact")
        yield ChemicalsUsed(hex=self.hex, persistent=self.persistent)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        if side == "pact":
            hexes = (site.hex for site in state.sites.values() if site.side != side)
            yield from ({"hex": hex, "persistent": bool(index)} for index, hex in enumerate(hexes))


class ClearContamination(Order):
    """Report that a hex is no longer contaminated."""

    tag = "clear_contamination"
    hex: Hex

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        if self.hex not in state.contaminated:
            raise Refused("not_contaminated", "NW-14", f"hex: {self.hex} is not contaminated.")
        yield ContaminationCleared(hex=self.hex)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"hex": hex} for hex in state.contaminated)


class CaptureSite(Order):
    """Take an undefended enemy airfield or port with a unit in its hex. It is taken damaged."""

    tag = "capture_site"
    site: Id
    unit: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        site, unit = look_up("site", self.site, state.sites), unit_named(state, self.unit)
        if (side := side_of(seat, unit)) == site.side:
            raise Refused("wrong_side", None, f"{site.name} already belongs to {SIDES[side]}.")
        if unit.hex != site.hex:
            raise Refused("not_stacked", "NW-19", f"unit: {unit.name} is not in {site.hex}.")
        if state.units_in(site.hex, site.side) or based_at(state, self.site):
            raise Refused("enemy_held", "NW-12", f"{site.name} is defended, and must be attacked.")
        yield SiteChanged(site=self.site, damaged=True, captured_by=side)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for key, site in state.sites.items():
            if site.side == enemy_of(side):
                yield from ({"site": key, "unit": unit} for unit in state.units_in(site.hex, side))


class RepairSite(Order):
    """Report that an airfield or a port is repaired."""

    tag = "repair_site"
    site: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side_of(seat, site := look_up("site", self.site, state.sites))
        if not site.damaged:
            raise Refused("not_damaged", "NW-19", f"{site.name} is not damaged.")
        yield SiteChanged(site=self.site, damaged=False)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        return ({"site": key} for key, site in state.sites.items() if site.side == side and site.damaged)


class FlyTo(Order):
    """Fly a squadron to an open airfield. A transport can bring a unit."""

    tag = "fly_to"
    squadron: Id
    airfield: Id
    unit: Id | None = None

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        (squadron,), site = flying(state, [self.squadron]), look_up("site", self.airfield, state.sites)
        side = side_of(seat, squadron, *([unit_named(state, self.unit)] if self.unit else []))
        if site.kind != "airfield":
            raise Refused("wrong_kind", "NW-19", f"airfield: {site.name} is a port.")
        if self.unit and squadron.kind == "plane":
            raise Refused("wrong_kind", "NW-19", f"unit: {squadron.name} carries no troops.")
        require_open(state, site, side)
        yield SquadronRebased(squadron=self.squadron, airfield=self.airfield)
        if self.unit:
            yield UnitReported(unit=self.unit, hex=site.hex)

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        fields = [key for key, site in state.sites.items() if (site.side, site.kind) == (side, "airfield")]
        for key, squadron in living(state.squadrons, side).items():
            if squadron.kind == "transport":
                yield from ({"squadron": key, "airfield": to} for to in fields if to != squadron.airfield)


def based_at(state: State, airfield: str) -> list[str]:
    holder = state.sites[airfield].side
    return [key for key, squadron in living(state.squadrons, holder).items() if squadron.airfield == airfield]
