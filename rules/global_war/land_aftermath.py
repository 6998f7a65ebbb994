"""What follows the attacker's roll: losses, the counterattack, the retreat and the advance (GW-5 to GW-7)."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.forces import (
    LAND,
    MOBILE,
    Force,
    SentForce,
    minus,
    part,
    plus,
    strength,
    tidy,
    ways_to_lose,
)
from rules.global_war.land_attacks import (
    BattleEvent,
    BattleOrder,
    Stacks,
    defenders,
)
from rules.global_war.neutrality import closed_to, crossings
from rules.global_war.orders import TurnOrder, about, require_land, require_present
from rules.global_war.state import Battle, LandStep, State, enemy_of
from rules.global_war.tables import land_result
from rules.global_war.violations import Forfeit, MayViolate
from rules.prose import counted, listed
from rules.refusals import Refused
from rules.ruleset import Events
from rules.seats import Seat
from rules.tables import Reading, Working
from rules.turns import this_turn
from rules.values import Id


def counterattack_differential(state: State, key: str, stack: str) -> int:
    """Unmaintained survivors add nothing (GW-3), and it is never below +0 (GW-5)."""
    battle = state.battles[key]
    survivors = part(state.able(key, enemy_of(battle.attacker)), LAND)
    return max(0, strength(survivors) - strength(state.attackers(battle).get(stack, {})))


def losses_owed(state: State, key: str) -> tuple[Force, int]:
    """The points that can be lost at this step, and how many of them must be."""
    battle = state.battles[key]
    if battle.step == "defender_losses":
        force = defenders(state, key)
    else:
        force = state.attackers(battle).get(battle.counterattacked, {})
    return force, min(battle.owed, strength(force))


def is_refuge(state: State, key: str, to: str) -> bool:
    attacker = state.battles[key].attacker
    barred = (
        state.hex(to).terrain == "sea" or state.land(to, attacker) or closed_to(state, to, enemy_of(attacker))
    )
    return to != key and state.touching(key, to) and not barred


def refuges(state: State, key: str) -> list[str]:
    return [to for to in state.hex(key).adjacent if is_refuge(state, key, to)]


def _after_counterattack(state: State, key: str, attackers_lost: int) -> LandStep:
    battle = state.battles[key]
    if defenders(state, key):
        return "retreat" if battle.must_retreat else "done"
    attackers_left = strength(plus(*state.attackers(battle).values())) - attackers_lost
    return "advance" if attackers_left > 0 and not battle.stand_fast else "done"


class LandLosses(BattleEvent):
    rules = ("GW-5",)
    units: Force

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), *(f"nations.{key}" for key in self.units))


class DefendersLost(LandLosses):
    tag = "defenders_lost"
    at = "defender_losses"
    annihilated: bool

    def change(self, state: State, battle: Battle) -> None:
        state.take(self.hex, self.units, idle_first=True)
        state.count_losses(self.units)
        for key, points in self.units.items() if self.annihilated else ():
            nation = state.nations[key]
            nation.annihilated = plus({key: nation.annihilated}, {key: points})[key]

    def cites(self) -> tuple[str, ...]:
        return ("GW-5", "GW-7") if self.annihilated else self.rules

    def describe(self, state: State) -> str:
        for_good = ", never to be rebuilt" if self.annihilated else ""
        return f"The defenders of {state.hex(self.hex).name} lose {state.spell(self.units)}{for_good}."


class CounterattackRolled(BattleEvent):
    tag = "counterattack_rolled"
    rules = ("GW-3", "GW-5")
    at = "counterattack"
    stack: str
    working: Working
    loss: int

    def change(self, state: State, battle: Battle) -> None:
        battle.counterattacked, battle.owed = self.stack, self.loss

    def describe(self, state: State) -> str:
        place, target = state.hex(self.hex).name, state.hex(self.stack).name
        return f"{place} counterattacks {target}, which loses {self.loss}. {self.working.sentence()}"


class AttackersLost(LandLosses):
    tag = "attackers_lost"
    at = "attacker_losses"
    stack: str

    def change(self, state: State, battle: Battle) -> None:
        state.take(self.stack, self.units)
        state.count_losses(self.units)
        battle.stacks[self.stack] = minus(battle.stacks.get(self.stack, {}), self.units)

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"stacks.{self.stack}")

    def describe(self, state: State) -> str:
        return f"The attackers from {state.hex(self.stack).name} lose {state.spell(self.units)}."


class DefendersRetreated(BattleEvent):
    tag = "defenders_retreated"
    rules = ("GW-5",)
    at = "retreat"
    to: str | None
    units: Force
    destroyed: Force = Field(description="Forts, or everything if there is no way out.")

    def change(self, state: State, battle: Battle) -> None:
        if self.to:
            state.put(self.to, state.take(self.hex, self.units))
        state.take(self.hex, self.destroyed)
        state.count_losses(self.destroyed)

    def subjects(self) -> tuple[str, ...]:
        arrival = [f"stacks.{self.to}"] if self.to else []
        return (*super().subjects(), *arrival, *(f"nations.{key}" for key in self.destroyed))

    def describe(self, state: State) -> str:
        way = f"retreat to {state.hex(self.to).name}" if self.to else "cannot retreat"
        loss = f", and lose {state.spell(self.destroyed)}" if self.destroyed else ""
        return f"The defenders of {state.hex(self.hex).name} {way}{loss}."


class AttackersAdvanced(BattleEvent):
    tag = "attackers_advanced"
    rules = ("GW-5",)
    at = "advance"
    stacks: dict[str, Force]

    def change(self, state: State, battle: Battle) -> None:
        for origin, force in self.stacks.items():
            state.put(self.hex, state.take(origin, force))

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), *(f"stacks.{key}" for key in self.stacks))

    def describe(self, state: State) -> str:
        return f"Advancing into {state.hex(self.hex).name}: {state.spell(plus(*self.stacks.values()))}."


class TakeLosses(BattleOrder):
    """Choose the land points that are lost. Of a kind, a defender's unmaintained points go first."""

    tag = "take_losses"
    steps = ("defender_losses", "attacker_losses")
    editable = ("units",)
    units: SentForce

    def fight(self, state: State, battle: Battle, dice: Dice) -> Events:
        (force, owed), units = losses_owed(state, self.hex), tidy(self.units)
        require_present(state, units, force, "GW-5")
        if strength(units) != owed:
            raise Refused(
                "wrong_total", "GW-5", f"units: the loss is {counted(owed, 'point')}, not {strength(units)}."
            )
        if battle.step == "defender_losses":
            yield DefendersLost(
                hex=self.hex, units=units, annihilated=battle.stand_fast, then="counterattack"
            )
        else:
            then = _after_counterattack(state, self.hex, owed)
            yield AttackersLost(hex=self.hex, stack=battle.counterattacked, units=units, then=then)

    @classmethod
    def ways(cls, state: State, key: str, battle: Battle) -> Iterator[Self]:
        return (cls(turn=state.turn, hex=key, units=way) for way in ways_to_lose(*losses_owed(state, key)))


