"""Keeps a response open after Django has finished with it, if the route left a subscription in the scope."""

import asyncio
from contextlib import aclosing, suppress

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

        await inner(scope, receive, hold_open)
        if SUBSCRIPTION in scope:
            async with asyncio.TaskGroup() as group:
                tasks = (
                    group.create_task(_pour(scope[SUBSCRIPTION], send)),
                    group.create_task(_hung_up(receive)),
                )
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
                for task in tasks:
                    task.cancel()
        return None

    return application


async def _pour(subscription: Subscription, send: Send) -> None:
    """`send` waits while the socket's buffer is full, so nothing piles up for a slow client."""
    with suppress(TimeoutError):
        async with aclosing(HUB.stream(subscription)) as stream:
            async for chunk in stream:
                async with asyncio.timeout(STALL_SECONDS):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
        async with asyncio.timeout(STALL_SECONDS):
            await send({"type": "http.response.body"})


async def _hung_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
