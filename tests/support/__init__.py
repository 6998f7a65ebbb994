"""Ways to play a campaign in a test: in memory, over HTTP, and against real processes."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Barrier

from rules.registry import installed

ORGANISER = "organiser-token-for-tests"
CHECKOUT = Path(__file__).parents[2]


class Time:
    def __init__(self):
        self.start = self.now = datetime(2026, 5, 9, 10, 17, tzinfo=UTC)

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def after(self, seconds):
        """That long after the start, as the API writes it."""
        return (self.start + timedelta(seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


def new_campaign(ruleset="arctic-strike", dice_seed="test", seats=None, **scenario):
    """The body that creates a ruleset's sample, with parts of its scenario replaced."""
    body = installed()[ruleset].sample_campaign()
    body["scenario"].update(scenario)
    return {**body, "dice_seed": dice_seed, "seats": seats or {}}


def playing_umpires(ruleset="arctic-strike"):
    """An umpire for each side."""
    rules = installed()[ruleset]
    sides = {seat.side for seat in rules.seats(rules.opening(rules.sample)) if seat.side}
    return {f"{side}-umpire": {"role": "umpire", "side": side} for side in sorted(sides)}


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
