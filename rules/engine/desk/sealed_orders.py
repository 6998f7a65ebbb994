"""The umpire calls for orders, and then opens them to all or answers each in private."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import ConfigDict, Field

from rules.dice import Dice
from rules.engine.campaign import (
    AddressedEvent,
    CampaignEvent,
    CampaignState,
    DeskAction,
    Moment,
    require_neutral,
)
from rules.engine.desk.addresses import Addressees, audience_of, names_of
from rules.engine.desk.papers import Call, Called
from rules.prose import said
from rules.refusals import CannotApply, Forbidden, Pieces, Refused, look_up
from rules.ruleset import Event, Events
from rules.seats import EVERYONE, PLAYERS, Audience, Seat, together
from rules.values import Id, Name, Prose

MOST_CALLS = 500


class OrdersCalled(AddressedEvent):
    tag = "orders_called"
    call: str
    title: str
    seats: dict[str, Audience]

    def evolve(self, state: CampaignState[Any]) -> None:
        called = Pieces({name: Called(alone) for name, alone in self.seats.items()})
        state.desk.calls[self.call] = Call(self.title, called)

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The umpire calls for “{self.title}” from {names_of(state, self.seats)}."


class SeatsOrders(AddressedEvent):
    routine = True
    call: str
    seat: str
    text: str


class OrdersSealed(SeatsOrders):
    tag = "orders_sealed"

    def evolve(self, state: CampaignState[Any]) -> None:
        call = state.desk.calls[self.call]
        if call.opened:
            raise CannotApply("they have been opened")
        call.seats[self.seat].orders = self.text

    def seal(self) -> str:
        return _seal(self.call, self.seat)

    def describe(self, state: CampaignState[Any]) -> str:
        return f"{state.seat_name(self.seat)} seals “{state.desk.calls[self.call].title}”: {said(self.text)}"


class OrdersAnswered(SeatsOrders):
    tag = "orders_answered"

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.calls[self.call].seats[self.seat].answer = self.text

    def describe(self, state: CampaignState[Any]) -> str:
        title = state.desk.calls[self.call].title
        return f"The umpire answers “{title}” from {state.seat_name(self.seat)}: {said(self.text)}"


class OrdersClosed(AddressedEvent):
    tag = "orders_closed"
    call: str

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.calls[self.call].closed = True

    def describe(self, state: CampaignState[Any]) -> str:
        return f"“{state.desk.calls[self.call].title}” can no longer be handed in or changed."


class OrdersOpened(CampaignEvent):
    tag = "orders_opened"
    call: str
    orders: dict[str, str] = Field(description="By seat.")

    def evolve(self, state: CampaignState[Any]) -> None:
        call = state.desk.calls[self.call]
        if call.orders != self.orders:
            raise CannotApply("other orders were opened")
        call.closed = call.opened = True

    def opens(self) -> tuple[str, ...]:
        return tuple(_seal(self.call, seat) for seat in self.orders)

    def agrees_with(self, sealed: Event[Any]) -> bool:
        return isinstance(sealed, OrdersSealed) and self.orders.get(sealed.seat) == sealed.text

    def describe(self, state: CampaignState[Any]) -> str:
        title = state.desk.calls[self.call].title
        return f"The umpire opens “{title}” to all, with the orders of {names_of(state, self.orders)}."


class CallForOrders(DeskAction):
    """Each seat hands in orders that only it and the umpires can read, and may revise them for now."""

    model_config = ConfigDict(serialize_by_alias=True)
    tag = "call_for_orders"
    editable = ("call", "title", "from")
    call: Id
    title: Name
    called: Addressees = Field(
        alias="from", description="Seats, or a side or `everyone` for all its players."
    )

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Calling for orders")
        campaign, called = state.campaign, dict[str, Audience]()
        if self.call in campaign.desk.calls:
            raise Refused("name_taken", None, f"call: there has been a call '{self.call}' already.")
        if len(campaign.desk.calls) >= MOST_CALLS:
            raise Refused("too_many", None, f"A campaign has at most {MOST_CALLS} calls for orders.")
        for number, name in enumerate(self.called):
            among = audience_of(campaign, name, f"from.{number}")
            if not (players := [each for each in campaign.seats.values() if _plays(each, among)]):
                detail = f"from.{number}: only staffs and commanders give orders."
                raise Refused("unknown_recipient", None, detail)
            called |= {each.name: each.alone for each in players}
        yield OrdersCalled(readers=together(*called.values()), call=self.call, title=self.title, seats=called)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        calls = state.campaign.desk.calls
        free = next(
            key for n in range(len(calls), 2 * len(calls) + 1) if (key := f"call-{n + 1}") not in calls
        )
        yield cls.model_validate({"call": free, "title": "Orders", "from": (EVERYONE,)})


class CallAction(DeskAction):
    call: Id

    def the_call(self, state: Moment, seat: Seat) -> Call:
        """One that the seat has not been told of is refused like one that never was."""
        known = {key: each for key, each in state.campaign.desk.calls.items() if is_told_of(seat, each)}
        call = look_up("call", self.call, known)
        if call.opened:
            raise Refused("orders_closed", None, f"“{call.title}” have been opened.")
        return call

    def choice_label(self, state: Moment) -> str:
        return f"{state.log.ruleset.title_of(self.tag)}: {state.campaign.desk.calls[self.call].title}"


class SubmitOrders(CallAction):
    """You can revise them until the umpire opens, closes or answers them. The end opens everything."""

    tag = "submit_orders"
    roles = PLAYERS
    editable = ("text",)
    text: Prose

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        call = self.the_call(state, seat)
        if seat.name not in call.seats:
            raise Forbidden(f"“{call.title}” are not wanted from this seat.")
        if call.closed or call.seats[seat.name].answer:
            raise Refused("orders_closed", None, f"It is too late to change “{call.title}”.")
        yield OrdersSealed(
            readers=call.seats[seat.name].alone, call=self.call, seat=seat.name, text=self.text
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(call=key, text="What to do") for key, call in _unopened(state) if not call.closed)


class OpenOrders(CallAction):
    """Show everyone the orders that are in, each with the entry that sealed it."""

    tag = "open_orders"

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Opening orders")
        yield OrdersOpened(call=self.call, orders=self.the_call(state, seat).orders)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(call=key) for key, _ in _unopened(state))


class CloseOrders(CallAction):
    """Take no more orders, and keep those that are in secret."""

    tag = "close_orders"

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Closing orders")
        call = self.the_call(state, seat)
        if call.closed:
            raise Refused("orders_closed", None, f"“{call.title}” are closed already.")
        yield OrdersClosed(readers=together(*(each.alone for each in call.seats.values())), call=self.call)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(call=key) for key, call in _unopened(state) if not call.closed)


class AnswerOrders(CallAction):
    """Tell one seat, in private, what came of its orders. It can then no longer revise them."""

    tag = "answer_orders"
    editable = ("text",)
    seat: Id
    text: Prose

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Answering orders")
        called = look_up("seat", self.seat, look_up("call", self.call, state.campaign.desk.calls).seats)
        yield OrdersAnswered(readers=called.alone, call=self.call, seat=self.seat, text=self.text)

    def choice_label(self, state: Moment) -> str:
        return f"{super().choice_label(state)}, from {state.campaign.seat_name(self.seat)}"

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        for key, call in _unopened(state):
            waiting = (name for name in call.orders if not call.seats[name].answer)
            yield from (cls(call=key, seat=name, text="What happens") for name in waiting)


def is_told_of(seat: Seat, call: Call) -> bool:
    return call.opened or any(seat.sees(each.alone) for each in call.seats.values())


def _unopened(moment: Moment) -> Iterator[tuple[str, Call]]:
    return ((key, call) for key, call in moment.campaign.desk.calls.items() if not call.opened)


def _plays(seat: Seat, among: Audience) -> bool:
    return seat.role in PLAYERS and seat.sees(among)


def _seal(call: str, seat: str) -> str:
    return f"sealed-orders/{call}/{seat}"
