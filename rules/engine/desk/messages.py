"""Messages, and the couriers and umpires who carry them.

Sending is one entry and so is arriving, whoever it is for. A sender is never told what became of a message.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import Field

from rules.dice import Dice
from rules.engine.campaign import AddressedEvent, CampaignState, DeskAction, Moment, require_neutral
from rules.engine.desk.addresses import Addressees, audience_of, names_of
from rules.engine.desk.papers import Letter
from rules.prose import duration, quoted, said
from rules.refusals import CannotApply, Refused, look_up
from rules.ruleset import Events
from rules.seats import PLAYERS, UMPIRES, Audience, Role, Seat, common_to, only, together
from rules.values import ActionId, Prose

MOST_ON_THEIR_WAY = 50  # From one seat.
Delay = Annotated[int, Field(ge=0, le=31_536_000)]


class MessageEvent(AddressedEvent):
    routine = True
    message: str = Field(description="The ID of the action that sent it.")


class MessageShown(MessageEvent):
    sender: str
    to: tuple[str, ...]
    text: str
    thread: Audience = Field(description="Its sender and its recipients.")


class MessageSent(MessageShown):
    tag = "message_sent"
    for_readers: Audience | None = Field(description="Who will get it, if it is not there at once.")
    due: float | None = Field(description="The game time, in seconds, at which its courier arrives.")
    held: bool = Field(description="Whether it waits for an umpire.")

    def evolve(self, state: CampaignState[Any]) -> None:
        if self.for_readers:
            state.desk.letters[self.message] = Letter(
                self.sender, self.to, self.text, self.for_readers, self.thread, self.due, self.held
            )

    def describe(self, state: CampaignState[Any]) -> str:
        how = ", through the umpire" if self.held else ", by courier" if self.for_readers else ""
        return f"{state.seat_name(self.sender)} writes to {names_of(state, self.to)}{how}: {said(self.text)}"


class MessageDelivered(MessageShown):
    tag = "message_delivered"

    def evolve(self, state: CampaignState[Any]) -> None:
        letter = _take(state, self.message)
        if (letter.text, letter.readers) != (self.text, self.readers):
            raise CannotApply("another message was sent")

    def describe(self, state: CampaignState[Any]) -> str:
        sender, to = state.seat_name(self.sender), names_of(state, self.to)
        return f"A message from {sender} reaches {to}: {said(self.text)}"


class MessageRouted(MessageEvent):
    """It comes first, so that what the umpire asked for is logged where only umpires can read it."""

    tag = "message_routed"
    text: str | None = Field(description="What it says from now on, if it is garbled.")

    def evolve(self, state: CampaignState[Any]) -> None:
        letter = state.desk.letters[self.message]
        letter.text, letter.held = self.text or letter.text, False

    def describe(self, state: CampaignState[Any]) -> str:
        what = f"the message from {state.seat_name(state.desk.letters[self.message].sender)}"
        return (
            f"The umpire garbles {what}: {said(self.text)}" if self.text else f"The umpire takes up {what}."
        )


class MessageDelayed(MessageEvent):
    tag = "message_delayed"
    due: float
    seconds: int

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.letters[self.message].due = self.due

    def describe(self, state: CampaignState[Any]) -> str:
        return f"The message will arrive after {duration(self.seconds)} of game time."


class MessageLost(MessageEvent):
    tag = "message_lost"

    def evolve(self, state: CampaignState[Any]) -> None:
        _take(state, self.message)

    def describe(self, state: CampaignState[Any]) -> str:
        return "The message is lost."


class SendMessage(DeskAction):
    """Only you, its recipients and umpires with no side can read it, until the end opens everything."""

    tag = "send_message"
    roles = (*PLAYERS, Role.SPECTATOR)
    editable = ("to", "text", "after_seconds")
    to: Addressees = Field(description="Seats, sides, `umpires` or `everyone`.")
    text: Prose
    after_seconds: Delay | None = Field(
        None, description="A courier takes this much game time, and waits while the clock is stopped."
    )

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        campaign, settings = state.campaign, state.campaign.game.settings
        readers = together(*(audience_of(campaign, name, f"to.{n}") for n, name in enumerate(self.to)))
        by_player = not seat.neutral_umpire and readers != UMPIRES
        within_lines = common_to(readers, only(seat.side) if seat.side else UMPIRES) == readers
        if by_player and not (within_lines or settings.messages_across_lines):
            detail = "to: in this campaign you can write only to your own side and the umpires."
            raise Refused("across_the_lines", None, detail)
        held, due = by_player and settings.messages_via_umpire, _in_game_time(state, self.after_seconds)
        travels, thread = held or due is not None, together(seat.alone, readers)
        if travels and _on_their_way(campaign, seat) >= MOST_ON_THEIR_WAY:
            raise Refused("too_many", None, f"A seat has at most {MOST_ON_THEIR_WAY} messages on their way.")
        yield MessageSent(
            readers=seat.alone if travels else thread,
            message=state.action,
            sender=seat.name,
            to=tuple(dict.fromkeys(self.to)),
            text=self.text,
            thread=thread,
            for_readers=readers if travels else None,
            due=due,
            held=held,
        )

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        yield cls(to=(UMPIRES,), text="What to say")


class RouteMessage(DeskAction):
    """Deliver, delay, garble or lose a message that is on its way. Its sender is not told which."""

    tag = "route_message"
    editable = ("text", "after_seconds", "lost")
    message: ActionId
    text: Prose | None = Field(None, description="What arrives, if not what was sent.")
    after_seconds: Delay | None = Field(
        None, description="Game time from now, in place of the sender's own courier. 0 is at once."
    )
    lost: bool = False

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        require_neutral(seat, "Carrying messages")
        letter = look_up("message", self.message, state.campaign.desk.letters)
        garbled = None if self.lost or self.text == letter.text else self.text
        yield MessageRouted(readers=UMPIRES, message=self.message, text=garbled)
        due = letter.due if self.after_seconds is None else _in_game_time(state, self.after_seconds)
        left = round(due - state.campaign.clock.game_time(state.now)) if due else 0
        if self.lost:
            yield MessageLost(readers=UMPIRES, message=self.message)
        elif due and left > 0:
            yield MessageDelayed(readers=UMPIRES, message=self.message, due=due, seconds=left)
        else:
            yield _delivery(self.message, letter, garbled)

    def choice_label(self, state: Moment) -> str:
        letter = state.campaign.desk.letters[self.message]
        return f"Pass on the message from {state.campaign.seat_name(letter.sender)}: {quoted(letter.text)}"

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        return (cls(message=key) for key in state.campaign.desk.letters)


class CourierArrives(DeskAction):
    tag = "courier_arrives"
    system = True
    message: ActionId

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        yield _delivery(self.message, look_up("message", self.message, state.campaign.desk.letters))


def due(campaign: CampaignState[Any], now: datetime) -> Iterator[CourierArrives]:
    """An overdue bell goes first, since it may show that the time has not been played."""
    clock = campaign.clock
    if campaign.desk.letters and not (clock.next_bell_at and clock.next_bell_at < now):
        arrived = (key for at, key in _couriers(campaign) if at <= round(clock.game_time(now), 3))
        yield from (CourierArrives(message=key) for key in arrived)


def next_due(campaign: CampaignState[Any]) -> datetime | None:
    return next((campaign.clock.time_of(at) for at, _ in _couriers(campaign)), None)


def _couriers(campaign: CampaignState[Any]) -> list[tuple[float, str]]:
    """By when they arrive, and then as they left."""
    riding = ((each.due, key) for key, each in campaign.desk.letters.items() if each.due and not each.held)
    return sorted(riding, key=lambda courier: courier[0])


def _on_their_way(campaign: CampaignState[Any], seat: Seat) -> int:
    return sum(letter.sender == seat.name for letter in campaign.desk.letters.values())


def _in_game_time(moment: Moment, seconds: int | None) -> float | None:
    return round(max(0, moment.campaign.clock.game_time(moment.now)) + seconds, 3) if seconds else None


def _delivery(key: str, letter: Letter, garbled: str | None = None) -> MessageDelivered:
    return MessageDelivered(
        readers=letter.readers,
        message=key,
        sender=letter.sender,
        to=letter.to,
        text=garbled or letter.text,
        thread=letter.thread,
    )


def _take(state: CampaignState[Any], key: str) -> Letter:
    if key not in state.desk.letters:
        raise CannotApply("it is not on its way")
    return state.desk.letters.pop(key)
