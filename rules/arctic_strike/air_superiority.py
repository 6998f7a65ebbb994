"""Fighters are allocated face down, revealed together and compared (AS-2 to AS-8)."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import Field

from rules.arctic_strike.orders import SideEvent, StaffOrder, sides_of
from rules.arctic_strike.state import Allocation, Side, Sky, State, Superiority
from rules.dice import Dice
from rules.prose import counted, listed
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Audience, Seat, only
from rules.values import Count, Frozen, Hour, Id


def superiority(stronger: int, weaker: int) -> Superiority:
    """Who holds a sector, given the squadrons each side sent there (AS-5, AS-6)."""
    if stronger == 0:
        return Superiority.UNCONTESTED
    if weaker == 0:  # A Joker concedes the sky but risks no squadron.
        return Superiority.FULL
    if stronger >= 3 * weaker:
        return Superiority.SUPREMACY
    if stronger >= 2 * weaker:
        return Superiority.FULL
    return Superiority.PARTIAL if stronger > weaker else Superiority.CONTESTED


def models_to_place(state: State, sky: Sky) -> dict[str, int]:
    """The fighter models that remind the table who holds its sky (AS-8)."""
    if sky.status is Superiority.CONTESTED:
        return dict.fromkeys(state.sides, 1)
    if sky.holder is None:
        return {}
    return {sky.holder: 1 if sky.status is Superiority.PARTIAL else 2}


class Sealed(SideEvent):
    hour: int

    def audience(self) -> Audience:
        return only(self.side)

    def seal(self) -> str:
        return f"allocation/{self.side}"


class FightersAllocated(Sealed):
    tag = "fighters_allocated"
    rules = ("AS-2", "AS-3")
    squadrons: dict[str, int]

    def evolve(self, state: State) -> None:
        state.sides[self.side].face_down = Allocation(self.hour, self.squadrons)

    def describe(self, state: State) -> str:
        spread = _spread(state, self.squadrons)
        return f"{state.sides[self.side].name} allocates face down for hour {self.hour}: {spread}."


class AirForfeited(Sealed):
    tag = "air_forfeited"
    rules = ("AS-4",)

    def evolve(self, state: State) -> None:
        state.sides[self.side].face_down = Allocation(self.hour, {}, forfeit=True)

    def describe(self, state: State) -> str:
        return f"{state.sides[self.side].name} forfeits the air for hour {self.hour}."


class Shown(Frozen):
    how: Literal["allocated", "forfeited", "repeated"]
    squadrons: dict[str, int]


class AllocationsRevealed(Event[State]):
    tag = "allocations_revealed"
    rules = ("AS-4",)
    hour: int
    sides: dict[str, Shown]

    def evolve(self, state: State) -> None:
        _close_allocations(state, self.hour)
        state.revealed = {side: shown.squadrons for side, shown in self.sides.items()}
        for side, shown in self.sides.items():
            if shown.how != "forfeited":
                state.sides[side].last_allocation = Allocation(self.hour, shown.squadrons)

    def opens(self) -> tuple[str, ...]:
        return tuple(f"allocation/{side}" for side, shown in self.sides.items() if shown.how != "repeated")

    def agrees_with(self, sealed: Event[State]) -> bool:
        if not isinstance(sealed, Sealed) or sealed.hour != self.hour:
            return False
        if isinstance(sealed, FightersAllocated):
            return self.sides.get(sealed.side) == Shown(how="allocated", squadrons=sealed.squadrons)
        return self.sides.get(sealed.side) == Shown(how="forfeited", squadrons={})

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"sides.{side}" for side in self.sides)

    def describe(self, state: State) -> str:
        hands = "; ".join(
            f"{state.sides[side].name} {shown.how} {_spread(state, shown.squadrons)}"
            for side, shown in self.sides.items()
        )
        return f"The cards of hour {self.hour} are turned over: {hands}."


class SectorResolved(Event[State]):
    tag = "sector_resolved"
    routine = True
    hour: int
    sector: str
    squadrons: dict[str, int]
    status: Superiority
    holder: str | None

    def evolve(self, state: State) -> None:
        sky = state.sectors[self.sector]
        sky.status, sky.holder = self.status, self.holder

    def cites(self) -> tuple[str, ...]:
        return ("AS-1", "AS-5" if all(self.squadrons.values()) else "AS-6", "AS-8")

    def subjects(self) -> tuple[str, ...]:
        return (f"sectors.{self.sector}",)

    def describe(self, state: State) -> str:
        sector = state.sectors[self.sector].name
        odds = " against ".join(str(n) for n in sorted(self.squadrons.values(), reverse=True))
        if self.holder is None:
            return f"{sector} is {self.status} in hour {self.hour}, {odds}."
        held = "air supremacy" if self.status is Superiority.SUPREMACY else f"{self.status} air superiority"
        return f"{state.sides[self.holder].name} has {held} over {sector} in hour {self.hour}, {odds}."


class SquadronLost(SideEvent):
    tag = "squadron_lost"
    rules = ("AS-7",)
    hour: int
    sector: str

    def evolve(self, state: State) -> None:
        state.sides[self.side].squadrons -= 1

    def subjects(self) -> tuple[str, ...]:
        return (f"sides.{self.side}", f"sectors.{self.sector}")

    def describe(self, state: State) -> str:
        return f"{state.sides[self.side].name} loses a squadron over {state.sectors[self.sector].name}."


class AllocationsLapsed(Event[State]):
    tag = "allocations_lapsed"
    rules = ("AS-4",)
    hour: int
    silent: tuple[str, ...] = Field(description="The sides that neither allocated nor forfeited.")

    def evolve(self, state: State) -> None:
        _close_allocations(state, self.hour)

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"sides.{side}" for side in self.silent)

    def describe(self, state: State) -> str:
        silent = listed(state.sides[side].name for side in self.silent)
        return f"Hour {self.hour} ends unrevealed, with no allocation from {silent}."


class AirHourEnded(Event[State]):
    tag = "air_hour_ended"
    routine = True
    rules = ("AS-4", "AS-10")
    hour: int

    def evolve(self, state: State) -> None:
        state.revealed = {}
        for sky in state.sectors.values():
            sky.status, sky.holder = Superiority.PENDING, None
        for card in state.cards.values():
            if card.place == "hand":
                card.last_served = (self.hour, card.battlegroup)
            if card.place != "lost":
                card.place = "deck"
            card.battlegroup, card.flown = None, False

    def describe(self, state: State) -> str:
        return f"The aircraft of hour {self.hour} return to their decks, and every sector is pending again."


class AllocateFighters(StaffOrder):
    """Place the side's squadrons face down. A sector left out is a Joker."""

    tag = "allocate_fighters"
    editable = ("squadrons",)
    hour: Hour
    squadrons: Annotated[dict[Id, Count], Field(max_length=400)]

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        _require_open(state, self.hour)
        for sector in self.squadrons:
            look_up("sector", sector, state.sectors, "AS-1")
        placed, has = sum(self.squadrons.values()), state.sides[side].squadrons
        if placed != has:
            raise Refused(
                "wrong_total",
                "AS-3",
                f"This allocates {placed} of {counted(has, 'squadron')}: the cards must total exactly {has}.",
            )
        squadrons = {sector: n for sector in state.sectors if (n := self.squadrons.get(sector))}
        yield FightersAllocated(side=side, hour=self.hour, squadrons=squadrons)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for side in sides_of(state, seat):
            each, spare = divmod(state.sides[side].squadrons, len(state.sectors))
            even = {sector: each + (number < spare) for number, sector in enumerate(state.sectors)}
            yield cls(side=side, hour=state.hour_to_allocate, squadrons=even)


