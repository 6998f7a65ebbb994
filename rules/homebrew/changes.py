"""How what the rules did is logged.

What everyone sees is one event for each rule. Secrets are one event for each side and one for the umpires,
written even if empty, so that the number of face-down entries tells nothing.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from rules.dice import Dice, Draw, Roll
from rules.homebrew.book.cast import Value
from rules.homebrew.language.kinds import CAMPAIGN, Kind, Stored, Unworkable, number_of, stored
from rules.homebrew.language.world import World
from rules.homebrew.state import PROGRESS, ROUTE, State
from rules.refusals import CannotApply
from rules.ruleset import Event
from rules.seats import EVERYONE, UMPIRES, Audience
from rules.values import Frozen

MOST_REPORTED = 10  # Of one event's lines, to one commander.


class Change(Frozen):
    of: Kind
    thing: str
    value: str
    before: Stored
    after: Stored = Field(
        description="A thing is its ID, and a number that is not whole is text such as `7/2`."
    )
    added: bool = Field(description="The difference was added, and still is if a ruling changes `before`.")


class Addressed(Event[State]):
    readers: Audience

    def audience(self) -> Audience:
        return self.readers


class ValuesChanged(Addressed):
    tag = "values_changed"
    cited: tuple[str, ...]
    changes: tuple[Change, ...]
    lines: tuple[str, ...] = Field(description="A sentence for each change, roll, and thing that was told.")
    reports: dict[str, list[tuple[int, str]]] = Field(
        {},
        exclude_if=lambda reports: not reports,
        description="By force or `campaign`: the numbers of its lines, each with its rule.",
    )
    unsigned: bool = Field(description="A secret press set it off, so it does not name the seat.")

    def hides_sender(self) -> bool:
        return self.unsigned

    def evolve(self, state: State) -> None:
        for change in self.changes:
            things = state.things[change.of]
            if change.thing not in things and change.value != "name":
                raise CannotApply(f"there is no '{change.thing}'")
            thing = things.setdefault(change.thing, {})
            if change.added:
                more = number_of(change.after) - number_of(change.before)
                thing[change.value] = stored(number_of(number_of(thing.get(change.value)) + more))
            else:
                thing[change.value] = change.after
        for key, lines in self.reports.items():
            state.reports.setdefault(key, []).extend((self.lines[number], rule) for number, rule in lines)

    def cites(self) -> tuple[str, ...]:
        return self.cited

    def subjects(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path_of(each.of, each.thing, each.value) for each in self.changes))

    def describe(self, state: State) -> str:
        return " ".join(self.lines)


class ValuesNoted(ValuesChanged):
    """Changes that need no sentence, such as a route's getting shorter."""

    tag = "values_noted"
    routine = True

    def describe(self, state: State) -> str:
        return "Values, orders and sightings are noted."


class NothingChanged(Addressed):
    tag = "nothing_changed"
    routine = True

    def describe(self, state: State) -> str:
        return "None of these secrets changes."


@dataclass
class Entry:
    cited: dict[str, None] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    reports: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    rolls: list[Roll] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)


