"""A real file system that fills up."""

import subprocess
from contextlib import suppress

import pytest

from tests.support.processes import refusal, succeeds
from tests.support.remote import Campaign


@pytest.fixture
def disk(laptop, tmp_path):
    """It holds the laptop's data and its temporary files."""
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("needs the right to mount a file system")
    laptop.env |= {"WATCHKEEPER_DATA": str(disk / "data"), "TMPDIR": str(disk)}
    yield disk
    laptop.kill()
    subprocess.run(["umount", disk], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def test_a_full_disk_is_told_as_that_and_a_backup_is_taken_off_it(laptop, disk):
    campaign = Campaign(laptop.start().http)
    fill(disk)
    answer = campaign.send("umpire", "start_clock")
    assert (answer.status_code, "disk is full" in answer.json()["detail"]) == (503, True)
    assert (laptop.health()["status"], laptop.health()["disk_full"]) == ("down", True)
    assert laptop.run("watchkeeper", "health", "--url", laptop.url).returncode == 1
    assert "Saved 1 campaign" in succeeds(laptop.run("watchkeeper", "backup", "stick.zip"))
    for command in (("backup", disk / "here.zip"), ("restore", "stick.zip", "--data", disk / "other")):
        told = refusal(laptop.run("watchkeeper", *command))
        assert (str(command[1]) in told, "the disk is full. Make room" in told) == (True, True), told

    (disk / "filler").unlink()
    campaign.start()
    assert (laptop.health()["disk_full"], laptop.interrupt()) == (False, 0)
    for companion in disk.glob("data/*-shm"):  # As when the last connection has closed.
        companion.unlink()
    fill(disk)
    assert "its disk is full" in refusal(laptop.run("watchkeeper", "serve", "--port", 0))
    succeeds(laptop.run("watchkeeper", "backup", "stopped.zip"))
    laptop.env["WATCHKEEPER_DATA"] = str(laptop.folder / "elsewhere")
    succeeds(laptop.run("watchkeeper", "restore", "stopped.zip"))
    laptop.start()
    assert campaign.hour == 1
