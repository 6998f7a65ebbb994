"""Everything that a homebrew campaign remembers, its rules included."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from rules.homebrew.book.book import Book, book_of, cast_of
from rules.homebrew.book.cast import Things, Value
from rules.homebrew.language.kinds import CAMPAIGN, THINGS, Seen
from rules.homebrew.language.world import World
from rules.homebrew.scenario import HomebrewSettings
from rules.refusals import Pieces
from rules.ruleset import Game, Rule, Verdict
from rules.seats import EVERYONE, UMPIRES, Audience, only, together

When = Literal["start", "bell", "night", "dawn"]
HAND, DISCARDS = "(hand)", "(discards)"  # Kept as values that no formula can name.


class Moment(NamedTuple):
    when: When
    period: int


@dataclass(slots=True)
class Bidding:
    period: int  # The first whose bids have not been opened.
    sealed: dict[str, dict[str, int]] = field(default_factory=dict)
    opened: dict[str, dict[str, int]] = field(default_factory=dict)  # The last that were.


@dataclass(kw_only=True, slots=True)
class State(Game):
    settings: HomebrewSettings
    source: str  # The workbook in force, without its secret cells. It is text, so that it is cheap to carry.
    whole_source: str = ""  # With them, if it has any.
    things: Things
    contests: Pieces[Bidding]
    to_run: list[Moment] = field(default_factory=lambda: [Moment("start", 1)])
    pressed: dict[str, int] = field(
        default_factory=dict
    )  # When each button last was, for each subject and side.
    verdict: Verdict | None = None
    day: int = 1

    @property
    def book(self) -> Book:
        return book_of(self.source)

    def world(self, period: int | None = None) -> World:
        return World(self.book.cast, self.things, period or self.hour, self.umpires_score.points)

    def name_of(self, key: str) -> str | None:
        return next((str(self.things[of][key]["name"]) for of in THINGS if key in self.things[of]), None)

    def colour_of(self, side: str) -> str | None:
        return cast_of(self.source).colours.get(side)

    def hour_word(self) -> str:
        return (cast_of(self.source).rows["campaign"][CAMPAIGN]["period"] or "Turn").lower()

    def own_rules(self) -> Sequence[Rule]:
        return _citable(self.book)

    def told_as(self, side: str | None) -> Audience:
        """A side shares what it sees with its allies. No side is the umpires."""
        return together(*map(only, cast_of(self.source).friends[side])) if side else UMPIRES

    def keeper(self, world: World, value: Value, thing: str) -> str | None:
        """The side whose secret this value is: None for the umpires, and EVERYONE if it is no secret."""
        if value.tells_score and self.umpires_score.hidden:
            return None
        if not value.seen or (
            value.key == "area" and not value.row and not world.things["force"][thing].get("hidden")
        ):
            return EVERYONE
        return world.side_of(value.of, thing) if value.seen is Seen.OWN_SIDE else None

    def touches_secrets(self, when: str) -> bool:
        """Whether the rules that this sets off may read or change one."""
        return self.umpires_score.hidden or any(rule.seen for rule in self.book.rules_for(when))

    def readers(self, keeper: str | None) -> Audience:
        return EVERYONE if keeper == EVERYONE else self.told_as(keeper)

    def hand(self, side: str, world: World | None = None) -> list[str]:
        return str((world or self).things["side"][side].get(HAND) or "").split()


@lru_cache(maxsize=64)
def _citable(book: Book) -> list[Rule]:
    return [
        Rule(id=rule.id, text=rule.text, source="The organiser's workbook", ours=None) for rule in book.rules
    ]
