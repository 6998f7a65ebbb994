"""One API process holds 1,000 streams, and goes on serving ordinary requests."""

import asyncio
import gc
import os
import time
from collections.abc import Callable, Iterator
from statistics import median, quantiles

import psutil
from redis import Redis

from benchmarks.references import CHANNEL
from benchmarks.rig import Row, compared, serving

STREAMS, EVENTS = 1000, 300


class Listener(asyncio.Protocol):
    """As little work as a client can do, since it shares the machine with the server."""

    def __init__(self, request: bytes) -> None:
        self.request, self.heard_at, self.opened = request, list[float](), asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        transport.write(self.request)

    def data_received(self, data: bytes) -> None:
        self.opened.set()
        self.heard_at += [time.perf_counter()] * data.count(b"\ndata: ")


async def listeners(port: int, path: str, token: str) -> list[Listener]:
    request = f"GET {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
    loop, opened = asyncio.get_running_loop(), []
    for _ in range(STREAMS):
        _, listener = await loop.create_connection(lambda: Listener(request), "127.0.0.1", port)
        await listener.opened.wait()
        opened.append(listener)
    return opened


async def delays(
    streams: list[Listener], cause: Callable[[], object], meanwhile: Callable[[], object]
) -> list[float]:
    """From just before each event is caused to its arrival at each stream, in ms. Every one must arrive."""
    found = []
    gc.freeze()  # Or this process's own collections would count as the server's delay.
    for number in range(EVENTS):
        began = time.perf_counter()
        await asyncio.to_thread(cause)
        async with asyncio.timeout(30):
            while any(len(each.heard_at) <= number for each in streams):
                await asyncio.sleep(0.02)
        found += [1000 * (each.heard_at[number] - began) for each in streams]
        await asyncio.to_thread(meanwhile)
    return found


def holding(redis_url: str) -> Iterator[Row]:
    """Our delay includes taking and committing the action. The relay's is only a publish."""
    reads, connections = list[float](), list[int]()

    async def measure() -> list[Row]:
        with serving(dict(os.environ)) as server:
            campaign = server.campaign()

            def read() -> None:
                began = time.perf_counter()
                campaign.get("brigade-nord", "state")
                reads.append(1000 * (time.perf_counter() - began))
                connections.append(server.database_connections())

            streams = await listeners(server.port, f"{campaign.path}/stream?after=2", campaign.tokens["hall"])
            roll = ("brigade-nord", "roll_command", {"battlegroup": "brigade-nord"})
            ours = quantiles(await delays(streams, lambda: campaign.act(*roll), read), n=100)[-1]
            memory, event = (
                psutil.Process(server.process.pid).memory_info().rss,
                str(campaign.act(*roll)["events"][0]),
            )
        rows = [
            Row("Memory with 1,000 streams, MB", f"{memory / 1e6:.0f}", target="under 250"),
            Row("Database connections meanwhile", str(max(connections)), target="at most 16"),
            Row("A state read meanwhile, ms", f"{median(reads):.0f}"),
        ]
        if redis_url:
            with serving(dict(os.environ), "benchmarks.references", "relay", redis_url) as relay:
                streams, redis = await listeners(relay.port, "/stream", ""), Redis.from_url(redis_url)
                bare = quantiles(
                    await delays(streams, lambda: redis.publish(CHANNEL, event), lambda: None), n=100
                )[-1]
            rows.append(compared("An event reaching 1,000 streams, p99 ms", ours, bare, "at most 3"))
        return rows

    yield from asyncio.run(measure())
