"""The plug is pulled on twenty clients, and the data is thrown away. `--deaths 50` makes the long run."""

import io
import json
import shutil
import sqlite3
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from itertools import cycle, islice
from random import Random

import psutil
import pytest

from examples.client import Client, Offline
from rules.engine.log.replay import replay
from rules.engine.log.verification import Verifier
from rules.engine.play.views import view_state
from rules.registry import installed
from tests.support import eventually
from tests.support.forked import LateClock
from tests.support.processes import Deployment, has_ended, succeeds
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


def rolls(events, action):
    return [roll["faces"] for event in events if event["action"] == action for roll in event["dice"]]


def dead_log(laptop):
    with closing(sqlite3.connect(laptop.folder / "data" / "watchkeeper.sqlite3")) as database:
        return database.execute(
            "SELECT seq, audience, body, hash FROM campaigns_entry ORDER BY seq"
        ).fetchall()


def again(attempt):
    """A client answers a 409 by handing in, and asks to be tried again."""
    with suppress(Offline):
        return attempt()
    return attempt()


class TwoBells:
    hour_seconds = 2

    def __init__(self, old, random):
        self.random = random

    def go_by(self, campaign):
        hour = campaign.hour
        eventually(lambda: campaign.hour > hour + 1)
        time.sleep(3 * self.random.random())


class OverAnHour:
    """The old laptop's clock starts that far behind, and gains a minute for every five entries."""

    hour_seconds = 3600

    def __init__(self, old, random):
        self.clock, self.minutes = LateClock(old.folder / "clock"), random.randint(61, 80)
        self.clock.set(self.minutes)
        old.env[LateClock.VARIABLE] = str(self.clock.file)

    def go_by(self, campaign):
        for minute in range(1, self.minutes + 1):
            self.clock.set(self.minutes - minute)
            eventually(partial(has_come_to, campaign, hour=1 + minute // 60, seq=5 * minute))


def has_come_to(campaign, hour, seq):
    state = campaign.state("hall")
    return state["clock"]["hour"] >= hour and state["seq"] >= seq


def play_until_the_plug_is_pulled(old, stick, files, span, random):
    http = old.start("--backup-to", stick).http
    campaign = Campaign(http, hour_seconds=span.hour_seconds, dice_seed=None).start()
    seats = list(islice(cycle(["nato-staff", "pact-staff", *campaign.view()["battlegroups"]]), len(files)))
    succeeds(old.run("watchkeeper", "backup", stick / "older.zip"))
    eventually((stick / "latest.zip").exists)
    for file, seat in zip(files, seats, strict=True):
        (phone := Client(file)).join(old.url, campaign.seats[seat]["join_code"])
        phone.state()
    with ThreadPoolExecutor(len(files)) as pool:
        playing = [
            pool.submit(play, *each, Random(random.random())) for each in zip(files, seats, strict=True)
        ]
        try:
            span.go_by(campaign)
        finally:
            old.kill()
    assert [each.result() for each in playing] == [None] * len(files)
    return campaign


def die_and_recover(folder, backup, span, random):
    """How many actions came back, and how many the dead server had logged but not yet answered."""
    for name in ("old", "new"):
        (folder / name).mkdir(parents=True)
    files = [str(folder / f"{number}.db") for number in range(20)]
    with Deployment("laptop", folder / "old", forks=True) as old:
        campaign = play_until_the_plug_is_pulled(old, folder / "stick", files, span(old, random), random)
        dead = dead_log(old)
    shutil.rmtree(folder / "old")
    phones = [Client(file) for file in files]
    told, seen = (
        acknowledged(phones),
        max(each.store.execute("SELECT seq FROM stamps").fetchone()[0] for each in phones),
    )
    time.sleep(TwoBells.hour_seconds)  # Such a bell runs out while the stick is carried over.

    with Deployment("laptop", folder / "new", forks=True) as new:
        succeeds(new.run("watchkeeper", "restore", folder / "stick" / backup))
        campaign.http, hashes = new.start().http, {row[3] for row in dead}
        restored = [event for event in campaign.events() if event["hash"] in hashes]
        known = dead[: max(seen, len(restored))]  # What came after that, nobody was ever told of.
        since = {body["action"] for row in known[len(restored) :] if "seat" in (body := json.loads(row[2]))}
        for phone in phones:
            phone.move(new.url)
            again(phone.state)
        lost, unanswered = campaign.read("umpire", "lost"), since - set(told)
        assert {each["id"] for each in lost["actions"]} == set(told) - {each["action"] for each in restored}
        assert bool(lost["missing"]) == bool(unanswered)
        campaign.act("umpire", "recover_lost")
        before = replay(ARCTIC, known)
        assert campaign.hour == before.game.hour
        if not unanswered:  # Otherwise that comes from its phone's queue, as a new tap.
            game = view_state(ARCTIC, before, before.seats["umpire"], ended=False).game
            assert campaign.view() == game.model_dump(mode="json")
        for phone in phones:
            again(phone.flush)
        assert_each_is_there_once(campaign, told)
        assert set(acknowledged(phones)) >= set(told)
    return len(lost["actions"]), len(unanswered)


def assert_each_is_there_once(campaign, told):
    log = campaign.events()
    times = Counter(event["action"] for event in log if event["input"])
    assert (max(times.values()), set(told) - set(times)) == (1, set())
    for key, receipt in told.items():
        assert rolls(log, key) == rolls(receipt["events"], key)
    campaign.act("umpire", "end_campaign")
    Verifier(campaign.get("umpire", "export").text.splitlines, io.BytesIO()).verify()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("backup", "span"), [("latest.zip", TwoBells), ("older.zip", TwoBells), ("older.zip", OverAnHour)]
)
def test_the_game_goes_on_from_another_laptop(tmp_path, request, backup, span):
    random, wanted, deaths = Random(backup), request.config.getoption("--deaths"), []
    # By chance a copy can be so fresh that nothing was lost, which shows no recovery.
    while len(deaths) < wanted + (0 if any(recovered for recovered, _ in deaths) else 3):
        deaths.append(die_and_recover(tmp_path / str(len(deaths)), backup, span, random))
    print(backup, "recovered and unanswered:", deaths)
    assert any(recovered for recovered, _ in deaths)


def test_the_plug_is_pulled_on_a_bells_backup_too(laptop):
    """Another process makes it, which would go on writing to the dead laptop's disk."""

    def backup_held_up():
        campaign.act("umpire", "ring_bell", hour=campaign.hour)
        time.sleep(0.5)
        with suppress(psutil.NoSuchProcess):
            for child in server.children():
                if "backup" in child.cmdline():
                    child.suspend()  # Or it might just end by itself.
                    return child
        return None

    campaign = Campaign(laptop.start("--backup-to", "stick").http).start()
    server = psutil.Process(laptop.running["api"].pid)
    backup = eventually(backup_held_up)
    laptop.kill()
    assert has_ended(backup)
