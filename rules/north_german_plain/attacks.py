"""An attack, the defender's answer and the roll (NGP-7, NGP-8)."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from rules.dice import Dice
from rules.north_german_plain.aftermath import CombatOrder, and_what_follows, at_stage
from rules.north_german_plain.hexes import Hex
from rules.north_german_plain.map import StrengthKind
from rules.north_german_plain.odds import (
    Engagement,
    attackers_of,
    can_support,
    guns_for,
    points_for,
    require_attackers,
    require_support,
)
from rules.north_german_plain.orders import (
    TurnOrder,
    require_no_combat,
    require_on_map,
    require_phase,
    require_side,
)
from rules.north_german_plain.scenario import SUPPORT, SupportKind
from rules.north_german_plain.state import Combat, CombatSupport, State, UnitIds
from rules.north_german_plain.table import effect_of
from rules.north_german_plain.units import ENEMY, Alliance
from rules.north_german_plain.zones import Aspect, faces_all_round, zone_of
from rules.prose import counted, listed
from rules.refusals import CannotApply, Refused
from rules.ruleset import Event, Events, Question
from rules.seats import Seat
from rules.tables import Odds, Working
from rules.turns import this_turn
from rules.values import Frozen

NOTHING = CombatSupport()
EXAMPLE_ATTACKS = 4  # Each is tried on every read of the state. The view's `targets` has them all.


def targets(state: State) -> list[str]:
    """The hexes that can be attacked now."""
    if state.phase != "combat" or state.combat or state.over:
        return []
    held = {unit.hex for unit in state.army(ENEMY[state.to_play]).values()}
    faced = {
        hex for unit in state.army(state.to_play).values() if not unit.fought for hex in zone_of(state, unit)
    }
    return sorted((held & faced).difference(state.attacked))


def planned(state: State, hex: str, units: tuple[str, ...], support: CombatSupport) -> Engagement:
    require_on_map(state, hex, "NGP-11")
    if not any(unit.side != state.to_play for unit in state.stack(hex).values()):
        raise Refused("no_enemy", "NGP-11", f"hex: there is no enemy in {hex}.")
    if hex in state.attacked:
        raise Refused("already_attacked", "NGP-11", f"hex: {hex} has already been attacked in this phase.")
    require_attackers(state, hex, units)
    require_support(state, state.to_play, hex, support)
    return Engagement(state, hex, state.to_play, units, support, NOTHING)


def answered(state: State, combat: Combat, defence: CombatSupport) -> Engagement:
    require_support(state, ENEMY[combat.attacker], combat.hex, defence)
    units = list(state.engaged(combat, combat.attacker))
    return Engagement(state, combat.hex, combat.attacker, units, combat.support, defence)


class Commitment(Event[State]):
    side: Alliance
    hex: str
    support: CombatSupport

    def spend(self, state: State) -> None:
        for key in self.support.artillery:
            state.living(key).fought = True
        for kind, points in self.support.points.items():
            state.sides[self.side].pools[kind] -= points

    def cites(self) -> tuple[str, ...]:
        return ("NGP-7", "NGP-8") if self.support.artillery else ("NGP-8",)

    def subjects(self) -> tuple[str, ...]:
        return ("combat", f"sides.{self.side}", *(f"units.{key}" for key in self.support.artillery))

    def help(self, state: State) -> list[str]:
        points = (counted(n, f"{SUPPORT[kind]} point") for kind, n in self.support.points.items() if n)
        return [*(state.units[key].name for key in self.support.artillery), *points]


class HexAttacked(Commitment):
    tag = "hex_attacked"
    units: tuple[str, ...]
    defenders: tuple[str, ...]

    def evolve(self, state: State) -> None:
        state.leave_combat()
        self.spend(state)
        for key in self.units:
            state.living(key).fought = True
        state.attacked.append(self.hex)
        units = [*self.units, *self.defenders]
        state.combat = Combat(hex=self.hex, attacker=self.side, units=units, support=self.support)

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), *(f"units.{key}" for key in (*self.units, *self.defenders)))

    def describe(self, state: State) -> str:
        units, help = listed(state.units[key].name for key in self.units), self.help(state)
        supported = f", supported by {listed(help)}" if help else ""
        return f"{state.sides[self.side].name} attacks {self.hex} with {units}{supported}."


class HexDefended(Commitment):
    tag = "hex_defended"

    def evolve(self, state: State) -> None:
        self.spend(state)

    def describe(self, state: State) -> str:
        added = listed(self.help(state) or ["nothing"])
        return f"{state.sides[self.side].name} adds {added} to the defence of {self.hex}."


class HexCombatRolled(Event[State]):
    tag = "hex_combat_rolled"
    hex: str
    strength: StrengthKind
    attack: int
    defence: int
    all_round: bool = Field(description="The defenders were an airmobile pair, and so had no flank.")
    working: Working
    losses: dict[Alliance, int] = Field(description="Steps.")
    retreats: dict[Alliance, int] = Field(description="Hexes.")

    def evolve(self, state: State) -> None:
        combat = state.fighting()
        if combat.hex != self.hex or combat.result:
            raise CannotApply("this is another combat's roll")
        combat.result, combat.losses = self.working.result, dict(self.losses)
        combat.retreats = {
            key: hexes
            for side, hexes in self.retreats.items()
            if hexes
            for key in state.engaged(combat, side)
        }

    def cites(self) -> tuple[str, ...]:
        return ("NGP-6" if self.all_round else "NGP-3", "NGP-8")

    def subjects(self) -> tuple[str, ...]:
        return ("combat",)

    def describe(self, state: State) -> str:
        strengths = f"{self.attack} against {self.defence} in {self.strength} strength"
        return f"At {self.hex} it is {strengths}. {self.working.sentence()}"


def fought_out(engagement: Engagement, last_word: Commitment, dice: Dice) -> Events:
    """The roll and what it forces, once the last commitment is made."""
    state, hex, attacker = engagement.state, engagement.hex, engagement.attacker
    working = engagement.reading().roll(dice, "combat", hex, this_turn(state))
    effect = effect_of(state.table("combat"), working.result)
    rolled = HexCombatRolled(
        hex=hex,
        strength=engagement.kind,
        attack=engagement.attack_strength,
        defence=engagement.defence_strength,
        all_round=any(faces_all_round(state, unit) for unit in state.stack(hex).values()),
        working=working,
        losses={attacker: effect["attacker_steps"], ENEMY[attacker]: effect["defender_steps"]},
        retreats={attacker: effect["attacker_retreat"], ENEMY[attacker]: effect["defender_retreat"]},
    )
    _, *events = and_what_follows(state, last_word, rolled)
    yield from events


class AttackHex(TurnOrder):
    """Attack a hex with units that face it. If the defender has no support to add, this rolls the dice."""

    tag = "attack_hex"
    editable = ("hex", "units", "support")
    hex: Hex
    units: UnitIds
    support: CombatSupport = NOTHING

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_phase(state, self.turn, state.to_play, "combat")
        require_side(state, seat, state.to_play)
        require_no_combat(state)
        engagement = planned(state, self.hex, self.units, self.support)
        defenders = tuple(state.stack(self.hex))
        attacked = HexAttacked(
            side=state.to_play, hex=self.hex, units=self.units, defenders=defenders, support=self.support
        )
        yield attacked
        if not can_support(state, ENEMY[state.to_play], self.hex):
            yield from fought_out(engagement, attacked, dice)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for hex in targets(state)[:EXAMPLE_ATTACKS] if seat.speaks_for(state.to_play) else ():
            yield cls(turn=state.turn, hex=hex, units=tuple(attackers_of(state, hex)))


class DefendHex(CombatOrder):
    """Add artillery and points, or nothing, to the defence. This rolls the dice."""

    tag = "defend_hex"
    editable = ("support",)
    support: CombatSupport = NOTHING

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        combat, side = self.awaited(state, seat, "defence")
        engagement = answered(state, combat, self.support)
        defended = HexDefended(side=side, hex=self.hex, support=self.support)
        yield defended
        yield from fought_out(engagement, defended, dice)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for combat, side in at_stage(state, seat, "defence"):
            yield cls(turn=state.turn, hex=combat.hex)
            if guns := guns_for(state, side, combat.hex):
                yield cls(turn=state.turn, hex=combat.hex, support=CombatSupport(artillery=tuple(guns)))


class SupportOnCall(Frozen):
    artillery: list[str]
    points: dict[SupportKind, int] = Field(description="The most of each kind.")


class HexOdds(Frozen):
    action: str = Field(description="`attack_hex`, or `defend_hex` once the attack has been made.")
    units: list[str] = Field(description="The attackers counted.")
    could_attack: list[str]
    on_call: SupportOnCall = Field(description="What the side that is choosing could add.")
    defender_answers: bool = Field(description="The defender may yet add support, which changes these odds.")
    strength: StrengthKind
    attack: int
    defence: int
    aspect: Aspect
    odds: Odds


class AskHexOdds(Question[State]):
    """The odds of an attack from where the units now stand, or of the one that awaits its defence."""

    tag = "attack_odds"
    hex: Hex
    units: UnitIds | None = Field(None, description="The attackers. Without it, all that face the hex.")
    support: CombatSupport = Field(NOTHING, description="The attacker's, or the defender's once attacked.")

    def answer(self, state: State, seat: Seat) -> HexOdds:
        combat, could = state.combat, attackers_of(state, self.hex)
        if combat and combat.hex == self.hex and not combat.result:
            fight, side, could = answered(state, combat, self.support), ENEMY[combat.attacker], []
        else:
            units = tuple(could) if self.units is None else self.units
            fight, side = planned(state, self.hex, units, self.support), state.to_play
        attacking = side == fight.attacker
        return HexOdds(
            action=AttackHex.tag if attacking else DefendHex.tag,
            units=list(fight.units),
            could_attack=could,
            on_call=SupportOnCall(artillery=guns_for(state, side, self.hex), points=points_for(state, side)),
            defender_answers=attacking and can_support(state, ENEMY[side], self.hex),
            strength=fight.kind,
            attack=fight.attack_strength,
            defence=fight.defence_strength,
            aspect=fight.aspect,
            odds=fight.reading().odds(),
        )
