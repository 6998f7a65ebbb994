import sqlite3
from contextlib import closing
from uuid import uuid4
from zipfile import ZipFile

import pytest

from tests.support import CHECKOUT, ORGANISER, eventually
from tests.support.arctic import NORD, contest, fight, order
from tests.support.crowd import Crowd
from tests.support.homebrew import picture
from tests.support.processes import Deployment, refusal, succeeds
from tests.support.remote import Campaign, bearer


def test_a_live_campaign_moves_with_its_tokens_dice_and_receipts(deployment, tmp_path_factory):
    file = tmp_path_factory.mktemp("stick") / "weekend.zip"
    with Deployment("laptop", file.parent) as laptop:
        campaign = Campaign(laptop.start().http, dice_seed=None).start()
        contest(campaign, "bodo", 1, 3)
        fight(campaign)
        campaign.act(
            "umpire", "issue_ruling", reason="No", void=[campaign.events("combat_reported")[0]["action"]]
        )
        receipt = order(campaign, "roll_command", id=(sent := str(uuid4())))
        succeeds(laptop.run("watchkeeper", "backup", file))
        before, dice = campaign.state(NORD), order(campaign, "shell_base", attacks=5)["events"][0]["dice"]
    succeeds(deployment.run("watchkeeper", "restore", file))
    campaign.http = deployment.start().http
    assert [campaign.state(NORD)[key] for key in ("game", "clock", "checkpoint")] == [
        before[key] for key in ("game", "clock", "checkpoint")
    ]
    assert order(campaign, "roll_command", id=sent) == receipt
    assert order(campaign, "shell_base", attacks=5)["events"][0]["dice"] == dice
    Campaign(deployment.http)

    assert "Stop it first" in refusal(deployment.run("watchkeeper", "restore", file, "--replace"))
    deployment.kill()
    assert "--replace" in refusal(deployment.run("watchkeeper", "restore", file))
    assert "What was here is in" in succeeds(deployment.run("watchkeeper", "restore", file, "--replace"))
    deployment.start()
    assert campaign.state()["hash"] == before["hash"]


def test_pictures_and_drafts_are_in_a_backup_and_count_as_somebodys_data(deployment, tmp_path):
    (tmp_path / "old").mkdir()
    with Deployment("laptop", tmp_path / "old", forks=True) as laptop:
        http, organiser = laptop.start().http, bearer(ORGANISER)
        address = "pictures/" + http.post("pictures", content=picture(), headers=organiser).json()["hash"]
        kept = http.get(address).content
        http.post(f"{laptop.url}/builder/homebrew/drafts", json={"example": "salt-road"}, headers=organiser)
        succeeds(laptop.run("watchkeeper", "backup", tmp_path / "evening.zip"))
    succeeds(deployment.run("watchkeeper", "restore", "evening.zip"))
    assert "--replace" in refusal(deployment.run("watchkeeper", "restore", "evening.zip"))
    http = deployment.start().http
    drafts = http.get(f"{deployment.url}/builder/homebrew/drafts", headers=organiser).json()["drafts"]
    assert (http.get(address).content, [draft["name"] for draft in drafts]) == (kept, ["The Salt Road"])


def test_a_backup_in_the_thick_of_play_is_whole(deployment, tmp_path):
    with Crowd(deployment.start()) as crowd:
        acknowledged = {receipt["id"].replace("-", "") for receipt in list(crowd.receipts)}
        succeeds(deployment.run("watchkeeper", "backup", "play.zip"))
    succeeds(deployment.run("watchkeeper", "restore", "play.zip", "--data", "other", DATABASE_URL=""))
    with closing(sqlite3.connect(tmp_path / "other" / "watchkeeper.sqlite3")) as database:
        receipts = {row[0] for row in database.execute("SELECT action FROM campaigns_receipt")}
        logged = {
            row[0].replace("-", "")
            for row in database.execute("SELECT action FROM campaigns_entry WHERE seat != ''")
        }
    assert acknowledged <= receipts == logged


def test_a_laptop_saves_a_backup_at_each_bell_and_keeps_the_last_few(laptop, tmp_path):
    campaign = Campaign(laptop.start("--backup-to", "stick", "--keep", "2").http).start()
    for number in (1, 2, 3):
        campaign.bell()
        eventually(lambda number=number: list(tmp_path.glob(f"stick/*-00000{number}-*")))
    eventually(lambda: len(list(tmp_path.glob("stick/watchkeeper-*"))) == 2)
    latest = max(tmp_path.glob("stick/watchkeeper-*"))
    assert latest.stat().st_mode & 0o077 == 0
    assert "Stop it first" in refusal(laptop.run("watchkeeper", "restore", latest, "--replace"))
    laptop.kill()
    (tmp_path / "data" / "watchkeeper.sqlite3").write_text("ruined" * 1000)
    for companion in tmp_path.glob("data/*.sqlite3-*"):
        companion.unlink()
    assert "restore a backup with --replace" in refusal(laptop.run("watchkeeper", "backup", "ruined.zip"))
    succeeds(laptop.run("watchkeeper", "restore", latest, "--replace"))
    laptop.start()
    assert campaign.hour == 4


