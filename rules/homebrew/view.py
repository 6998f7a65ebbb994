"""What one seat may see. A value that it may not is absent."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import floor
from typing import Any

from pydantic import Field

from rules.homebrew.book.cast import Value
from rules.homebrew.contests import budget_of, over
from rules.homebrew.language.kinds import CAMPAIGN, THINGS, Kind, Unworkable, number_of, spelt
from rules.homebrew.language.world import Place
from rules.homebrew.periods import next_to_run
from rules.homebrew.scenario import HomebrewSettings
from rules.homebrew.state import State
from rules.ruleset import GameView, HallTable
from rules.seats import SYSTEM, Seat
from rules.sheets import slug
from rules.values import Frozen

Shown = bool | int | float | str | None


def _unless_none(description: str) -> Any:
    return Field(None, exclude_if=lambda value: value is None, description=description)


class ThingView(Frozen):
    name: str
    values: dict[str, Shown] = Field(description="A thing is its ID. Null is none, or cannot be worked out.")


class CardView(Frozen):
    card: str
    name: str
    text: str


class SideView(ThingView):
    allies: list[str]
    hand: list[CardView] | None = _unless_none("Absent if it is another side's.")


class AreaView(ThingView):
    owner: str | None
    table: str | None


class LinkView(ThingView):
    ends: tuple[str, str]
    closed: bool


class ForceView(ThingView):
    side: str
    on_map: bool
    hidden: bool
    area: str | None = _unless_none("Absent if it is in none, or is hidden from this seat.")


class LabelView(Frozen):
    label: str
    kind: str


class AskedView(LabelView):
    choices: tuple[str, ...]


class ButtonView(Frozen):
    name: str
    of: str
    asks: dict[str, AskedView]
    rolls: bool


class ContestView(Frozen):
    name: str
    period: int = Field(description="The one for which bids are being taken.")
    over: list[str]
    bid_by: list[str]
    budgets: dict[str, int]
    sealed: dict[str, dict[str, int]] = Field(description="This seat's side's bid, and its allies'.")
    opened: dict[str, dict[str, int]] = Field(description="The last that were.")


class HomebrewView(GameView):
    day: int
    turn: int = Field(description="The number of the period, whatever the workbook calls it.")
    values: dict[str, Shown]
    sides: dict[str, SideView]
    areas: dict[str, AreaView]
    links: dict[str, LinkView]
    forces: dict[str, ForceView]
    contests: dict[str, ContestView]
    waiting_for_dice: bool
    buttons: dict[str, ButtonView]
    labels: dict[str, dict[str, LabelView]] = Field(
        description="Of each value, by the kind of thing that has it."
    )
    settings: HomebrewSettings


class Looking:
    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.world = state, state.world()
        self.is_told = cache(lambda keeper: seat.sees(state.readers(keeper)))
        self.shown = {
            of: [each for each in values.values() if each.shown]
            for of, values in self.world.cast.values.items()
        }

    def sees(self, value: Value, thing: str) -> bool:
        return self.is_told(self.state.keeper(self.world, value, thing))

    def values(self, of: Kind, thing: str) -> dict[str, Shown]:
        return {each.key: self._shown(each, thing) for each in self.shown[of] if self.sees(each, thing)}

    def each(self, of: Kind) -> Iterator[tuple[str, Any, dict[str, Any]]]:
        for key, kept in self.world.things[of].items():
            yield key, kept, {"name": kept["name"], "values": self.values(of, key)}

    def _shown(self, value: Value, thing: str) -> Shown:
        with suppress(Unworkable):
            found = self.world.read(value, thing)
            return (
                round(float(found), 4) if type(found) is Fraction else None if type(found) is float else found
            )
        return None


def view(state: State, seat: Seat) -> HomebrewView:
    look, book = Looking(state, seat), state.book
    world = look.world
    area = book.cast.values["force"]["area"]
    ours = [*filter(look.is_told, state.things["side"])]
    return HomebrewView(
        day=state.day,
        turn=state.hour,
        values=look.values("campaign", CAMPAIGN),
        sides={
            key: SideView(
                **own,
                allies=sorted(book.cast.friends[key] - {key}),
                hand=_hand(state, key) if key in ours else None,
            )
            for key, _, own in look.each("side")
        },
        areas={
            key: AreaView(**own, owner=kept.get("owner"), table=kept.get("table"))
            for key, kept, own in look.each("area")
        },
        links={
            key: LinkView(**own, ends=(kept["from"], kept["to"]), closed=bool(kept.get("closed")))
            for key, kept, own in look.each("link")
        },
        forces={
            key: ForceView(
                **own,
                side=kept["side"],
                on_map=kept["on_map"],
                hidden=bool(kept.get("hidden")),
                area=kept.get("area") if look.sees(area, key) else None,
            )
            for key, kept, own in look.each("force")
        },
        contests={
            key: ContestView(
                name=contest.name,
                period=bidding.period,
                over=over(world, contest),
                bid_by=sorted(bidding.sealed),
                budgets={side: budget_of(world, contest, side) for side in ours},
                sealed={side: spread for side, spread in bidding.sealed.items() if side in ours},
                opened=bidding.opened,
            )
            for key, contest in book.contests.items()
            for bidding in [state.contests[key]]
        },
        waiting_for_dice=bool(next_to_run(state)),
        buttons={
            key: ButtonView(
                name=button.name,
                of=button.of,
                asks={name: AskedView(**ask._asdict()) for name, ask in button.asks.items()},
                rolls=any(rule.rolls for rule in book.rules_for(key))
                and (seat.neutral_umpire or not book.rolls_in_secret(key)),
            )
            for key, button in book.buttons.items()
        },
        labels={
            of: {each.key: LabelView(label=each.label, kind=each.kind) for each in values}
            for of, values in look.shown.items()
            if of != "bid"
        },
        settings=state.settings,
    )


def workings(state: State, seat: Seat, path: Sequence[str]) -> list[str]:
    """The checks let a formula read only what its readers may see, so its parts are no secret."""
    look, kinds = Looking(state, seat), {f"{of}s": of for of in THINGS}
    of, thing = (
        (kinds[path[0]], path[1]) if path[0] in kinds and path[2:3] == ["values"] else ("campaign", CAMPAIGN)
    )
    value = look.world.cast.values[of].get(path[-1]) if path[-2:-1] == ["values"] else None
    if (
        not value
        or value not in state.book.workings
        or thing not in look.world.things[of]
        or not look.sees(value, thing)
    ):
        return []
    filled, done = "", 0
    for start, end, part in sorted(state.book.workings[value].parts, key=lambda each: (each[0], -each[1])):
        if start >= done:
            try:
                told = look.world.told(part.kind, part.run(Place(look.world, thing)))
            except Unworkable:
                told = "?"
            filled = filled + value.formula[done:start] + (f'"{told}"' if part.kind == "text" else told)
            done = end
    return [value.formula, filled + value.formula[done:]]


def points(state: State) -> dict[str, int]:
    return {side: floor(number_of(kept.get("points"))) for side, kept in state.things["side"].items()}


def hall_tables(state: State) -> dict[str, HallTable]:
    """A hidden force is at none."""
    names = {key: str(area["table"]) for key, area in state.things["area"].items() if area.get("table")}
    seats = {name: list[str]() for name in names.values()}
    for key, force in state.things["force"].items():
        if force["on_map"] and not force.get("hidden") and force.get("area") in names:
            seats[names[str(force["area"])]].append(key)
    return {slug(name): HallTable(name, there) for name, there in seats.items() if slug(name)}


def check(state: State, seat: Seat = SYSTEM) -> Iterator[str]:
    look = Looking(state, seat)
    for of, values in look.world.cast.values.items():
        for value in (
            each for each in values.values() if (each.least, each.most) != (None, None) and not each.formula
        ):
            for thing, kept in look.world.things[of].items():
                if (
                    value.key != "points"
                    and value.held(number := number_of(kept.get(value.key))) != number
                    and look.sees(value, thing)
                ):
                    yield f"{kept['name']} would have {value.label} {spelt(number)}, outside its bounds."


def _hand(state: State, side: str) -> list[CardView]:
    cards = state.book.cards
    return [
        CardView(card=key, name=cards[key].name, text=cards[key].text)
        for key in state.hand(side)
        if key in cards
    ]
