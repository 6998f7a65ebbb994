"""Declaring attacks and overruns, and the attacker's roll (GW-5)."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, ClassVar, Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.exchanges import chooser, require_no_exchange
from rules.global_war.fleets import fleets_of
from rules.global_war.forces import MOBILE, Force, SentForce, minus, part, plus, strength, tidy
from rules.global_war.neutrality import crossings
from rules.global_war.orders import (
    TurnOrder,
    about,
    find_hex,
    may_attack,
    require_able,
    require_phase,
    require_side,
    require_some,
    require_war,
)
from rules.global_war.scenario import USA, USSR, Side
from rules.global_war.state import SIDES, Battle, LandStep, State, enemy_of
from rules.global_war.tables import land_result
from rules.prose import listed
from rules.refusals import Refused, look_up
from rules.ruleset import Event, Events, Question
from rules.seats import Seat
from rules.tables import Odds, Reading, Working
from rules.turns import this_turn
from rules.values import Id

PORTS = ("port", "small_island")
MOST_STACKS = 12
Stacks = Annotated[
    dict[Id, SentForce], Field(max_length=MOST_STACKS, description="By the hex that they come from.")
]
Front = tuple[str, dict[str, Force]]  # A hex, and the points that could attack it.


def defenders(state: State, key: str) -> Force:
    return state.land(key, enemy_of(state.battles[key].attacker))


def differential(state: State, key: str) -> int:
    return strength(plus(*state.attackers(state.battles[key]).values())) - strength(defenders(state, key))


class BattleEvent(Event[State]):
    """One step of a battle. If a ruling has left no battle at that step, it lapses and changes nothing."""

    at: ClassVar[LandStep]
    hex: str
    then: LandStep

    def evolve(self, state: State) -> None:
        if (battle := state.battles.get(self.hex)) and battle.step == self.at:
            self.change(state, battle)
            battle.step = self.then

    def change(self, state: State, battle: Battle) -> None:
        raise NotImplementedError

    def subjects(self) -> tuple[str, ...]:
        return (f"battles.{self.hex}", f"stacks.{self.hex}")


class BattleOrder(TurnOrder):
    """The choice that a battle awaits."""

    steps: ClassVar[tuple[LandStep, ...]]
    hex: Id = Field(description="The hex that is attacked.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        battle = look_up("battle", self.hex, state.battles, "GW-5")
        if battle.step not in self.steps:
            now = f"is at the step '{battle.step}', which is for {SIDES[chooser(battle)]}"
            now = "is over" if battle.step == "done" else now
            raise Refused("out_of_turn", "GW-5", f"The battle for {state.hex(self.hex).name} {now}.")
        require_side(seat, chooser(battle), "GW-5")
        return self.fight(state, battle, dice)

    def fight(self, state: State, battle: Battle, dice: Dice) -> Events:
        raise NotImplementedError

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key, battle in state.battles.items():
            if battle.step in cls.steps and chooser(battle) == side:
                yield from cls.ways(state, key, battle)

    @classmethod
    def ways(cls, state: State, key: str, battle: Battle) -> Iterator[Self]:
        yield cls(turn=state.turn, hex=key)


class AttackDeclared(Event[State]):
    tag = "attack_declared"
    rules = ("GW-5",)
    hex: str
    side: Side
    stacks: dict[str, Force]
    overrun: bool

    def evolve(self, state: State) -> None:
        step: LandStep = "attack" if self.overrun else "declared"
        state.battles[self.hex] = Battle(self.side, dict(self.stacks), self.overrun, step)

    def subjects(self) -> tuple[str, ...]:
        return (f"battles.{self.hex}",)

    def describe(self, state: State) -> str:
        stacks = listed(f"{strength(force)} from {state.hex(key).name}" for key, force in self.stacks.items())
        return (
            f"{state.hex(self.hex).name} faces {'an overrun' if self.overrun else 'an attack'} by {stacks}."
        )


class AttackRolled(BattleEvent):
    tag = "attack_rolled"
    at = "attack"
    working: Working
    loss: int
    retreat: bool
    stood_fast: bool

    def change(self, state: State, battle: Battle) -> None:
        battle.owed, battle.must_retreat = self.loss, self.retreat
        attackers, attacked = plus(*battle.stacks.values()), defenders(state, self.hex)
        for key in (*attackers, *attacked):
            state.nations[key].combat_turns.add(state.turn)
        if USA in attacked:
            state.nations[USA].attacked_by.update(attackers)

    def cites(self) -> tuple[str, ...]:
        return ("GW-5", "GW-6") if self.stood_fast else ("GW-5",)

    def describe(self, state: State) -> str:
        fate = " and must retreat" if self.retreat else ", standing fast" if self.stood_fast else ""
        return f"{self.working.sentence()} {state.hex(self.hex).name} loses {self.loss}{fate}."


def _declare(state: State, key: str, sent: dict[str, Force], *, overrun: bool) -> AttackDeclared:
    with about("hex"):
        side, place = state.side, find_hex(state, key)
    stacks = {origin: tidy(force) for origin, force in sent.items() if tidy(force)}
    if not (attacked := state.land(key, enemy_of(side))):
        raise Refused("no_enemy", "GW-5", f"hex: the enemy has no land units in {place.name}.")
    require_some(plus(*stacks.values()))
    for origin, force in stacks.items():
        require_able(state, origin, side, force)
        if force != part(force, MOBILE):
            raise Refused("wrong_kind", "GW-5", "Only infantry and mechanized points attack on land.")
        if not (state.touching(origin, key) or (not overrun and _can_land(state, origin, key))):
            by_sea = (
                ", and a landing needs a port and a fleet off the coast" if place.terrain in PORTS else ""
            )
            raise Refused(
                "not_adjacent", "GW-5", f"{state.hex(origin).name} is not next to {place.name}{by_sea}."
            )
        if minus(force, uncommitted(state, origin)):
            raise Refused(
                "already_attacking", "GW-5", f"Those points in {state.hex(origin).name} attack elsewhere."
            )
        for nation in force:
            require_war(state, nation, attacked)
    return AttackDeclared(hex=key, side=side, stacks=stacks, overrun=overrun)


def _can_land(state: State, origin: str, key: str) -> bool:
    return state.hex(origin).terrain in PORTS and _open_to_landings(state, key)


def _open_to_landings(state: State, key: str) -> bool:
    """A port, with a fleet of the attacker's at sea next to it. The enemy's fleets play no part."""
    coast = [each for each in state.hex(key).adjacent if state.hex(each).terrain == "sea"]
    fleets = fleets_of(state, state.side).values() if state.hex(key).terrain in PORTS else ()
    return any(fleet.hex in coast for fleet in fleets)


def uncommitted(state: State, origin: str) -> Force:
    committed = (battle.stacks.get(origin, {}) for battle in state.battles.values() if not battle.overrun)
    return minus(part(state.able(origin, state.side), MOBILE), plus(*committed))


def _able_against(state: State, key: str, origins: Iterable[str]) -> Iterator[tuple[str, Force]]:
    """The points free to attack a hex, without those of a nation that is not at war with its defenders."""
    attacked = state.land(key, enemy_of(state.side))
    at_war = [nation for nation in state.nations_of(state.side) if may_attack(state, nation, attacked)]
    return ((at, force) for at in origins if (force := part(uncommitted(state, at), nations=at_war)))


def _front(state: State, key: str, ports: Iterable[str] = ()) -> dict[str, Force]:
    return dict(islice(_able_against(state, key, (*state.hex(key).adjacent, *ports)), MOST_STACKS))


def _targets(state: State) -> Iterator[str]:
    return (key for key in state.stacks if state.land(key, enemy_of(state.side)))


def _fronts(state: State) -> Iterator[Front]:
    """Each enemy stack, with the points next to it that could attack."""
    return ((key, stacks) for key in _targets(state) if (stacks := _front(state, key)))


def _beaches(state: State) -> Iterator[tuple[str, list[str]]]:
    """Each enemy stack that is open to a landing, with the ports that one could sail from."""
    ports = [at for at in state.stacks if state.hex(at).terrain in PORTS and uncommitted(state, at)]
    for key in _targets(state):
        if _open_to_landings(state, key):
            yield key, [at for at in ports if at not in state.hex(key).adjacent]


def _landings(state: State) -> Iterator[Front]:
    """From one port at a time."""
    for key, ports in _beaches(state):
        yield from ((key, {at: force}) for at, force in _able_against(state, key, ports))


def _joint_attacks(state: State) -> Iterator[Front]:
    """A hex is attacked once, so all who attack it by land and by sea must be declared together."""
    for key, ports in _beaches(state):
        if len(stacks := _front(state, key, ports)) > 1 and not stacks.keys().isdisjoint(ports):
            yield key, stacks


class DeclareAttack(TurnOrder):
    """Name a hex, and all the points that attack it."""

    tag = "declare_attack"
    editable = ("stacks",)
    hex: Id
    stacks: Stacks

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(seat, state.side, "GW-5")
        require_phase(state, state.side, "combat")
        if state.attacks_closed:
            raise Refused("out_of_turn", "GW-6", "All of this phase's attacks have been declared.")
        if self.hex in state.battles:
            raise Refused(
                "already_attacking", "GW-5", f"hex: {state.hex(self.hex).name} is already attacked."
            )
        yield _declare(state, self.hex, self.stacks, overrun=False)

    @classmethod
    def kinds_of_option(cls, state: State, side: Side) -> Iterator[Iterable[Self]]:
        if (state.side, state.phase, state.attacks_closed) == (side, "combat", False):
            for kind in (_fronts, _landings, _joint_attacks):
                fresh = ((key, stacks) for key, stacks in kind(state) if key not in state.battles)
                yield (cls(turn=state.turn, hex=key, stacks=stacks) for key, stacks in fresh)


class DeclareOverrun(TurnOrder):
    """Attack with one stack during movement. It is counterattacked like any other attack."""

    tag = "declare_overrun"
    editable = ("units",)
    hex: Id
    origin: Id
    units: SentForce

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        require_side(seat, state.side, "GW-5")
        require_phase(state, state.side, "land")
        require_no_exchange(state)
        declared = _declare(state, self.hex, {self.origin: self.units}, overrun=True)
        edge = strength(self.units) - strength(state.land(self.hex, enemy_of(state.side)))
        if edge < (least := state.settings.overrun_differential):
            raise Refused("too_weak", "GW-5", f"An overrun needs {least:+}, and this is at {edge:+}.")
        yield declared

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key, stacks in _fronts(state) if (state.side, state.phase) == (side, "land") else ():
            yield from (cls(turn=state.turn, hex=key, origin=at, units=units) for at, units in stacks.items())


class RollAttack(BattleOrder):
    """Roll for one of the declared attacks, in any order, or for an overrun."""

    tag = "roll_attack"
    steps = ("attack",)

    def fight(self, state: State, battle: Battle, dice: Dice) -> Events:
        if not battle.overrun:
            require_no_exchange(state)
        reading = Reading(state.table("land"), differential(state, self.hex))
        working = reading.roll(dice, "attack", self.hex, this_turn(state))
        loss, retreat = land_result(working.result) or (0, 0)
        loss = min(loss + battle.stand_fast, strength(defenders(state, self.hex)))
        yield AttackRolled(
            hex=self.hex,
            working=working,
            loss=loss,
            retreat=bool(retreat) and not battle.stand_fast,
            stood_fast=battle.stand_fast,
            then="defender_losses" if loss else "counterattack",
        )
        # GW-14: attacking in is violating.
        if battle.attacker == "axis" and state.owner_of(self.hex) == USSR:
            yield from crossings(state, "axis", plus(*battle.stacks.values()), [self.hex], attacking=True)


class AttackOdds(Question[State]):
    """The exact chances of a land attack or counterattack."""

    tag = "attack_odds"
    differential: Annotated[int, Field(ge=-1000, le=1000)]

    def answer(self, state: State, seat: Seat) -> Odds:
        return Reading(state.table("land"), self.differential).odds()
