"""Labelled rolls and draws, entered from real dice or derived from the campaign's seed.

A label is `purpose/subject/when/ordinal/reroll`. One label always gives one result, so nobody can fish
for better dice by asking again.
"""

import hmac
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from typing import Literal, Self

from pydantic import Field

from rules.prose import counted
from rules.refusals import Refused
from rules.values import MOST_SIDES, Frozen

# Not any campaign's seed, so trying something out says nothing about the dice that it would get.
TRIAL_SEED = b"trial"

MOST_DICE, LARGEST_MODIFIER = 100, 1000
_ROLL = re.compile(r" *([0-9]*) *d *([0-9]+|%) *(?:([-+−–]) *([0-9]+))? *", re.IGNORECASE)

Read = Literal["faces", "total", "digits"]  # Each die by itself, added up, or as tens and units.


class Roll(Frozen):
    label: str
    faces: tuple[int, ...]
    entered: bool
    total_only: bool = Field(
        False,
        exclude_if=lambda value: not value,
        description="Only the total was entered, so the faces say nothing but that. Left out if false.",
    )
    sides: int = Field(6, exclude_if=lambda sides: sides == 6, description="Of each die. Left out if 6.")

    @property
    def total(self) -> int:
        return sum(self.faces)


class Draw(Frozen):
    label: str
    deck: tuple[str, ...]
    cards: tuple[str, ...]


def read_roll(roll: str) -> tuple[int, int, int]:
    """How many dice, their sides, and what is added. Raises ValueError with the reason."""
    if not (found := _ROLL.fullmatch(roll)):
        raise ValueError("write it like 2d6+1, d20 or 3d10")
    number, sides = int(found[1] or 1), 100 if found[2] == "%" else int(found[2])
    if not 1 <= number <= MOST_DICE:
        raise ValueError(f"roll from 1 to {MOST_DICE} dice")
    if not 2 <= sides <= MOST_SIDES:
        raise ValueError(f"a die has from 2 to {MOST_SIDES} sides")
    if (modifier := int(found[4] or 0)) > LARGEST_MODIFIER:
        raise ValueError(f"add or take away at most {LARGEST_MODIFIER}")
    return number, sides, modifier if found[3] == "+" else -modifier


class LoggedSeed(bytes):
    """For a verifier. It gives the rolls and draws that a log has, since a live campaign's seed is secret."""

    made: dict[str, Roll | Draw]

    def __new__(cls, seed: bytes, made: Iterable[Roll | Draw]) -> Self:
        """`seed` is for any others."""
        logged = super().__new__(cls, seed)
        logged.made = {each.label: each for each in reversed([*made])}  # The first under each label.
        return logged


def derive_faces(seed: bytes, label: str, dice: int, sides: int = 6) -> tuple[int, ...]:
    roll = seed.made.get(label) if isinstance(seed, LoggedSeed) else None
    if isinstance(roll, Roll) and len(roll.faces) == dice and all(1 <= face <= sides for face in roll.faces):
        return roll.faces
    stream = (byte for block in count() for byte in _mac(seed, label, str(block)))
    # Bytes from the last multiple of `sides` upwards would favour low faces.
    return tuple(islice((byte % sides + 1 for byte in stream if byte < 256 - 256 % sides), dice))


def derive_order(seed: bytes, label: str, deck: Iterable[str]) -> list[str]:
    draw = seed.made.get(label) if isinstance(seed, LoggedSeed) else None
    first = {card: place for place, card in enumerate(draw.cards)} if isinstance(draw, Draw) else {}
    return sorted(deck, key=lambda card: (first.get(card, len(first)), _mac(seed, label, card)))


def _mac(seed: bytes, label: str, part: str) -> bytes:
    return hmac.digest(seed, f"{label}#{part}".encode(), "sha256")


@dataclass(slots=True)
class Ledger:
    """The labels in use. Hours and turns never come back, so only the latest of each kind is kept."""

    standing: dict[str, tuple[str, set[int]]] = field(default_factory=dict)
    rerolls: dict[str, str] = field(default_factory=dict)  # By stem: the whole label that a ruling left.

    def note(self, label: str) -> None:
        kind, when, ordinal, _ = label.rsplit("/", 3)
        if kind not in self.standing or self.standing[kind][0] != when:
            self.standing[kind] = (when, set())
        self.standing[kind][1].add(int(ordinal))

    def free_labels(self, kind: str, when: str) -> Iterable[str]:
        latest, taken = self.standing.get(kind, (when, set()))
        first = len(taken) + 1 if latest == when and max(taken, default=0) == len(taken) else 1
        stems = (f"{kind}/{when}/{n}" for n in count(first) if latest != when or n not in taken)
        return (self.rerolls.get(stem, f"{stem}/0") for stem in stems)


