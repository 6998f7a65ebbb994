"""What each release stored in mid-play, opened by today's server."""

import shutil
import subprocess

import pytest

from tests.releases.fixtures import RELEASES, lost, read_json, read_text
from tests.releases.weekends import Resumed
from tests.support import ORGANISER, eventually
from tests.support.desk import fill_the_desk
from tests.support.processes import POSTGRES_PROGRAMS, succeeds
from tests.support.remote import bearer

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def unpack(weekend, laptop):
    shutil.unpack_archive(weekend / "data.zip", laptop.folder / "data")


def restore(weekend, deployment):
    succeeds(deployment.run("watchkeeper", "restore", weekend / "backup.zip"))


def load(weekend, server):
    command = [POSTGRES_PROGRAMS / "psql", "--quiet", "--set", "ON_ERROR_STOP=1", server.env["DATABASE_URL"]]
    subprocess.run(command, input=read_text(weekend / "postgresql.sql.gz"), text=True, check=True)


def offers(state):
    timeless = (each for each in state["allowed_actions"] if not each["until"])
    return [{"type": each["type"], "data": choice} for each in timeless for choice in each["choices"]]


def assert_seats_see_the_same(campaign, seen):
    for each in seen["read"]:
        was, now = each["answer"], campaign.read(each["seat"], each["route"], **each["query"])
        if each["route"] == "state":
            today = offers(now)
            assert [
                offer
                for offer in offers(was)
                if offer not in today and all(lost(offer, new) for new in today)
            ] == []
            was = {key: value for key, value in was.items() if key not in ("server_time", "allowed_actions")}
        assert lost(was, now, f"{each['seat']}: {each['route']}") == []


def assert_receipts_are_the_same(campaign, seen):
    last = campaign.state()["seq"]
    for each in seen["sent"]:
        again = campaign.request("POST", each["seat"], "actions", json=each["action"])
        assert (again.status_code, lost(each["answer"], again.json())) == (each["status"], [])
    assert campaign.state()["seq"] == last


def assert_cards_work_unless_voided(campaign, seen):
    for seat in seen["withdrawn"].values():
        state = campaign.http.get(f"campaigns/{campaign.id}/state", headers=bearer(seat["token"]))
        joined = campaign.http.post("join", json={"code": seat["join_code"]})
        assert (state.status_code, joined.status_code) == (401, 404)
    for name, seat in campaign.seats.items():
        assert campaign.http.post("join", json={"code": seat["join_code"]}).json()["seat"] == name


def assert_a_ruling_reaches_back_and_play_goes_on(campaign, seen):
    assert seen["then"][0]["action"]["type"] == "issue_ruling"
    for step in seen["then"]:
        response = campaign.request("POST", step["seat"], "actions", json=step["action"])
        assert response.status_code == 201, response.text
        assert lost(step["game"], campaign.view()) == []


def assert_it_has_the_desk(campaign):
    staff = next(name for name, seat in campaign.seats.items() if seat["role"] == "staff")
    fill_the_desk(campaign, staff)
    assert [each["text"] for each in campaign.read("hall", "messages")["messages"]] == ["Lunch is at one"]
    assert sum(campaign.read("hall", "results")["points"].values()) == 2
    assert "Dig in" in campaign.page("umpire", "desk").text


def assert_whole(weekend, deployment):
    deployment.spawn(
        "api", ["watchkeeper", "serve", "--no-ticks", "--port", deployment.port]
    )  # No clock holds.
    eventually(deployment.health)
    for seen in read_json(weekend / "seen.json.gz").values():
        campaign = Resumed(deployment.http, seen["id"], seen["seats"])
        assert_seats_see_the_same(campaign, seen)
        assert_receipts_are_the_same(campaign, seen)
        assert_cards_work_unless_voided(campaign, seen)
        assert_a_ruling_reaches_back_and_play_goes_on(campaign, seen)
        assert_it_has_the_desk(campaign)
        campaign.act("umpire", "end_campaign")
        (deployment.folder / "export").write_bytes(campaign.get("umpire", "export").content)
        assert "Sound" in succeeds(deployment.run("watchkeeper", "verify", "export"))
    return campaign


@pytest.mark.parametrize(
    ("deployment", "open_it"),
    [("laptop", unpack), ("laptop", restore), ("server", restore), ("server", load)],
    indirect=["deployment"],
)
def test_every_campaign_is_whole_and_goes_on(release, deployment, open_it):
    if deployment.kind == "laptop":
        del deployment.env["WATCHKEEPER_ORGANISER_TOKEN"]
    open_it(release / "weekend", deployment)
    assert_whole(release / "weekend", deployment)
    assert len(deployment.http.get("campaigns", headers=bearer(ORGANISER)).json()["campaigns"]) == 4


def test_it_is_backed_up_before_it_is_migrated(release, deployment):
    (unpack if deployment.kind == "laptop" else load)(release / "weekend", deployment)
    assert "Saved 4 campaigns" in succeeds(deployment.run("watchkeeper", "backup", "before.zip"))
    restored = deployment.run("watchkeeper", "restore", "before.zip", "--data", "other", DATABASE_URL="")
    assert "Restored 4 campaigns" in succeeds(restored)


def test_the_plugin_and_its_campaign_still_work(release, laptop):
    laptop.env |= {"PYTHONPATH": str(release / "plugin"), "PYTHONDONTWRITEBYTECODE": "1"}
    unpack(release / "plugin-weekend", laptop)
    campaign = assert_whole(release / "plugin-weekend", laptop)
    for seat, path in (("hill-staff", ""), ("hall", "")):
        assert "Keep the fires lit" in campaign.page(seat, path).text
    for path in ("", "audit", "report", "everything", "status"):
        assert campaign.page("umpire", path).status_code == 200
    assert laptop.http.get("schema").status_code == 200
    assert "The campaign ends" in succeeds(
        laptop.run("watchkeeper", "simulate", "--ruleset", "beacons", "--url", laptop.url)
    )


def test_bots_play_a_weekend_beside_the_old_campaigns(release, laptop):
    unpack(release / "weekend", laptop)
    laptop.start("--sample")
    succeeds(
        laptop.run(
            "watchkeeper",
            "simulate",
            "--ruleset",
            "north-german-plain",
            "--url",
            laptop.url,
            "--export",
            "bots",
        )
    )
    assert "Sound" in succeeds(laptop.run("watchkeeper", "verify", "bots"))
    assert "Saved 5 campaigns" in succeeds(laptop.run("watchkeeper", "backup", "all.zip"))
