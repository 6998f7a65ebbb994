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
from rules.seats import EVERYONE, UMPIRES, Audience, Role, Seat, only, together

When = Literal["start", "bell", "night", "dawn"]
# These are kept as values that no formula can name.
HAND, DISCARDS = "(hand)", "(discards)"
ROUTE = "(route)"  # A force's standing order: the areas, from the one that it is in.
PROGRESS, CAME_FROM = "(progress)", "(came from)"  # How much of the route's first link it has behind it.
PARENTS = "(parents)"  # The forces that a detachment came from, whose commanders command it too.


class Moment(NamedTuple):
    when: When
    period: int


@dataclass(slots=True)
class Bidding:
    period: int  # The first whose bids have not been opened.
    sealed: dict[str, dict[str, int]] = field(default_factory=dict)
    opened: dict[str, dict[str, int]] = field(default_factory=dict)  # The last that were.


@dataclass(slots=True)
class Battle:
    forces: dict[str, bool]  # Each with whether it was met there. One that was challenged may be anywhere.
    table: str | None
    reports: dict[str, str | None] = field(default_factory=dict)  # The winner, as each side has given it.


class Challenge(NamedTuple):
    against: str
    area: str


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
    battles: dict[str, Battle] = field(default_factory=dict)  # By area, in the order in which they opened.
    challenges: dict[str, Challenge] = field(default_factory=dict)  # By the force that made it.
    # By force, or the campaign: what the last bell did to it, as sentences with their rules.
    reports: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    verdict: Verdict | None = None
    day: int = 1

    @property
    def book(self) -> Book:
        return book_of(self.source)

    def world(self, period: int | None = None) -> World:
        fighting = {key: met for battle in self.battles.values() for key, met in battle.forces.items()}
        return World(self.book.cast, self.things, period or self.hour, self.umpires_score.points, fighting)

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
        if not value.seen or (value.key == "area" and not value.row and in_the_open(world, thing)):
            return EVERYONE
        return world.side_of(value.of, thing) if value.seen is Seen.OWN_SIDE else None

    def touches_secrets(self, when: str) -> bool:
        """Whether the rules that this sets off may read or change one."""
        return self.umpires_score.hidden or any(rule.seen for rule in self.book.set_off_by(when))

    def readers(self, keeper: str | None) -> Audience:
        return EVERYONE if keeper == EVERYONE else self.told_as(keeper)

    def hand(self, side: str, world: World | None = None) -> list[str]:
        return str((world or self).things["side"][side].get(HAND) or "").split()


def in_the_open(world: World, force: str) -> bool:
    """The whole hall can see who is at a table."""
    return not world.things["force"][force].get("hidden") or bool(world.fighting.get(force))


def commands(seat: Seat, world: World, force: str) -> bool:
    kept = world.things["force"][force]
    own = (force, *str(kept.get(PARENTS) or "").split())
    return seat.speaks_for(str(kept["side"])) and (seat.role is not Role.COMMANDER or seat.name in own)


@lru_cache(maxsize=64)
def _citable(book: Book) -> list[Rule]:
    return [
        Rule(id=rule.id, text=rule.text, source="The organiser's workbook", ours=None) for rule in book.rules
    ]
