"""Ways to play a campaign in a test: in memory, over HTTP, and against real processes."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

from rules.registry import installed
from rules.testing.random_play import playing_umpires as umpires_of

ORGANISER = "organiser-token-for-tests"
CHECKOUT = Path(__file__).parents[2]


def new_campaign(ruleset="arctic-strike", dice_seed="test", seats=None, **scenario):
    """The body that creates a ruleset's sample, with parts of its scenario replaced."""
    body = installed()[ruleset].sample_campaign()
    body["scenario"].update(scenario)
    return {**body, "dice_seed": dice_seed, "seats": seats or {}}


def playing_umpires(ruleset="arctic-strike"):
    return umpires_of(installed()[ruleset])


def at_once(*calls):
    """Run the calls in threads that start together, and return their results in order."""
    from django.db import connections

    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def eventually(condition, seconds=60):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
