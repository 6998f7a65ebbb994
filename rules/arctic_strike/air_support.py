"""The hour's hand of air cards: drawn, dealt out, flown and lost (AS-9 to AS-12)."""

from collections.abc import Iterable, Iterator
from typing import Self

from rules.arctic_strike.orders import SideEvent, StaffOrder, require_on_table, sides_of
from rules.arctic_strike.scenario import AirRole
from rules.arctic_strike.state import Card, Sky, State, Superiority
from rules.days import require_hour, this_hour
from rules.dice import Dice
from rules.prose import counted, listed
from rules.refusals import Forbidden, Refused, look_up
from rules.ruleset import Action, Events
from rules.seats import Audience, Role, Seat, only
from rules.values import Hour, Id


def may_fly(state: State, side: str, sky: Sky) -> bool:
    """Whether a side gets air support in a sector (AS-11)."""
    settings = state.settings
    return (
        sky.holder == side
        or {
            Superiority.PENDING: settings.fly_while_pending,
            Superiority.UNCONTESTED: True,
            Superiority.CONTESTED: False,
            Superiority.PARTIAL: settings.weaker_flies_under_partial,
            Superiority.FULL: settings.weaker_flies_under_full,
            Superiority.SUPREMACY: settings.weaker_flies_under_supremacy,
        }[sky.status]
    )


def require_clear_sky(state: State, side: str, sky: Sky) -> None:
    if not may_fly(state, side, sky):
        why = f"{state.sides[sky.holder].name} holds it" if sky.holder else f"it is {sky.status}"
        raise Refused("sky_closed", "AS-11", f"{state.sides[side].name} cannot fly over {sky.name}: {why}.")


class FlightsDrawn(SideEvent):
    tag = "flights_drawn"
    rules = ("AS-9",)
    hour: int
    flights: int
    cards: tuple[str, ...]

    def evolve(self, state: State) -> None:
        state.sides[self.side].flights_hour = self.hour
        for key in self.cards:
            if state.cards[key].place == "deck":
                state.cards[key].place = "hand"

    def audience(self) -> Audience:
        return only(self.side)

    def describe(self, state: State) -> str:
        rolled, hand = counted(self.flights, "flight"), listed(state.cards[key].name for key in self.cards)
        return f"{state.sides[self.side].name} rolls {rolled} for hour {self.hour} and draws {hand}."


class CardEvent(SideEvent):
    hour: int
    card: str
    battlegroup: str | None

    def subjects(self) -> tuple[str, ...]:
        group = (f"battlegroups.{self.battlegroup}",) if self.battlegroup else ()
        return (f"sides.{self.side}", f"cards.{self.card}", *group)

    def aircraft(self, state: State) -> str:
        return f"{state.sides[self.side].name}'s {state.cards[self.card].name}"


class AirCardAssigned(CardEvent):
    tag = "air_card_assigned"
    rules = ("AS-10",)
    battlegroup: str

    def evolve(self, state: State) -> None:
        state.cards[self.card].battlegroup = self.battlegroup

    def audience(self) -> Audience:
        return only(self.side)

    def describe(self, state: State) -> str:
        return f"{self.aircraft(state)} is assigned to {state.battlegroups[self.battlegroup].name}."


class AircraftFlown(CardEvent):
    tag = "aircraft_flown"
    rules = ("AS-10", "AS-11")
    sector: str

    def evolve(self, state: State) -> None:
        card = state.cards[self.card]
        card.flown, card.battlegroup = True, self.battlegroup

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"sectors.{self.sector}")

    def describe(self, state: State) -> str:
        support = f" for {state.battlegroups[self.battlegroup].name}" if self.battlegroup else ""
        return f"{self.aircraft(state)} flies over {state.sectors[self.sector].name}{support}."


class AircraftLost(CardEvent):
    tag = "aircraft_lost"
    rules = ("AS-10",)
    returns: bool

    def evolve(self, state: State) -> None:
        card = state.cards[self.card]
        if not self.returns:
            card.place, card.battlegroup, card.flown = "lost", None, False
        elif self.hour == state.hour and card.place == "hand":
            card.place, card.battlegroup, card.flown = "down", None, False
        card.last_served = None

    def describe(self, state: State) -> str:
        fate = "its card returns to the deck" if self.returns else "its card leaves the game"
        return f"{self.aircraft(state)} is lost in hour {self.hour}; {fate}."


class RollFlights(StaffOrder):
    """Roll 2d6 for the hour's flights and draw that many cards. By default the server does it."""

    tag = "roll_flights"
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        side = self.own_side(state, seat)
        require_hour(state, self.hour, "AS-9")
        if not state.revealed:
            raise Refused("not_revealed", "AS-9", "Flights are rolled once the hour's fighters are revealed.")
        if state.sides[side].flights_hour == self.hour:
            raise Refused("already_rolled", "AS-9", f"The flights of hour {self.hour} are already drawn.")
        flights = sum(dice.roll(2, "flights", side, this_hour(state), "total"))
        deck = [key for key, card in state.cards.items() if card.side == side and card.place == "deck"]
        cards = dice.draw(flights, deck, "air-cards", side, this_hour(state))
        yield FlightsDrawn(side=side, hour=self.hour, flights=flights, cards=cards)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        return (cls(side=side, hour=state.hour) for side in sides_of(state, seat) if state.hour)


