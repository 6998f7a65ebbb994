"""`serve --backup-to`, and what may happen to its stick."""

import json
import sqlite3
import subprocess
from contextlib import closing, suppress
from types import SimpleNamespace
from unittest.mock import Mock
from zipfile import ZipFile

import pytest

from rules.registry import installed
from tests.support import ORGANISER, eventually
from tests.support.homebrew import picture
from tests.support.processes import Deployment, succeeds
from tests.support.remote import Campaign, bearer
from watchkeeper import running_copy
from watchkeeper.stick import Stick


def heads(file):
    with suppress(FileNotFoundError), ZipFile(file) as archive:
        campaigns = json.loads(archive.read("contents.json"))["campaigns"]
        return {key: seq for key, (_, seq, _) in campaigns.items()}
    return {}


def caught_up(file, campaign):
    seq = campaign.state("hall" if "hall" in campaign.seats else "umpire")["seq"]
    return eventually(lambda: heads(file).get(campaign.id.replace("-", "")) == seq)


def rows(file, table):
    with ZipFile(file) as archive, closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(archive.read("watchkeeper.sqlite3"))
        return database.execute(f"SELECT count(*) FROM campaigns_{table}").fetchone()[0]


def reaches(laptop, state):
    return eventually(lambda: laptop.health()["running_copy"]["state"] == state)


def roll(campaign):
    return campaign.act("umpire", "roll_dice", roll="1d6", purpose="Weather")


@pytest.fixture
def latest(tmp_path):
    return tmp_path / "stick" / "latest.zip"


@pytest.fixture
def spare(tmp_path):
    (tmp_path / "spare").mkdir()
    with Deployment("laptop", tmp_path / "spare", forks=True) as spare:
        yield spare


@pytest.fixture
def mount(laptop, latest):
    """Puts a real file system at the stick's place, or takes it away."""
    latest.parent.mkdir()

    def mount(plugged_in=True):
        command = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs"] if plugged_in else ["umount", "--lazy"]
        return subprocess.run([*command, latest.parent], capture_output=True).returncode == 0

    if not mount():
        pytest.skip("needs the right to mount a file system")
    yield mount
    laptop.kill()
    mount(plugged_in=False)


def test_the_copy_follows_every_ruleset_and_is_restored_after_a_kill(laptop, spare, latest):
    laptop.start("--backup-to", "stick")
    campaigns = [Campaign(laptop.http, ruleset) for ruleset in installed()]
    for campaign in campaigns:
        roll(campaign)
        caught_up(latest, campaign)
    health = laptop.health()
    assert (health["running_copy"]["state"], health["running_copy"]["same_disk"]) == ("ok", True)
    assert ("stick" in json.dumps(health), "same disk" in laptop.output()) == (False, True)
    assert latest.stat().st_mode & 0o077 == 0
    before = [campaign.state() for campaign in campaigns]
    laptop.kill()
    succeeds(spare.run("watchkeeper", "restore", latest))
    spare.start()
    for campaign, state in zip(campaigns, before, strict=True):
        campaign.http = spare.http
        assert campaign.state(as_of=state["seq"])["hash"] == state["hash"]


def test_what_is_outside_the_log_is_copied_too_but_a_sweep_is_not(laptop, latest):
    campaign, organiser = Campaign(laptop.start("--backup-to", "stick").http), bearer(ORGANISER)
    caught_up(latest, campaign)
    http, drafts = laptop.http, f"{laptop.url}/builder/homebrew/drafts"
    for table, change in {
        "receipt": lambda: campaign.send("umpire", "ring_bell", hour=7),
        "token": lambda: http.post("join", json={"code": campaign.seats["umpire"]["join_code"]}),
        "picture": lambda: http.post("pictures", content=picture(), headers=organiser),
        "workbookdraft": lambda: http.post(drafts, json={"example": "salt-road"}, headers=organiser),
    }.items():
        before = rows(latest, table)
        change()
        eventually(lambda table=table, before=before: rows(latest, table) > before)
    written = latest.stat().st_mtime_ns
    with closing(sqlite3.connect(laptop.folder / "data" / "watchkeeper.sqlite3")) as database:
        sweeps = set()
        eventually(
            lambda: sweeps.update(database.execute("SELECT at FROM campaigns_sweep")) or len(sweeps) > 3
        )
    assert (latest.stat().st_mtime_ns, laptop.health()["running_copy"]["state"]) == (written, "ok")


