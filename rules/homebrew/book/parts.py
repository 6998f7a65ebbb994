"""The buttons, cards, contests and rules of a book, as their rows give them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.homebrew.book.cast import Cast
from rules.homebrew.book.rows import Row
from rules.homebrew.language.effects import Effect
from rules.homebrew.language.formulas import Run
from rules.homebrew.language.grammar import KEYWORDS
from rules.homebrew.language.kinds import Kind, Seen, key_of
from rules.homebrew.layout import KINDS, OF
from rules.sheets import slug

MOST_ASKED = 10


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


def read_button(row: Row, cast: Cast, period: str) -> Button:
    of: Any = row.pick("of", OF)
    who = row.pick("who", ("commander", "staff", "umpire"), "commander" if of == "force" else "staff")
    once = row["once_per"] and row.pick("once_per", [*dict.fromkeys((period, "period", "day", "game"))])
    late = row.pick("if_late", ("refuse", "accept"), "refuse") == "accept"
    button = Button(row, of, who, {}, "period" if once == period else once or None, late)
    for part in re.split(r"[;,](?=[^;,:]*:)", row["asks"]) if row["asks"] else ():
        label, _, kind = (each.strip() for each in part.partition(":"))
        key, choices = key_of(label), tuple(filter(None, map(str.strip, re.split(r"[/,]| or ", kind))))
        known: Any = next((each for each in KINDS if key_of(each) == key_of(kind).replace("_or_", "_")), None)
        if not re.fullmatch(r"[a-z]\w{0,49}", key) or not (known or len(choices) > 1):
            row.fault("asks", "write it like losses: number; target: force; sure: yes/no; how: raid / siege")
        elif key in (*KEYWORDS, *button.asks, *cast.values[of], *cast.values["campaign"]):
            row.fault("asks", f"“{label}” is the name of a value already")
        elif len(button.asks) == MOST_ASKED:
            row.fault("asks", f"a button asks for at most {MOST_ASKED} things")
        else:
            button.asks[key] = Asked(label, known) if known else Asked(label, "text", choices)
    return button


def read_rules(rows: list[Row]) -> Iterator[Rule]:
    """Each with its rows, which the book has still to compile."""
    rule, taken = None, set[str]()
    for row in rows:
        if row["id"]:
            if len(row["id"]) > 32 or not slug(row["id"]):
                row.fault("id", "an ID has letters or digits, and at most 32 characters")
            elif slug(row["id"]) in taken:
                row.fault("id", "an earlier rule has this ID; to go on with the rule above, leave it blank")
            taken.add(slug(row["id"]))
            yield (rule := Rule(row["id"].upper(), [row]))
        elif rule is None:
            row.fault("id", "the first rule needs one")
        else:
            rule.rows.append(row)
            for column in ("when", "for_each"):
                if row[column] and key_of(row[column]) != key_of(rule.rows[0][column]):
                    row.fault(
                        column,
                        "a row with no ID goes on with the rule above; give it an ID, or leave this blank",
                    )