class ForfeitAir(StaffOrder):
    """Play all Jokers for a side that is holding up the reveal."""

    tag = "forfeit_air"
    roles = ()
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        _require_open(state, self.hour)
        yield AirForfeited(side=side, hour=self.hour)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        return (cls(side=side, hour=state.hour_to_allocate) for side in sides_of(state, seat))


class RevealAllocations(Action[State]):
    tag = "reveal_allocations"
    system = True
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        _require_open(state, self.hour)
        sides = {key: shown for key, side in state.sides.items() if (shown := _to_show(state, side))}
        if len(sides) < len(state.sides):
            raise Refused("not_allocated", "AS-4", f"Not both sides have allocated for hour {self.hour}.")
        yield AllocationsRevealed(hour=self.hour, sides=sides)
        left = {key: side.squadrons for key, side in state.sides.items()}
        for sector in state.sectors:
            sent = {side: shown.squadrons.get(sector, 0) for side, shown in sides.items()}
            weaker, stronger = sorted(sent, key=sent.__getitem__)
            status = superiority(sent[stronger], sent[weaker])
            holder = stronger if sent[stronger] > sent[weaker] else None
            yield SectorResolved(hour=self.hour, sector=sector, squadrons=sent, status=status, holder=holder)
            # After a ruling an allocation may stand over budget, so a side can run out part of the way.
            if status is Superiority.SUPREMACY and left[weaker]:
                left[weaker] -= 1
                yield SquadronLost(side=weaker, hour=self.hour, sector=sector)


class AirSuperiorityTick(Action[State]):
    tag = "air_superiority_tick"
    system = final = True
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        return end_air_hour(state, self.hour)


def end_air_hour(state: State, hour: int) -> Events:
    if state.hour_to_allocate <= hour:
        silent = tuple(key for key, side in state.sides.items() if not has_allocated(state, side))
        yield AllocationsLapsed(hour=hour, silent=silent)
    yield AirHourEnded(hour=hour)


def due(state: State) -> Iterator[Action[State]]:
    if state.hour_to_allocate == state.hour and all(_to_show(state, side) for side in state.sides.values()):
        yield RevealAllocations(hour=state.hour)


def has_allocated(state: State, side: Side) -> bool:
    return side.face_down is not None and side.face_down.hour == state.hour_to_allocate


def _to_show(state: State, side: Side) -> Shown | None:
    if side.face_down and has_allocated(state, side):
        how: Literal["allocated", "forfeited"] = "forfeited" if side.face_down.forfeit else "allocated"
        return Shown(how=how, squadrons=side.face_down.squadrons)
    last = side.last_allocation
    if state.settings.late_allocation == "repeat" and last and sum(last.squadrons.values()) <= side.squadrons:
        return Shown(how="repeated", squadrons=last.squadrons)
    return None


def _require_open(state: State, hour: int) -> None:
    if hour != state.hour_to_allocate:
        when = "is closed" if hour < state.hour_to_allocate else "is not open yet"
        raise Refused(
            "wrong_hour",
            "AS-4",
            f"hour: hour {hour} {when}; only hour {state.hour_to_allocate} can be allocated.",
        )


def _close_allocations(state: State, hour: int) -> None:
    state.hour_to_allocate = hour + 1
    for side in state.sides.values():
        side.face_down = None


def _spread(state: State, squadrons: dict[str, int]) -> str:
    return ", ".join(f"{state.sectors[sector].name} {n}" for sector, n in squadrons.items()) or "all Jokers"
