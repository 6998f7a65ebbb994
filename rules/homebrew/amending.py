"""Changing the rules in play, and setting a value by ruling."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pydantic import Field

from rules.dice import Dice
from rules.homebrew.book.book import Book, book_of
from rules.homebrew.book.rows import unknown
from rules.homebrew.buttons import Subject, Typed
from rules.homebrew.changes import Minutes
from rules.homebrew.comparing import differences
from rules.homebrew.language.kinds import (
    BLANK,
    CAMPAIGN,
    THINGS,
    Kind,
    Unworkable,
    as_typed,
    key_of,
    number_of,
    stored,
)
from rules.homebrew.map.fog import look_around
from rules.homebrew.opening import WorkbookKept, public_part
from rules.homebrew.scenario import HomebrewScenario, Rows, source_of
from rules.homebrew.state import Bidding, State
from rules.lifecycle import SeatAdded
from rules.refusals import Forbidden, Pieces, Refused, look_up
from rules.ruleset import Action, Event, Events, Question
from rules.seats import Role, Seat
from rules.sheets import slug
from rules.values import Frozen

MOST_TOLD = 20


class RulesAmended(Event[State]):
    tag = "rules_amended"
    workbook: dict[str, Rows] = Field(description="Without its secret cells.")
    differences: tuple[str, ...]

    def evolve(self, state: State) -> None:
        state.source = source_of(self.workbook)
        keys = (slug(row["name"]) for row in self.workbook.get("contests", ()))
        state.contests = Pieces({key: state.contests.get(key) or Bidding(max(1, state.hour)) for key in keys})

    def describe(self, state: State) -> str:
        more = [f"And {len(self.differences) - MOST_TOLD} more."] * (len(self.differences) > MOST_TOLD)
        return " ".join(["The rules are amended, from now on.", *self.differences[:MOST_TOLD], *more])


class AmendRules(Action[State]):
    """Put a changed workbook in force from now on. A changed cell of a thing sets that value."""

    tag = "amend_rules"
    fact = from_file = True
    scenario: HomebrewScenario

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        old, new = _books(state, seat, self.scenario)
        if not differences(old, new):
            raise Refused("nothing_changed", None, "scenario: this workbook is the one in force.")
        public = public_part(new)
        after = replace(state, source=source_of(public))
        yield WorkbookKept(workbook=self.scenario.sheets)  # First, since the request is logged with it.
        yield RulesAmended(
            workbook=public, differences=tuple(differences(state.book, after.book, public=True))
        )
        minutes = Minutes(after, after.world())
        _bring_into_line(minutes, old, new)
        look_around(minutes)
        yield from minutes.events(dice, minutes.all_keepers)
        for key, force in minutes.world.things["force"].items():
            if key not in state.things["force"]:
                yield SeatAdded(seat=Seat(name=key, role=Role.COMMANDER, side=str(force["side"])))


class Comparison(Frozen):
    differences: list[str]


class CompareRules(Question[State]):
    """What `amend_rules` would change."""

    tag = "compare_rules"
    scenario: HomebrewScenario

    def answer(self, state: State, seat: Seat) -> Comparison:
        return Comparison(differences=differences(*_books(state, seat, self.scenario)))


class SetValue(Action[State]):
    """Set any value that is not worked out by a formula."""

    tag = "set_value"
    adjustment = True
    thing: Subject | None = Field(None, description="A side, area, link or force. Without one, the campaign.")
    value: Typed
    to: Typed | bool | int | float = Field(
        description="As it would be typed in a cell. A thing is its name, or none."
    )

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        world, thing = state.world(), self.thing or CAMPAIGN
        kinds: dict[str, Kind] = {key: of for of in ("campaign", *THINGS) for key in world.things[of]}
        values = {
            key: each
            for key, each in world.cast.values[look_up("subject", thing, kinds)].items()
            if not each.formula and (key == "on_map" or not each.fixed)
        }
        if not (value := values.get(key_of(self.value))):
            raise Refused("bad_input", None, f"value: {unknown('value to set called', self.value, values)}.")
        if not seat.sees(state.readers(state.keeper(world, value, thing))):
            raise Forbidden("That value is a secret from this umpire.")
        minutes = Minutes(state, world)
        try:
            found = world.cast.literal(as_typed(self.to), value, world.things)
            minutes.set(value, thing, number_of(found) if value.kind == "number" else found)
        except (ValueError, Unworkable) as error:
            raise Refused("bad_input", None, f"to: {error}.") from None
        if not (events := list(minutes.events(dice, ()))):
            raise Refused("nothing_changed", None, "to: that is what it is already.")
        yield from events
        look_around(minutes)  # Afterwards, since the request is logged with the first event.
        yield from minutes.events(dice, (), unsigned=True)


def withdrawal(state: State, seat: str) -> Event[State] | None:
    """A reinforcement that is withdrawn never comes."""
    if seat not in state.things["force"]:
        return None
    minutes, values = Minutes(state, state.world()), state.book.cast.values["force"]
    minutes.set(values["on_map"], seat, after=False)
    if number_of(state.things["force"][seat].get("arrives")) > max(1, state.hour):
        minutes.set(values["arrives"], seat, 0)
    return next(minutes.events(None, ()), None)


def _books(state: State, seat: Seat, scenario: HomebrewScenario) -> tuple[Book, Book]:
    if not seat.neutral_umpire:
        raise Forbidden("A workbook has every side's secrets, so it is for an umpire with no side.")
    old, new = book_of(state.whole_source or state.source), book_of(source_of(scenario.sheets))
    if faults := list(_beyond_amending(state, old, new)):
        raise Refused("cannot_amend", None, "scenario: " + " ".join(faults[:MOST_TOLD]))
    return old, new


def _beyond_amending(state: State, old: Book, new: Book) -> Iterator[str]:
    for key in sorted((state.things["force"].keys() - old.cast.taken) & new.cast.taken):
        yield f"{state.name_of(key)} was split off in play, so nothing else can have its name."
    if old.cast.names["side"].keys() != new.cast.names["side"].keys():
        yield "Sides cannot be added, dropped or renamed in play."
    for of in THINGS[1:]:
        for key, name in old.cast.names[of].items():
            if key not in new.cast.names[of]:
                yield f"{name} is in the game, so keep its row. A force can be withdrawn, and a link closed."
            elif of == "force" and old.cast.cells[of][key]["side"] != new.cast.cells[of][key]["side"]:
                yield f"{name} cannot change sides."
    for of, values in old.cast.values.items():
        for key, value in values.items():
            if (
                (other := new.cast.values[of].get(key))
                and other.kind != value.kind
                and not (value.formula or other.formula)
            ):
                yield f"{value.label} would be another kind of value, so give it a new name."


def _bring_into_line(minutes: Minutes, old: Book, new: Book) -> None:
    """What is new starts as the workbook says. The rest stays as play has made it, within the new bounds."""
    world, before = minutes.world, old.cast.opening()
    detached = [key for key in world.things["force"] if key not in old.cast.names["force"]]
    opening = new.cast.opening()
    opening["force"] |= dict.fromkeys(detached, new.cast.starts("force"))
    for of, things in opening.items():
        for thing, starts in things.items():
            fresh = thing not in world.things[of]
            for key in starts if fresh else ():  # So that it is known whose its secrets are.
                world.write(of, thing, key, starts[key])
            if fresh and "on_map" in starts:
                starts["on_map"] = number_of(starts.get("arrives")) <= max(1, minutes.state.hour)
            for key, value in world.cast.values[of].items():
                was = old.cast.values[of].get(key)
                start = starts.get(key)
                now = world.things[of][thing].get(key)
                if value.derive or thing in value.derive_for:
                    continue
                if fresh or not was or was.formula:
                    if start is not None or now is not None:
                        minutes.record(minutes.state.keeper(world, value, thing), of, thing, key, None, start)
                    continue
                own = (each.cast.cells[of].get(thing, {}).get(key) for each in (old, new))
                changed = before[of][thing].get(key) != start if of == "campaign" else len(set(own)) > 1
                found: Any = start if changed else now
                if value.kind == "number":
                    found = stored(value.held(number_of(found)))
                    if found != (now or 0):
                        minutes.set(
                            value, thing, number_of(found) + world.read(value, thing) - number_of(now)
                        )
                elif changed:
                    minutes.set(value, thing, BLANK.get(value.kind) if found is None else found)