class Counterattack(BattleOrder):
    """Pick one attacking stack, and roll against it. This happens even with no survivors."""

    tag = "counterattack"
    steps = ("counterattack",)
    stack: Id = Field(description="The hex that it attacked from.")

    def fight(self, state: State, battle: Battle, dice: Dice) -> Events:
        if self.stack not in battle.stacks:
            origins = listed((state.hex(at).name for at in battle.stacks), "or")
            raise Refused("no_enemy", "GW-5", f"stack: should be {origins}.")
        reading = Reading(state.table("land"), counterattack_differential(state, self.hex, self.stack))
        working = reading.roll(dice, "counterattack", self.hex, this_turn(state))
        loss, _ = land_result(working.result) or (0, 0)
        loss = min(loss, strength(state.attackers(battle).get(self.stack, {})))
        then = "attacker_losses" if loss else _after_counterattack(state, self.hex, 0)
        yield CounterattackRolled(hex=self.hex, stack=self.stack, working=working, loss=loss, then=then)

    @classmethod
    def ways(cls, state: State, key: str, battle: Battle) -> Iterator[Self]:
        return (cls(turn=state.turn, hex=key, stack=stack) for stack in battle.stacks)


class Retreat(BattleOrder):
    """Fall back one hex. Forts are destroyed, and so is a stack with no way out."""

    tag = "retreat"
    steps = ("retreat",)
    to: Id | None = Field(None, description="Left out if there is no way out.")

    def fight(self, state: State, battle: Battle, dice: Dice) -> Events:
        force, side = defenders(state, self.hex), enemy_of(battle.attacker)
        mobile, open_hexes = part(force, MOBILE), refuges(state, self.hex)
        if self.to:
            with about("to"):
                require_land(state, self.to)
        if (self.to and not is_refuge(state, self.hex, self.to)) or (mobile and open_hexes and not self.to):
            hint = (
                listed((state.hex(at).name for at in open_hexes), "or")
                if open_hexes
                else "an adjacent hex that is neither enemy nor neutral"
            )
            raise Refused("no_refuge", "GW-5", f"to: should be {hint}.")
        to, units = (self.to, mobile) if self.to and mobile else (None, {})
        then: LandStep = "advance" if state.attackers(battle) else "done"
        violations = crossings(state, side, units, [to] if to else [])
        yield DefendersRetreated(hex=self.hex, to=to, units=units, destroyed=minus(force, units), then=then)
        yield from violations

    @classmethod
    def ways(cls, state: State, key: str, battle: Battle) -> Iterator[Self]:
        hexes = refuges(state, key) if part(defenders(state, key), MOBILE) else []
        yield from [cls(turn=state.turn, hex=key, to=to) for to in hexes] or [cls(turn=state.turn, hex=key)]


