"""Air to air (NW-6, NW-7)."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.next_war.combat import TABLE_RULES, Combat, Forecast, effect, overall, prospect
from rules.next_war.losses import SquadronHit, squadron_losses
from rules.next_war.orders import Fields, Group, flying, living, names, require_side, side_of
from rules.next_war.scenario import Side
from rules.next_war.state import SIDES, State, enemy_of
from rules.prose import counted
from rules.ruleset import Event, Events
from rules.seats import SYSTEM, Seat
from rules.tables import Modifier, Reading, Working
from rules.values import Frozen

OPTION_STEPS = 3
PilotDrm = Annotated[int, Field(ge=-5, le=5)]


class AirGroup(Frozen):
    side: Side
    squadrons: tuple[str, ...]
    rating: int
    working: Working


class AirCombatFought(Event[State]):
    tag = "air_combat_fought"
    rules = ("NW-6", "NW-7", *TABLE_RULES)
    groups: tuple[AirGroup, AirGroup]
    tie_die: int | None
    aborts: Side

    def evolve(self, state: State) -> None:
        for group in self.groups:
            for key in group.squadrons:
                state.squadrons[key].aborted |= group.side == self.aborts

    def describe(self, state: State) -> str:
        shots = " ".join(
            f"{names(state.squadrons, group.squadrons)}, rated {group.rating}: {group.working.sentence()}"
            for group in self.groups
        )
        why = f"On a tie and a die of {self.tie_die}" if self.tie_die else "With more casualties"
        return f"{shots} {why}, {SIDES[self.aborts]} aborts."

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"squadrons.{key}" for group in self.groups for key in group.squadrons)


class FightInTheAir(Combat):
    """Fight an enemy air group. Real dice are your two, then theirs. Losses fall in the order named."""

    tag = "fight_in_the_air"
    squadrons: Group
    enemies: Group
    pilot_drm: PilotDrm = 0
    enemy_pilot_drm: PilotDrm = 0

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = side_of(seat, *flying(state, self.squadrons))
        readings, enemy = self._readings(state), enemy_of(side)
        keys = {side: self.squadrons, enemy: self.enemies}
        thrown = {
            each: dice.roll(2, "air", each, state.when, readings[each].table.throw.read) for each in keys
        }
        ours, theirs = (
            AirGroup(
                side=each,
                squadrons=keys[each],
                rating=_rating(state, keys[each]),
                working=readings[each].roll(dice, "air", each, state.when, thrown[each]),
            )
            for each in keys
        )
        own_losses, enemy_losses = self._losses(state, ours.working.result, theirs.working.result)
        worse_off = _worse_off(own_losses, enemy_losses)
        die = None if worse_off else dice.roll(1, "abort", side, state.when)[0]
        aborts = side if _we_abort(worse_off, die or 0) else enemy
        yield AirCombatFought(groups=(ours, theirs), tie_die=die, aborts=aborts)
        yield from (*own_losses, *enemy_losses)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        def meaning(result: str) -> str:
            steps, half = divmod(_halves(state, result), 2)
            harm = [f"destroys {counted(steps, 'step')}"] * bool(steps) + ["damages a step"] * half
            return ", ".join(harm) or "no effect"

        readings, we_abort = self._readings(state), Fraction(0)
        for (ours, p), (theirs, q) in product(*(each.chances().items() for each in readings.values())):
            worse_off = _worse_off(*self._losses(state, ours, theirs))
            we_abort += p * q * Fraction(sum(_we_abort(worse_off, die) for die in range(1, 7)), 6)
        aborts = zip((SIDES[side] for side in readings), (we_abort, 1 - we_abort), strict=True)
        fire = [prospect(f"Fire by {SIDES[side]}", each, meaning) for side, each in readings.items()]
        return Forecast(prospects=fire, overall=[overall("Who aborts", aborts, fire)])

    def _losses(self, state: State, ours: str, theirs: str) -> tuple[list[SquadronHit], list[SquadronHit]]:
        """Our losses and theirs, given the results of our fire and theirs."""
        return (
            list(squadron_losses(state, self.squadrons, _halves(state, theirs))),
            list(squadron_losses(state, self.enemies, _halves(state, ours))),
        )

    def _readings(self, state: State) -> dict[Side, Reading]:
        side = side_of(SYSTEM, *flying(state, self.squadrons))
        require_side(enemy_of(side), flying(state, self.enemies))
        lead = _rating(state, self.squadrons) - _rating(state, self.enemies)
        return {
            side: _reading(state, side, lead, self.pilot_drm),
            enemy_of(side): _reading(state, enemy_of(side), -lead, self.enemy_pilot_drm),
        }

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        ours, theirs = (
            [key for key, each in living(state.squadrons, flier).items() if each.air and not each.aborted]
            for flier in (side, enemy_of(side))
        )
        return ({"squadrons": (own,), "enemies": (enemy,)} for own, enemy in zip(ours, theirs, strict=False))


def _worse_off(ours: list[SquadronHit], theirs: list[SquadronHit]) -> int:
    return sum(hit.halves for hit in ours) - sum(hit.halves for hit in theirs)


def _we_abort(worse_off: int, tie_die: int) -> bool:
    return worse_off > 0 if worse_off else tie_die <= 3


def _rating(state: State, keys: tuple[str, ...]) -> int:
    return sum(state.squadrons[key].air for key in keys)


def _halves(state: State, result: str) -> int:
    return effect(state.table("air-to-air"), result, "half_steps")


def _reading(state: State, side: Side, differential: int, pilot_drm: int) -> Reading:
    table, options = state.table("air-to-air"), state.settings
    modifiers = [
        Modifier(reason="pilots", by=table.drm(pilot_drm)),
        Modifier(reason="bloodier air war", by=OPTION_STEPS * options.bloodier_air_war),
        Modifier(reason="NATO's edge", by=OPTION_STEPS * (options.nato_air_edge and side == "nato")),
    ]
    return Reading(table, differential, modifiers=modifiers)
