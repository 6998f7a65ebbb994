"""Keeps a response open after Django has finished with it, if the route left a subscription in the scope."""

import asyncio
from contextlib import aclosing
from time import monotonic

from api.streaming.hub import HUB, Subscription
from api.uploads import Application, Message, Receive, Send

SUBSCRIPTION = "watchkeeper.subscription"
STALL_SECONDS = 20  # A client that takes nothing for this long is dropped.


def with_streams(inner: Application) -> Application:
    async def application(scope: Message, receive: Receive, send: Send) -> None:
        if not scope["path"].endswith("/stream"):
            return await inner(scope, receive, send)

        async def hold_open(message: Message) -> None:
            if SUBSCRIPTION in scope and message["type"] == "http.response.start":
                message["headers"] = [pair for pair in message["headers"] if pair[0] != b"content-length"]
            elif SUBSCRIPTION in scope:
                message["more_body"] = True
            await send(message)

        restores = HUB.restores
        await inner(scope, receive, hold_open)
        if SUBSCRIPTION in scope:
            async with asyncio.TaskGroup() as group:
                tap = Tap(send)
                work = (tap.pour(scope[SUBSCRIPTION], restores), tap.stalled(), _hung_up(receive))
                tasks = [group.create_task(each) for each in work]
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                for task in tasks:
                    task.cancel()
        return None

    return application


class Tap:
    """`send` waits while the socket's buffer is full, so nothing piles up for a slow client."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._sending_since: float | None = None

    async def pour(self, subscription: Subscription, restores: int) -> None:
        async with aclosing(HUB.stream(subscription, restores)) as stream:
            async for chunk in stream:
                self._sending_since = monotonic()
                await self._send({"type": "http.response.body", "body": chunk, "more_body": True})
                self._sending_since = None
        self._sending_since = monotonic()
        await self._send({"type": "http.response.body"})

    async def stalled(self) -> None:
        """A timeout around each send would cost as much as the send."""
        waited = 0.0
        while waited < STALL_SECONDS:
            await asyncio.sleep(STALL_SECONDS - waited)
            waited = monotonic() - self._sending_since if self._sending_since else 0


async def _hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
