"""Attacks and disengagements (NW-4, NW-12, NW-13, NW-15, NW-23)."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.dice import Dice
from rules.next_war.battles import Battle, BattleEvent, Drms, condition, ground
from rules.next_war.combat import TABLE_RULES, Combat, Forecast, effect
from rules.next_war.formations import UnitReported
from rules.next_war.losses import shared_out, squadron_losses, unit_losses
from rules.next_war.orders import (
    Fields,
    Group,
    Some,
    UnitEvent,
    flying,
    living,
    names,
    require_phase,
    require_side,
    side_of,
    unit_named,
)
from rules.next_war.scenario import COMBAT, Drm, Hex, River, Side, Terrain
from rules.next_war.sites import SiteChanged, based_at
from rules.next_war.state import State, Unit, enemy_of
from rules.next_war.supply import spending
from rules.prose import counted, listed
from rules.refusals import Refused, look_up
from rules.ruleset import Events
from rules.seats import SYSTEM, Seat
from rules.values import Id

AIRCRAFT_DEFENCE, AIRCRAFT_CADRE = 1, 5


class Attacked(BattleEvent):
    tag = "attacked"
    helicopters: tuple[str, ...]
    airfield: str | None
    without_ammo: tuple[str, ...]

    def evolve(self, state: State) -> None:
        super().evolve(state)
        for key in self.attackers:
            state.units[key].attacked = True

    def describe(self, state: State) -> str:
        who = [state.units[key].name for key in self.attackers]
        who += [state.squadrons[key].name for key in self.helicopters]
        whom = state.sites[self.airfield].name if self.airfield else names(state.units, self.defenders)
        dry = f", with no ammo for {names(state.units, self.without_ammo)} (case 8.46)" * bool(
            self.without_ammo
        )
        return f"Attack by {listed(who)} on {whom}{dry}: {self.outcome()}"

    def cites(self) -> tuple[str, ...]:
        special = {"NW-15": self.without_ammo, "NW-23": self.helicopters}
        return ("NW-4", "NW-12", *(rule for rule, applies in special.items() if applies), *TABLE_RULES)


class DisengagementFought(BattleEvent):
    tag = "disengagement_fought"
    rules = ("NW-13", "NW-4", *TABLE_RULES)
    held: bool

    def describe(self, state: State) -> str:
        did = "is held by" if self.held else "gets away from"
        unit, enemies = names(state.units, self.defenders), names(state.units, self.attackers)
        return f"{unit} {did} {enemies}: {self.outcome()}"


class DisengagedFreely(UnitEvent):
    tag = "disengaged_freely"
    rules = ("NW-13", "NW-23")

    def tell(self, state: State) -> str:
        return "disengages, since no enemy can stop it"


class Attack(Combat):
    """Attack units, or an airfield that only aircraft hold, in your own phase."""

    tag = "attack"
    one_of = ("airfield", "defenders")
    attackers: Some = ()
    defenders: Some = ()
    airfield: Id | None = Field(None, description="In place of defenders.")
    helicopters: Some = ()
    support: Some = Field((), description="Artillery adds its attack, and assault engineers give a DRM.")
    wave: Some = Field((), description="Units that follow up in a wave assault.")
    terrain: Terrain = "clear"
    river: River = "none"
    shifts: Annotated[int, Field(ge=-10, le=10)] = 0
    first_turn: bool = Field(False, description="The scenario's first-turn benefit applies.")
    drm: Drm = Field(0, description="Any other DRM of the printed rules. Plus favours the defender.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        side, battle = self._side(state, seat), self._battle(state)
        require_phase(state, "NW-4", side)
        if again := [key for key in self.attackers if state.units[key].attacked]:
            why = f"attackers: this phase has seen an attack by {names(state.units, again)}."
            raise Refused("already_attacked", "NW-4", why)
        fought = yield from battle.fight(dice, self.airfield or min(self.defenders))
        dry = self._without_ammo(state)
        yield Attacked(**fought, helicopters=self.helicopters, airfield=self.airfield, without_ammo=dry)
        guns = tuple(key for key in self.support if state.units[key].kind == "artillery")
        yield from spending(state, (*self.attackers, *guns, *self.defenders))
        own, theirs = _steps(state, fought["result"])
        penalty = Counter(dict.fromkeys(dry, state.base_game.no_ammo_steps))
        yield from unit_losses(state, shared_out(state, self.attackers, own) + penalty)
        yield from squadron_losses(state, () if self.attackers else self.helicopters, 2 * own)
        yield from unit_losses(state, shared_out(state, self.defenders, theirs))
        if self.airfield and theirs:
            yield from squadron_losses(state, based_at(state, self.airfield), 2 * theirs)
            yield SiteChanged(site=self.airfield, damaged=True, captured_by=side if self.attackers else None)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        def meaning(result: str) -> str:
            lost = zip(("attacker", "defender"), _steps(state, result), strict=True)
            return ", ".join(f"{who} loses {counted(n, 'step')}" for who, n in lost if n) or "no effect"

        battle, dry, steps = self._battle(state), self._without_ammo(state), state.base_game.no_ammo_steps
        cost = f"Case 8.46 also takes {counted(steps, 'step')} from {names(state.units, dry)}."
        return battle.forecast(seat, meaning, [cost] if dry and steps else [])

    def _side(self, state: State, seat: Seat) -> Side:
        if not (self.attackers or self.helicopters):
            raise Refused("no_attackers", "NW-4", "attackers: name a unit or a helicopter.")
        units = (unit_named(state, key) for key in (*self.attackers, *self.support, *self.wave))
        return side_of(seat, *units, *flying(state, self.helicopters))

    def _battle(self, state: State) -> Battle:
        side = self._side(state, SYSTEM)
        attackers, support, wave, defenders = (
            [unit_named(state, key) for key in keys]
            for keys in (self.attackers, self.support, self.wave, self.defenders)
        )
        require_side(enemy_of(side), defenders)
        self._require_target(state, side)
        self._require_fitness(state, attackers, support, wave)
        guns = [unit for unit in support if unit.kind == "artillery"]
        drms = list(ground(state, self.terrain, self.river))
        if self.airfield:
            drms.append(("aircraft alone", AIRCRAFT_CADRE))
        else:
            drms += condition(state, attackers, attacking=True)
            drms += condition(state, defenders, attacking=False)
            drms += self._benefits(state, support)
        return Battle(
            state=state,
            attackers=self.attackers,
            defenders=self.defenders,
            attack=sum(unit.attack for unit in (*attackers, *guns))
            + sum(state.squadrons[key].ground for key in self.helicopters),
            defence=sum(unit.defence for unit in defenders) or AIRCRAFT_DEFENCE,
            shifts=self.shifts,
            drms=drms,
        )

    def _benefits(self, state: State, support: list[Unit]) -> Drms:
        base = state.base_game
        yield "assault engineers", -base.engineers * any(unit.kind == "engineers" for unit in support)
        yield "first turn", -base.first_turn * self.first_turn
        yield "wave assault", -base.wave_assault * len(self.wave)
        yield "no ammo (case 8.46)", base.no_ammo_drm * bool(self._without_ammo(state))
        yield "other DRMs", self.drm

    def _without_ammo(self, state: State) -> tuple[str, ...]:
        return tuple(key for key in self.attackers if not state.units[key].ammo)

    def _require_target(self, state: State, side: Side) -> None:
        if bool(self.defenders) == bool(self.airfield):
            raise Refused("no_target", "NW-4", "defenders: name either the defending units or an airfield.")
        if self.airfield:
            require_side(enemy_of(side), [site := look_up("site", self.airfield, state.sites)])
            if state.units_in(site.hex, site.side) or not based_at(state, self.airfield):
                raise Refused("no_target", "NW-12", f"airfield: aircraft are not alone at {site.name}.")

    def _require_fitness(
        self, state: State, attackers: list[Unit], support: list[Unit], wave: list[Unit]
    ) -> None:
        unfit = [unit.name for unit in (*attackers, *wave) if unit.kind not in COMBAT]
        unfit += [unit.name for unit in support if unit.kind not in ("artillery", "engineers")]
        unfit += [
            state.squadrons[key].name for key in self.helicopters if state.squadrons[key].kind != "helicopter"
        ]
        unfit += [state.units[key].name for key in self.wave if key in self.attackers]
        if unfit:
            raise Refused("wrong_kind", "NW-4", f"{listed(unfit)} cannot take that part in an attack.")
        if dry := [unit.name for unit in attackers if unit.side == "nato" and not unit.ammo]:
            raise Refused("no_ammo", "NW-15", f"attackers: without ammo, {listed(dry)} cannot attack.")
        if dry := [unit.name for unit in support if unit.kind == "artillery" and not unit.ammo]:
            raise Refused("no_ammo", "NW-16", f"support: without ammo, {listed(dry)} cannot fire.")
        if shaken := [
            unit.name for unit in (*wave, *support, *(attackers if support else ())) if unit.shaken
        ]:
            raise Refused(
                "shaken", "NW-23", f"There is no wave assault or support for {listed(shaken)}, shaken."
            )
        if self.first_turn and state.turn > 1:
            raise Refused("wrong_turn", "NW-12", f"first_turn: it is turn {state.turn}.")

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        ready = [key for key, unit in _fighters(state, side).items() if not unit.attacked]
        for own, enemy in zip(ready, _fighters(state, enemy_of(side)), strict=False):
            yield {"attackers": (own,), "defenders": (enemy,)}


class Disengage(Combat):
    """Leave the zones of control of enemy units, which attack as one."""

    tag = "disengage"
    unit: Id
    enemies: Group
    terrain: Terrain = "clear"
    river: River = "none"
    to: Hex | None = None

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_phase(state, "NW-13", side_of(seat, unit_named(state, self.unit)))
        battle, lost = self._battle(state), 0
        if battle.attackers:
            fought = yield from battle.fight(dice, self.unit)
            _, lost = _steps(state, fought["result"])
            yield DisengagementFought(**fought, held=lost > 0)
            yield from unit_losses(state, {self.unit: lost})
        else:
            yield DisengagedFreely(unit=self.unit)
        if self.to and not lost:
            yield UnitReported(unit=self.unit, hex=self.to)

    def forecast(self, state: State, seat: Seat) -> Forecast:
        def meaning(result: str) -> str:
            _, lost = _steps(state, result)
            return f"held, and loses {counted(lost, 'step')}" if lost else "gets away"

        battle = self._battle(state)
        if not battle.attackers:
            return Forecast(prospects=[], notes=["No enemy can stop it, so nothing is rolled."])
        idle = [key for key in self.enemies if key not in battle.attackers]
        return battle.forecast(
            seat, meaning, [f"Taking no part: {names(state.units, idle)}."] if idle else []
        )

    def _battle(self, state: State) -> Battle:
        unit, enemies = unit_named(state, self.unit), {key: unit_named(state, key) for key in self.enemies}
        require_side(enemy_of(unit.side), enemies.values())
        able = {key: each for key, each in enemies.items() if _can_hold(each)}
        return Battle(
            state=state,
            attackers=tuple(able),
            defenders=(self.unit,),
            attack=sum(each.attack for each in able.values()),
            defence=unit.defence,
            drms=[
                *ground(state, self.terrain, self.river),
                *condition(state, list(able.values()), attacking=True),
                *condition(state, [unit], attacking=False),
            ],
            leading=min,
        )

    @classmethod
    def examples(cls, state: State, side: Side) -> Iterator[Fields]:
        for own, enemy in zip(_fighters(state, side), _fighters(state, enemy_of(side)), strict=False):
            yield {"unit": own, "enemies": (enemy,)}


def _can_hold(unit: Unit) -> bool:
    """NW-13, NW-23"""
    return unit.tactical and unit.supplied and unit.ammo > 0 and not unit.shaken


def _steps(state: State, result: str) -> tuple[int, int]:
    table = state.table("land")
    return effect(table, result, "attacker_steps"), effect(table, result, "defender_steps")


def _fighters(state: State, side: Side) -> dict[str, Unit]:
    return {key: unit for key, unit in living(state.units, side).items() if unit.kind in COMBAT}
