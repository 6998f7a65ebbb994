"""One reading of the land table, and how much of it may be shown (NW-4, NW-5)."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from rules.dice import Dice
from rules.next_war.cadres import revealing
from rules.next_war.combat import Forecast, prospect
from rules.next_war.scenario import SUPPORT_CADRE, River, Terrain
from rules.next_war.state import State, Unit
from rules.ruleset import Event
from rules.seats import UMPIRES, Audience, Seat
from rules.tables import Modifier, Reading, Working
from rules.tables.readings import Approach

STEPS_A_DRM = 3
REVEALING_ROLLS = {"d66": range(14, 64), "2d6": range(4, 11)}  # Both are 30 throws in 36.

Drms = Iterator[tuple[str, int]]  # Each reason and its DRM. Plus favours the defender.


class RolledBlind(Event[State]):
    """The public working of a battle with a new cadre in it."""

    tag = "rolled_blind"
    rules = ("NW-4", "NW-5")
    approach: Approach
    roll: int

    def describe(self, state: State) -> str:
        seen = self.approach
        read_at = [f"read at {seen.column}"] if seen.column != seen.value else []
        column = ", ".join([f"at {seen.value}", *map(str, seen.shifts), *read_at])
        roll = ", ".join([f"rolled {self.roll}", *map(str, seen.modifiers)])
        whose = " (our stand-in table)" if seen.stand_in else ""
        return f"{seen.table}{whose} {column}: {roll}, and a modifier for cadre that is still hidden."


class WorkingKept(Event[State]):
    tag = "working_kept"
    rules = ("NW-4", "NW-5")
    working: Working

    def describe(self, state: State) -> str:
        return f"For the umpire. {self.working.sentence()}"

    def audience(self) -> Audience:
        return UMPIRES


class BattleEvent(Event[State]):
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    attack: int
    defence: int
    stand_in: bool
    result: str
    working: Working | None  # Left out while it would give a cadre away.

    def evolve(self, state: State) -> None:
        for key in (*self.attackers, *self.defenders):
            state.units[key].tried = True

    def outcome(self) -> str:
        whose = " on our stand-in table" if self.stand_in else ""
        result = "no effect" if self.result == "-" else self.result
        told = self.working.sentence() if self.working else f"The result{whose} is {result}."
        return f"{self.attack} against {self.defence}. {told}"

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"units.{key}" for key in (*self.attackers, *self.defenders))


@dataclass(frozen=True, kw_only=True)
class Battle:
    state: State
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    attack: int
    defence: int
    shifts: int = 0
    drms: Sequence[tuple[str, int]]
    leading: Callable[[list[int]], int] = max  # Which of the attackers' cadres counts.

    def reading(self, cadre: Callable[[Unit, bool], int] | None) -> Reading:
        """`cadre` rates a unit, given whether it attacks. Without it the cadre DRM is left out."""
        table, drms, units = self.state.table("land"), list(self.drms), self.state.units
        if cadre and self.defenders:
            attacking = [cadre(units[key], True) for key in self.attackers] or [SUPPORT_CADRE]
            drms.append(
                ("cadre", max(cadre(units[key], False) for key in self.defenders) - self.leading(attacking))
            )
        return Reading(
            table,
            Fraction(self.attack, self.defence),
            shifts=[Modifier(reason="column shifts", by=self.shifts)],
            modifiers=[Modifier(reason=reason, by=table.drm(drm, STEPS_A_DRM)) for reason, drm in drms],
        )

    def forecast(self, seat: Seat, meaning: Callable[[str], str], notes: list[str]) -> Forecast:
        def cadre(unit: Unit, high: bool) -> int:
            if seat.speaks_for(unit.side) or not unit.cadre_up_to:
                return unit.true_cadre
            return unit.cadre_up_to if high else unit.cadre

        worst = self.reading(lambda unit, attacks: cadre(unit, not attacks))
        best = self.reading(cadre)
        title = f"{self.attack} against {self.defence}"
        if worst.modifiers == best.modifiers:
            return Forecast(prospects=[prospect(title, best, meaning)], notes=notes)
        return Forecast(
            prospects=[
                prospect(f"{title}, at worst for the attack", worst, meaning),
                prospect(f"{title}, at best for the attack", best, meaning),
            ],
            notes=[*notes, "A new cadre is still hidden, so the odds lie between these."],
        )

    def fight(self, dice: Dice, subject: str) -> Generator[Event[State], None, dict[str, Any]]:
        """Returns the fields of a BattleEvent."""
        state, keys = self.state, (*self.attackers, *self.defenders)
        reading = self.reading(lambda unit, attacks: unit.true_cadre)
        faces = dice.roll(reading.table.throw.dice, "land", subject, state.when, reading.table.throw.read)
        blind = any(state.units[key].cadre_up_to for key in keys)
        if blind:
            seen = Approach.model_validate(vars(self.reading(None).odds()))
            yield RolledBlind(approach=seen, roll=reading.table.throw.roll_of(faces))
        working = reading.roll(dice, "land", subject, state.when, faces)
        shown = not blind or working.modified_roll in REVEALING_ROLLS[reading.table.dice]
        if blind:
            if working.border_die is None:
                # Else a third real die would be refused or not according to the secret.
                dice.roll(1, "land-border", subject, state.when)
            yield WorkingKept(working=working)
            yield from revealing(state, keys if shown else ())
        fields = {name: getattr(self, name) for name in ("attackers", "defenders", "attack", "defence")}
        return fields | {
            "stand_in": working.stand_in,
            "result": working.result,
            "working": working if shown else None,
        }


def ground(state: State, terrain: Terrain, river: River) -> Drms:
    """NW-12"""
    yield terrain, state.base_game.terrain_drm(terrain)
    yield f"{river} river", state.base_game.river_drm(river)


def condition(state: State, units: Sequence[Unit], *, attacking: bool) -> Drms:
    """The worst supply and fatigue, all steps lost, and any chemical or EW effect (NW-13)."""
    base, fouled = state.base_game, {*state.no_zoc, *state.contaminated}
    for reason, drm in (
        ("supply", base.unsupplied * any(not unit.supplied for unit in units)),
        ("fatigue", max((unit.fatigue for unit in units), default=0)),
        ("lost steps", sum(unit.lost for unit in units)),
        ("chemicals", base.chemical * any(unit.hex in fouled for unit in units)),
        ("EW", base.ew * any(unit.jammed for unit in units)),
    ):
        yield (f"attacker's {reason}", drm) if attacking else (f"defender's {reason}", -drm)
