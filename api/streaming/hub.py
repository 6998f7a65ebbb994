"""One process's open streams. Each campaign's new entries are read once, however many are listening."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import close_old_connections

from api.streaming import frames
from api.streaming.frames import Frame, Reading
from campaigns import announcements, presence
from rules.engine.play.views import eyes_of
from rules.seats import Seat

T = TypeVar("T")
logger = logging.getLogger(__name__)

POLL_SECONDS = 2  # The longest that a missed announcement delays an event.
KEEP_ALIVE_SECONDS = 10
KEEP_ALIVE = b": keep-alive\n\n"
KEPT_FRAMES = 400  # A stream that is further behind reads the database for itself.


class Subscription(NamedTuple):
    campaign: UUID
    seat: Seat
    issue: int
    after: int
    head: int


@dataclass
class Feed:
    head: int  # The last entry read.
    recent: list[Frame] = field(default_factory=list)
    latest: Reading = field(default_factory=lambda: Reading([], 0, False, {}))
    listeners: Counter[str] = field(default_factory=Counter)  # By seat.
    behind: asyncio.Event = field(default_factory=asyncio.Event)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    follower: "asyncio.Task[None] | None" = None

    def since(self, seq: int) -> Reading | None:
        """None if the entries after `seq` are no longer at hand."""
        wanted = max(0, self.head - seq)
        if wanted == len(self.latest.frames):
            return self.latest
        return (
            self.latest._replace(frames=self.recent[len(self.recent) - wanted :])
            if wanted <= len(self.recent)
            else None
        )

    def stir(self) -> None:
        self.stirred.set()
        self.stirred = asyncio.Event()


class Hub:
    def __init__(self) -> None:
        self.streams, self.closing = 0, False
        self.restores = 0  # A stream that was allowed before one must not go on after it.
        self._feeds: dict[UUID, Feed] = {}
        # Those catching up have threads of their own, so that they never delay the news.
        self._live, self._backlog = (ThreadPoolExecutor(2, name) for name in ("streams", "backlog"))
        self._poller: asyncio.Task[None] | None = None

    async def stream(self, wanted: Subscription, restores: int = 0) -> AsyncGenerator[bytes]:
        if restores != self.restores:
            return
        feed, cursor = self._join(wanted), wanted.after
        try:
            while not self.closing and restores == self.restores:
                stirred = feed.stirred
                reading = feed.since(cursor) or await self._ask(
                    self._backlog, frames.read, wanted.campaign, cursor
                )
                if restores != self.restores or reading.issues.get(wanted.seat.name, 0) > wanted.issue:
                    return
                if reading.frames:
                    eyes, cursor = eyes_of(wanted.seat, reading.ended), reading.frames[-1].seq
                    yield b"".join(
                        each.face_up if eyes.sees(each.audience) else each.face_down
                        for each in reading.frames
                    )
                if cursor >= feed.head and not stirred.is_set():
                    await stirred.wait()
                    if feed.head <= cursor:
                        yield KEEP_ALIVE
        except DatabaseError:
            return  # The client resumes from its last event.
        finally:
            self._leave(wanted, feed)

    def close(self) -> None:
        self.closing = True
        for feed in self._feeds.values():
            feed.stir()

    def end_streams(self) -> None:
        """From any thread, as the database is about to be replaced."""
        self.restores += 1
        if self._poller:
            self._poller.get_loop().call_soon_threadsafe(self._drop_feeds)

    def _drop_feeds(self) -> None:
        while self._feeds:
            _, feed = self._feeds.popitem()
            feed.stir()
            if feed.follower:
                feed.follower.cancel()

    def _join(self, wanted: Subscription) -> Feed:
        if self._poller is None:
            loop = asyncio.get_running_loop()
            self._poller = loop.create_task(self._poll())
            announcements.listen(partial(self._heard, loop), elsewhere=lambda: list(self._feeds))
        if (feed := self._feeds.get(wanted.campaign)) is None:
            feed = self._feeds[wanted.campaign] = Feed(wanted.head)
            feed.follower = asyncio.create_task(self._follow(wanted.campaign, feed))
            feed.behind.set()  # The log may have grown since Django looked.
        feed.listeners[wanted.seat.name] += 1
        self.streams += 1
        return feed

    def _leave(self, wanted: Subscription, feed: Feed) -> None:
        feed.listeners -= Counter([wanted.seat.name])
        self.streams -= 1
        if not feed.listeners and feed.follower and self._feeds.get(wanted.campaign) is feed:
            feed.follower.cancel()
            del self._feeds[wanted.campaign]

    def _heard(self, loop: asyncio.AbstractEventLoop, campaign: UUID, seq: int) -> None:
        if campaign in self._feeds and not self.closing:
            loop.call_soon_threadsafe(self._grown, campaign, seq)

    def _grown(self, campaign: UUID, seq: int) -> None:
        if (feed := self._feeds.get(campaign)) and seq > feed.head:
            feed.behind.set()

    async def _follow(self, campaign: UUID, feed: Feed) -> None:
        while await feed.behind.wait():
            feed.behind.clear()
            try:
                feed.latest = reading = await self._ask(self._live, frames.read, campaign, feed.head)
            except Exception as error:  # Whatever it was, the poll will ask again.
                _log(error)
                continue
            if reading.frames:
                feed.head, feed.recent = reading.frames[-1].seq, (feed.recent + reading.frames)[-KEPT_FRAMES:]
                feed.stir()
                self._grown(campaign, reading.head)

    async def _poll(self) -> None:
        for seconds in count(POLL_SECONDS, POLL_SECONDS):
            await asyncio.sleep(POLL_SECONDS)
            for feed in self._feeds.values() if seconds % KEEP_ALIVE_SECONDS == 0 else ():
                feed.stir()
            try:
                for campaign, seq in await self._ask(self._live, frames.heads, list(self._feeds)):
                    self._grown(campaign, seq)
                seats = [
                    (campaign, seat) for campaign, feed in self._feeds.items() for seat in feed.listeners
                ]
                await self._ask(self._backlog, presence.report, seats)
            except Exception as error:
                _log(error)

    async def _ask(self, threads: ThreadPoolExecutor, query: Callable[..., T], *arguments: Any) -> T:
        def run() -> T:
            try:
                return query(*arguments)
            finally:
                close_old_connections()  # Back to the pool.

        return await asyncio.get_running_loop().run_in_executor(threads, run)


def _log(error: Exception) -> None:
    logger.error(
        "The streams could not read the log: %s", error, exc_info=not isinstance(error, DatabaseError)
    )


HUB = Hub()
