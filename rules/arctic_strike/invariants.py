"""What must be true of any position, however it was reached."""

from collections.abc import Iterator

from rules.arctic_strike.state import POOLS, Battlegroup, State
from rules.seats import SYSTEM, Seat, only


def check(state: State, seat: Seat = SYSTEM) -> Iterator[str]:
    for side in state.sides.values():
        if not 0 <= side.squadrons <= state.most_squadrons:
            yield f"{side.name} would have {side.squadrons} squadrons (AS-2)."
    for key, card in state.cards.items():
        if not seat.sees(only(card.side)):
            continue
        if card.place != "hand" and (card.battlegroup or card.flown):
            yield f"The {card.name} '{key}' would be in use without being in the hand (AS-10)."
        if card.battlegroup and card.battlegroup not in state.battlegroups:
            yield f"The {card.name} '{key}' would be dealt to a battlegroup that is not in the game (AS-10)."
    for group in state.battlegroups.values():
        loris = (group.loris, group.base.loris, group.loris_lost)
        if min(loris) < 0 or sum(loris) != state.loris_issued:
            yield "{} would have {} LORIs with its CO, {} at its base and {} lost (AS-16).".format(
                group.name, *loris
            )
        if group.base.lost and group.base.loris:
            yield f"{group.name} would have LORIs at a lost base (AS-17)."
        if group.transit and group.transit.turns_left < 1:
            yield f"{group.name} would be in transit with no turn left (AS-23)."
        yield from _check_units(group)
        if group.broken and (group.transit or state.tables[group.table].rear_of != group.side):
            yield f"{group.name} would be broken without being on a rear table (AS-20)."


def _check_units(group: Battlegroup) -> Iterator[str]:
    for name, unit in group.units.items():
        if not 0 <= group.recovering.named.get(name, 0) <= unit.lost <= unit.count:
            yield f"{group.name} would have lost {unit.lost} of {unit.count} {name}, or recover more (AS-31)."
    for pool in POOLS:
        if group.lost(pool) > group.strength(pool):
            yield f"{group.name} would have lost {group.lost(pool)} of its {group.strength(pool)} {pool}."
        if not 0 <= group.recovering.unnamed.get(pool, 0) <= group.unnamed_losses.get(pool, 0):
            yield f"{group.name} would recover more {pool} than it lost (AS-31)."