def test_a_clean_stop_leaves_a_last_copy(laptop, latest):
    campaign = Campaign(laptop.start("--backup-to", "stick", "--no-ticks").http)
    caught_up(latest, campaign)
    seq = roll(campaign)["checkpoint"]["seq"]
    assert laptop.interrupt() == 0
    assert list(heads(latest).values()) == [seq]


def test_play_goes_on_without_the_stick_and_copying_resumes_when_it_is_back(laptop, latest, tmp_path):
    campaign = Campaign(laptop.start("--backup-to", "stick").http).start()
    caught_up(latest, campaign)
    eventually(lambda: laptop.health()["status"] == "ok")
    pocket = latest.parent.rename(tmp_path / "pocket")
    reaches(laptop, "missing")
    campaign.bell()
    eventually(lambda: "No backup was saved" in laptop.output())
    assert (laptop.health()["status"], latest.parent.exists()) == ("ok", False)
    succeeds(laptop.run("watchkeeper", "restore", pocket / "latest.zip", "--data", "check"))

    (pocket / ".partial-cut-short").write_text("half a zip")
    (pocket / ".partial-folder").mkdir()
    pocket.rename(latest.parent)
    caught_up(latest, campaign)
    eventually(lambda: list(latest.parent.glob("watchkeeper-bell-*")))
    eventually(lambda: len(list(latest.parent.iterdir())) == 2)
    reaches(laptop, "ok")


def test_a_full_stick_keeps_its_copy_and_an_empty_mount_point_is_no_stick(laptop, latest, mount):
    campaign = Campaign(laptop.start("--backup-to", "stick").http)
    caught_up(latest, campaign)
    assert laptop.health()["running_copy"]["same_disk"] is False
    whole, filler = latest.read_bytes(), latest.with_name("holiday.mp4")
    with suppress(OSError):
        filler.write_bytes(bytes(3_000_000))
    roll(campaign)
    reaches(laptop, "full")
    roll(campaign)
    assert latest.read_bytes() == whole
    filler.unlink()
    caught_up(latest, campaign)

    assert mount(plugged_in=False)
    roll(campaign)
    reaches(laptop, "missing")
    assert list(latest.parent.iterdir()) == []
    assert mount()
    caught_up(latest, campaign)


@pytest.mark.parametrize("options", [(), ("--sample",)])
def test_a_spare_laptop_that_is_not_restored_leaves_the_copy_until_it_has_a_game_of_its_own(
    laptop, spare, latest, options
):
    caught_up(latest, Campaign(laptop.start("--backup-to", "stick").http).start())
    laptop.kill()
    whole = latest.read_bytes()
    reaches(spare.start("--backup-to", latest.parent, *options), "other_game")
    assert spare.interrupt() == 0
    assert (latest.read_bytes(), "Restore its latest.zip" in spare.output()) == (whole, True)

    caught_up(latest, Campaign(spare.start("--backup-to", latest.parent, *options).http))
    (aside,) = latest.parent.glob("put-aside-*.zip")
    assert aside.read_bytes() == whole
    eventually(lambda: aside.name in spare.output())


def test_a_stick_that_is_pulled_while_its_copy_is_put_aside_still_has_it(laptop, latest, monkeypatch):
    caught_up(latest, Campaign(laptop.start("--backup-to", "stick").http))
    laptop.kill()
    whole = latest.read_bytes()
    monkeypatch.setattr(running_copy, "move_into_place", Mock(side_effect=OSError("pulled out")))
    monkeypatch.setattr(running_copy, "PROGRESS", SimpleNamespace())
    with pytest.raises(OSError, match="pulled out"):
        running_copy.Keeper(Stick(latest.parent), sample=False)._take_over(
            laptop.folder / "data" / "watchkeeper.sqlite3"
        )
    assert latest.read_bytes() == whole


