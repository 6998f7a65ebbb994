"""The dice of an action that is decided again: those that it had, wherever it still rolls them."""

from collections.abc import Collection, Sequence

from rules.dice import Dice, Draw, Ledger, Roll, derive_faces, rerolled, stem_of
from rules.records import Record


class RecordedDice(Dice):
    def __init__(
        self,
        seed: bytes,
        ledger: Ledger,
        entered: Sequence[int],
        events: Sequence[Record],
        reserved: Collection[str],
        *,
        reroll: bool = False,
    ) -> None:
        """`reserved` has the stems of labels that later actions use."""
        super().__init__(seed, ledger, entered)
        made: list[Roll | Draw] = [roll for event in events for roll in event.dice]
        made += [draw for event in events for draw in event.draws]
        self._unused = [rerolled(each.label) if reroll else each.label for each in made]
        self._made = {each.label: each for each in made}
        self._reserved = reserved
        self._strict = not made
        self.fresh = False  # Whether the seed was needed for anything that nobody has seen yet.

    def refuse_leftovers(self) -> None:
        """A corrected result may call for fewer dice than were rolled."""
        if self._strict:
            super().refuse_leftovers()

    def _faces(self, label: str, dice: int) -> tuple[int, ...]:
        known = self._made.get(label)
        faces = known.faces[:dice] if isinstance(known, Roll) and not known.entered else ()
        self.fresh |= len(faces) < dice
        return faces + derive_faces(self._seed, label, dice)[len(faces) :]

    def _draw(self, label: str, cards: int, deck: Sequence[str]) -> Draw:
        known = self._made.get(label)
        # The cards have been seen, so they stay even if the deck is now another.
        if isinstance(known, Draw) and len(known.cards) == min(cards, len(known.deck)):
            return known
        self.fresh = True
        return super()._draw(label, cards, deck)

    def _label(self, purpose: str, subject: str, when: str) -> str:
        for label in self._unused:
            if label.rsplit("/", 3)[0] == f"{purpose}/{subject}":
                self._unused.remove(label)
                return label
        while stem_of(label := super()._label(purpose, subject, when)) in self._reserved:
            pass
        return label
