"""Watchkeeper as real processes on loopback: a laptop, or the very commands of docker-compose.yml."""

import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psutil
import psycopg
import yaml

from tests.support import CHECKOUT, ORGANISER, eventually
from tests.support.forked import Forked

COMPOSE = yaml.safe_load((CHECKOUT / "docker-compose.yml").read_text())["services"]
PROGRAMS = Path(sys.executable).parent
UV = PROGRAMS / "uv"
POSTGRES_PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def succeeds(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def refusal(result):
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    return line


def has_ended(process):
    """An orphan stays a zombie where nothing reaps it."""
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    return True


def cut_power(process):
    """To it and to all that it has started. It is stopped first, so that it starts no more."""
    try:
        with suppress(psutil.NoSuchProcess):
            if process.poll() is None:
                (parent := psutil.Process(process.pid)).suspend()
                eventually(lambda: parent.status() in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE))
                while alive := [each for each in parent.children(recursive=True) if not has_ended(each)]:
                    for child in alive:
                        with suppress(psutil.NoSuchProcess):
                            child.kill()
                    eventually(lambda: all(map(has_ended, alive)))
    finally:
        process.kill()
        process.wait()


class Deployment:
    def __init__(self, kind, folder, forks=False):
        self.kind, self.folder, self.port = kind, folder, free_port()
        self.programs, self.forks = PROGRAMS, forks and kind == "laptop"
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=f"{self.url}/api/v1/", timeout=60, trust_env=False)
        self.running = {}
        ours = (
            "DATABASE_URL",
            "REDIS_URL",
            "DJANGO_SETTINGS_MODULE",
            "PYTHONPATH",
            "PYTHONDONTWRITEBYTECODE",
        )
        self.env = {name: value for name, value in os.environ.items() if name not in ours}
        self.env |= {"WATCHKEEPER_ORGANISER_TOKEN": ORGANISER, "WATCHKEEPER_DATA": str(folder / "data")}

    def __enter__(self):
        if self.kind == "server":
            self.database = f"test_{uuid4().hex}"
            self._administer(f"CREATE DATABASE {self.database}")
            url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{self.database}")
            self.env |= {"DATABASE_URL": url.geturl(), "REDIS_URL": os.environ["REDIS_URL"]}
        return self

    def __exit__(self, *_):
        self.kill()
        self.http.close()
        if self.kind == "server":
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def start(self, *serve_options):
        self._speak(dict(pairwise(serve_options)).get("--tls-cert"))
        if self.kind == "laptop":
            self.spawn("api", ["watchkeeper", "serve", "--port", str(self.port), *serve_options])
        else:
            self.spawn("api", [*self.on_loopback(COMPOSE["api"]["command"]), *serve_options])
        eventually(self.health)
        if self.kind == "server":
            for service in ("worker", "beat"):
                self.spawn(service, COMPOSE[service]["command"])
        return self

    def _speak(self, certificate):
        """HTTPS to a server with that certificate, or else HTTP. A change makes a new `http`."""
        if certificate or self.url.startswith("https:"):
            trusted = ssl.create_default_context(cafile=self.folder / certificate) if certificate else True
            self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.port}"
            self.http.close()
            self.http = httpx.Client(
                base_url=f"{self.url}/api/v1/", timeout=60, trust_env=False, verify=trusted
            )

    def on_loopback(self, command):
        """A container's command, with only its addresses changed."""
        local = {"0.0.0.0": "127.0.0.1", "8000": str(self.port)}
        return [self.url if word.startswith("http://") else local.get(word, word) for word in command]

    def spawn(self, name, command):
        log = self.folder / f"{name}.log"
        self.running[name] = self._launch(command, self.env, log, log)

    def run(self, *command, **env):
        with tempfile.TemporaryDirectory() as folder:
            outputs = Path(folder, "out"), Path(folder, "err")
            process = self._launch(command, self.env | env, *outputs)
            try:
                return subprocess.CompletedProcess(command, process.wait(300), *map(Path.read_text, outputs))
            finally:
                process.kill()

    def output(self, name="api"):
        return (self.folder / f"{name}.log").read_text()

    def health(self):
        assert self.running["api"].poll() is None, self.output()
        try:
            return self.http.get("health").json()
        except httpx.TransportError:
            return None

    def interrupt(self, name="api", by=signal.SIGINT):
        process = self.running[name]
        process.send_signal(by)
        return process.wait(30)

    def kill(self):
        for process in self.running.values():
            cut_power(process)

    def _launch(self, command, env, stdout, stderr):
        program, *arguments = map(str, command)
        as_installed = self.programs == PROGRAMS and "PYTHONPATH" not in env
        with stdout.open("a") as out, stderr.open("a") as err:
            if program == "watchkeeper" and self.forks and as_installed:
                return Forked(arguments, env, self.folder, stdout, stderr)
            return subprocess.Popen(
                [self.programs / program, *arguments], env=env, cwd=self.folder, stdout=out, stderr=err
            )

    def _administer(self, statement):
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
            connection.execute(statement)


class OwnRedis:
    """One that a test may kill."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(lambda: listening(self.port))
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class OwnPostgres:
    """A cluster that a test may kill."""

    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="watchkeeper-postgres-")), free_port()
        self.url = f"postgresql://watchkeeper@127.0.0.1:{self.port}/postgres"
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        assert (
            self._run(
                "initdb", "--username", "watchkeeper", "--auth", "trust", "--encoding", "UTF8", "--no-sync"
            ).wait()
            == 0
        )

    def start(self):
        self.process = self._run("postgres", "-h", "127.0.0.1", "-p", str(self.port), "-k", str(self.folder))
        eventually(self._answers)
        return self

    def kill(self):
        cut_power(self.process)

    def remove(self):
        self.kill()
        shutil.rmtree(self.folder)

    def _answers(self):
        if self.process.poll() is not None:  # The dead one's memory was still in use.
            self.process = self._run(*self.process.args[:1], *self.process.args[3:])
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True

    def _run(self, program, *arguments):
        command = [POSTGRES_PROGRAMS / program, "-D", self.folder, *arguments]
        return subprocess.Popen(
            command, user=self.user, cwd="/", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
