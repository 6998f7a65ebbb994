"""Whether slow work holds up the taps beside it."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median, quantiles
from threading import Event

import httpx

from benchmarks import long_game, rig
from benchmarks.load import request, waits_for
from benchmarks.rig import Row, bearer, best_of, compared, serving
from benchmarks.scaling import seated
from campaigns import entries
from campaigns.models import Campaign
from rules.engine.log.replay import replay

TAPPER, BETWEEN_TAPS, READERS, SECONDS = "brigade-nord", 0.02, 10, 30


def _taps_during(work: Callable[[], object], port: int, *games: rig.Campaign) -> tuple[float, list[float]]:
    """How long it took, and how long each tap waited meanwhile, in those games by turns."""
    taps, waits = [request(f"{game.path}/actions", game.tokens[TAPPER], TAPPER) for game in games], []
    with ThreadPoolExecutor(1) as pool:
        timed = pool.submit(best_of, 1, work)
        while not timed.done():
            waits += [1000 * each for (each,) in waits_for(port, partial(time.sleep, BETWEEN_TAPS), taps, 1)]
        return timed.result()[0], waits


def rulings(campaign: Campaign) -> Iterator[Row]:
    """It changes the campaign."""
    (one_replay,) = best_of(
        3, lambda: replay(campaign.ruleset, entries.rows(campaign, 1, campaign.seq), overlay={})
    )
    with serving(dict(os.environ)) as server:
        game, other = seated(server, campaign), server.campaign()
        usual = median(_taps_during(partial(time.sleep, 2), server.port, game, other)[1])
        first = campaign.entries.filter(type="command_rolled").order_by("seq")[1].action
        loss = {"type": "report_losses", "data": {"battlegroup": TAPPER, "vehicles": 1}, "before": first}
        for what, orders in (("dies out", {"void": [first]}), ("lasts to the present", {"insert": [loss]})):
            ruling = partial(game.act, "umpire", "issue_ruling", {"reason": "Test", **orders})
            took, waits = _taps_during(ruling, server.port, game, other)
            measure = f"A ruling back over {campaign.seq:,} entries whose effect {what}, ms"
            yield compared(measure, 1000 * took, 1000 * one_replay, "at most 3")
            yield compared(
                f"… the slowest of {len(waits)} actions meanwhile, ms", max(waits), usual, "at most 20"
            )


def heavy_reads() -> Iterator[Row]:
    campaign = long_game.build(20_000)
    first = campaign.entries.filter(type="combat_reported").order_by("seq")[0].action
    with serving(dict(os.environ)) as server:
        game, done = seated(server, campaign), Event()
        reads = (
            ("GET", f"explain?path=battlegroups.{TAPPER}.loris", None),
            ("POST", "rulings/preview", {"void": [first]}),
            ("GET", "export", None),
        )

        def loop(reader: int) -> list[int]:
            """A reader that is turned away waits as long as it is told to."""
            (method, route, body), statuses = reads[reader % len(reads)], []
            with httpx.Client(base_url=server.http.base_url, timeout=600, trust_env=False) as http:
                while not done.is_set():
                    headers = bearer(game.tokens["umpire"]) | {"Accept-Encoding": "identity"}
                    with http.stream(method, f"{game.path}/{route}", json=body, headers=headers) as answer:
                        for _ in answer.iter_raw():
                            pass
                    statuses.append(answer.status_code)
                    done.wait(float(answer.headers.get("Retry-After", 0)))
            return statuses

        def p99() -> float:
            _taps_during(partial(time.sleep, 5), server.port, game)  # While each route is first loaded.
            return quantiles(_taps_during(partial(time.sleep, SECONDS), server.port, game)[1], n=100)[-1]

        idle = p99()
        with ThreadPoolExecutor(READERS) as pool:
            readers = pool.map(loop, range(READERS))
            try:
                crowded = p99()
            finally:
                done.set()
            statuses = [status for each in readers for status in each]
    yield compared(
        f"p99 of actions while {READERS} clients loop on heavy reads, ms", crowded, idle, "at most 5"
    )
    yield Row("… reads answered, and turned away", f"{statuses.count(200)}, {statuses.count(503)}")
