import re
import sqlite3
from contextlib import closing

from tests.support import eventually
from tests.support.processes import free_port
from tests.support.remote import Campaign


def doctor(deployment, *options, **env):
    done = deployment.run("watchkeeper", "doctor", *options, **env)
    found = {
        topic: (verdict, text) for verdict, topic, text in re.findall(r"(?m)^(\w+) +(.+?): (.*)", done.stdout)
    }
    assert (done.stderr, done.returncode) == (
        "",
        int(any(verdict == "WRONG" for verdict, _ in found.values())),
    )
    return found


def wrong(found):
    return {topic for topic, (verdict, _) in found.items() if verdict == "WRONG"}


def test_it_finds_the_folders_server_and_passes_once_all_is_well(deployment):
    deployment.env["WATCHKEEPER_PUBLIC_URL"] = deployment.url.replace("127.0.0.1", "hall.test")
    Campaign(deployment.start("--backup-to", "stick").http)
    eventually(lambda: deployment.health()["status"] == "ok")
    found = doctor(deployment)
    assert (wrong(found), deployment.url in found["Server"][1]) == (set(), True)
    assert ("same disk" if deployment.kind == "laptop" else "replicated") in found["Copy"][1]
    assert ("Sleep" in found, "Disk" in found) == (deployment.kind == "laptop",) * 2


def test_it_says_what_is_wrong_and_what_to_do(laptop):
    laptop.start("--no-ticks")
    found = doctor(laptop)
    assert wrong(found) == {"Address", "Copy", "Bells"}
    assert ("--host 0.0.0.0" in found["Address"][1], "--backup-to" in found["Copy"][1]) == (True, True)
    for token in ("", "not-this-servers"):
        found = doctor(laptop, "--url", laptop.url, "--data", "elsewhere", WATCHKEEPER_ORGANISER_TOKEN=token)
        assert (wrong(found), "--data" in found["Server"][1]) == ({"Copy", "Bells"}, True)
    assert laptop.http.get(f"{laptop.url}/doctor").status_code == 401
    for url in (f"http://127.0.0.1:{free_port()}", "nonsense", f"{laptop.url}/setup"):
        assert "No Watchkeeper answers" in doctor(laptop, "--url", url)["Server"][1]


def test_with_no_server_it_checks_the_data(laptop, tmp_path):
    assert (wrong(doctor(laptop)), (tmp_path / "data").exists()) == ({"Server", "Data"}, False)
    Campaign(laptop.start().http)
    laptop.kill()
    found = doctor(laptop)
    assert (wrong(found), {"Clock", "Disk", "Sleep"} <= set(found)) == ({"Server"}, True)
    assert any("Not joined yet" in text for _, text in found.values())
    with closing(sqlite3.connect(file := tmp_path / "data" / "watchkeeper.sqlite3")) as database, database:
        database.execute("UPDATE campaigns_campaign SET recorded_at = '2999-01-01 00:00:00'")
    assert wrong(doctor(laptop)) == {"Server", "Clock"}
    file.write_text("ruined" * 1000)
    assert "restore a backup" in doctor(laptop)["Data"][1]
