"""The bare things that Watchkeeper is measured against, on its own server, settings and database.

`python -m benchmarks.references serve|worker ...` takes the arguments of `watchkeeper` or `celery`.
"""

import asyncio
import sys
from importlib import import_module
from typing import Any
from uuid import uuid4

import django
from django.urls import include, path
from redis.asyncio import Redis
from rest_framework.request import Request

from worker.celery import app

CHANNEL = "watchkeeper-benchmark"


@app.task(name="insert")
def insert(seat: int) -> None:
    from campaigns.models import Token

    Token.objects.create(digest=uuid4().hex, seat_id=seat)


def add_bare_views() -> None:
    from rest_framework.response import Response
    from rest_framework.views import APIView

    from campaigns.models import Campaign
    from watchkeeper.urls import urlpatterns

    class Bare(APIView):
        def get(self, request: Request, key: str) -> Response:
            campaign = Campaign.objects.get(pk=key)
            return Response({"name": campaign.name, "seq": campaign.seq})

        def post(self, request: Request, key: str) -> Response:
            insert.run(int(key))
            return Response(request.data, 201)

    urlpatterns.insert(0, path("bare/", include([path("<str:key>", Bare.as_view())])))


class Relay:
    """From Redis to every open stream, with no seats and no database."""

    def __init__(self) -> None:
        self.queues: list[asyncio.Queue[bytes]] = []
        self.listening: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.listening = self.listening or asyncio.create_task(self._listen())
        await send(
            {
                "type": "http.response.start",
                "status": 200,
                "headers": [(b"content-type", b"text/event-stream")],
            }
        )
        if scope["path"] == "/stream":
            self.queues.append(queue := asyncio.Queue[bytes]())
            while True:
                await send({"type": "http.response.body", "body": await queue.get(), "more_body": True})
        await send({"type": "http.response.body"})

    async def _listen(self) -> None:
        news = Redis.from_url(sys.argv[2]).pubsub(ignore_subscribe_messages=True)
        await news.subscribe(CHANNEL)
        async for message in news.listen():
            for queue in self.queues:
                queue.put_nowait(b"id: 1\ndata: " + message["data"] + b"\n\n")


if __name__ == "__main__":
    if sys.argv[1] == "relay":
        import uvicorn

        uvicorn.run(Relay(), port=int(sys.argv[-1]), lifespan="off", log_level="error", backlog=2048)
    elif "worker" in sys.argv:
        app.start(sys.argv[1:])
    else:
        django.setup()
        add_bare_views()
        import_module("watchkeeper.cli").app()
