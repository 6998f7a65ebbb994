"""Takes a request's whole body before Django sees it.

An oversized body is refused unread, and a phone that stalls half-way holds no worker thread.
"""

from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from api.problems import CONTENT_TYPE, ProblemError, too_large

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


def whole_bodies(inner: Application, limit_for: Callable[[str], int]) -> Application:
    async def application(scope: Message, receive: Receive, send: Send) -> None:
        limit, headers = limit_for(scope["path"]), dict(scope["headers"])
        if int(headers.get(b"content-length", 0)) > limit:
            return await send_problem(send, too_large(limit))
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limit:
                return await send_problem(send, too_large(limit))

        async def replay() -> Message:
            return {"type": "http.request", "body": bytes(body)}

        # Django reads no more than the stated length, and a chunked request states none.
        others = [pair for pair in scope["headers"] if pair[0] != b"content-length"]
        scope["headers"] = [*others, (b"content-length", b"%d" % len(body))]
        return await inner(scope, replay, send)

    return application


async def send_problem(send: Send, error: ProblemError) -> None:
    body = error.response().content
    headers = {"Content-Type": CONTENT_TYPE, "Content-Length": str(len(body)), **error.headers}
    encoded = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": error.problem.status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})