def test_a_bad_backup_changes_nothing(laptop, tmp_path):
    Campaign(laptop.start().http).start()
    succeeds(laptop.run("watchkeeper", "backup", "good.zip"))
    assert "not a backup" in refusal(laptop.run("watchkeeper", "backup", "api.log"))
    assert "no Watchkeeper data" in refusal(laptop.run("watchkeeper", "backup", "x.zip", "--data", "typo"))
    good = ZipFile(tmp_path / "good.zip")
    with ZipFile(tmp_path / "edited.zip", "w") as edited:
        for name in good.namelist():
            edited.writestr(name, good.read(name).replace(b"hour 1 begins", b"hour 9 begins"))
    whole = good.read("watchkeeper.sqlite3")
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(whole)
        (page,) = database.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'campaigns_token'"
        ).fetchone()
    holed = whole[: 4096 * (page - 1)] + bytes(4096) + whole[4096 * page :]
    for file, content in (("holed.zip", holed), ("empty.zip", b"")):
        with ZipFile(tmp_path / file, "w") as archive:
            for name in good.namelist():
                archive.writestr(name, content if name.endswith("sqlite3") else good.read(name))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:-200])
    for file, told in (
        ("edited.zip", "Entry 2"),
        ("cut.zip", "damaged"),
        ("holed.zip", "damaged"),
        ("empty.zip", "damaged"),
        ("api.log", "not a Watchkeeper backup"),
    ):
        assert told in refusal(laptop.run("watchkeeper", "restore", file, "--data", "new"))
        assert not (tmp_path / "new" / "watchkeeper.sqlite3").exists()


@pytest.mark.parametrize(
    "newer",
    [
        "INSERT INTO campaigns_release VALUES ('99.0')",
        "INSERT INTO django_migrations (app, name, applied) VALUES ('campaigns', '9999_later', '2099-01-01')",
    ],
)
def test_data_from_a_newer_release_is_refused(laptop, tmp_path, newer):
    laptop.start().kill()
    with closing(sqlite3.connect(tmp_path / "data" / "watchkeeper.sqlite3")) as database, database:
        database.execute(newer)
    assert "newer release" in refusal(laptop.run("watchkeeper", "serve", "--port", 0))
    for options in ((), ("--prune", "campaigns")):
        assert "newer release" in refusal(laptop.run("python", CHECKOUT / "manage.py", "migrate", *options))


def test_a_copy_of_damaged_data_never_replaces_a_good_backup(laptop, tmp_path):
    Campaign(laptop.start().http).start()
    succeeds(laptop.run("watchkeeper", "backup", "weekend.zip"))
    assert laptop.interrupt() == 0
    good = (tmp_path / "weekend.zip").read_bytes()
    with closing(sqlite3.connect(file := tmp_path / "data" / "watchkeeper.sqlite3")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    file.write_bytes(file.read_bytes().replace(b"hour 1 begins", b"hour 9 begins"))
    assert "Entry 2" in refusal(laptop.run("watchkeeper", "backup", "weekend.zip"))
    assert (tmp_path / "weekend.zip").read_bytes() == good
    assert (tmp_path / "watchkeeper-damaged.zip").exists()


def test_a_failed_backup_or_restore_names_the_file_and_the_remedy(laptop, tmp_path):
    laptop.start().kill()
    (tmp_path / "folder.zip").mkdir()
    for command, file, remedy in (
        ("backup", "stick/weekend.zip", "plug the stick in"),
        ("backup", "folder.zip", "Choose another name"),
        ("backup", "/proc/weekend.zip", "Check both the place"),
        ("restore", "gone.zip", "Name a backup"),
        ("restore", "api.log", "Try an earlier one"),
    ):
        told = refusal(laptop.run("watchkeeper", command, file))
        assert (file in told, remedy in told) == (True, True), told


def test_a_backup_that_was_unpacked_and_zipped_again_in_its_folder_is_restored(laptop, tmp_path):
    Campaign(laptop.start().http)
    succeeds(laptop.run("watchkeeper", "backup", "good.zip"))
    with ZipFile(tmp_path / "good.zip") as good, ZipFile(tmp_path / "again.zip", "w") as again:
        for name in good.namelist():
            again.writestr(f"good/{name}", good.read(name))
            again.writestr(f"__MACOSX/good/._{name}", "")
    assert "1 campaign" in succeeds(laptop.run("watchkeeper", "restore", "again.zip", "--data", "new"))


def test_a_restore_trusts_no_snapshot(laptop, tmp_path):
    campaign = Campaign(laptop.start().http)
    succeeds(laptop.run("watchkeeper", "backup", "good.zip"))
    with ZipFile(tmp_path / "good.zip") as good, ZipFile(tmp_path / "edited.zip", "w") as edited:
        with closing(sqlite3.connect(good.extract("watchkeeper.sqlite3", tmp_path))) as database, database:
            database.execute(
                "INSERT INTO campaigns_snapshot (campaign_id, fingerprint, seq, ruling, hash, state) "
                "VALUES (?, '', 1, 0, '', '{}')",
                [campaign.id.replace("-", "")],
            )
        edited.write(tmp_path / "watchkeeper.sqlite3", "watchkeeper.sqlite3")
        for name in ("organiser-token", "secret-key"):
            edited.writestr(name, good.read(name))
    succeeds(laptop.run("watchkeeper", "restore", "edited.zip", "--data", "new"))
    with closing(sqlite3.connect(tmp_path / "new" / "watchkeeper.sqlite3")) as database:
        assert database.execute("SELECT * FROM campaigns_snapshot").fetchall() == []
