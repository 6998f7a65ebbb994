"""Takes a request's whole body before Django sees it.

An oversized body is refused unread, and a phone that stalls half-way holds no worker thread.
"""

import re
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


OVER_LIMIT = "watchkeeper.over_limit"  # In the scope of a request whose body was left unread.
# Nothing here goes by a stated charset, and Django fails on an odd one before it can answer.
NEEDLESS_PARAMETER = re.compile(rb";(?!\s*boundary=)[^;]*", re.IGNORECASE)


def whole_bodies(inner: Application, limit_for: Callable[[Message], int]) -> Application:
    async def application(scope: Message, receive: Receive, send: Send) -> None:
        limit, body, more = limit_for(scope), bytearray(), True
        over = int(dict(scope["headers"]).get(b"content-length", 0)) > limit
        while more and not over:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more, over = message.get("more_body", False), len(body) > limit
        if over:
            scope[OVER_LIMIT] = limit
            body.clear()

        async def replay() -> Message:
            return {"type": "http.request", "body": bytes(body)}

        # Django reads no more than the stated length, and a chunked request states none.
        others = [
            (name, NEEDLESS_PARAMETER.sub(b"", value) if name == b"content-type" else value)
            for name, value in scope["headers"]
            if name != b"content-length"
        ]
        scope["headers"] = [*others, (b"content-length", b"%d" % len(body))]
        return await inner(scope, replay, send)

    return application
