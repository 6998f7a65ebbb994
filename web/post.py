"""A seat's messages as its pages show them: threads, what has come for it, and the umpire's banner."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from campaigns import mailbox
from campaigns.mailbox import Message
from campaigns.models import Seat
from rules.prose import listed
from rules.seats import EVERYONE, UMPIRES, Role
from rules.values import Json

ON_THE_HALL_SCREEN = timedelta(minutes=15)
OPEN_TO_ANSWER = 5  # Above a page. Earlier ones wait under Messages.


class Thread(NamedTuple):
    key: str
    title: str
    messages: list[Message]
    reply_to: list[str]
    reply_names: str


class Notice(NamedTuple):
    message: Message
    is_banner: bool
    reply_to: list[str]
    reply_names: str


@dataclass
class Post:
    seat: Seat
    state: Json  # That of the page, which may be another seat's on the same phone.
    most: int = 100

    @cached_property
    def received(self) -> list[str]:
        return [*(each.id for each in self._messages if self._is_for_me(each)), *self.papers]

    @cached_property
    def papers(self) -> dict[str, str]:
        """Word of each briefing, call and answer, by a key that changes when its text does."""
        desk, me = self.state["desk"], self.seat.at_table
        if self.state["seat"]["name"] != me.name or me.neutral_umpire or self.seat.campaign.ended:
            return {}
        found = [(each, "There is a new briefing for you.") for each in desk["briefings"].items()]
        for key, call in desk["calls"].items():
            if call["status"] == "sealed" and me.name in call["waiting_for"]:
                found.append((key, ""))  # The page asks for them until they are in.
            found += [
                ((key, text), f"The umpire has answered “{call['title']}”.")
                for text in call["answers"].values()
            ]
        return {sha256(repr(paper).encode()).hexdigest()[:16]: word for paper, word in found}

    @property
    def notices(self) -> list[Notice]:
        """Newest first."""
        mine = [each for each in reversed(self._messages) if self._is_for_me(each)]
        banners, others = (
            [each for each in mine if self._is_banner(each) == wanted] for wanted in (True, False)
        )
        return [
            Notice(each, each in banners, to := self._reply_to([each], privately=True), self._names(to))
            for each in (*banners[:1], *others[:OPEN_TO_ANSWER])
        ]

    @property
    def banner(self) -> Json | None:
        for latest in filter(self._is_banner, reversed(self._messages)):
            return {"text": latest.text, "until": (latest.recorded_at + ON_THE_HALL_SCREEN).isoformat()}
        return None

    @property
    def threads(self) -> list[Thread]:
        """The liveliest first."""
        found: dict[str, list[Message]] = {}
        for message in self._messages:
            found[message.thread] = [*found.pop(message.thread, ()), message]
        return [
            Thread(key, "Everyone" if key == EVERYONE else self._names(to), messages, to, self._names(to))
            for key, messages in reversed(found.items())
            for to in [self._reply_to(messages)]
        ]

    @cached_property
    def _messages(self) -> list[Message]:
        return mailbox.messages(self.seat, self.most)

    @cached_property
    def _umpires(self) -> dict[str, str | None]:
        """With their sides."""
        return {each["name"]: each["side"] for each in self.state["seats"] if each["role"] == Role.UMPIRE}

    def _is_banner(self, message: Message) -> bool:
        return message.status == "delivered" and EVERYONE in message.to and message.sender in self._umpires

    def _is_for_me(self, message: Message) -> bool:
        """An umpire can read more than that, and so can everybody after the end."""
        me = self.seat.at_table
        mine = {EVERYONE, me.name, UMPIRES if me.neutral_umpire else me.side}
        return message.status == "delivered" and message.sender != me.name and bool(mine & {*message.to})

    def _reply_to(self, messages: list[Message], *, privately: bool = False) -> list[str]:
        """All the others in it. `privately`, what was said to everyone is answered to whoever said it."""
        me = self.seat.at_table
        others = [each.sender for each in messages if each.sender != me.name]
        names = [*others, *(name for each in messages for name in each.to)]
        if messages[-1].thread == EVERYONE:
            names = others if privately else [EVERYONE]
        sides = {each["name"]: each["side"] for each in self.state["seats"]}
        names = [UMPIRES if self._umpires.get(name, "") is None else name for name in names]
        here = {EVERYONE, UMPIRES, *sides, *self.state["side_names"]} - {
            UMPIRES if me.neutral_umpire else me.name
        }
        return [name for name in dict.fromkeys(names) if name in here and sides.get(name) not in names] or [
            UMPIRES
        ]

    def _names(self, addressees: list[str]) -> str:
        known = {
            EVERYONE: "everyone",
            UMPIRES: "the umpires",
            **self.state["seat_names"],
            **self.state["side_names"],
        }
        return listed(known[name] for name in addressees)
