"""A campaign's writers take its lock one at a time, so most of them wait here, holding no thread.

Otherwise one busy campaign would fill the thread pool and hold up every other. Each sender queues by itself
first, so one that floods has no more places in the campaign's queue than any other.
"""

import asyncio
from collections.abc import Hashable
from weakref import WeakValueDictionary

from api.uploads import Application, Message, Receive, Send

OF_A_SENDER = 2  # One being committed, and one getting ready.


def queueing_writers(inner: Application, of_a_campaign: int) -> Application:
    queues: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    async def application(scope: Message, receive: Receive, send: Send) -> None:
        campaign, writes, _ = scope["path"].lower().partition("/actions")
        if not writes:
            return await inner(scope, receive, send)
        answer: list[Message] = []

        async def hold(message: Message) -> None:  # A phone that is slow to read keeps nobody waiting.
            answer.append(message)

        sender = tuple(
            value for name, value in scope["headers"] if name in (b"authorization", b"watchkeeper-seat")
        )
        own = queues.setdefault((campaign, sender), asyncio.Semaphore(OF_A_SENDER))
        shared = queues.setdefault(campaign, asyncio.Semaphore(of_a_campaign))
        async with own, shared:
            await inner(scope, receive, hold)
        for message in answer:
            await send(message)
        return None

    return application
