"""The plug is pulled on twenty clients, and the data is thrown away. `--deaths 50` makes the long run."""

import io
import json
import shutil
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import cycle, islice
from random import Random

import pytest

from examples.client import Client, Offline
from rules.engine.log.replay import replay
from rules.engine.log.verification import Verifier
from rules.engine.play.views import view_state
from rules.registry import installed
from tests.support import eventually
from tests.support.processes import Deployment, succeeds
from tests.support.remote import Campaign

ARCTIC = installed()["arctic-strike"]
ORDERS = ("roll_command", "report_combat", "deliver_lori", "shell_base", "report_losses")


def play(file, seat, random):
    """Until the server has gone."""
    phone = Client(file)
    with suppress(Offline):
        while True:
            state = phone.state()
            offered = [
                each for each in state["allowed_actions"] if each["type"] in (*ORDERS, "allocate_fighters")
            ]
            if offered:
                action = random.choice(offered)
                phone.tap(action["type"], random.choice(action["choices"]), state["clock"]["hour"])
                phone.flush()
            time.sleep(random.random() / 2)


def acknowledged(phones):
    kept = (phone.store.execute("SELECT receipt FROM outbox WHERE receipt NOT NULL") for phone in phones)
    receipts = (json.loads(text) for rows in kept for (text,) in rows)
    return {receipt["id"]: receipt for receipt in receipts if receipt["status"] == "accepted"}


def rolls(events):
    return [roll["faces"] for event in events for roll in event["dice"]]


def dead_log(laptop, phones):
    """As far as any phone had seen it."""
    seen = max(phone.store.execute("SELECT seq FROM stamps").fetchone()[0] for phone in phones)
    with closing(sqlite3.connect(laptop.folder / "data" / "watchkeeper.sqlite3")) as database:
        entries = "SELECT seq, audience, body, hash FROM campaigns_entry WHERE seq <= ? ORDER BY seq"
        return database.execute(entries, (seen,)).fetchall()


def again(attempt):
    """A client answers a 409 by handing in, and asks to be tried again."""
    with suppress(Offline):
        return attempt()
    return attempt()


def die_and_recover(folder, backup, random):
    """Whether the dead log held an action that nobody was told of, and how many actions came back."""
    for name in ("old", "new"):
        (folder / name).mkdir(parents=True)
    files = [str(folder / f"{number}.db") for number in range(20)]
    with Deployment("laptop", folder / "old", forks=True) as old, ThreadPoolExecutor(20) as pool:
        campaign = Campaign(
            old.start("--backup-to", folder / "stick").http, hour_seconds=2, dice_seed=None
        ).start()
        seats = list(islice(cycle(["nato-staff", "pact-staff", *campaign.view()["battlegroups"]]), 20))
        succeeds(old.run("watchkeeper", "backup", folder / "stick" / "older.zip"))
        eventually((folder / "stick" / "latest.zip").exists)
        phones = [Client(file) for file in files]
        for phone, seat in zip(phones, seats, strict=True):
            phone.join(old.url, campaign.seats[seat]["join_code"])
            phone.state()
        playing = [
            pool.submit(play, *each, Random(random.random())) for each in zip(files, seats, strict=True)
        ]
        try:
            hour = campaign.hour
            eventually(lambda: campaign.hour > hour + 1)
            time.sleep(3 * random.random())
        finally:
            old.kill()
        for each in playing:
            each.result()
        rows = dead_log(old, phones)
    shutil.rmtree(folder / "old")
    told, before = acknowledged(phones), replay(ARCTIC, rows)
    unanswered = {body["action"] for *_, text, _ in rows if "seat" in (body := json.loads(text))} - set(told)
    unanswered -= {json.loads(rows[1][2])["action"]}  # The umpire's start.

    with Deployment("laptop", folder / "new", forks=True) as new:
        succeeds(new.run("watchkeeper", "restore", folder / "stick" / backup))
        campaign.http = new.start().http
        in_backup = {event["action"] for event in campaign.events()}
        for phone in phones:
            phone.move(new.url)
            again(phone.state)
        seen = campaign.read("umpire", "lost")
        assert {each["id"] for each in seen["actions"]} == set(told) - in_backup
        assert bool(seen["missing"]) == bool(unanswered - in_backup)
        campaign.act("umpire", "recover_lost")
        if not seen["missing"] and campaign.hour == before.game.hour:
            game = view_state(ARCTIC, before, before.seats["umpire"], ended=False).game
            assert campaign.view() == game.model_dump(mode="json")
        for phone in phones:
            again(phone.flush)
        log = campaign.events()
        times = Counter(event["action"] for event in log if event["input"])
        assert (max(times.values()), set(told) - set(times)) == (1, set())
        for key, receipt in told.items():
            own = (each for each in receipt["events"] if each["action"] == key)
            assert rolls(each for each in log if each["action"] == key) == rolls(own)
        assert set(acknowledged(phones)) >= set(told)
        campaign.act("umpire", "end_campaign")
        Verifier(campaign.get("umpire", "export").text.splitlines, io.BytesIO()).verify()
    return bool(seen["missing"]), len(seen["actions"])


@pytest.mark.slow
@pytest.mark.parametrize("backup", ["latest.zip", "older.zip"])
def test_the_game_goes_on_from_another_laptop(tmp_path, request, backup):
    random = Random(backup)
    deaths = [
        die_and_recover(tmp_path / str(number), backup, random)
        for number in range(request.config.getoption("--deaths"))
    ]
    print(backup, "unanswered, recovered:", deaths)
    assert any(recovered for _, recovered in deaths)