class Advance(MayViolate, BattleOrder):
    """Move any of the surviving attackers into the hex, or none."""

    tag = "advance"
    steps = ("advance",)
    editable = ("stacks",)
    stacks: Stacks = {}
    forfeit: Forfeit = None

    def fight(self, state: State, battle: Battle, dice: Dice) -> Events:
        stacks = {origin: tidy(force) for origin, force in self.stacks.items() if tidy(force)}
        for origin, force in stacks.items():
            require_present(state, force, state.attackers(battle).get(origin, {}), "GW-5")
        path = [self.hex] if stacks else []
        violations = crossings(state, battle.attacker, plus(*stacks.values()), path, self.forfeit)
        yield AttackersAdvanced(hex=self.hex, stacks=stacks, then="done")
        yield from violations

    @classmethod
    def ways(cls, state: State, key: str, battle: Battle) -> Iterator[Self]:
        for origin, force in state.attackers(battle).items():
            yield cls(turn=state.turn, hex=key, stacks={origin: force})
        yield cls(turn=state.turn, hex=key)


def _only_way(state: State, key: str) -> BattleOrder | None:
    battle = state.battles[key]
    ways: list[BattleOrder] = []
    if battle.step in TakeLosses.steps:
        ways += TakeLosses.ways(state, key, battle)
    elif battle.step == "retreat" and state.hex(key).adjacent:
        ways += Retreat.ways(state, key, battle)
    return ways[0] if len(ways) == 1 else None


class ForceLandStep(TurnOrder):
    """Nobody waits days for a choice with one option."""

    tag = "force_land_step"
    system = True
    hex: Id
    step: LandStep

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        battle = state.battles.get(self.hex)
        if not (battle and battle.step == self.step and (way := _only_way(state, self.hex))):
            raise Refused(
                "out_of_turn", "GW-5", f"The battle for {state.hex(self.hex).name} is not at that step."
            )
        return way.fight(state, battle, dice)


def due(state: State) -> Iterator[ForceLandStep]:
    for key, battle in state.battles.items():
        if _only_way(state, key):
            yield ForceLandStep(turn=state.turn, hex=key, step=battle.step)
