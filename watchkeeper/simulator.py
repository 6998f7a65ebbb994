"""A ruleset's bots play a campaign over HTTP, as any client would."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import httpx
from rich.console import Console

from rules.ruleset import Ruleset
from rules.values import Json
from watchkeeper.failure import Failure
from watchkeeper.server import READY


class HttpHall:
    """Plays every seat, and prints each event as the umpire sees it."""

    def __init__(self, http: httpx.Client, console: Console, organiser_token: str, campaign: Json) -> None:
        self._http, self._console = http, console
        created = self._call("POST", "campaigns", organiser_token, json=campaign).json()
        self.id = created["id"]
        self._tokens = {name: seat["token"] for name, seat in created["seats"].items()}
        self._umpire = next(name for name, seat in created["seats"].items() if seat["role"] == "umpire")
        self._states: dict[str, Json] = {}
        self._hour = 0
        self.told = 0

    def state(self, seat: str) -> Json:
        if seat not in self._states:  # Nobody else is playing, so it changes only when we act.
            self._states[seat] = self._as(seat, "GET", "state").json()
        return self._states[seat]

    def act(self, seat: str, action: str, data: Json, dice: Sequence[int] = ()) -> str:
        key = str(uuid4())
        self._as(seat, "POST", "actions", json={"id": key, "type": action, "data": data, "dice": dice})
        self._states.clear()
        if seat == self._umpire:
            self._tell()
        return key

    def ask(self, seat: str, question: str, data: Json) -> Json:
        answer: Json = self._as(seat, "POST", "questions", json={"type": question, "data": data}).json()
        return answer

    def export(self) -> bytes:
        return self._as(self._umpire, "GET", "export").content

    def _tell(self) -> None:
        for event in self._as(self._umpire, "GET", "events", params={"after": self.told}).json()["events"]:
            self.told = event["seq"]
            if event["hour"] == self._hour + 1:
                self._hour = event["hour"]
                self._console.rule(f"Hour {self._hour}", align="left")
            notes = [*event["rules"], *([] if event["audience"] == "everyone" else ["secret"])]
            self._console.print(f"{self.told:>5}  {event['text']}", end="")
            self._console.print(f" [{', '.join(notes)}]" if notes else "", style="dim")

    def _as(self, seat: str, method: str, route: str, **request: Any) -> httpx.Response:
        return self._call(method, f"campaigns/{self.id}/{route}", self._tokens[seat], **request)

    def _call(self, method: str, route: str, token: str, **request: Any) -> httpx.Response:
        response = self._http.request(method, route, headers={"Authorization": f"Bearer {token}"}, **request)
        if not response.is_success:
            problem = response.headers.get("content-type") == "application/problem+json"
            why = response.json()["detail"] if problem else "Is this a Watchkeeper server?"
            raise Failure(f"{response.url} answered {response.status_code}. {why}")
        return response


def simulate(console: Console, ruleset: Ruleset[Any], seed: int, url: str, organiser_token: str) -> bytes:
    """Play a whole campaign, and return its export."""
    campaign = {**ruleset.sample_campaign(), "dice_seed": f"simulation {seed}"}
    try:
        with httpx.Client(base_url=f"{url.rstrip('/').removesuffix('/api/v1')}/api/v1/", timeout=30) as http:
            hall = HttpHall(http, console, organiser_token, campaign)
            ruleset.bots(hall, Random(seed))
            export = hall.export()
    except (httpx.TransportError, httpx.InvalidURL) as error:
        raise Failure(f"Cannot reach {url}: {error}") from None
    console.print(f"\n{ruleset.title}, seed {seed}: {hall.told} events.")
    return export


@contextmanager
def throwaway_server(organiser_token: str) -> Iterator[str]:
    """A laptop server on a free port, whose data is deleted afterwards."""
    environment = {
        **os.environ,
        "DATABASE_URL": "",
        "REDIS_URL": "",
        "WATCHKEEPER_ORGANISER_TOKEN": organiser_token,
    }
    with TemporaryDirectory(prefix="watchkeeper-") as data:
        command = [sys.executable, "-P", "-m", "watchkeeper", "serve", "--port", "0", "--data", data]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                ready = next((line for line in server.stdout or () if READY in line), None)
                if ready is None:
                    raise Failure("The simulator's own server did not start.")
                yield ready.partition(READY)[2].split()[0]
            finally:
                server.terminate()
