"""Crossing borders, garrisons and the victory count (GW-8)."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from pydantic import Field

from rules.dice import Dice
from rules.global_war.forces import Force
from rules.global_war.orders import TurnOrder
from rules.global_war.scenario import Side
from rules.global_war.state import SIDES, Hex, State
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Event, Events
from rules.seats import Seat
from rules.values import Id


def counts_for(place: Hex) -> Side | None:
    return "axis" if place.forfeited else place.holder


def victory_count(state: State) -> dict[Side, int]:
    centres = [counts_for(place) for place in state.hexes.values() if place.centre is not None]
    return {side: centres.count(side) for side in SIDES}


def closed_to(state: State, key: str, side: Side) -> bool:
    """Whether entering the hex would be a new violation."""
    name = state.hex(key).region
    if name is None:
        return False
    region = state.regions[name]
    if region.nation:
        owner = state.nations[region.nation]
        return owner.side != side and owner.war == "peace"
    return region.stance == "neutral" or (region.stance == "pro_axis" and side == "allies")


class RegionEvent(Event[State]):
    rules = ("GW-8",)
    region: str

    def subjects(self) -> tuple[str, ...]:
        return (f"regions.{self.region}", "victory")


class Crossing(RegionEvent):
    """If a ruling has undone the move or the attack that caused it, it lapses and changes nothing."""

    side: ClassVar[Side]
    hex: str = Field(description="Where the units ended up, or what they attacked.")
    attacking: bool = False

    def evolve(self, state: State) -> None:
        if self.hex in state.battles if self.attacking else state.land(self.hex, self.side):
            self.change(state)

    def change(self, state: State) -> None:
        raise NotImplementedError


class AxisCrossedBorder(Crossing):
    tag = "axis_crossed_border"
    side = "axis"
    nations: tuple[str, ...]

    def change(self, state: State) -> None:
        region = state.regions[self.region]
        region.violated_by.update(self.nations)
        if region.stance == "neutral":
            region.stance = "invaded"

    def describe(self, state: State) -> str:
        invaders = listed(state.nations[key].name for key in self.nations)
        return f"{state.regions[self.region].name} is invaded by {invaders}."


class AlliesViolatedNeutral(Crossing):
    tag = "allies_violated_neutral"
    side = "allies"
    centre: str

    def change(self, state: State) -> None:
        state.regions[self.region].stance = "occupied"
        state.hexes[self.centre].forfeited = True

    def describe(self, state: State) -> str:
        region, centre = state.regions[self.region].name, state.hexes[self.centre].name
        return f"The Allies violate {region}, so {centre} counts for the Axis in the victory count."


class GarrisonReviewed(RegionEvent):
    tag = "garrison_reviewed"
    turns_pro_axis: bool

    def evolve(self, state: State) -> None:
        if self.turns_pro_axis:
            state.regions[self.region].stance = "pro_axis"

    def describe(self, state: State) -> str:
        name = state.regions[self.region].name
        return (
            f"{name} has no Allied garrison, and turns pro-Axis."
            if self.turns_pro_axis
            else f"{name} does not change sides."
        )


def crossings(
    state: State,
    side: Side,
    force: Force,
    path: Sequence[str],
    forfeit: str | None = None,
    *,
    attacking: bool = False,
) -> list[Crossing]:
    """What comes of land units entering these hexes."""
    entered = dict.fromkeys(filter(None, (state.hex(key).region for key in path)))
    if side == "allies":
        violated = [key for key in entered if state.regions[key].stance in ("neutral", "pro_axis")]
        centres = _forfeits(state, force, len(violated), forfeit) if violated else []
        return [
            AlliesViolatedNeutral(region=key, hex=path[-1], centre=at)
            for key, at in zip(violated, centres, strict=True)
        ]
    events: list[Crossing] = []
    for key in entered:
        region = state.regions[key]
        foreign = region.stance in ("neutral", "invaded") or region.nation in state.nations_of("allies")
        if foreign and (newcomers := sorted(set(force) - region.violated_by)):
            events.append(
                AxisCrossedBorder(region=key, hex=path[-1], attacking=attacking, nations=tuple(newcomers))
            )
    return events


def _forfeits(state: State, violators: Force, number: int, chosen: str | None) -> list[str]:
    """The violator's own centres go first, and then its allies'."""
    held = [
        at for at, place in state.hexes.items() if place.centre is not None and counts_for(place) == "allies"
    ]
    own = [at for at in held if state.owner_of(at) in violators]
    if len(held) < number:
        raise Refused("no_centre", "GW-8", "The Allies have no centre left to pay for this violation.")
    if chosen and chosen not in (own or held):
        centres = listed((state.hexes[at].name for at in own or held), "or")
        raise Refused("no_centre", "GW-8", f"forfeit: should be {centres}.")
    return sorted(held, key=lambda at: (at != chosen, at not in own))[:number]


def _abandoned(state: State, key: str) -> bool:
    return state.regions[key].stance == "occupied" and not any(
        state.hex(at).region == key and state.land(at, "allies") for at in state.stacks
    )


class ReviewGarrison(TurnOrder):
    """It never refuses, so a ruling that restores the garrison recalculates it away."""

    tag = "review_garrison"
    system = True
    region: Id

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield GarrisonReviewed(region=self.region, turns_pro_axis=_abandoned(state, self.region))


def due(state: State) -> Iterator[ReviewGarrison]:
    return (ReviewGarrison(turn=state.turn, region=key) for key in state.regions if _abandoned(state, key))
