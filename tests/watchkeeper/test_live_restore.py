"""Backups taken from, and restored into, a server that is running."""

import socket
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from threading import Event
from zipfile import ZipFile

from api.limits import BACKUP_BYTES
from tests.support import ORGANISER, eventually
from tests.support.processes import Deployment, succeeds
from tests.support.remote import Campaign, bearer


def download(server, token=ORGANISER):
    return server.http.get(f"{server.url}/backups/download", headers=bearer(token))


def restore(server, backup, token=ORGANISER, **params):
    return server.http.post(
        f"{server.url}/backups/restore", content=backup, headers=bearer(token), params=params
    )


def test_a_download_is_a_backup_and_only_a_laptop_takes_one_back(deployment, tmp_path):
    Campaign(deployment.start().http)
    (tmp_path / "got.zip").write_bytes(backup := download(deployment).content)
    succeeds(deployment.run("watchkeeper", "restore", "got.zip", "--data", "new", DATABASE_URL=""))
    answer = restore(deployment, backup).json()
    assert "here" in answer if deployment.kind == "laptop" else "watchkeeper restore" in answer["detail"]


def test_a_spare_laptop_takes_a_backup_and_keeps_its_own_token(laptop, tmp_path):
    campaign = Campaign(laptop.start().http).start()
    before, backup = campaign.state(), download(laptop).content
    (tmp_path / "spare").mkdir()
    with Deployment("laptop", tmp_path / "spare", forks=True) as spare:
        del spare.env["WATCHKEEPER_ORGANISER_TOKEN"]
        campaign.http = spare.start().http
        token = (file := spare.folder / "data" / "organiser-token").read_text().strip()
        answer = restore(spare, backup, token).json()
        assert [each["umpire_code"] for each in answer["restored"]] == [campaign.seats["umpire"]["join_code"]]
        assert (answer["aside"], campaign.state()["game"]) == (None, before["game"])
        spare.kill()
        spare.start()
        assert (file.read_text().strip(), campaign.state()["game"]) == (token, before["game"])
        assert not list(file.parent.glob(".partial-*"))


def test_what_is_here_is_replaced_only_when_told_and_can_be_had_back(laptop):
    campaign = Campaign(laptop.start().http).start()
    backup, other = download(laptop).content, Campaign(laptop.http)
    campaign.bell()
    asked = restore(laptop, backup).json()
    assert (len(asked["here"]), len(asked["backup"]), campaign.hour) == (2, 1, 2)

    umpire = bearer(campaign.seats["umpire"]["token"])
    with laptop.http.stream("GET", f"campaigns/{campaign.id}/stream", headers=umpire) as stream:
        lines = stream.iter_lines()
        next(line for line in lines if line.startswith("id:"))
        aside = restore(laptop, backup, replace=True).json()["aside"]
        list(lines)  # It ends.
    assert (campaign.hour, other.get("umpire", "state").status_code) == (1, 401)
    after = {"after": campaign.state()["seq"]}
    with laptop.http.stream("GET", f"campaigns/{campaign.id}/stream", headers=umpire, params=after) as stream:
        campaign.act("umpire", "add_house_rule", data={"id": "tea", "text": "Tea is at four."})
        assert any("Tea is at four" in line for line in stream.iter_lines())

    restore(laptop, Path(aside).read_bytes(), replace=True)
    assert (campaign.hour, other.state()["seq"] > 0) == (2, True)
    assert "Traceback" not in laptop.output()


def test_each_action_around_a_restore_is_in_the_game_or_in_what_was_put_aside(laptop):
    campaign, stop, receipts = Campaign(laptop.start().http).start(), Event(), []
    backup = download(laptop).content

    def play():
        while not stop.wait(0.005):
            answer = campaign.send("umpire", "award_points", side="nato", points=1, reason="Dash")
            assert answer.status_code < 500
            receipts.extend([answer.json()["id"]] * (answer.status_code == 201))

    with ThreadPoolExecutor(3) as pool:
        players = [pool.submit(play) for _ in range(3)]
        try:
            eventually(lambda: receipts)
            aside = restore(laptop, backup, replace=True).json()["aside"]
        finally:
            stop.set()
    assert [each.result() for each in players] == [None] * 3
    logged = {event.get("action") for event in campaign.events()}
    restore(laptop, Path(aside).read_bytes(), replace=True)
    assert set(receipts) <= logged | {event.get("action") for event in campaign.events()}


def test_a_bad_upload_changes_nothing_and_names_no_scratch_file(laptop):
    campaign = Campaign(laptop.start().http).start()
    backup, edited = download(laptop).content, BytesIO()
    with ZipFile(BytesIO(backup)) as good, ZipFile(edited, "w") as archive:
        for name in good.namelist():
            archive.writestr(name, good.read(name).replace(b"hour 1 begins", b"hour 9 begins"))
    head = campaign.state()["hash"]
    for upload, told in (
        (b"", "not a Watchkeeper backup"),
        (bytes(6_000_000), "not a Watchkeeper backup"),
        (backup[:-200], "damaged"),
        (edited.getvalue(), "Entry 2"),
    ):
        answer = restore(laptop, upload, replace=True)
        assert (answer.status_code, told in answer.json()["detail"], "/" in answer.text) == (400, True, False)
    assert campaign.state()["hash"] == head


def test_only_the_organiser_may_and_only_the_organisers_upload_is_read(live):
    def answer_to_the_head_alone(token, length):
        with socket.create_connection(("127.0.0.1", live.port), timeout=30) as client:
            head = f"Host: hall\r\nAuthorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n"
            client.sendall(f"POST /backups/restore HTTP/1.1\r\n{head}".encode())
            return int(client.recv(12).split()[1])

    umpire = Campaign(live.http).seats["umpire"]["token"]
    for token, status in (("guess", 401), (umpire, 403)):
        assert download(live, token).status_code == status
        assert answer_to_the_head_alone(token, 2_000_000) == status
    assert answer_to_the_head_alone(ORGANISER, BACKUP_BYTES + 1) == 413
