"""What must be true of any position, however it was reached."""

from collections.abc import Iterator

from rules.arctic_strike.scenario import MOST_SQUADRONS
from rules.arctic_strike.state import LORIS, State


def check(state: State) -> Iterator[str]:
    for side in state.sides.values():
        if not 0 <= side.squadrons <= MOST_SQUADRONS:
            yield f"{side.name} would have {side.squadrons} squadrons (AS-2)."
    for key, card in state.cards.items():
        if card.place != "hand" and (card.battlegroup or card.flown):
            yield f"The {card.name} '{key}' would be in use without being in the hand (AS-10)."
    for group in state.battlegroups.values():
        loris = (group.loris, group.base.loris, group.loris_lost)
        if min(loris) < 0 or sum(loris) != LORIS:
            yield "{} would have {} LORIs with its CO, {} at its base and {} lost (AS-16).".format(
                group.name, *loris
            )
        if group.base.lost and group.base.loris:
            yield f"{group.name} would have LORIs at a lost base (AS-17)."
        if group.transit and group.transit.turns_left < 1:
            yield f"{group.name} would be in transit with no turn left (AS-23)."
