"""Whose choice the game is waiting for, and what the options are."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pydantic import Field, JsonValue

from rules.decisions import may_send
from rules.dice import TRIAL_SEED, Dice, Ledger
from rules.global_war import land_aftermath as aftermath
from rules.global_war import naval_combat as naval
from rules.global_war.exchanges import NavalTurn, battles_under_way, chooser, naval_turns
from rules.global_war.fleets import MoveFleet, stranded
from rules.global_war.forces import plus, spelt
from rules.global_war.land_attacks import RollAttack, differential
from rules.global_war.maintenance import AllocateMaintenance, upkeep
from rules.global_war.movement import RemoveOverstack, overstacked
from rules.global_war.orders import TurnOrder, phase_name
from rules.global_war.scenario import Side
from rules.global_war.stand_fast import CloseAttacks, OrderDefence
from rules.global_war.state import Battle, State, enemy_of
from rules.global_war.turns import EndPhase
from rules.prose import counted, listed
from rules.refusals import Refused
from rules.seats import Seat
from rules.values import Frozen

NAVAL_PROMPTS = {
    "intercept": "The fleet {fleet} is passing. Make a transit attack, or let it go.",
    "first_choice": "The fleet {fleet} faces an air strike. Stand, or retreat under a transit attack.",
    "air_strike": "Roll the first segment for {fleet}: carriers and ASW only.",
    "close_in": "The fleet {fleet} may close in, at the risk of a transit attack.",
    "second_choice": "The fleet {fleet} faces gunnery. Stand, or retreat under a transit attack.",
    "closing_fire": "Roll the transit attack of {fleet} on the closing enemy.",
    "gunnery": "Roll the second segment for {fleet}: everything fires.",
    "parting_fire": "Roll the transit attack of {fleet} on the retreating enemy.",
    "retreat": "The fleet {fleet} is beaten, and must retreat.",
    "losses": "The fleet {fleet} must choose its losses.",
}
NAVAL_ORDERS = (
    naval.Intercept,
    naval.StandAndFight,
    naval.RetreatFleet,
    naval.CloseIn,
    naval.Fire,
    naval.LoseShips,
)
LAND_ORDERS = (
    aftermath.TakeLosses,
    aftermath.Counterattack,
    aftermath.Retreat,
    aftermath.Advance,
    RollAttack,
)


class AwaitedOption(Frozen):
    label: str
    named_label: str = Field(description="The label, with a fleet's name in place of its ID.")
    type: str
    data: dict[str, JsonValue]


class AwaitedChoice(Frozen):
    side: Side
    step: str
    prompt: str
    named_prompt: str = Field(description="The prompt, with fleets' names in place of their IDs.")
    any_hex: bool = Field(
        description="The scenario lists no hexes next to this one, so a retreat may name any as `to`."
    )
    options: list[AwaitedOption] = Field(
        description="Actions that answer it, for the seats that may. Points may also be shared out otherwise."
    )


class Wait(NamedTuple):
    side: Side
    step: str
    prompt: str
    orders: list[TurnOrder]
    any_hex: bool = False
    fleets: Sequence[str] = ()  # What `{fleet}` stands for in the prompt.

    def worded(self, call: Callable[[str], str]) -> str:
        return self.prompt.format(fleet=listed(map(call, self.fleets))) if self.fleets else self.prompt


def awaited(state: State, seat: Seat) -> list[AwaitedChoice]:
    return [
        AwaitedChoice(
            side=wait.side,
            step=wait.step,
            prompt=wait.worded(str),
            named_prompt=wait.worded(state.fleet_name),
            any_hex=wait.any_hex,
            options=[
                AwaitedOption(
                    label=_label(state, order, str),
                    named_label=_label(state, order, state.fleet_name),
                    type=order.tag,
                    data=order.model_dump(mode="json", exclude_none=True),
                )
                for order in wait.orders
                if may_send(seat, type(order))
                and seat.speaks_for(wait.side)
                and _accepted(state, order, seat)
            ],
        )
        for wait in _waits(state)
    ]


def _accepted(state: State, order: TurnOrder, seat: Seat) -> bool:
    try:
        list(order.decide(state, seat, Dice(TRIAL_SEED, Ledger())))
    except Refused:
        return False
    return True


def _waits(state: State) -> list[Wait]:
    exchanges = [_battle(state, key, battle) for key, battle in battles_under_way(state).items()]
    exchanges += [_engagement(state, turn) for turn in naval_turns(state)]
    return exchanges or list(_maintenance(state) if state.phase == "maintenance" else _phase(state))


def _maintenance(state: State) -> Iterator[Wait]:
    for key, nation in state.nations.items():
        if nation.upkeep_paid is None:
            needs = f"{nation.name} has {nation.capacity} for an upkeep of {upkeep(state.in_play(key))}"
            orders: list[TurnOrder] = [
                each for each in AllocateMaintenance.options(state, nation.side) if each.nation == key
            ]
            yield Wait(nation.side, "maintenance", f"{needs}, and must choose what to maintain.", orders)


def _phase(state: State) -> Iterator[Wait]:
    side, steps = state.side, {battle.step for battle in state.battles.values()}
    if "declared" in steps:
        yield Wait(side, "declared", "Declare any further attacks.", [*CloseAttacks.options(state, side)])
    elif "orders" in steps:
        orders: list[TurnOrder] = [*OrderDefence.options(state, enemy_of(side))]
        yield Wait(enemy_of(side), "orders", "Say which attacked stacks stand fast.", orders)
    elif "attack" in steps:
        yield Wait(side, "attack", "Roll the next attack.", [*RollAttack.options(state, side)])
    elif crowded := overstacked(state):
        excess = listed(f"{state.hex(key).name} by {points}" for key, points in crowded.items())
        prompt = f"Over the stacking limit: {excess}. Move on, or remove the excess."
        yield Wait(side, "overstack", prompt, [*RemoveOverstack.options(state, side)])
    elif at_sea := stranded(state):
        moves = (move for move in MoveFleet.options(state, side) if move.fleet in at_sea)
        prompt = "Before the naval phase ends, {fleet} must make port or join a US fleet."
        orders = [move for move in moves if state.hexes[move.to].terrain != "sea"]
        yield Wait(side, "at_sea", prompt, orders, fleets=at_sea)
    elif state.phase != "over":
        prompt = f"Play {phase_name(side, state.phase)}, and then end it."
        yield Wait(side, "phase", prompt, [*EndPhase.options(state, side)])


def _battle(state: State, key: str, battle: Battle) -> Wait:
    place = state.hex(key).name
    match battle.step:
        case "defender_losses" | "attacker_losses":
            owed = counted(aftermath.losses_owed(state, key)[1], "point")
            losing = key if battle.step == "defender_losses" else battle.counterattacked
            prompt = f"Choose {owed} to lose in {state.hex(losing).name}."
        case "counterattack":
            prompt = f"Pick the stack that {place} counterattacks."
        case "retreat":
            prompt = f"Retreat from {place}."
        case "advance":
            prompt = f"Advance into {place}, or stay."
        case _:
            prompt = f"Roll the overrun of {place}."
    kinds = [kind for kind in LAND_ORDERS if battle.step in kind.steps]
    orders: list[TurnOrder] = [way for kind in kinds for way in kind.ways(state, key, battle)]
    any_hex = battle.step == "retreat" and not state.hex(key).adjacent
    return Wait(chooser(battle), battle.step, prompt, orders, any_hex)


def _engagement(state: State, turn: NavalTurn) -> Wait:
    orders: list[TurnOrder] = [
        way for kind in NAVAL_ORDERS if turn.step in kind.steps for way in kind.ways(state, turn)
    ]
    any_hex = turn.step in naval.RetreatFleet.steps and not state.hex(state.fleets[turn.fleet].hex).adjacent
    return Wait(turn.side, turn.step, NAVAL_PROMPTS[turn.step], orders, any_hex, [turn.fleet])


def _label(state: State, order: TurnOrder, call: Callable[[str], str]) -> str:
    match order:
        case AllocateMaintenance(nation=key, stacks=stacks, fleets=fleets):
            kept = plus(*({key: points} for points in (*stacks.values(), *fleets.values())))
            return f"Maintain {spelt(kept.get(key, {}))}"
        case aftermath.TakeLosses(units=units):
            return f"Lose {state.spell(units)}"
        case RemoveOverstack(hex=key, units=units):
            return f"Remove {state.spell(units)} from {state.hex(key).name}"
        case naval.LoseShips(ships=ships):
            return f"Lose {spelt(ships)}"
        case RollAttack(hex=key):
            return f"Roll for {state.hex(key).name} at {differential(state, key):+}"
        case aftermath.Counterattack(hex=key, stack=stack):
            edge = aftermath.counterattack_differential(state, key, stack)
            return f"Counterattack {state.hex(stack).name} at {edge:+}"
        case aftermath.Retreat(to=None):
            return "There is no way out: lose the stack"
        case aftermath.Retreat(to=to) | naval.RetreatFleet(to=to):
            return f"Retreat to {state.hex(to).name}" if to else "There is no way out"
        case aftermath.Advance(stacks=stacks):
            return f"Advance from {listed(state.hex(key).name for key in stacks)}" if stacks else "Stay"
        case OrderDefence(stand_fast=hexes):
            return f"Stand fast in {state.hex(hexes[0]).name}" if hexes else "Nobody stands fast"
        case naval.Intercept(fleet=fleet):
            return f"Attack with {call(fleet)}" if fleet else "Let it pass"
        case naval.CloseIn(close=close):
            return "Close in" if close else "Break off"
        case MoveFleet(fleet=fleet, to=to):
            return f"Sail {call(fleet)} to {state.hex(to).name}"
        case CloseAttacks():
            return "All attacks are declared"
        case EndPhase():
            return "End the phase"
    return order.tag.replace("_", " ").capitalize()