def test_an_older_backup_puts_the_newer_copy_aside_and_the_copy_itself_does_not(laptop, latest):
    campaign = Campaign(laptop.start("--backup-to", "stick").http)
    succeeds(laptop.run("watchkeeper", "backup", "older.zip"))
    roll(campaign)
    caught_up(latest, campaign)
    for backup, aside in ((latest, 0), ("older.zip", 1)):
        laptop.kill()
        before, written = heads(latest), latest.stat().st_mtime_ns
        succeeds(laptop.run("watchkeeper", "restore", backup, "--replace"))
        laptop.start("--backup-to", "stick")
        eventually(lambda written=written: heads(latest) and latest.stat().st_mtime_ns != written)
        assert [heads(file) for file in latest.parent.glob("put-aside-*")] == [before] * aside


def test_two_servers_do_not_fill_one_folder(laptop, spare, latest):
    caught_up(latest, Campaign(laptop.start("--backup-to", "stick").http))
    reaches(laptop, "ok")
    caught_up(latest, Campaign(spare.start("--backup-to", latest.parent).http))
    reaches(laptop, "failing")
    assert len(list(latest.parent.glob("put-aside-*"))) == 1
    assert "Give each server its own folder" in laptop.output()


def test_a_ruleset_without_bells_gets_a_dated_backup(deployment, latest):
    name = next(name for name, ruleset in installed().items() if not any(ruleset.ticks(1)))
    Campaign(deployment.start("--backup-to", "stick").http, name)
    (file,) = eventually(lambda: list(latest.parent.glob("watchkeeper-hourly-000001-*.zip")))
    assert rows(file, "campaign") == 1
    if deployment.kind == "server":
        assert (latest.exists(), deployment.health()["running_copy"]) == (False, None)
        assert "replication" in deployment.output()


def test_the_next_is_an_hour_later_and_only_if_the_log_grew(tmp_path, monkeypatch):
    from watchkeeper import bell_backups
    from watchkeeper.stick import Stick

    saved, series = [], bell_backups.Series("hourly-*", lambda: {head}, 3600, {"start"})
    monkeypatch.setattr(bell_backups, "monotonic", lambda: minute * 60)
    monkeypatch.setattr(bell_backups, "_save", lambda *_: saved.append(minute))
    for minute, head in ((0, "start"), (1, "a"), (30, "b"), (61, "b"), (200, "b"), (210, "c")):  # noqa: B007
        series.keep_up(Stick(tmp_path), 5)
    assert saved == [1, 61, 210]


def test_a_write_that_hangs_shows_as_behind(monkeypatch):
    from api import copy_report

    monkeypatch.setattr(copy_report, "connection", type("Laptop", (), {"vendor": "sqlite"}))
    monkeypatch.setattr(copy_report, "PROGRESS", copy_report.Progress("ok", complete_at=100))
    for now, state in ((104, "ok"), (111, "behind")):
        monkeypatch.setattr(copy_report, "monotonic", lambda now=now: now)
        assert (copy_report.running_copy().state, copy_report.running_copy().age_seconds) == (
            state,
            now - 100,
        )


def test_another_games_copy_keeps_its_name_until_ours_is_packed(latest, monkeypatch):
    from watchkeeper import running_copy
    from watchkeeper.stick import Stick

    def pack(database, file):
        meanwhile.append(latest.read_text())
        file.write_text("ours")

    keeper, meanwhile = running_copy.Keeper(Stick(latest.parent), sample=False), []
    latest.write_text("theirs")
    monkeypatch.setattr(running_copy, "PROGRESS", SimpleNamespace())
    monkeypatch.setattr(running_copy.quick_copy, "pack", pack)
    keeper._take_over(None)
    (aside,) = latest.parent.glob("put-aside-*")
    assert (meanwhile, latest.read_text(), aside.read_text()) == (["theirs"], "ours", "theirs")
