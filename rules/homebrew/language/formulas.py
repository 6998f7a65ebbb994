"""Compiles a formula for one kind of subject, noting its faults and all that it reads."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, Protocol

from rules.homebrew.book.cast import Cast, Value
from rules.homebrew.book.rows import unknown
from rules.homebrew.book.tables import Table
from rules.homebrew.language.grammar import Node, Unreadable, parse, unquoted
from rules.homebrew.language.kinds import (
    CAMPAIGN,
    THINGS,
    YES_NO,
    Kind,
    Seen,
    Unworkable,
    a,
    exact,
    key_of,
    number_in,
)
from rules.homebrew.language.world import SIDE_IS, Place
from rules.sheets import slug

Run = Callable[[Place], Any]
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Formula(NamedTuple):
    run: Run
    kind: Kind
    own: bool = False  # A thing that is known to be of the subject's side.
    constant: str | None = None  # If it is text in quotes.


class Context(Protocol):
    """As much of a book as its formulas need."""

    cast: Cast
    tables: dict[str, Table]

    def kind_of(self, value: Value) -> Kind: ...


def _faulty(place: Place) -> None:
    raise Unworkable("it has a fault")


FAULTY = Formula(_faulty, "any")


@dataclass
class Tested:
    """The thing that a `where` is testing."""

    kind: Kind
    own: bool = False
    used: bool = False


@dataclass
class Compiler:
    book: Context
    subject: Kind
    fault: Callable[[str], None]
    functions: dict[str, Callable[["Compiler", list[Node]], Formula]]
    names: dict[str, Formula] = field(default_factory=dict)  # What was asked for, and `let`.
    subject_is_own: bool = True
    may_roll: bool = False
    rolls: bool = False
    reads: list[tuple[Value, bool]] = field(default_factory=list)  # Each with whether it is the own side's.
    parts: list[tuple[int, int, Formula]] = field(default_factory=list)  # What "Why?" fills in.
    tested: Tested | None = None
    times: int = 1  # How often what is being compiled would run, for one subject.
    work: int = 1

    def read(self, text: str, kind: Kind = "any") -> Formula:
        try:
            return self.as_kind(self.compile(self.nodes(parse(text, "formula"))[0]), kind)
        except Unreadable as error:
            return self.refuse(str(error))

    def compile(self, node: Node) -> Formula:
        found: Formula = getattr(self, f"_{node.data}")(node)
        return found

    def of_kind(self, node: Node, kind: Kind) -> Run:
        return self.as_kind(self.compile(node), kind).run

    def as_kind(self, formula: Formula, kind: Kind) -> Formula:
        """Text stands for the thing of that name, and a thing for its name."""
        run, has = formula.run, formula.kind
        if kind in (has, "any") or has == "any" or (has == "none" and kind in THINGS):
            return formula
        if has == "text" and kind in THINGS:
            known = self.book.cast.names[kind]
            if formula.constant is None:
                return Formula(lambda place: _named(known, kind, run(place)), kind)
            if (key := slug(formula.constant)) not in known:
                return self.refuse(unknown(kind, formula.constant, known.values()))
            return Formula(lambda place: key, kind)
        if kind == "text" and has in (*THINGS, "none"):
            return Formula(
                lambda place: ((found := run(place)) and place.world.told(has, found)) or "", "text"
            )
        return self.refuse(f"it has {a(has)} where {a(kind)} is needed")

    def alike(self, one: Formula, other: Formula) -> tuple[Formula, Formula]:
        order = ("any", *THINGS, "bid", "campaign", "number", "yes/no", "text", "none")
        kind = min(one.kind, other.kind, key=order.index)
        return (FAULTY, FAULTY) if kind == "any" else (self.as_kind(one, kind), self.as_kind(other, kind))

    def refuse(self, message: str) -> Formula:
        self.fault(message)
        return FAULTY

    @staticmethod
    def nodes(node: Node) -> list[Any]:
        return node.children

    @property
    def this(self) -> Formula:
        return Formula(lambda place: place.this, self.subject, self.subject_is_own)

    @property
    def side(self) -> Formula:
        """The subject's or, if it can have none, that of whoever pressed."""
        kind = self.subject
        if kind == "side" or kind in SIDE_IS:
            return Formula(lambda place: place.world.side_of(kind, place.this), "side", self.subject_is_own)
        return self.names.get("presser") or self.refuse(f"{a(kind)} has no side; change For each or Of")

    def holder(self, node: Node) -> tuple[Formula, Value | None]:
        """The thing whose value a name is, with that value. A name that is no value is given as itself."""
        first, *rest = tokens = self.nodes(node)
        key, values = key_of(first), self.book.cast.values
        if found := self._word(key):
            holder, tokens = found, rest
        elif key in values[(self.tested or self.this).kind]:
            holder = self._nearest()
        elif key in values["campaign"]:
            holder = Formula(lambda place: CAMPAIGN, "campaign")
        else:
            return self.refuse(self._unknown(first)), None
        for number, token in enumerate(tokens):
            if holder.kind not in values:
                return holder if holder.kind == "any" else self.refuse(
                    f"{a(holder.kind)} has no “{token}”"
                ), None
            if (value := values[holder.kind].get(key_of(token))) is None:
                return self.refuse(
                    unknown(f"value of {a(holder.kind)} called", token, values[holder.kind])
                ), None
            if number == len(tokens) - 1:
                return holder, value
            holder = self.value_of(holder, value)
        return holder, None

    def value_of(self, holder: Formula, value: Value) -> Formula:
        kind, thing_of = self.book.kind_of(value), holder.run
        self.reads.append((value, holder.own))

        def run(place: Place) -> Any:
            if (thing := thing_of(place)) is not None:
                return place.world.read(value, thing)
            if kind not in THINGS:
                raise Unworkable(f"there is no {value.of} to have {a(kind)} “{value.key}”")
            return None

        return Formula(run, kind, holder.own and SIDE_IS.get(value.of) == value.key)

    def note_part(self, node: Node, formula: Formula) -> Formula:
        if not self.tested:
            self.parts.append((node.meta.start_pos, node.meta.end_pos, formula))
        return formula

    def _word(self, key: str) -> Formula | None:
        if key in YES_NO or key == "none":
            return Formula(lambda place: YES_NO.get(key), "none" if key == "none" else "yes/no")
        own = {"this": self.this, "period": Formula(lambda place: place.world.period, "number")}
        of_tested = self.tested and key in self.book.cast.values[self.tested.kind]
        return own.get(key) or (None if of_tested else self.names.get(key))

    def _nearest(self) -> Formula:
        if not self.tested:
            return self.this
        self.tested.used = True
        return Formula(lambda place: place.it, self.tested.kind, self.tested.own)

    def _unknown(self, name: str) -> str:
        cast, kind = self.book.cast, (self.tested or self.this).kind
        if named := next((each[slug(name)] for each in cast.names.values() if slug(name) in each), None):
            return f"write “{named}” in quotes"
        if self.tested and key_of(name) in cast.values[self.subject]:
            return f"here “{name}” would be a value of {a(kind)}; did you mean “this.{name}”"
        if other := next((of for of in THINGS if key_of(name) in cast.values[of]), None):
            return f"“{name}” is a value of {a(other)}, and this is for {a(kind)}"
        why = unknown("value", name, (*self.names, *cast.values[kind], *cast.values["campaign"], "period"))
        return why if "did you mean" in why else f"{why}; if it is text, put it in double quotes"

    def _place(self, node: Node) -> Formula:
        holder, value = self.holder(node)
        return self.note_part(node, self.value_of(holder, value) if value else holder)

    def _number(self, node: Node) -> Formula:
        if (number := number_in(str(node.children[0]))) is None:
            return self.refuse("a number has at most 12 digits")
        return Formula(lambda place: number, "number")

    def _text(self, node: Node) -> Formula:
        text = unquoted(node.children[0])
        return Formula(lambda place: text, "text", constant=text)

    def _negative(self, node: Node) -> Formula:
        run = self.of_kind(self.nodes(node)[1], "number")
        return Formula(lambda place: exact(-run(place)), "number")

    def _positive(self, node: Node) -> Formula:
        return Formula(self.of_kind(self.nodes(node)[1], "number"), "number")

    def _arithmetic(self, node: Node) -> Formula:
        left, sign, right = self.nodes(node)
        one = self.of_kind(left, "number")
        other = self.of_kind(right, "number")
        combine = ARITHMETIC.get(sign, _divided)
        return Formula(lambda place: exact(combine(one(place), other(place))), "number")

    def _comparison(self, node: Node) -> Formula:
        left, sign, right = self.nodes(node)
        if compare := ORDERS.get(sign):
            one, other = self.of_kind(left, "number"), self.of_kind(right, "number")
        else:
            first, second = self.alike(self.compile(left), self.compile(right))
            one, other = (
                partial(_folded, each.run) if each.kind == "text" else each.run for each in (first, second)
            )
            compare = operator.eq if sign == "=" else operator.ne
        return Formula(lambda place: compare(one(place), other(place)), "yes/no")

    def _not(self, node: Node) -> Formula:
        run = self.of_kind(self.nodes(node)[0], "yes/no")
        return Formula(lambda place: not run(place), "yes/no")

    def _both(self, node: Node) -> Formula:
        return Formula(every([self.of_kind(each, "yes/no") for each in self.nodes(node)]), "yes/no")

    def _expr(self, node: Node) -> Formula:
        runs = [self.of_kind(each, "yes/no") for each in self.nodes(node)]
        return Formula(lambda place: any(run(place) for run in runs), "yes/no")

    def _call(self, node: Node) -> Formula:
        name, *arguments = self.nodes(node)
        if not (function := self.functions.get(name.lower())):
            return self.refuse(unknown("function", name, self.functions))
        found = function(self, arguments)
        whole = name.lower() in ("count", "distance") or any(each.data == "each" for each in arguments)
        return self.note_part(node, found) if whole else found

    def _where(self, node: Node) -> Formula:
        return self.refuse("a group of things goes inside count, sum, min, max or distance")

    _each = _where


def every(tests: list[Run]) -> Run:
    first, *rest = tests
    if not rest:
        return first
    others = every(rest)
    return lambda place: first(place) and others(place)


def narrowest(touched: list[tuple[Value, bool]]) -> Seen:
    """Who may know all of these. Another side's secret is for the umpires."""
    return max(
        (Seen.UMPIRES if value.seen and not own else value.seen for value, own in touched),
        default=Seen.EVERYONE,
    )


def _folded(run: Run, place: Place) -> str:
    return str(run(place)).casefold()


def _divided(one: Any, other: Any) -> Any:
    if not other:
        raise Unworkable("it divides by zero")
    return one / other if float in (type(one), type(other)) else Fraction(one, other)


def _named(known: dict[str, str], kind: Kind, text: str) -> str | None:
    if text and slug(text) not in known:
        raise Unworkable(f"there is no {kind} “{text}”")
    return slug(text) or None
