import asyncio
import json
import os
import shutil
import socket
from contextlib import contextmanager
from itertools import chain, islice, repeat
from unittest.mock import DEFAULT, Mock
from uuid import UUID, uuid4

import httpx
import psutil
import pytest

from api.streaming import frames, hub
from campaigns import announcements, broker
from rules.registry import installed
from rules.seats import SYSTEM
from tests.support import CHECKOUT, at_once, envoys, eventually
from tests.support.arctic import NORD, allocate, contest, order
from tests.support.plugins import lay
from tests.support.processes import Deployment, OwnRedis, free_port, listening
from tests.support.remote import Campaign, bearer


@contextmanager
def stream(campaign, seat, last=None, http=None, **params):
    headers = bearer(campaign.seats[seat]["token"]) | ({} if last is None else {"Last-Event-ID": str(last)})
    with (http or campaign.http).stream(
        "GET", f"campaigns/{campaign.id}/stream", headers=headers, params=params
    ) as response:
        assert (response.status_code, response.headers["Content-Type"]) == (200, "text/event-stream")
        yield entries(response.iter_lines())


def entries(lines):
    for line in lines:
        if line.startswith("id: "):
            entry = json.loads(next(lines).removeprefix("data: "))
            assert entry["seq"] == int(line[4:])
            yield entry


def test_the_stream_the_list_and_the_export_show_a_sets_secret_to_just_its_members(
    laptop, tmp_path, monkeypatch
):
    monkeypatch.setitem(installed(), "envoys", envoys.RULESET)
    lay(tmp_path / "plugins", "envoys", "tests.support.envoys:RULESET")
    laptop.env["PYTHONPATH"] = f"{tmp_path / 'plugins'}{os.pathsep}{CHECKOUT}"
    campaign = Campaign(laptop.start().http, "envoys").start()
    said = campaign.act("lancers", "pledge", to=["league"], coins=5)["id"]
    last = campaign.act("umpire", "issue_ruling", reason="Six", amend={said: {"coins": 6}})["checkpoint"][
        "seq"
    ]
    for seat in campaign.seats:
        heard, listed = seat in ("umpire", "lancers", "pikes", "league-staff"), campaign.events(seat=seat)
        with stream(campaign, seat, 0) as events:
            assert [each.get("text") for each in islice(events, last)] == [
                each.get("text") for each in listed
            ]
        export = campaign.get(seat, "export").text
        assert ("pledge of 5" in str(listed), "pledge of 5" in export, "pledge of 6" in export) == (
            heard,
        ) * 3
        corrected = campaign.read(seat, "events", history="corrected", type="pledged")["events"]
        assert [each["data"]["coins"] for each in corrected] == [6] * heard
        assert all("sealed" not in listed[each["correction"]["seq"] - 1] for each in corrected)


def test_resuming_at_any_event_gives_what_the_event_list_gives(live):
    campaign = Campaign(live.http).start()
    contest(campaign, "bodo", 1, 3)
    listed = campaign.events(seat="pact-staff")
    assert any(entry.get("sealed") for entry in listed)
    for last in range(len(listed)):
        with stream(campaign, "pact-staff", last) as events:
            assert list(islice(events, len(listed) - last)) == listed[last:]


def test_live_events_keep_to_each_seats_audience(live):
    campaign = Campaign(live.http).start()
    with stream(campaign, "nato-staff", 2) as ours, stream(campaign, "pact-staff", after=2) as theirs:
        allocate(campaign, "nato", bodo=1)
        assert (next(ours)["type"], next(theirs).keys()) == (
            "fighters_allocated",
            {"seq", "sealed", "digest", "hash"},
        )


def test_a_reissue_ends_the_seats_streams_before_anything_more_is_sent(live):
    campaign = Campaign(live.http).start()
    with stream(campaign, NORD, 2) as lost, stream(campaign, "hall", 2) as other:
        campaign.act("umpire", "reissue_seat", seat=NORD)
        allocate(campaign, "nato", bodo=1)
        assert (list(lost), next(other)["type"]) == ([], "seat_reissued")


def test_a_voided_seats_stream_ends_before_the_ruling_is_sent(live):
    campaign = Campaign(live.http)
    (offer,) = [each for each in campaign.state()["allowed_actions"] if each["type"] == "add_battlegroup"]
    added = campaign.act("umpire", "add_battlegroup", offer["choices"][0])
    code = campaign.read("umpire", "seats")["seats"][-1]["join_code"]
    campaign.seats["late"] = live.http.post("join", json={"code": code}).json()
    with stream(campaign, "late", added["checkpoint"]["seq"]) as events:
        campaign.act("umpire", "issue_ruling", reason="They never came", void=[added["id"]])
        assert list(events) == []