class CardOrder(Action[State]):
    """Taken by the side's staff or, where its role allows, by the commander who was dealt the card."""

    hour: Hour
    card: Id

    def own_card(self, state: State, seat: Seat) -> Card:
        card = look_up("card", self.card, state.cards)
        # The side comes first, so that a refusal tells the enemy nothing of the hand.
        if not seat.speaks_for(card.side):
            raise Forbidden(f"The {card.name} is not this side's card.")
        return card

    def card_in_hand(self, state: State, seat: Seat, role: AirRole | None = None) -> Card:
        card = self.own_card(state, seat)
        require_hour(state, self.hour, "AS-10")
        if card.place != "hand":
            raise Refused(
                "not_in_hand", "AS-10", f"The {card.name} '{self.card}' is not in this hour's hand."
            )
        _require_dealt(seat, card, card.battlegroup)
        if role and card.role is not role:
            raise Refused("wrong_role", "AS-12", f"The {card.name} flies only {card.role.replace('_', ' ')}.")
        return card

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        for key, card in state.cards.items():
            if card.place == "hand" and seat.speaks_for(card.side):
                yield from cls.options(state, key, card)

    @classmethod
    def options(cls, state: State, key: str, card: Card) -> Iterable[Self]:
        yield cls(hour=state.hour, card=key)


class AssignAirCard(CardOrder):
    """Deal a card to a battlegroup. It can be dealt again until it has flown."""

    tag = "assign_air_card"
    roles = (Role.STAFF,)
    battlegroup: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        card = self.card_in_hand(state, seat)
        group = look_up("battlegroup", self.battlegroup, state.battlegroups)
        if group.side != card.side:
            raise Refused("wrong_side", "AS-10", f"{group.name} is on the other side.")
        if card.flown:
            raise Refused("already_flown", "AS-10", f"The {card.name} has flown, and stays where it is.")
        if card.role is AirRole.TRANSPORT and not group.airborne:
            raise Refused("wrong_role", "AS-12", f"The {card.name} serves only an airborne battlegroup.")
        yield AirCardAssigned(side=card.side, hour=self.hour, card=self.card, battlegroup=self.battlegroup)

    @classmethod
    def options(cls, state: State, key: str, card: Card) -> Iterator[Self]:
        for name, group in state.battlegroups.items():
            if group.side == card.side and name != card.battlegroup:
                yield cls(hour=state.hour, card=key, battlegroup=name)


class FlyAircraft(CardOrder):
    """Fly close support over the battlegroup's own table. The aircraft may fly again within the hour."""

    tag = "fly_aircraft"
    roles = (Role.STAFF, Role.COMMANDER)
    sector: Id

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        card = self.card_in_hand(state, seat, AirRole.CLOSE_SUPPORT)
        if card.battlegroup is None:
            raise Refused("not_assigned", "AS-10", f"The {card.name} has not been assigned to a battlegroup.")
        group, sky = (
            state.battlegroups[card.battlegroup],
            look_up("sector", self.sector, state.sectors, "AS-1"),
        )
        require_on_table(state, group)
        if sky.table != group.table:
            raise Refused("wrong_table", "AS-10", f"{group.name} is not on the table under {sky.name}.")
        require_clear_sky(state, card.side, sky)
        yield AircraftFlown(
            side=card.side, hour=self.hour, card=self.card, battlegroup=card.battlegroup, sector=self.sector
        )

    @classmethod
    def options(cls, state: State, key: str, card: Card) -> Iterator[Self]:
        for sector, sky in state.sectors.items():
            if card.battlegroup and sky.table == state.battlegroups[card.battlegroup].table:
                yield cls(hour=state.hour, card=key, sector=sector)


class LoseAircraft(CardOrder):
    """Report an aircraft shot down, in this hour or in the last hour that it served."""

    tag = "lose_aircraft"
    fact = True
    roles = (Role.STAFF, Role.COMMANDER)

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        card = self.own_card(state, seat)
        if card.last_served and card.last_served[0] == self.hour:
            battlegroup = card.last_served[1]
            _require_dealt(seat, card, battlegroup)
        else:
            battlegroup = self.card_in_hand(state, seat).battlegroup
        returns = state.settings.lost_aircraft_return
        yield AircraftLost(
            side=card.side, hour=self.hour, card=self.card, battlegroup=battlegroup, returns=returns
        )


def _require_dealt(seat: Seat, card: Card, battlegroup: str | None) -> None:
    if seat.role is Role.COMMANDER and seat.name != battlegroup:
        raise Forbidden(f"The {card.name} is not assigned to this battlegroup.", "AS-10")


def due(state: State) -> Iterator[Action[State]]:
    if state.revealed and state.settings.flight_roll == "automatic":
        for key, side in state.sides.items():
            if side.flights_hour < state.hour:
                yield RollFlights(side=key, hour=state.hour)
