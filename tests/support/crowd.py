"""Twenty clients who play on through anything, and what must be true afterwards."""

import io
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from threading import Event, Thread
from uuid import uuid4

import httpx

from rules.engine.log.chain import GENESIS, link
from rules.engine.log.verification import Verifier
from tests.support import eventually
from tests.support.remote import Campaign, bearer

TICKS = {"logistics_resolved", "air_hour_ended"}


class Crowd:
    def __init__(self, deployment, **setup):
        self.url, self.campaign = (
            deployment.url,
            Campaign(deployment.http, **{"hour_seconds": 1, **setup}).start(),
        )
        self.receipts, self.answers, self.log, self.over = [], Counter(), [], Event()
        seats = islice(cycle(self.campaign.view()["battlegroups"]), 20)
        self.players = [Thread(target=self._play, args=pair, daemon=True) for pair in enumerate(seats)]

    def __enter__(self):
        for player in self.players:
            player.start()
        self.goes_on()
        return self

    def __exit__(self, failure, *_):
        self.over.set()
        if failure is None:
            for player in self.players:
                player.join()
            self.check()
            assert (
                Verifier(self.campaign.get("umpire", "export").text.splitlines, io.BytesIO()).verify().entries
            )
            assert self.answers.keys() <= {(201, False), (503, True)}

    def acts(self):
        before = len(self.receipts)
        eventually(lambda: len(self.receipts) > before + 5, seconds=120)

    def meets(self, status):
        before = self.answers[status, True]
        eventually(lambda: self.answers[status, True] > before, seconds=120)

    def goes_on(self):
        """With no help from anyone, actions are taken and bells ring."""
        self.acts()
        hour = eventually(self.clock)["hour"]
        eventually(lambda: (self.clock() or {"hour": 0})["hour"] > hour, seconds=120)
        self.check()

    def clock(self):
        with suppress(httpx.TransportError):
            return self.campaign.get("hall", "state").json().get("clock")

    def check(self):
        receipts = list(self.receipts)
        eventually(self._read_on)
        times = Counter(event["action"] for event in self.log if event["input"])
        assert max(times.values()) == 1
        for receipt in receipts:
            assert times[receipt["id"]] == 1
            assert self.log[receipt["checkpoint"]["seq"] - 1]["hash"] == receipt["checkpoint"]["hash"]
        bells = [event["hour"] for event in self.log if event["type"] == "bell_rang"]
        assert bells == list(range(1, len(bells) + 1))
        for tick in TICKS:
            assert [event["hour"] for event in self.log if event["type"] == tick] == bells

    def _read_on(self):
        """Whether it has reached the end. Naming the last hash shows that nothing read before has changed."""
        with suppress(httpx.TransportError):
            previous = self.log[-1]["hash"] if self.log else GENESIS
            response = self.campaign.get("umpire", "events", after=len(self.log), hash=previous)
            assert response.status_code in (200, 503)
            for event in response.json().get("events", ()):
                previous = link(previous, len(self.log) + 1, event["audience"] == "everyone", event["digest"])
                assert event["hash"] == previous
                self.log.append(event)
            return response.is_success and response.json()["next"] is None

    def _play(self, number, seat):
        random, headers = Random(number), bearer(self.campaign.seats[seat]["token"])
        with httpx.Client(headers=headers, timeout=60, trust_env=False) as http:
            action = None
            while not self.over.is_set():
                action = action or {"id": str(uuid4()), "type": "roll_command", "data": {"battlegroup": seat}}
                with suppress(httpx.TransportError):
                    response = http.post(
                        f"{self.url}/api/v1/campaigns/{self.campaign.id}/actions", json=action
                    )
                    self.answers[response.status_code, "Retry-After" in response.headers] += 1
                    if response.status_code == 201:
                        self.receipts.append(response.json())
                        action = None
                time.sleep(
                    -time.monotonic() % 0.5 + random.random() / 50
                )  # At once, so that they share commits.