@pytest.mark.parametrize(("last", "status"), [("x", 400), ("-1", 400), ("99", 409)])
def test_a_cursor_that_is_not_ours_is_refused(live, last, status):
    assert (
        Campaign(live.http).request("GET", "hall", "stream", headers={"Last-Event-ID": last}).status_code
        == status
    )


def test_a_client_that_reads_nothing_is_dropped_and_holds_nobody_up(live):
    campaign, many = Campaign(live.http), 1500  # Of 6 kB each: more than a socket's buffers take.
    complaint = {"action": "setup", "complaint": "x" * 2000}
    with socket.socket() as stalled, stream(campaign, "hall", 1) as attentive:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", live.port))
        token = campaign.seats["hall"]["token"]
        request = f"GET /api/v1/campaigns/{campaign.id}/stream HTTP/1.1\r\nHost: x\r\n"
        stalled.sendall(f"{request}Authorization: Bearer {token}\r\n\r\n".encode())
        for _ in range(many // 300):
            actions = [{"id": str(uuid4()), "type": "raise_dispute", "data": complaint} for _ in range(300)]
            campaign.request("POST", NORD, "actions/batch", json={"actions": actions})
            assert len(list(islice(attentive, 300))) == 300
        port = stalled.getsockname()[1]
        server = psutil.Process(live.running["api"].pid)
        eventually(lambda: all(each.raddr[1:] != (port,) for each in server.net_connections()), seconds=120)


def test_open_streams_do_not_keep_a_server_from_stopping(laptop):
    with stream(Campaign(laptop.start().http), "hall") as events:
        assert next(events)["seq"] == 1
        assert (laptop.interrupt(), list(events)) == (0, [])
    assert "ERROR" not in laptop.output()


@pytest.mark.skipif(
    not (os.environ.get("DATABASE_URL") and shutil.which("redis-server")),
    reason="needs DATABASE_URL and redis-server",
)
def test_events_cross_processes_with_no_gap_or_repeat_while_redis_restarts(tmp_path, request):
    redis, port = OwnRedis(tmp_path).start(), free_port()
    request.addfinalizer(lambda: redis.kill())
    with Deployment("server", tmp_path) as servers:
        servers.env["REDIS_URL"] = redis.url
        campaign = Campaign(servers.start().http)
        servers.spawn("other", ["watchkeeper", "serve", "--no-ticks", "--port", port])
        eventually(lambda: listening(port))
        other = httpx.Client(base_url=f"http://127.0.0.1:{port}/api/v1/", timeout=60, trust_env=False)
        with other, stream(campaign, "hall", 1, other) as events:
            for seq, upset in enumerate((None, redis.kill, None, redis.start, None), start=2):
                upset and upset()
                order(campaign, "roll_command")
                assert next(events)["seq"] == seq


def test_streams_outlive_any_error_in_reading_the_log(campaign, monkeypatch):
    monkeypatch.setattr(hub, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(hub.announcements, "listen", lambda listener, elsewhere: None)
    for name in ("read", "heads"):
        failures, real = [RuntimeError(name)] * 2, getattr(frames, name)
        monkeypatch.setattr(frames, name, Mock(side_effect=chain(failures, repeat(DEFAULT)), wraps=real))
    campaign.start()

    async def first_frame():
        streams = hub.Hub().stream(hub.Subscription(UUID(campaign.id), SYSTEM, 1, after=1, head=1))
        return await asyncio.wait_for(anext(streams), 30)

    (frame,) = at_once(lambda: asyncio.run(first_frame()))
    assert b"clock_started" in frame


@pytest.mark.skipif(not os.environ.get("REDIS_URL"), reason="needs REDIS_URL")
def test_a_process_hears_only_of_the_campaigns_that_it_wants(database, monkeypatch):
    monkeypatch.setattr(announcements, "_listeners", [])
    wanted, other, heard = uuid4(), uuid4(), []
    announcements.listen(lambda *word: heard.append(word), elsewhere=lambda: [wanted])
    eventually(lambda: heard)
    publish = broker.connection().publish
    assert [publish(announcements.channel(each), 7) for each in (other, wanted)] == [0, 1]
    eventually(lambda: heard[1:] == [(wanted, 7)])
