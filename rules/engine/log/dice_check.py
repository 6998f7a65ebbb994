"""Whether a published seed gives an event's dice."""

from collections.abc import Iterator

from rules.dice import Draw, Roll, derive_faces, derive_order
from rules.engine.log.records import Record
from rules.values import MOST_SIDES


class DiceCheck:
    """A fork's seed gave none of the dice that it inherits, and its corrections may carry those again."""

    def __init__(self) -> None:
        self._faces: dict[str, tuple[int, ...]] = {}
        self._draws: set[Draw] = set()

    def inherit(self, event: Record) -> None:
        self._faces |= {roll.label: roll.faces for roll in event.dice if not roll.entered}
        self._draws.update(event.draws)

    def not_from(self, seed: bytes, event: Record, *, carried: bool) -> Iterator[str]:
        for roll in event.dice:
            kept = self._faces.get(roll.label, ()) if carried else ()
            if not (roll.entered or _follows(seed, roll, ()) or _follows(seed, roll, kept)):
                yield f"roll {roll.label!r}"
        for draw in event.draws:
            order = derive_order(seed, draw.label, draw.deck)
            if list(draw.cards) != order[: len(draw.cards)] and not (carried and draw in self._draws):
                yield f"draw {draw.label!r}"


def _follows(seed: bytes, roll: Roll, kept: tuple[int, ...]) -> bool:
    if not 2 <= roll.sides <= MOST_SIDES:
        return False
    given = derive_faces(seed, roll.label, len(roll.faces), roll.sides)
    return roll.faces == (*kept, *given[len(kept) :])[: len(roll.faces)]
