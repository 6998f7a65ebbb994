import re
import signal
import socket

import pytest

from tests.support import eventually
from tests.support.arctic import NORD, allocate, contest, group, order
from tests.support.processes import COMPOSE, free_port
from tests.support.remote import Campaign, bearer


def test_the_sample_plays_several_hours_with_bells_rung_by_celery(deployment):
    deployment.start()
    if deployment.kind == "server":
        deployment.spawn("second-beat", COMPOSE["beat"]["command"])
        deployment.spawn("second-worker", COMPOSE["worker"]["command"])
    campaign = Campaign(deployment.http, hour_seconds=2)
    contest(campaign, "bodo", nato=1, pact=3)
    campaign.start()
    for hour in (1, 2, 3):
        order(campaign, "report_combat", hour=hour)
        eventually(lambda hour=hour: campaign.hour > hour)
    campaign.act("umpire", "pause_clock")

    bells = [(bell["data"]["hour"], bell["data"]["cause"]) for bell in campaign.events("bell_rang")]
    assert bells == [(hour, "timer") for hour in range(1, campaign.hour)]
    assert (group(campaign)["loris"], group(campaign)["command_modifier"]) == (0, -2)
    assert campaign.view()["sides"]["nato"]["fighter_squadrons"] == 14
    first_hour = campaign.view(as_of=campaign.events("bell_rang")[0]["seq"] - 1)
    assert (first_hour["sectors"]["bodo"]["status"], first_hour["battlegroups"][NORD]["loris"]) == (
        "supremacy",
        3,
    )
    for service in ("api", "worker", "beat"):
        assert (
            deployment.run(*deployment.on_loopback(COMPOSE[service]["healthcheck"]["test"][1:])).returncode
            == 0
        )


def test_after_kill_9_the_state_is_the_same_and_the_clock_goes_on(deployment):
    campaign = Campaign(deployment.start().http, hour_seconds=4).start()
    eventually(lambda: campaign.hour > 1)
    contest(campaign, "bodo", nato=1, pact=3)
    allocate(campaign, "nato", e6=2)
    before, events = campaign.state(), campaign.events()
    deployment.kill()
    deployment.start()
    after = campaign.state(as_of=before["seq"])
    assert (after["game"], after["clock"], after["hash"]) == (before["game"], before["clock"], before["hash"])
    assert campaign.events()[: len(events)] == events
    eventually(lambda: campaign.hour > before["clock"]["hour"] + 1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_laptop_needs_nothing_set_and_stops_cleanly(laptop, stop):
    del laptop.env["WATCHKEEPER_ORGANISER_TOKEN"]
    for laptop.forks in (False, True):
        laptop.start("--sample")
        eventually(lambda: laptop.health()["status"] == "ok")
        code = re.findall(r"umpire +(\S+)", laptop.output())[-1]
        joined = laptop.http.post("join", json={"code": code}).json()
        state = laptop.http.get(f"campaigns/{joined['campaign']}/state", headers=bearer(joined["token"]))
        assert state.json()["clock"]["status"] == "not_started"
        assert laptop.http.get("health", headers={"Host": "a b"}).status_code == 400
        assert laptop.interrupt(by=stop) == 0
    assert len(set(re.findall(r"campaigns/([\w-]+)", laptop.output()))) == 1
    assert {path.name for path in laptop.folder.iterdir()} == {"api.log", "data"}
    assert not re.search("Traceback|WARNING|ERROR", laptop.output())
    assert (laptop.folder / "data" / "organiser-token").stat().st_mode & 0o077 == 0


def test_a_body_over_1_mb_is_refused_and_a_chunked_one_is_read(laptop):
    campaign = Campaign(laptop.start().http)
    assert f"127.0.0.1:{laptop.port}" in laptop.output()
    for body in (b" " * 1_000_001, iter([b" " * 600_000] * 2)):
        response = campaign.request("POST", "umpire", "actions", content=body)
        assert (response.status_code, response.json()["code"]) == (413, "too_large")
    chunks = iter([b'{"id": "00000000-0000-0000-0000-000000000001",', b'"type": "start_clock"}'])
    assert campaign.request("POST", "umpire", "actions", content=chunks).status_code == 201


def test_without_a_worker_the_health_check_for_ticks_fails(laptop):
    laptop.start("--no-ticks")
    assert laptop.run("watchkeeper", "health", "--url", laptop.url).returncode == 0
    assert laptop.run("watchkeeper", "health", "--url", laptop.url, "--ticks").returncode == 1


def only_line(result):
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    return line


def test_a_port_in_use_gives_one_line(laptop):
    with socket.create_server(("127.0.0.1", laptop.port)):
        result = laptop.run("watchkeeper", "serve", "--port", laptop.port)
    assert f"Port {laptop.port} is already in use" in only_line(result)


def test_a_database_that_cannot_be_reached_gives_one_line_without_its_password(laptop):
    url = f"postgresql://someone:hunter2@127.0.0.1:{free_port()}/games"
    line = only_line(laptop.run("watchkeeper", "serve", "--port", 0, DATABASE_URL=url))
    assert ("Cannot use the database games" in line, "hunter2" in line) == (True, False)


@pytest.mark.parametrize("variable", ["DATABASE_URL", "REDIS_URL", "WATCHKEEPER_THREADS"])
@pytest.mark.parametrize("value", ["nonsense", "redis://127.0.0.1:abc/0", "postgresql://127.0.0.1:abc/x"])
def test_a_setting_that_makes_no_sense_gives_one_line(laptop, variable, value):
    assert only_line(laptop.run("watchkeeper", "serve", "--port", 0, **{variable: value}))


@pytest.mark.parametrize("file", ["data", "data/watchkeeper.sqlite3"])
def test_a_data_folder_that_cannot_be_used_gives_one_line(laptop, file):
    (laptop.folder / file).parent.mkdir(exist_ok=True)
    (laptop.folder / file).write_text("a shopping list\n" * 100)
    assert only_line(laptop.run("watchkeeper", "serve", "--port", 0)).startswith("Cannot use the data")
