"""Which battles and engagements are unfinished, and whose move it is in each."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.global_war.scenario import Side
from rules.global_war.state import SIDES, Battle, Engagement, State, enemy_of
from rules.refusals import Refused

DEFENDERS_STEPS = ("orders", "defender_losses", "counterattack", "retreat")
TARGETS_STEPS = ("first_choice", "second_choice", "closing_fire")


def chooser(battle: Battle) -> Side:
    return enemy_of(battle.attacker) if battle.step in DEFENDERS_STEPS else battle.attacker


def battles_under_way(state: State) -> dict[str, Battle]:
    """An overrun, or an attack that has been rolled. Only a ruling can leave more than one."""
    return {
        key: battle
        for key, battle in state.battles.items()
        if battle.step != "done" and (battle.overrun or battle.step not in ("declared", "orders", "attack"))
    }


class NavalTurn(NamedTuple):
    engagement: str
    step: str  # The engagement's own, or `losses` while any are owed.
    side: Side
    fleet: str  # Whose choice it is or, in an interception, the one that is passing.


def naval_turns(state: State) -> Iterator[NavalTurn]:
    """An engagement is over once either fleet is gone and the other has taken its losses."""
    for key, engagement in state.engagements.items():
        if owing := [fleet for fleet, points in engagement.owed.items() if points and fleet in state.fleets]:
            yield NavalTurn(key, "losses", state.side_of(owing[0]), owing[0])
        elif key not in state.fleets or engagement.step == "done":
            continue
        elif engagement.step == "intercept":
            if any(watcher in state.fleets for watcher in engagement.watchers):
                yield NavalTurn(key, "intercept", enemy_of(state.side_of(key)), key)
        elif engagement.target in state.fleets:
            fleet = _to_act(key, engagement)
            yield NavalTurn(key, engagement.step, state.side_of(fleet), fleet)


def _to_act(key: str, engagement: Engagement) -> str:
    if engagement.step == "retreat":  # GW-11: on a tie it is the attacker.
        beaten = engagement.lost.get(engagement.target, 0) > engagement.lost.get(key, 0)
        return engagement.target if beaten else key
    return engagement.target if engagement.step in TARGETS_STEPS else key


def require_no_exchange(state: State) -> None:
    for key, battle in battles_under_way(state).items():
        waiting = f"The battle for {state.hex(key).name} awaits {SIDES[chooser(battle)]}."
        raise Refused("combat_unfinished", "GW-5", waiting)
    for turn in naval_turns(state):
        waiting = f"The action of {state.fleet_name(turn.engagement)} awaits {SIDES[turn.side]}."
        raise Refused("combat_unfinished", "GW-10", waiting)


def unsettled(state: State) -> Iterator[str]:
    """The exchanges that cannot just be dropped, since losses or a retreat hang on them."""
    for key, battle in state.battles.items():
        if battle.step in ("defender_losses", "counterattack", "attacker_losses", "retreat"):
            step = battle.step.replace("_", " ")
            yield f"The battle for {state.hex(key).name} in turn {state.turn} would lack its {step}"
    for turn in naval_turns(state):
        if turn.step == "losses":
            name = state.fleet_name(turn.fleet)
            yield f"The fleet {name} would not have taken its losses in turn {state.turn}"
