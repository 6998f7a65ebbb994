"""One API process holds 1,000 streams, and goes on serving ordinary requests."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from statistics import median

import psutil

from benchmarks.rig import Row, Server

STREAMS = 1000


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


def holding(server: Server) -> Iterator[Row]:
    async def measure() -> list[Row]:
        campaign = server.campaign()
        open_streams = await listeners(
            server.port, f"{campaign.path}/stream?after=2", campaign.tokens["hall"]
        )
        waits, connections = [], 0
        for _ in range(50):
            began = time.perf_counter()
            await asyncio.to_thread(
                campaign.act, "brigade-nord", "roll_command", {"battlegroup": "brigade-nord"}
            )
            await asyncio.to_thread(campaign.get, "brigade-nord", "state")
            waits.append(time.perf_counter() - began)
            connections = max(connections, server.database_connections())
        with suppress(TimeoutError):
            async with asyncio.timeout(10):
                while any(len(each.heard_at) < 50 for each in open_streams):
                    await asyncio.sleep(0.1)
        process = psutil.Process(server.process.pid)
        return [
            Row(
                "Streams that got all 50 events",
                f"{sum(len(each.heard_at) == 50 for each in open_streams):,}",
            ),
            Row(
                "Memory with 1,000 streams",
                f"{process.memory_info().rss / 1e6:.0f} MB",
                target="under 250 MB",
            ),
            Row("Threads", str(process.num_threads())),
            Row("Most database connections", str(connections), target="16, the pool"),
            Row("An action and a state read meanwhile, median", f"{1000 * median(waits):.0f} ms"),
        ]

    yield from asyncio.run(measure())