def stem_of(label: str) -> str:
    """All but the reroll number."""
    return label.rpartition("/")[0]


def rerolled(label: str) -> str:
    stem, _, reroll = label.rpartition("/")
    return f"{stem}/{int(reroll) + 1}"


def _adding_up_to(total: int, dice: int, read: Read, sides: int) -> list[int]:
    if read != "total":
        raise Refused("wrong_dice", None, "total: this roll needs the face of each die.")
    if not dice <= total <= sides * dice:
        raise Refused("wrong_dice", None, f"total: this roll gives {dice} to {sides * dice}, not {total}.")
    return [(total + each) // dice for each in range(dice)]


class Dice:
    """The dice of one action. Each roll is recorded on the next event that the action yields."""

    def __init__(
        self, seed: bytes, ledger: Ledger, entered: Sequence[int] = (), total: int | None = None
    ) -> None:
        """`total` stands for the real dice of the first roll, if that roll adds them up."""
        self._seed = seed
        self._ledger = ledger
        self._entered = list(entered)
        self._total = total
        self._labels: set[str] = set()
        self._rolls: list[Roll] = []
        self._draws: list[Draw] = []
        self.unseen = False

    def keep_unseen(self) -> None:
        """Whether the action rolls depends on a secret, so its sender can neither roll nor be told."""
        if self._entered or self._total is not None:
            raise Refused("wrong_dice", None, "dice: these depend on a secret, so leave them to the server.")
        self.unseen = True

    def roll(
        self, dice: int, purpose: str, subject: str, when: str, read: Read = "faces", sides: int = 6
    ) -> tuple[int, ...]:
        total, self._total = self._total, None
        if total is not None:
            self._entered[:0] = _adding_up_to(total, dice, read, sides)
        if 0 < len(self._entered) < dice:
            raise Refused(
                "wrong_dice",
                None,
                f"dice: this roll takes {counted(dice, 'die', 'dice')}, not {len(self._entered)}.",
            )
        label = self._label(purpose, subject, when)
        entered, self._entered = tuple(self._entered[:dice]), self._entered[dice:]
        if entered and max(entered) > sides:
            raise Refused("wrong_dice", None, f"dice: a d{sides} cannot show {max(entered)}.")
        faces = entered or self._faces(label, dice, sides)
        self._rolls.append(
            Roll(label=label, faces=faces, entered=bool(entered), total_only=total is not None, sides=sides)
        )
        return faces

    def draw(self, cards: int, deck: Sequence[str], purpose: str, subject: str, when: str) -> tuple[str, ...]:
        self._draws.append(self._draw(self._label(purpose, subject, when), cards, deck))
        return self._draws[-1].cards

    @property
    def only_total_entered(self) -> bool:
        """Of the roll just made, whose faces then say nothing."""
        return self._rolls[-1].total_only

    def collect(self) -> tuple[tuple[Roll, ...], tuple[Draw, ...]]:
        """What was rolled and drawn since the last call."""
        made = tuple(self._rolls), tuple(self._draws)
        self._rolls, self._draws = [], []
        return made

    def put_back(self, rolls: Iterable[Roll], draws: Iterable[Draw]) -> None:
        """What was collected early, so that it goes on the next event after all."""
        self._rolls += rolls
        self._draws += draws

    def refuse_leftovers(self) -> None:
        if self._total is not None:
            raise Refused("wrong_dice", None, "total: this action rolls no dice.")
        if self._entered:
            spare = counted(len(self._entered), "die", "dice")
            raise Refused("wrong_dice", None, f"dice: {spare} more than this action rolls.")

    def _faces(self, label: str, dice: int, sides: int) -> tuple[int, ...]:
        return derive_faces(self._seed, label, dice, sides)

    def _draw(self, label: str, cards: int, deck: Sequence[str]) -> Draw:
        return Draw(label=label, deck=tuple(deck), cards=tuple(derive_order(self._seed, label, deck)[:cards]))

    def _label(self, purpose: str, subject: str, when: str) -> str:
        free = self._ledger.free_labels(f"{purpose}/{subject}", when)
        label = next(label for label in free if label not in self._labels)
        self._labels.add(label)
        return label
