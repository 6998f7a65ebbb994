"""Runs the rules that something has fired: row by row, each for all its subjects at once."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from rules.days import this_hour
from rules.dice import Dice, read_roll
from rules.homebrew.book.cast import Value
from rules.homebrew.book.parts import Rule, Step
from rules.homebrew.changes import Minutes
from rules.homebrew.language.effects import Deal, Halt, Tell, Win, Wish, Write
from rules.homebrew.language.kinds import CAMPAIGN, Kind, Seen, Unworkable, exact, stored
from rules.homebrew.language.world import Place
from rules.homebrew.map.fog import look_around
from rules.homebrew.map.routes import refuge_of
from rules.homebrew.state import DISCARDS, HAND, State
from rules.prose import listed
from rules.ruleset import Event, Events, Verdict
from rules.seats import EVERYONE
from rules.sheets import slug

MOST_TOLD = 10  # Of one row's failures.
MISHAP = "Rules sheet,"  # How the sentence about each begins.


class GameWon(Event[State]):
    tag = "game_won"
    winner: str | None
    reason: str
    rule: str

    def evolve(self, state: State) -> None:
        state.verdict = Verdict(self.winner, self.reason)

    def hides_sender(self) -> bool:
        return True

    def cites(self) -> tuple[str, ...]:
        return (self.rule,)

    def describe(self, state: State) -> str:
        return self.reason


class Run:
    """One action's rules, on a world of its own."""

    def __init__(self, state: State, dice: Dice, period: int, presser: str | None = None) -> None:
        self.state, self.dice, self.presser = state, dice, presser
        self.book, self.world = state.book, state.world(period)
        self.minutes = Minutes(state, self.world)
        self.halted: set[str] = set()  # The forces that start no battle at this bell.
        self.announced: list[Event[State]] = []  # These follow the changes of values.
        self._won: GameWon | None = None

    def fire(
        self, when: str, among: Mapping[Kind, Sequence[str]] = {}, names: Mapping[str, Any] = {}
    ) -> None:
        """A rule for each thing of a kind that is in `among` is for those things alone."""
        for rule in self.book.rules_for(when):
            places: dict[str, Place] = {}
            roll = partial(self._roll, rule)
            for step in rule.steps:
                if rule.each in among:
                    things = list(among[rule.each])
                else:
                    things = self.world.all_of(rule.each)
                    things = sorted(self.world.things["force"].keys() - things) if step.enters else things
                for thing in things:
                    if thing not in places:
                        places[thing] = Place(self.world, thing, {"presser": self.presser, **names})
                        places[thing].roll = roll
                self._step(rule, step, [places[thing] for thing in things])
        self.minutes.rule = ""

    def events(self, padded: Iterable[str | None], *, unsigned: bool = False) -> Events:
        look_around(self.minutes)
        padded = self.minutes.all_keepers if self.book.has_map else padded
        yield from self.minutes.events(self.dice, padded, unsigned=unsigned)
        yield from self.announced
        if self._won:
            yield self._won

    def discard(self, side: str, cards: list[str]) -> None:
        hand = Counter(self.state.hand(side, self.world)) - Counter(cards)
        self._keep(side, "side", side, HAND, hand.elements())
        piles = ["" if self.book.decks[self.book.cards[card].deck].shared else side for card in cards]
        self._keep(
            None, "campaign", CAMPAIGN, DISCARDS, [*self._discards(), *map("{}/{}".format, piles, cards)]
        )

    def _step(self, rule: Rule, step: Step, places: list[Place]) -> None:
        self.minutes.rule = rule.id
        wishes, failures = list[Wish](), list[tuple[str, str, str]]()
        condition, effect, name = step.condition, step.effect, self.world.told
        for place in places:
            column = "If"
            try:
                if condition is None or condition(place):
                    column = "Do"
                    wishes += effect(place)
            except Unworkable as why:
                failures.append((column, name(rule.each, place.this), str(why)))
        if wishes:
            failures += self._write(each for each in wishes if isinstance(each, Write))
            self._tell(each for each in wishes if isinstance(each, Tell))
            self._halt([each for each in wishes if isinstance(each, Halt)])
            self._win(rule, sorted({each.side for each in wishes if isinstance(each, Win)}))
        for column, subject, reason in failures[:MOST_TOLD]:
            cell = f"{MISHAP} {rule.id}, row {rule.rows.index(step.row) + 1} of that rule, column {column}"
            self.minutes.say(None, f"{cell}, is skipped for {subject}: {reason}.")
        if len(failures) > MOST_TOLD:
            self.minutes.say(None, f"It is skipped for {len(failures) - MOST_TOLD} more.")
        for deal in sorted((each for each in wishes if isinstance(each, Deal)), key=str):
            self._deal(deal)
            self.minutes.rule = rule.id

    def _write(self, writes: Iterable[Write]) -> Iterator[tuple[str, str, str]]:
        """Sums add up. Two subjects that set one value differently cancel out, as neither comes first."""
        by_target: dict[tuple[Value, str], list[Write]] = {}
        for write in writes:
            by_target.setdefault(write[:2], []).append(write)
        for (value, thing), (first, *others) in by_target.items():
            try:
                after = first.amount
                if first.adds:
                    after = sum((each.amount for each in others), after + self.world.read(value, thing))
                elif any(each.amount != after for each in others):
                    raise Unworkable(f"its {value.label} would be set to two different things at once")
                if value.kind == "number":
                    stored(after := exact(value.held(after)))
                self.minutes.set(value, thing, after, added=first.adds)
            except Unworkable as why:
                yield "Do", self.world.told(value.of, thing), str(why)

    def _tell(self, tells: Iterable[Tell]) -> None:
        for whom, side, text, subject in tells:
            enemies = list[str]()  # Allies read each other's, so one of them is told for all.
            for each, friends in self.book.cast.friends.items() if whom == "enemies" else ():
                enemies += [each] * friends.isdisjoint((side, *enemies))
            keepers: dict[str, list[Any]] = {"everyone": [EVERYONE], "enemies": enemies}
            for keeper in keepers.get(whom, [side]) if text else ():
                about = subject if whom == "side" and subject in self.world.things["force"] else None
                self.minutes.say(keeper, text if text.endswith((".", "!", "?")) else f"{text}.", about)

    def _halt(self, halts: list[Halt]) -> None:
        refuges = {force: refuge_of(self.world, force) for force, retreats in halts if retreats}
        for force, retreats in halts:
            self.halted.add(force)
            self.minutes.drop_order(force)
            if refuge := refuges.get(force):
                self.minutes.set(self.book.cast.values["force"]["area"], force, refuge)
            else:
                what = "has nowhere to retreat to" if retreats else "halts"
                side = self.world.side_of("force", force)
                self.minutes.say(side, f"{self.world.told('force', force)} {what}.", force)

    def _win(self, rule: Rule, sides: list[str]) -> None:
        if sides and not (self._won or self.state.verdict):
            who = listed(self.world.told("side", side) for side in sides)
            reason = f"{who} {'win together' if sides[1:] else 'wins'}, by {rule.id}. {rule.text}".strip()
            self._won = GameWon(
                winner=None if sides[1:] else sides[0], reason=reason.removesuffix(".") + ".", rule=rule.id
            )

    def _roll(self, rule: Rule, place: Place, typed: str) -> int:
        dice, sides, added = read_roll(typed)
        total = (
            sum(self.dice.roll(dice, slug(rule.id), place.this, this_hour(self.state), "total", sides))
            + added
        )
        own = (
            self.world.side_of(rule.each, place.this)
            if rule.each in ("side", "force") or not self.presser
            else self.presser
        )
        keeper = {Seen.EVERYONE: EVERYONE, Seen.OWN_SIDE: own}.get(rule.seen)
        whose = "" if rule.each == "campaign" else f" for {self.world.told(rule.each, place.this)}"
        self.minutes.keep_dice(keeper, self.dice)
        about = place.this if rule.each == "force" else None
        self.minutes.say(keeper, f"{rule.id} rolls {total} on {typed}{whose}.", about)
        return total

    def _deal(self, deal: Deal) -> None:
        deck, side, cards = self.book.decks[deal.deck], deal.side, self.book.cards
        held = [card for card in self.state.hand(side, self.world) if card in cards] if side else []
        if deal.cards is None and side:
            if gone := [card for card in held if cards[card].deck == deal.deck]:
                self.discard(side, gone)
                self.minutes.say(side, f"{self.world.told('side', side)} discards its {deck.name} cards.")
        elif drawn := self._draw(deal):
            named = listed(cards[card].name for card in drawn)
            if side:
                self._keep(side, "side", side, HAND, held + drawn)
                self.minutes.say(side, f"{self.world.told('side', side)} draws {named}.")
                return
            self._keep(
                None, "campaign", CAMPAIGN, DISCARDS, [*self._discards(), *(f"/{card}" for card in drawn)]
            )
            for card in drawn:
                self.minutes.say(EVERYONE, f"{cards[card].name} is turned up. {cards[card].text}".strip())
                self.fire(card)
        elif deal.cards:
            self.minutes.say(side, f"{deck.name} has no card left to draw.")

    def _draw(self, deal: Deal) -> list[str]:
        """When too few are left, those are drawn, and the discards are shuffled for the rest."""
        deck = self.book.decks[deal.deck]
        pile = "" if deck.shared else deal.side or "?"
        hands = (
            self.state.hand(side, self.world) for side in self.world.things["side"] if pile in ("", side)
        )
        free = deck.piles.get(pile, Counter()) - Counter(card for hand in hands for card in hand)
        spent = (
            Counter(each.partition("/")[2] for each in self._discards() if each.startswith(f"{pile}/")) & free
        )
        drawn = self._pick(deal, free - spent, deal.cards or 0)
        if spent and len(drawn) < (deal.cards or 0):
            kept = (each for each in self._discards() if each not in {f"{pile}/{card}" for card in spent})
            self._keep(None, "campaign", CAMPAIGN, DISCARDS, kept)
            drawn += self._pick(deal, spent, (deal.cards or 0) - len(drawn))
        return drawn

    def _pick(self, deal: Deal, among: Counter[str], cards: int) -> list[str]:
        if not (among and cards):
            return []
        deck = [f"{card}/{copy}" for card, copies in sorted(among.items()) for copy in range(1, copies + 1)]
        picked = self.dice.draw(
            cards, deck, f"deck-{deal.deck}", deal.side or CAMPAIGN, this_hour(self.state)
        )
        # What is left of a shared deck would tell what the others hold.
        entry = self.minutes.keep_dice(None if self.book.decks[deal.deck].shared else deal.side, self.dice)
        if self.book.decks[deal.deck].shared:
            entry.lines.append(
                f"{self.book.decks[deal.deck].name} is drawn from, with {len(deck)} in the pile."
            )
        return [each.partition("/")[0] for each in picked]

    def _discards(self) -> list[str]:
        return str(self.world.things["campaign"][CAMPAIGN].get(DISCARDS) or "").split()

    def _keep(self, keeper: str | None, of: Kind, thing: str, key: str, cards: Iterable[str]) -> None:
        self.minutes.keep(keeper, of, thing, key, " ".join(sorted(cards)))
