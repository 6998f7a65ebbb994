"""What a row's Do asks for. An effect only says so: `running` carries out all of a row's at once."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.homebrew.book.cast import Value
from rules.homebrew.book.rows import unknown
from rules.homebrew.language.formulas import FAULTY, Compiler, Formula
from rules.homebrew.language.grammar import KEYWORDS, Node, Unreadable, parse, unquoted
from rules.homebrew.language.kinds import Seen, Unworkable, a, exact, key_of
from rules.homebrew.language.world import Place
from rules.sheets import slug

ONLY_A_FORCE = "only a force can do this; change For each"
# Stand-ins, so that a rule which deals cards or tells a secret counts as writing one.
TO_A_SIDE, TO_UMPIRES = (
    Value("side", "", "", seen=Seen.OWN_SIDE),
    Value("campaign", "", "", seen=Seen.UMPIRES),
)


class Write(NamedTuple):
    value: Value
    thing: str
    amount: Any
    adds: bool


class Tell(NamedTuple):
    whom: str
    side: str | None
    text: str
    subject: str


class Halt(NamedTuple):
    force: str
    retreats: bool


class Deal(NamedTuple):
    deck: str
    side: str | None  # None: the campaign turns the cards up, and they take effect at once.
    cards: int | None  # None: the side's hand of that deck is discarded.


class Win(NamedTuple):
    side: str


Wish = Write | Tell | Halt | Deal | Win
Effect = Callable[[Place], list[Wish]]


@dataclass
class Effects:
    compiler: Compiler
    decks: dict[str, str]
    writes: list[tuple[Value, bool]] = field(default_factory=list)
    turns_cards_up: bool = False

    def read(self, text: str) -> Effect:
        try:
            node = parse(text, "effect")
        except Unreadable as error:
            return self.compiler.refuse(str(error)).run
        found: Effect = getattr(self, f"_{node.data}")(*node.children)
        return found

    def _set(self, target: Node, source: Node) -> Effect:
        return self._write(*self._target(target), self.compiler.compile(source))

    def _add(self, source: Node, target: Node, sign: int = 1) -> Effect:
        run = self.compiler.of_kind(source, "number")
        return self._write(
            *self._target(target), Formula(lambda place: exact(sign * run(place)), "number"), adds=True
        )

    def _take(self, source: Node, target: Node) -> Effect:
        return self._add(source, target, -1)

    def _let(self, name: str, source: Node) -> Effect:
        compiler, key = self.compiler, key_of(name)
        found, values = compiler.compile(source), compiler.book.cast.values
        if key in (*KEYWORDS, *values[compiler.subject], *values["campaign"]):
            return compiler.refuse(f"“{name}” is a value already; use set, or another name").run
        found = compiler.as_kind(found, compiler.names[key].kind if key in compiler.names else "any")
        compiler.names[key] = local(key, found)

        def keep(place: Place) -> list[Wish]:
            place.names[key] = found.run(place)
            return []

        return keep

    def _move(self, source: Node) -> Effect:
        return self._of_force("area", self.compiler.compile(source))

    def _enter(self, source: Node | None) -> Effect:
        enters, moves = self._flag("on_map", to=True), source and self._move(source)
        return lambda place: [*(moves(place) if moves else ()), *enters(place)]

    def _halt(self, *, retreats: bool = False) -> Effect:
        if self.compiler.subject != "force":
            return self.compiler.refuse(ONLY_A_FORCE).run
        return lambda place: [Halt(place.this, retreats)]

    def _retreat(self) -> Effect:
        self.writes.append((self.compiler.book.cast.values["force"]["area"], True))
        return self._halt(retreats=True)

    def _remove(self) -> Effect:
        return self._flag("on_map", to=False)

    def _reveal(self) -> Effect:
        return self._flag("hidden", to=False)

    def _draw(self, source: Node, name: str) -> Effect:
        number, deck = self.compiler.of_kind(source, "number"), self._deck(name)
        self.turns_cards_up = self.compiler.subject == "campaign"
        side = Formula(lambda place: None, "none") if self.turns_cards_up else self.compiler.side
        self.writes += [(TO_A_SIDE, side.own), (TO_UMPIRES, True)][: 1 + self.turns_cards_up]

        def draw(place: Place) -> list[Wish]:
            if type(cards := number(place)) is not int or not 0 <= cards <= 100:
                raise Unworkable("it draws a whole number of cards, from 0 to 100")
            return [Deal(deck, None if side.kind == "none" else _needed(side, place), cards)]

        return draw

    def _discard(self, name: str) -> Effect:
        deck, side = self._deck(name), self.compiler.side
        self.writes.append((TO_A_SIDE, side.own))
        return lambda place: [Deal(deck, _needed(side, place), None)]

    def _tell(self, word: str, text: str) -> Effect:
        compiler, whom = self.compiler, {"umpire": "umpires"}.get(word.lower(), word.lower())
        if whom not in ("side", "enemies", "everyone", "umpires"):
            return compiler.refuse("tell side, enemies, everyone or umpires").run
        side = compiler.side if whom in ("side", "enemies") else None
        if whom != "everyone":
            self.writes.append((TO_A_SIDE, side.own and whom == "side") if side else (TO_UMPIRES, True))
        words = re.split(r"\{([^{}]*)\}", unquoted(text))
        gaps = [*map(compiler.read, words[1::2])]

        def tell(place: Place) -> list[Wish]:
            filled = (place.world.told(gap.kind, gap.run(place)) for gap in gaps)
            whole = "".join(each + next(filled, "") for each in words[::2])
            return [Tell(whom, side and _needed(side, place), whole, place.this)]

        return tell

    def _win(self) -> Effect:
        side = self.compiler.side
        return lambda place: [Win(_needed(side, place))]

    def _target(self, node: Node) -> tuple[Formula, Value | None]:
        holder, value = self.compiler.holder(node)
        if holder is not FAULTY and (value is None or value.formula or value.fixed):
            why = (
                "is worked out by its Formula"
                if value and value.formula
                else "is not a value that can change"
            )
            return self.compiler.refuse(f"“{node.children[-1]}” {why}"), None
        return holder, value

    def _write(self, holder: Formula, value: Value | None, source: Formula, *, adds: bool = False) -> Effect:
        if value is None:
            return FAULTY.run
        if value.kind == "any" and source.kind not in ("none", "bid", "campaign"):
            value.kind = source.kind
        if adds and value.kind not in ("number", "any"):
            return self.compiler.refuse(f"{value.label} is {a(value.kind)}, so use set").run
        run = self.compiler.as_kind(source, self.compiler.book.kind_of(value)).run
        self.writes.append((value, holder.own))
        return lambda place: [Write(value, _needed(holder, place), run(place), adds)]

    def _of_force(self, key: str, source: Formula) -> Effect:
        if self.compiler.subject != "force":
            return self.compiler.refuse(ONLY_A_FORCE).run
        return self._write(self.compiler.this, self.compiler.book.cast.values["force"][key], source)

    def _flag(self, key: str, *, to: bool) -> Effect:
        return self._of_force(key, Formula(lambda place: to, "yes/no"))

    def _deck(self, name: str) -> str:
        if (key := slug(unquoted(name))) not in self.decks:
            self.compiler.refuse(unknown("deck", unquoted(name), self.decks.values()))
        return key


def local(key: str, like: Formula) -> Formula:
    """What was asked for, or kept by `let`."""

    def run(place: Place) -> Any:
        if key not in place.names:
            raise Unworkable(f"no earlier row has given “{key}” a value")
        return place.names[key]

    return Formula(run, like.kind, like.own)


def _needed(thing: Formula, place: Place) -> str:
    if (found := thing.run(place)) is None:
        raise Unworkable(f"there is no {thing.kind} for it")
    return str(found)
