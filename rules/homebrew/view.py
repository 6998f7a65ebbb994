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
from rules.homebrew.map.fog import sighting_of, within
from rules.homebrew.map.routes import bells_for, order_of, speed_of
from rules.homebrew.map.view import (
    BattleView,
    ChallengeView,
    MapView,
    OrderView,
    ReportLine,
    ReportView,
    SightingView,
    place_of,
    view_battles,
    view_map,
)
from rules.homebrew.periods import next_to_run
from rules.homebrew.scenario import HomebrewSettings
from rules.homebrew.state import State
from rules.ruleset import GameView
from rules.seats import SYSTEM, Role, Seat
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
    x: float | None
    y: float | None


class LinkView(ThingView):
    ends: tuple[str, str]
    one_way: bool
    closed: bool
    cost: float | None = Field(description="Null while it is closed.")


class ForceView(ThingView):
    side: str
    on_map: bool
    hidden: bool
    area: str | None = _unless_none("Absent if it is in none, or is hidden from this seat.")
    last_seen: SightingView | None = _unless_none("Of a hidden enemy that is out of sight.")
    order: OrderView | None = _unless_none("Absent if it has none, or is another side's.")
    speed: float | None = _unless_none("Absent if it is a secret from this seat.")


class LabelView(Frozen):
    label: str
    kind: str


class ValueView(LabelView):
    divided: bool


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
    map: MapView
    battles: list[BattleView]
    challenges: list[ChallengeView]
    report: ReportView | None = _unless_none("A commander's own.")
    contests: dict[str, ContestView]
    waiting_for_dice: bool
    buttons: dict[str, ButtonView]
    labels: dict[str, dict[str, ValueView]] = Field(
        description="Of each value, by the kind of thing that has it."
    )
    settings: HomebrewSettings


class Looking:
    def __init__(self, state: State, seat: Seat) -> None:
        self.state, self.world = state, state.world()
        self.is_told = cache(lambda keeper: seat.sees(state.readers(keeper)))
        self.ours = [*filter(self.is_told, state.things["side"])]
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

    def whereabouts(self, force: str) -> dict[str, Any]:
        world, values = self.world, self.world.cast.values["force"]
        kept, found = world.things["force"][force], dict[str, Any]()
        if self.sees(values["speed"], force):
            found["speed"] = _plain(speed_of(world, force))
        if self.sees(values["area"], force):
            found["area"] = kept.get("area")
        elif kept["on_map"] and (seen := sighting_of(world, force, self.ours)):
            lost = seen.period is not None
            found |= {"last_seen": SightingView(**seen._asdict())} if lost else {"area": seen.area}
        if kept["side"] in self.ours and kept["on_map"] and (order := order_of(world, force))[0]:
            bells = bells_for(world, force, *order) if "speed" in found else None
            found["order"] = OrderView(route=order[0][1:], progress=_plain(order[1]), bells=bells)
        return found

    def report(self, force: str, forces: dict[str, ForceView]) -> ReportView:
        world, own = self.world, forces[force]
        knows = self.sees(world.cast.values["force"]["sight"], force)
        near = within(world, own.on_map and own.area, world.amount("force", "sight", force) if knows else 0)
        lines = (line for key in (force, CAMPAIGN) for line in self.state.reports.get(key, ()))
        return ReportView(
            sees=[
                key
                for key, each in forces.items()
                if each.on_map and each.area in near and world.hostile(force, key)
            ],
            changes=[ReportLine(text=text, rule=rule or None) for text, rule in lines],
        )

    def _shown(self, value: Value, thing: str) -> Shown:
        with suppress(Unworkable):
            found: Shown = _plain(self.world.read(value, thing))
            return found
        return None


def _plain(found: Any) -> Any:
    """For JSON, which has no fractions and no infinity."""
    return round(float(found), 4) if type(found) is Fraction else None if type(found) is float else found


def view(state: State, seat: Seat) -> HomebrewView:
    look, book = Looking(state, seat), state.book
    world, ours = look.world, look.ours
    forces = {
        key: ForceView(
            **own,
            **look.whereabouts(key),
            side=kept["side"],
            on_map=kept["on_map"],
            hidden=bool(kept.get("hidden")),
        )
        for key, kept, own in look.each("force")
    }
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
            key: AreaView(**own, owner=kept.get("owner"), table=kept.get("table"), **place_of(kept))
            for key, kept, own in look.each("area")
        },
        links={
            key: LinkView(
                **own,
                ends=(kept["from"], kept["to"]),
                one_way=bool(kept.get("one_way")),
                closed=cost is None,
                cost=cost,
            )
            for key, kept, own in look.each("link")
            for cost in [_plain(world.cost(key))]
        },
        forces=forces,
        map=view_map(book.cast),
        battles=view_battles(state),
        challenges=[ChallengeView(force=key, **each._asdict()) for key, each in state.challenges.items()],
        report=look.report(seat.name, forces)
        if seat.role is Role.COMMANDER and seat.name in forces
        else None,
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
            of: {
                each.key: ValueView(label=each.label, kind=each.kind, divided=each.divided) for each in values
            }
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
