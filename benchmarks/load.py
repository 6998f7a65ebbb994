"""Requests a second over HTTP, beside bare DRF views in the same server."""

import asyncio
import json
import os
import re
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from statistics import median
from uuid import uuid4

from benchmarks import rig
from benchmarks.rig import Row, compared, serving
from campaigns.models import Seat

CLIENTS, SECONDS, ROUNDS = 20, 2, 9
Request = Callable[[], bytes]


def request(path: str, token: str, seat: str | None = None) -> Request:
    """A GET or, for a seat, the POST of a command roll."""

    def make() -> bytes:
        body = (
            json.dumps({"id": str(uuid4()), "type": "roll_command", "data": {"battlegroup": seat}})
            if seat
            else ""
        )
        head = (
            f"{'POST' if seat else 'GET'} {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {token}\r\n"
        )
        return f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()

    return make


def drive(clients: Sequence[tuple[int, Request]], seconds: float = SECONDS) -> list[list[float]]:
    """Each client sends its next request as soon as it has an answer. Returns how long each waited."""

    async def client(port: int, make: Request, until: float) -> list[float]:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        waits = []
        while (began := time.perf_counter()) < until:
            writer.write(make())
            await reader.readexactly(_length(await reader.readuntil(b"\r\n\r\n")))
            waits.append(time.perf_counter() - began)
        writer.close()
        return waits

    async def together() -> list[list[float]]:
        until = time.perf_counter() + seconds
        return await asyncio.gather(*(client(port, make, until) for port, make in clients))

    return asyncio.run(together())


def waits_for(
    port: int, before: Callable[[], object], requests: Sequence[Request], rounds: int
) -> list[list[float]]:
    """How long each took, one at a time and each just after `before`."""
    waits: list[list[float]] = [[] for _ in requests]
    with socket.create_connection(("127.0.0.1", port)) as link, link.makefile("rb") as answers:
        for _ in range(rounds):
            for make, own in zip(requests, waits, strict=True):
                before()
                sent, began = make(), time.perf_counter()
                link.sendall(sent)
                answers.read(_length(b"".join(iter(answers.readline, b"\r\n"))))
                own.append(time.perf_counter() - began)
    return waits


def _length(head: bytes) -> int:
    length = re.search(rb"content-length: (\d+)", head)
    if not (length and head.startswith(b"HTTP/1.1 20")):
        raise RuntimeError(head)
    return int(length[1])


def rate(clients: Sequence[tuple[int, Request]]) -> float:
    return sum(len(waits) / sum(waits) for waits in drive(clients))


def commanders(campaign: rig.Campaign, route: str, ports: Sequence[int]) -> list[tuple[int, Request]]:
    seats = zip(range(CLIENTS), cycle(ports), cycle(campaign.get("hall", "state")["game"]["battlegroups"]))
    return [
        (
            port,
            request(f"{campaign.path}/{route}", campaign.tokens[seat], seat if route == "actions" else None),
        )
        for _, port, seat in seats
    ]


def rates() -> Iterator[Row]:
    with serving(dict(os.environ), "benchmarks.references", "serve", "--no-ticks") as server:
        busy, quiet, port = server.campaign(), server.campaign(), server.port
        key = busy.path.rpartition("/")[2]
        seat = Seat.objects.filter(campaign__pk=key).values_list("id", flat=True)[0]
        for measure, route, bare, target in (
            ("State reads a second", "state", request(f"/bare/{key}", ""), "at least 0.7"),
            (
                "Actions a second, in one campaign",
                "actions",
                request(f"/bare/{seat}", "", "x"),
                "at least 0.8",
            ),
        ):
            ours = commanders(busy, route, [port])
            drive(ours, 0.5)
            rounds = [(rate(ours), rate([(port, bare)] * CLIENTS)) for _ in range(ROUNDS)]
            yield compared(
                measure, median(each for each, _ in rounds), median(each for _, each in rounds), target
            )
        *others, aside = drive([*ours, commanders(quiet, "actions", [port])[0]])
        in_busy = median(wait for waits in others for wait in waits)
        yield compared(
            "An action in a quiet campaign, against one in the busy one beside it, ms",
            1000 * median(aside),
            1000 * in_busy,
            "",
        )
