"""Twenty clients play while things go wrong. `--kills 1000` makes the long run."""

import os
import re
import shutil
import signal
import sys
import time
from contextlib import ExitStack
from random import Random

import psutil
import pytest
import redis

from tests.support import CHECKOUT, ORGANISER, eventually
from tests.support.crowd import Crowd
from tests.support.processes import COMPOSE, POSTGRES_PROGRAMS, Deployment, OwnPostgres, OwnRedis
from tests.support.remote import Campaign

PARTS = ("api", "worker", "beat", "redis", "postgres")


def assert_no_secret_logged(deployment, crowd):
    logs = "".join(file.read_text() for file in deployment.folder.glob("*.log"))
    seats = crowd.campaign.seats.values()
    assert [
        secret
        for secret in (ORGANISER, *(s[k] for s in seats for k in ("token", "join_code")))
        if secret in logs
    ] == []
    assert not re.search("[0-9a-f]{64}", logs)


@pytest.fixture
def servers(tmp_path, monkeypatch):
    if not (os.environ.get("DATABASE_URL") and POSTGRES_PROGRAMS and shutil.which("redis-server")):
        pytest.skip("needs DATABASE_URL, and Debian's PostgreSQL and Redis programs")
    stores = {"postgres": OwnPostgres().start(), "redis": OwnRedis(tmp_path).start()}
    monkeypatch.setenv("DATABASE_URL", stores["postgres"].url)
    monkeypatch.setenv("REDIS_URL", stores["redis"].url)
    with ExitStack() as stack:
        stack.callback(stores["postgres"].remove)
        stack.callback(stores["redis"].kill)
        yield stack.enter_context(Deployment("server", tmp_path)).start(), stores


def test_each_part_of_a_server_is_killed_in_turn(servers, request):
    (deployment, stores), random = servers, Random(1)
    kills = request.config.getoption("--kills")
    with Crowd(deployment) as crowd:
        for kill in range(kills - kills // 4 - 1):
            part = PARTS[kill % len(PARTS)]
            time.sleep(random.random())
            if part in stores:
                stores[part].kill()
                if part == "postgres":
                    deployment.http.get(f"{deployment.url}/join/{crowd.campaign.seats['hall']['join_code']}")
                crowd.acts() if part == "redis" else crowd.meets(503)
                stores[part].start()
            else:
                deployment.running[part].kill()
                deployment.running[part].wait()
                deployment.spawn(part, deployment.on_loopback(COMPOSE[part]["command"]))
            crowd.goes_on()
        redis.Redis.from_url(stores["redis"].url).flushall()
        crowd.goes_on()
    assert_no_secret_logged(deployment, crowd)


def test_a_laptop_is_killed(laptop, request):
    random = Random(2)
    with Crowd(laptop.start()) as crowd:
        for _ in range(request.config.getoption("--kills") // 4 + 1):
            time.sleep(random.random())
            laptop.kill()
            laptop.start()
            crowd.goes_on()


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
def test_a_laptops_disk_fills(laptop):
    """No file may grow, or be written beyond its first byte."""
    with Crowd(laptop.start()) as crowd:
        server = psutil.Process(laptop.running["api"].pid)
        server.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
        crowd.meets(503)
        assert crowd.clock()["status"] == "running"
        assert laptop.health()["disk_full"]
        server.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        crowd.goes_on()
    assert_no_secret_logged(laptop, crowd)


def test_a_laptop_sleeps_past_a_bell(laptop):
    def sleep_for(seconds):
        laptop.running["api"].send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        laptop.running["api"].send_signal(signal.SIGCONT)

    with Crowd(laptop.start()) as crowd:
        sleep_for(4)
        crowd.goes_on()
        bells = [event for event in crowd.log if event["type"] == "bell_rang"]
        assert all(
            bell["data"]["next_bell_at"] > bell["recorded_at"] for bell in bells
        )  # No burst to catch up.
        crowd.campaign.act("umpire", "change_settings", settings={"hold_after_seconds": 2})
        sleep_for(4)
        eventually(lambda: crowd.clock()["status"] == "held")
        crowd.acts()


def test_the_wall_clock_is_stepped_both_ways(laptop):
    laptop.spawn(
        "api", ["python", "-P", CHECKOUT / "tests/support/stepped_clock.py", "serve", "--port", laptop.port]
    )
    eventually(laptop.health)
    with Crowd(laptop) as crowd:
        laptop.running["api"].send_signal(signal.SIGUSR1)
        crowd.goes_on()
        assert [event["type"] for event in crowd.log].count("deadline_moved") == 1
        laptop.running["api"].send_signal(signal.SIGUSR2)
        eventually(lambda: crowd.clock()["status"] == "held")  # It cannot be told from an hour's sleep.
        crowd.campaign.act("umpire", "resume_clock", played_on=False)
        crowd.goes_on()


def test_bells_ring_though_beats_clock_is_behind_and_an_outage_is_logged_once(servers):
    deployment, stores = servers
    deployment.running["beat"].kill()
    deployment.spawn("beat", ["python", "-P", CHECKOUT / "tests/support/slow_beat.py"])
    campaign = Campaign(deployment.http, hour_seconds=1).start()
    eventually(lambda: campaign.hour > 4)
    stores["redis"].kill()
    eventually(lambda: "Redis is not answering" in deployment.output("beat"))
    time.sleep(5)
    stores["redis"].start()
    hour = campaign.hour
    eventually(lambda: campaign.hour > hour)
    told = re.findall(r"^[\d: ,-]+ ERROR (\w+)", deployment.output("beat"), re.MULTILINE)
    assert told.count("Redis") == 1
    assert len(told) <= 2  # It may have been sending a sweep just then.
