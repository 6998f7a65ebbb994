"""The dice of an action that is decided again: those that it had, wherever it still rolls them."""

from collections.abc import Callable, Sequence

from rules.dice import Dice, Draw, Ledger, Roll, derive_faces, rerolled, stem_of
from rules.engine.log.records import Record


class RecordedDice(Dice):
    def __init__(
        self,
        seed: bytes,
        ledger: Ledger,
        entered: Sequence[int],
        events: Sequence[Record],
        is_reserved: Callable[[str], bool],
        voided: Sequence[Record],
        *,
        reroll: bool = False,
        total: int | None = None,
    ) -> None:
        """The stems of labels that later actions use are reserved. Those of `voided` are free again."""
        super().__init__(seed, ledger, entered, total)
        made = _made_by(events)
        self._unused = [rerolled(each.label) if reroll else each.label for each in made]
        self._made = {each.label: each for each in made}
        self._seen = {each.label: each for each in _made_by(voided)} | self._made
        self._is_reserved = is_reserved
        self._strict = not made
        self.fresh: set[str] = set()  # The labels that needed the seed for what nobody has seen yet.

    def refuse_leftovers(self) -> None:
        """A corrected result may call for fewer dice than were rolled."""
        if self._strict:
            super().refuse_leftovers()

    def _faces(self, label: str, dice: int, sides: int) -> tuple[int, ...]:
        known = self._seen.get(label)
        faces = (
            known.faces[:dice]
            if isinstance(known, Roll) and not known.entered and known.sides == sides
            else ()
        )
        if len(faces) < dice:
            self.fresh.add(label)
        return faces + derive_faces(self._seed, label, dice, sides)[len(faces) :]

    def _draw(self, label: str, cards: int, deck: Sequence[str]) -> Draw:
        known = self._seen.get(label)
        # An action's own cards have been seen, so they stay even if the deck is now another.
        if (
            isinstance(known, Draw)
            and len(known.cards) == min(cards, len(known.deck))
            and (label in self._made or known.deck == tuple(deck))
        ):
            return known
        self.fresh.add(label)
        return super()._draw(label, cards, deck)

    def _label(self, purpose: str, subject: str, when: str) -> str:
        for label in self._unused:
            if label.rsplit("/", 3)[0] == f"{purpose}/{subject}":
                self._unused.remove(label)
                return label
        while self._is_reserved(stem_of(label := super()._label(purpose, subject, when))):
            pass
        return label


def _made_by(events: Sequence[Record]) -> list[Roll | Draw]:
    return [
        *(roll for each in events for roll in each.dice),
        *(draw for each in events for draw in each.draws),
    ]
