"""Facing and zones of control (NGP-3, NGP-6, NGP-7)."""

from typing import Literal

from rules.north_german_plain.hexes import FACINGS, Facing
from rules.north_german_plain.state import State
from rules.north_german_plain.units import ENEMY, PAIR, Alliance, Unit

Aspect = Literal["front", "flank", "rear"]
# Clockwise, from the side just before the vertex that a unit faces.
ASPECTS: tuple[Aspect, ...] = ("front", "front", "flank", "rear", "rear", "flank")


def aspect_of(facing: Facing, side: int) -> Aspect:
    return ASPECTS[(side - FACINGS.index(facing)) % 6]


def faces_all_round(state: State, unit: Unit) -> bool:
    """An airmobile unit and a helicopter do so only while they share a hex (NGP-6)."""
    return unit.kind in PAIR and PAIR.issubset(other.kind for other in state.stack(unit.hex).values())


def aspects(state: State, unit: Unit) -> dict[str, Aspect]:
    """What the unit shows to each hex around it."""
    all_round = faces_all_round(state, unit)
    return {
        hex: "front" if all_round else aspect_of(unit.facing, side)
        for side, hex in state.board.grid.neighbours(unit.hex).items()
    }


def zone_of(state: State, unit: Unit) -> list[str]:
    if unit.is_artillery or not unit.steps:
        return []
    return [hex for hex, aspect in aspects(state, unit).items() if aspect == "front"]


def enemies_facing(state: State, unit: Unit) -> list[Unit]:
    """Those in whose zone it stands."""
    around = set(state.board.grid.neighbours(unit.hex).values())
    near = (other for other in state.units.values() if other.hex in around and other.side != unit.side)
    return [enemy for enemy in near if unit.hex in zone_of(state, enemy)]


def enemy_zones(state: State, side: Alliance) -> set[str]:
    return {hex for enemy in state.army(ENEMY[side]).values() for hex in zone_of(state, enemy)}
