"""Real servers on loopback for the benchmarks to measure."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psutil
import psycopg

from rules import registry

ORGANISER = "organiser-token-for-benchmarks"


class Row(NamedTuple):
    measure: str
    ours: str
    reference: str = ""
    ratio: str = ""
    target: str = ""


def compared(measure: str, ours: float, reference: float, target: str) -> Row:
    figures = (f"{value:,.0f}" if value >= 100 else f"{value:.1f}" for value in (ours, reference))
    return Row(measure, next(figures), next(figures), f"{ours / reference:.2f}", target)


def best_of(rounds: int, *works: Callable[[], object]) -> list[float]:
    """The least seconds that each takes, run by turns."""
    timings = [[timeit(work, "import gc; gc.enable()", number=1) for work in works] for _ in range(rounds)]
    return [min(column) for column in zip(*timings, strict=True)]


@contextmanager
def installation(store: str) -> Iterator[dict[str, str]]:
    """The environment of an empty installation, which is deleted afterwards."""
    with TemporaryDirectory(prefix="watchkeeper-bench-") as data, ExitStack() as stack:
        env = {
            **os.environ,
            "WATCHKEEPER_DATA": data,
            "WATCHKEEPER_ORGANISER_TOKEN": ORGANISER,
            "PYTHONWARNINGS": "ignore",
        }
        if store == "sqlite":
            yield {**env, "DATABASE_URL": "", "REDIS_URL": ""}
            return
        admin = stack.enter_context(psycopg.connect(env["DATABASE_URL"], autocommit=True))
        name = f"bench_{uuid4().hex}"
        admin.execute(f"CREATE DATABASE {name}")
        stack.callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
        yield {**env, "DATABASE_URL": urlsplit(env["DATABASE_URL"])._replace(path=f"/{name}").geturl()}


@contextmanager
def running(env: dict[str, str], *command: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([sys.executable, "-m", *command], env=env, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@dataclass
class Campaign:
    http: httpx.Client
    path: str
    tokens: dict[str, str]

    def get(self, seat: str, route: str) -> Any:
        return (
            self.http.get(f"{self.path}/{route}", headers=bearer(self.tokens[seat])).raise_for_status().json()
        )

    def act(self, seat: str, action: str, data: dict[str, Any]) -> Any:
        body = {"id": str(uuid4()), "type": action, "data": data}
        return (
            self.http.post(f"{self.path}/actions", json=body, headers=bearer(self.tokens[seat]))
            .raise_for_status()
            .json()
        )


@dataclass
class Server:
    env: dict[str, str]
    process: subprocess.Popen[bytes]
    port: int
    http: httpx.Client

    def campaign(self, ruleset: str = "arctic-strike", **scenario: Any) -> Campaign:
        """Its sample, started."""
        body = registry.named(ruleset).sample_campaign()
        body["scenario"].update(scenario)
        made = (
            self.http.post("/api/v1/campaigns", json=body, headers=bearer(ORGANISER))
            .raise_for_status()
            .json()
        )
        tokens = {name: seat["token"] for name, seat in made["seats"].items()}
        campaign = Campaign(self.http, f"/api/v1/campaigns/{made['id']}", tokens)
        campaign.act("umpire", "start_clock", {})
        return campaign

    def database_connections(self) -> int:
        if not self.env["DATABASE_URL"]:
            files = psutil.Process(self.process.pid).open_files()
            return sum(Path(file.path).suffix == ".sqlite3" for file in files)
        with psycopg.connect(self.env["DATABASE_URL"]) as connection:
            return (
                len(
                    connection.execute(
                        "SELECT FROM pg_stat_activity WHERE datname = current_database()"
                    ).fetchall()
                )
                - 1
            )


@contextmanager
def serving(env: dict[str, str], *command: str) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        running(env, *(command or ("watchkeeper", "serve", "--no-ticks")), "--port", str(port)) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as http,
    ):
        while process.poll() is None:
            with suppress(httpx.TransportError):
                http.get("/api/v1/health")
                break
            time.sleep(0.1)
        yield Server(env, process, port, http)


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
