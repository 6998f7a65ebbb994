"""A whole workbook, compiled. A faulty one gives a book too, so stricter checks never bar an old game."""

import json
import re
from collections import Counter
from functools import cached_property, lru_cache, partial
from math import inf
from typing import Any

from rules.homebrew.book.cast import Cast, Value
from rules.homebrew.book.parts import Button, Card, Contest, Deck, Rule, Step, read_button, read_rules
from rules.homebrew.book.rows import Flaw, Row, unknown
from rules.homebrew.book.tables import read_tables
from rules.homebrew.language.effects import Effects, local
from rules.homebrew.language.formulas import FAULTY, Compiler, Formula, narrowest
from rules.homebrew.language.functions import FUNCTIONS, group_of
from rules.homebrew.language.grammar import Unreadable, parse
from rules.homebrew.language.kinds import CAMPAIGN, Kind, Seen, a
from rules.homebrew.language.world import MOST_WORK, Place
from rules.homebrew.layout import MOMENTS, OF, SHEETS
from rules.prose import listed
from rules.sheets import slug

LONGEST_CHAIN, MOST_COPIES = 8, 100
PRESSER = local("presser", Formula(FAULTY.run, "side", own=True))
AT_THE_BELL = ("arrives", "contact", "battle", "bell")
FIELDS = "(fields)"  # Among a rule's names: the area that each force is fighting for.


@lru_cache(maxsize=64)
def cast_of(source: str) -> Cast:
    """`source` is the workbook's sheets, as JSON."""
    return _cast(source)


@lru_cache(maxsize=64)
def book_of(source: str) -> "Book":
    return Book(_cast(source))  # One of its own, since compiling fills in the values.


def _cast(source: str) -> Cast:
    flaws, sheets = list[Flaw](), json.loads(source)
    rows = {
        name: [Row(name, n, cells, flaws) for n, cells in enumerate(sheets.get(name, ()))] for name in SHEETS
    }
    return Cast(rows, flaws)