class Minutes:
    """One action's changes, by who keeps each: EVERYONE, a side, or None for the umpires."""

    def __init__(self, state: State, world: World) -> None:
        self.state, self.world, self.rule = state, world, ""
        self.last_in_the_open: dict[str, Stored] = {}  # Where each force that has gone into hiding was.
        self._turn_page()

    def _turn_page(self) -> None:
        self._public: list[Entry] = []
        self._secret: dict[str | None, Entry] = {each: Entry() for each in (*self.world.things["side"], None)}
        self._in_secret: dict[tuple[str, str, str], list[tuple[Entry, Change]]] = {}

    def entry(self, keeper: str | None) -> Entry:
        if keeper == EVERYONE and not (self._public and "".join(self._public[-1].cited) == self.rule):
            self._public.append(Entry())
        entry = self._public[-1] if keeper == EVERYONE else self._secret[keeper]
        if self.rule:
            entry.cited[self.rule] = None
        return entry

    def say(self, keeper: str | None, line: str, about: str | None = None) -> None:
        """It goes into the report of `about`: a force or the campaign, and no secret from the keeper."""
        entry = self.entry(keeper)
        if about and keeper and len(own := entry.reports.setdefault(about, [])) < MOST_REPORTED:
            own.append((len(entry.lines), self.rule))
        entry.lines.append(line)

    def keep(self, keeper: str | None, of: Kind, thing: str, key: str, after: Stored) -> None:
        """One of the values that no formula can name."""
        if (before := self.world.things[of][thing].get(key)) != after:
            self.record(keeper, of, thing, key, before, after)

    def drop_order(self, force: str) -> None:
        if self.world.things["force"][force].get(ROUTE):
            side = self.world.side_of("force", force)
            for key in (ROUTE, PROGRESS):
                self.keep(side, "force", force, key, None)
            self.say(side, f"The order of {self.world.told('force', force)} no longer stands.", force)

    def set(self, value: Value, thing: str, after: Any, *, added: bool = False) -> None:
        world = self.world
        if thing in value.derive_for:
            raise Unworkable(f"its {value.label} is worked out by the formula in its cell")
        if (before := world.read(value, thing)) != after:
            keeper = self.state.keeper(world, value, thing)
            points = value.of == "side" and value.key == "points"
            self.record(
                keeper, value.of, thing, value.key, stored(before), stored(after), added=added or points
            )
            if points:  # The umpire's share is kept by the desk.
                world.write(
                    "side", thing, "points", stored(after - self.state.umpires_score.points.get(thing, 0))
                )
            about = thing if value.of in ("force", "campaign") else None
            self.say(keeper, self._sentence(value, thing, before, after), about)
            if value.of == "force" and value.key in ("area", "hidden"):
                self._follow(thing, value.key)

    def _follow(self, force: str, changed: str) -> None:
        """What goes with a change of a force's place or hiding."""
        kept = self.world.things["force"][force]
        if changed == "area":
            if str(kept.get(ROUTE)).partition(" ")[0] != kept["area"]:
                self.drop_order(force)
        elif kept["hidden"]:
            self.last_in_the_open[force] = kept.get("area")
        elif kept.get("area"):
            self.record(EVERYONE, "force", force, "area", None, kept["area"])

    def record(
        self,
        keeper: str | None,
        of: Kind,
        thing: str,
        key: str,
        before: Stored,
        after: Stored,
        *,
        added: bool = False,
    ) -> None:
        entry, earlier = self.entry(keeper), self._in_secret.get((of, thing, key), [])
        if earlier and earlier[-1][0] is not entry:
            # It has changed hands, and entries are not applied in this order.
            for other, change in self._in_secret.pop((of, thing, key)):
                other.changes.remove(change)
            added = False
        entry.changes.append(
            change := Change(of=of, thing=thing, value=key, before=before, after=after, added=added)
        )
        if keeper != EVERYONE:
            self._in_secret.setdefault((of, thing, key), []).append((entry, change))
        self.world.write(of, thing, key, after)

    def keep_dice(self, keeper: str | None, dice: Dice) -> Entry:
        entry, (rolls, draws) = self.entry(keeper), dice.collect()
        entry.rolls += rolls
        entry.draws += draws
        return entry

    def events(
        self, dice: Dice | None, padded: Iterable[str | None], *, unsigned: bool = False
    ) -> Iterator[Addressed]:
        """For each keeper in `padded` there is one even if it is empty, which only the umpires can read."""
        always = set(padded)
        for keeper, entry in (*((EVERYONE, each) for each in self._public), *self._secret.items()):
            if dice:
                dice.put_back(entry.rolls, entry.draws)
            if entry.changes or entry.lines:
                yield (ValuesChanged if entry.lines else ValuesNoted)(
                    readers=self.state.readers(keeper),
                    cited=tuple(entry.cited),
                    changes=tuple(entry.changes),
                    lines=tuple(entry.lines),
                    reports=entry.reports,
                    unsigned=unsigned,
                )
            elif keeper in always:
                yield NothingChanged(readers=UMPIRES)
        self._turn_page()

    @property
    def all_keepers(self) -> list[str | None]:
        return list(self._secret)

    def _sentence(self, value: Value, thing: str, before: Any, after: Any) -> str:
        told = self.world.told
        name, was, now = told(value.of, thing), told(value.kind, before), told(value.kind, after)
        match (value.of, value.key if not value.row else ""):
            case ("campaign", _):
                return f"{value.label}: {was} to {now}."
            case ("force", "on_map"):
                return f"{name} {'enters' if after else 'is removed'}."
            case ("force", "hidden"):
                area = self.world.things["force"][thing].get("area")
                where = f" at {told('area', area)}" if area else ""
                return f"{name} is hidden." if after else f"{name} is revealed{where}."
            case ("force", "area") if after:
                return f"{name} is now at {now}."
        return f"{name}: {in_lower_case(value.label)} {was} to {now}."


def in_lower_case(label: str) -> str:
    return label.lower() if label[1:].islower() or len(label) == 1 else label


def path_of(of: Kind, thing: str, key: str) -> str:
    return f"values.{key}" if thing == CAMPAIGN else f"{of}s.{thing}"
