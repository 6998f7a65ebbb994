"""Many bells at once, and two of everything."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from statistics import median
from typing import Any
from uuid import uuid4

import psutil
from pydantic_core import from_json

from benchmarks import load, long_game, references
from benchmarks.rig import Row, compared, running, serving
from campaigns import submitting
from campaigns.models import Campaign, Entry, Token
from worker import tasks
from worker.embedded import working

CAMPAIGNS = 200
WORKER = ("benchmarks.references", "--quiet", "worker", "--without-gossip", "--without-mingle")


def at_once() -> Iterator[Row]:
    """From queueing the sweep, or the first insert, to the last commit. Half of each game's forces fought."""
    umpires = [long_game.create().seats.get(name="umpire") for _ in range(CAMPAIGNS)]
    ours = Campaign.objects.filter(pk__in=[umpire.campaign_id for umpire in umpires])
    groups = list(umpires[0].campaign.seats.filter(role="commander").values_list("name", flat=True))[::2]

    def everywhere(*actions: tuple[str, dict[str, Any]]) -> None:
        for umpire in umpires:
            submitting.submit_all(
                umpire, [{"id": str(uuid4()), "type": tag, "data": data} for tag, data in actions]
            )

    def inserts() -> None:
        for _ in range(CAMPAIGNS):
            references.insert.delay(umpires[0].pk)

    everywhere(("set_hour_length", {"seconds": 1}), ("start_clock", {}), ("pause_clock", {}))
    rounds = []
    with running(dict(os.environ), *WORKER) if os.environ["REDIS_URL"] else working():
        for hour in (1, 2, 3, 4):
            everywhere(
                *(("report_combat", {"battlegroup": key, "hour": hour}) for key in groups),
                ("resume_clock", {}),
            )
            time.sleep(1)
            made = Token.objects.count() + CAMPAIGNS
            bare = _seconds(inserts, lambda made=made: Token.objects.count() == made)  # type: ignore[misc]
            rounds.append((_seconds(tasks.sweep.delay, lambda: not ours.filter(hour=hour).exists()), bare))  # noqa: B023
            everywhere(("pause_clock", {}))
    bells, bare = (median(each[side] for each in rounds[1:]) for side in (0, 1))
    yield compared("200 bells due at once, ms", 1000 * bells, 1000 * bare, "at most 5")


def shared() -> Iterator[Row]:
    """Ten campaigns with one-second hours, under load through both API processes."""
    env = dict(os.environ)
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(env)) for _ in range(2)]
        workers = [stack.enter_context(running(env, *WORKER, "--hostname", name)) for name in "ab"]
        for _ in range(2):
            stack.enter_context(running(env, "celery", "-A", "worker", "--quiet", "beat"))
        time.sleep(5)
        games = [servers[0].campaign(hour_seconds=1) for _ in range(10)]
        processes = [psutil.Process(each.pid) for each in (*(server.process for server in servers), *workers)]
        before = [sum(process.cpu_times()[:2]) for process in processes]
        ports = [server.port for server in servers]
        load.drive([client for game in games for client in load.commanders(game, "actions", ports)[:2]], 10)
        used = [
            f"{sum(process.cpu_times()[:2]) - then:.1f}"
            for process, then in zip(processes, before, strict=True)
        ]
        for game in games:
            game.act("umpire", "end_campaign", {})
    keys = [game.path.rpartition("/")[2] for game in games]
    bodies = Entry.objects.filter(campaign__in=keys, type="bell_rang").values_list("campaign", "body")
    bells = Counter((key, from_json(body)["hour"]) for key, body in bodies)
    yield Row(
        "CPU seconds of two API processes; of two workers",
        f"{used[0]} and {used[1]}; {used[2]} and {used[3]}",
    )
    yield Row("Bells rung twice, with two beats", f"{bells.total() - len(bells)} of {len(bells)}", target="0")


def _seconds(start: Callable[[], object], done: Callable[[], bool]) -> float:
    began = time.perf_counter()
    start()
    while not done():
        assert time.perf_counter() < began + 60
        time.sleep(0.02)
    return time.perf_counter() - began
