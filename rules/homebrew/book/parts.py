"""The buttons, cards, contests and rules of a book."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.homebrew.book.rows import Row
from rules.homebrew.language.effects import Effect
from rules.homebrew.language.formulas import Run
from rules.homebrew.language.kinds import Kind, Seen


class Asked(NamedTuple):
    label: str
    kind: Kind
    choices: tuple[str, ...] = ()


@dataclass
class Button:
    row: Row
    of: Kind
    who: str
    asks: dict[str, Asked]
    once_per: str | None
    may_be_late: bool
    only_if: Run | None = None
    secret: bool = False  # Its condition or its rules touch a secret, so a press is one too.

    @property
    def name(self) -> str:
        return self.row["name"]


class Card(NamedTuple):
    name: str
    text: str
    deck: str


@dataclass
class Deck:
    name: str
    shared: bool
    piles: dict[str, Counter[str]] = field(default_factory=dict)  # By side, or by "" if it is shared.


@dataclass
class Contest:
    name: str
    budget: Run
    budget_is_public: bool
    over: Run  # Gives the IDs.
    over_kind: Kind
    lapses: bool


class Step(NamedTuple):
    """One row of a rule."""

    condition: Run | None
    effect: Effect
    enters: bool  # It is for the forces that are off the map.
    row: Row


@dataclass
class Rule:
    id: str
    rows: list[Row]
    when: str = ""
    each: Kind = "campaign"
    steps: list[Step] = field(default_factory=list)
    seen: Seen = Seen.EVERYONE  # Who may know all that it reads and writes, and so sees its dice.
    rolls: bool = False
    reads_secrets: bool = False  # From the side that sets it off.
    reaches_others: bool = False  # It may write to another side than its subject's.

    @property
    def text(self) -> str:
        return " ".join(filter(None, (row["text"] for row in self.rows)))