class Book:
    def __init__(self, cast: Cast) -> None:
        self.cast, self.tables, sheets = cast, read_tables(cast.sheets["tables"]), cast.sheets
        self.period = cast.rows["campaign"][CAMPAIGN]["period"] or "Turn"
        self.workings: dict[Value, Compiler] = {}
        self._deriving: list[Value] = []
        self._depth: dict[Value, int] = {}
        self._fired_by = {slug(moment): moment for moment in MOMENTS}
        self.decks, self.cards = dict[str, Deck](), dict[str, Card]()
        for row in sheets["decks"]:
            self._read_card(row)
        self.buttons = {
            key: read_button(row, cast, self.period.lower())
            for row in sheets["buttons"]
            if (key := self._trigger(row, "name"))
        }
        contests = {key: row for row in sheets["contests"] if (key := self._trigger(row, "name"))}
        self.rules = list(read_rules(sheets["rules"]))
        hides = any(re.match(r"(?i)\s*set\s+(\w+\.)*hidden\b", row["do"]) for row in sheets["rules"])
        if hides or any(force.get("hidden") for force in cast.cells["force"].values()):
            cast.values["force"]["area"].seen = Seen.OWN_SIDE
        for rule in self.rules:  # First, since a value with no cells has the kind that a rule gives it.
            self._compile(rule, contests)
        for value in (each for values in cast.values.values() for each in values.values()):
            self.kind_of(value)
            if value.row and value.divided and not _can_be_divided(value):
                value.row.fault(
                    "divided", "only a force's number can be, if its side sees it and it has no Formula"
                )
        self._read_costs()
        for key, button in self.buttons.items():
            self._guard(button, self.rules_for(key))
        self.contests = {key: self._contest(row) for key, row in contests.items()}

    @property
    def flaws(self) -> list[Flaw]:
        order = list(SHEETS)
        return sorted(
            dict.fromkeys(self.cast.flaws), key=lambda each: (order.index(each.sheet), each.row or 0)
        )

    @cached_property
    def presses_reach_others(self) -> bool:
        """If one does, all write an entry for each side, so that their number tells nothing."""
        return any(
            rule.reaches_others or (rule.seen and rule.each != button.of)
            for key, button in self.buttons.items()
            for rule in self.rules_for(key)
        )

    @property
    def has_fog(self) -> bool:
        return bool(self.cast.values["force"]["area"].seen)

    @property
    def has_map(self) -> bool:
        """Then any action may change an order or a sighting, which are secrets."""
        return self.has_fog or bool(self.cast.names["link"])

    def rules_for(self, when: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.when == when]

    def set_off_by(self, when: str) -> list[Rule]:
        """A bell moves the forces first, which has rules of its own."""
        return [rule for rule in self.rules if rule.when in (AT_THE_BELL if when == "bell" else [when])]

    def rolls_in_secret(self, when: str) -> bool:
        """Whether a player who sets these rules off would learn a secret from how many dice they take."""
        rules = self.rules_for(when)
        return any(rule.rolls for rule in rules) and any(rule.reads_secrets for rule in rules)

    def kind_of(self, value: Value) -> Kind:
        """A formula is compiled when its kind is first needed."""
        if value.row and value.formula and not value.derive:
            if value in self._deriving:
                circle = " needs ".join(
                    each.label for each in (*self._deriving[self._deriving.index(value) :], value)
                )
                value.row.fault("formula", f"it goes round in a circle: {circle}")
                return "any"
            self._derive(value, value.row)
        elif value.kind == "any" and not value.formula:
            value.kind = "number"
        return value.kind

    def _derive(self, value: Value, row: Row) -> None:
        compiler = self.workings[value] = self._compiler(row, "formula", value.of)
        too_deep = f"values are worked out from one another at most {LONGEST_CHAIN} deep"
        self._deriving.append(value)
        found = (
            compiler.refuse(too_deep)
            if len(self._deriving) > LONGEST_CHAIN
            else compiler.read(value.formula, value.kind)
        )
        self._deriving.pop()
        self._depth[value] = 1 + max((self._depth.get(each, 0) for each, _ in compiler.reads), default=0)
        circular = any(each.formula and not each.derive for each, _ in compiler.reads)
        if self._depth[value] == LONGEST_CHAIN + 1:
            found = compiler.refuse(too_deep)
        if found.kind in ("none", "bid", "campaign"):
            found = compiler.refuse(f"a value cannot be {a(found.kind)}")
        value.derive, value.kind = FAULTY.run if circular else found.run, found.kind
        value.tells_score = any(each.tells_score for each, _ in compiler.reads)
        self._require_safe(compiler, value.seen, f"{value.label} is seen by {value.seen}")

    def _read_costs(self) -> None:
        cost, closed = (self.cast.values["link"][key] for key in ("cost", "closed"))
        for link, row in self.cast.cost_formulas.items():
            compiler = self._compiler(row, "cost", "link")
            compiler.names["closed"] = Formula(lambda place: inf, "number")
            found, read = compiler.read(row["cost"], "number"), [value for value, _ in compiler.reads]
            for value in (each for each in read if each in self.workings):  # The list grows meanwhile.
                read += {each for each, _ in self.workings[value].reads}.difference(read)
            if cost in read or closed in read:
                found = compiler.refuse("a Cost cannot depend on a cost or a distance, which depend on it")
            self._require_safe(compiler, Seen.EVERYONE, "a Cost is seen by everyone")
            cost.derive_for[link] = found.run

    def _compiler(self, row: Row, column: str, subject: Kind) -> Compiler:
        return Compiler(self, subject, partial(row.fault, column), FUNCTIONS)

    def _require_safe(self, compiler: Compiler, seen: Seen, what: str) -> None:
        """It must show nobody a secret, and take no great time."""
        for value, own in compiler.reads:
            if narrowest([(value, own)]) > seen:
                secret = (
                    "the Area of a hidden force" if value.key == "area" and not value.row else value.label
                )
                whose = " and may be another side's" * (value.seen is seen)
                compiler.fault(
                    f"{what}, so it would give away {secret}, which is seen by {value.seen}{whose}"
                )
        if compiler.work * max(1, len(self.cast.names.get(compiler.subject, ()))) > MOST_WORK:
            compiler.fault(
                f"it would go through more than {MOST_WORK:,} things; narrow a where with area = or side ="
            )

    def _trigger(self, row: Row, column: str) -> str | None:
        if key := row.id_at(column, self._fired_by):
            self._fired_by[key] = row[column]
        return key

    def _read_card(self, row: Row) -> None:
        key, card, sides = row.id_at("deck"), slug(row["card"]), self.cast.names["side"]
        again = card in self.cards and self.cards[card].deck == key
        if not (key and (again or self._trigger(row, "card"))):
            return
        deck, side = self.decks.setdefault(key, Deck(row["deck"], shared=not row["side"])), slug(row["side"])
        copies = row.number_at("copies") if row["copies"] else 1
        self.cards.setdefault(card, Card(row["card"], row["text"], key))
        if deck.shared == bool(side):
            row.fault("side", "give a Side for all the cards of a deck, or for none")
        elif side not in ("", "each", *sides):
            row.fault("side", unknown("side", row["side"], (*sides.values(), "each")))
        elif isinstance(copies, int) and 0 <= copies <= MOST_COPIES:
            for pile in sides if side == "each" else [side]:
                deck.piles.setdefault(pile, Counter())[card] += copies
        elif copies is not None:
            row.fault("copies", f"should be a whole number, from 0 to {MOST_COPIES}")

    def _enter(self, compiler: Compiler, button: Button) -> None:
        """What a button's own formulas may name. An area that it is pressed for may be anybody's."""
        compiler.names |= {
            key: local(key, Formula(FAULTY.run, each.kind)) for key, each in button.asks.items()
        }
        compiler.names["presser"] = PRESSER._replace(own=compiler.subject == button.of)
        compiler.subject_is_own = compiler.subject in ("side", "force")

    def _guard(self, button: Button, rules: list[Rule]) -> None:
        compiler = self._compiler(button.row, "only_if", button.of)
        self._enter(compiler, button)
        if button.row["only_if"]:
            button.only_if = compiler.read(button.row["only_if"], "yes/no").run
        seen = Seen.UMPIRES if button.who == "umpire" else Seen.OWN_SIDE
        self._require_safe(compiler, seen, f"a {button.who} sees whether {button.name} can be pressed")
        button.secret = bool(narrowest(compiler.reads)) or any(rule.seen for rule in rules)

    def _contest(self, row: Row) -> Contest:
        budget, over = self._compiler(row, "budget", "side"), self._compiler(row, "over", "campaign")
        amount = budget.read(row["budget"], "number") if row["budget"] else budget.refuse("fill this in")
        group = None
        try:
            group = group_of(over, over.nodes(parse(row["over"], "formula"))[0]) if row["over"] else None
        except Unreadable as error:
            over.refuse(str(error))
        if group and group.tested.kind == "bid":
            over.refuse("it is over areas, links, forces or sides")
        self._require_safe(budget, Seen.OWN_SIDE, f"a side sees its budget for {row['name']}")
        self._require_safe(over, Seen.EVERYONE, f"everyone sees what {row['name']} is over")
        return Contest(
            name=row["name"],
            budget=amount.run,
            budget_is_public=not narrowest(budget.reads),
            over=group.members if group else lambda place: [CAMPAIGN],
            over_kind=group.tested.kind if group else "campaign",
            lapses=row.pick("if_late", ("open", "lapse"), "open") == "lapse",
        )

    def _compile(self, rule: Rule, contests: dict[str, Row]) -> None:
        head = rule.rows[0]
        rule.when, button = slug(head["when"]), self.buttons.get(slug(head["when"]))
        each: Any = head.pick("for_each", (*OF, "bid"), button.of if button else "campaign")
        rule.each, compiler = each, self._compiler(head, "do", each)
        if rule.when not in self._fired_by and (head["when"] or any(row["do"] for row in rule.rows)):
            what = unknown("moment, button, card or contest", head["when"], self._fired_by.values())
            what += f"; the moments are {listed(MOMENTS)}" * ("did you mean" not in what)
            head.fault("when", f"nothing can fire this rule: {what if head['when'] else 'fill this in'}")
        if each == "bid" and rule.when in self._fired_by and rule.when not in contests:
            head.fault("for_each", "nothing can fire this rule: there are bids only when a contest is opened")
        elif each != "bid" and not self.cast.names[each]:
            head.fault("for_each", f"nothing can fire this rule: the workbook has no {each}")
        compiler.may_roll = True
        if button:
            self._enter(compiler, button)
        elif rule.when in self.cards:
            compiler.names["presser"] = PRESSER._replace(own=each in ("side", "campaign"))
        elif rule.when in ("battle", "battle-ends"):
            compiler.names |= _of_a_battle(each, ended=rule.when == "battle-ends")
        elif rule.when in ("arrives", "contact"):  # Whether it fires tells where forces are.
            compiler.reads.append((self.cast.values["force"]["area"], each == "force"))
        effects = Effects(compiler, {key: deck.name for key, deck in self.decks.items()})
        for row in rule.rows:
            compiler.fault, compiler.work = partial(row.fault, "if"), 1
            condition = compiler.read(row["if"], "yes/no").run if row["if"] else None
            compiler.fault, effects.turns_cards_up = partial(row.fault, "do"), False
            if row["do"]:
                rule.steps.append(
                    Step(condition, effects.read(row["do"]), row["do"].lower().startswith("enter"), row)
                )
            elif row["if"] or (head["when"] and not any(each["do"] for each in rule.rows)):
                row.fault("do", "fill this in")
            if effects.turns_cards_up and rule.when in self.cards:
                row.fault("do", "a card cannot turn up another, since that might never end")
            self._require_safe(compiler, Seen.UMPIRES, "")
        rule.seen, rule.rolls = narrowest(compiler.reads + effects.writes), compiler.rolls
        rule.reads_secrets = narrowest(compiler.reads) is Seen.UMPIRES or (
            bool(rule.seen) and each not in ("campaign", button.of if button else "side")
        )
        rule.reaches_others = any(value.seen is Seen.OWN_SIDE and not own for value, own in effects.writes)


def _can_be_divided(value: Value) -> bool:
    return (value.of, value.kind, value.formula) == ("force", "number", "") and value.seen < Seen.UMPIRES


def _of_a_battle(each: Kind, *, ended: bool) -> dict[str, Formula]:
    """A force that was challenged may stand elsewhere, so its `area` here is the one that is fought for."""

    def won(place: Place) -> bool:
        return place.world.side_of(each, place.this) in place.world.cast.friends.get(
            place.names["winner"], ()
        )

    names = {"winner": local("winner", Formula(FAULTY.run, "side"))} if ended else {}
    if ended and each in ("force", "side"):
        names["won"] = Formula(won, "yes/no")
    if each == "force":
        names["area"] = Formula(lambda place: place.names[FIELDS][place.this], "area")
    return names
