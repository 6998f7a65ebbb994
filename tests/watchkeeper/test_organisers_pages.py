"""The page of backups, the copy's line and "Ready for the day?", on a phone."""

from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support import ORGANISER
from tests.support.browser import Browsers, file, tap
from tests.support.looks import faults_of
from tests.support.remote import Campaign


@pytest.fixture
def phones(browser, laptop):
    with closing(Browsers(browser, laptop)) as phones:
        yield phones
        assert phones.faults == []


def test_a_backup_is_downloaded_and_restored_once_wrongly_and_once_rightly(phones, laptop, tmp_path):
    campaign = Campaign(laptop.start().http).start()
    phones.expected += ["400", "401"]
    page = phones.open("/")
    tap(page, "Backups", "Download a backup")
    expect(page.get_by_text("Give the token first.")).to_be_visible()
    page.get_by_label("The organiser's token").fill(ORGANISER)
    tap(page, "Go on")
    expect(page.locator("#key")).to_be_hidden()
    with page.expect_response("**/backups/download") as answered:
        tap(page, "Download a backup")
    assert answered.value.headers["content-disposition"].endswith('.zip"')
    laptop.run("watchkeeper", "backup", backup := tmp_path / "latest.zip")
    campaign.bell()

    tap(page, "Restore it")
    expect(page.locator("#restore .fault")).to_be_visible()
    page.get_by_label("The backup").set_input_files(file("notes.zip", "a shopping list"))
    tap(page, "Restore it")
    expect(page.locator("#restore .fault")).to_contain_text("That file is not a Watchkeeper backup")
    page.get_by_label("The backup").set_input_files(backup)
    for answer, hour in (("Leave it as it is", 2), ("Put it aside and restore", 1)):
        tap(page, "Restore it")
        expect(page.get_by_text("Replace what is here?")).to_be_visible()
        assert faults_of(page) == []
        tap(page, answer)
        expect(page.get_by_text("The backup is restored")).to_have_count(2 - hour)
        assert campaign.hour == hour
    assert faults_of(page) == []
    code = campaign.seats["umpire"]["join_code"]
    expect(page.get_by_text("Go on with")).to_have_attribute("href", f"/join/{code}?recover")


def test_an_umpire_sees_the_copys_age_and_is_warned_while_the_stick_is_out(phones, laptop, tmp_path):
    campaign = Campaign(laptop.start("--backup-to", "stick").http)
    page, warning = phones.seat(campaign, "umpire"), "The stick is out"
    expect(page.locator("#copy")).to_contain_text("s old")
    (tmp_path / "stick").rename(tmp_path / "pocket")
    expect(page.get_by_text(warning)).to_be_visible()
    assert warning not in campaign.page("umpire", "hall").text + campaign.page("nato-staff").text
    (tmp_path / "pocket").rename(tmp_path / "stick")
    expect(page.get_by_text(warning)).to_be_hidden()


def test_with_no_copy_the_page_says_so_and_leads_to_the_checks(phones, laptop):
    campaign = Campaign(laptop.start().http)
    page = phones.seat(campaign, "umpire")
    expect(page.locator("#copy")).to_contain_text("No copy of this game is kept")
    tap(page, "Ready for the day?")
    findings = page.locator("#findings")
    for told in ("--backup-to", "--host 0.0.0.0", "turn sleep off", "Not joined yet"):
        expect(findings).to_contain_text(told)
    expect(page.locator("#clocks-differ")).to_be_hidden()
    assert faults_of(page) == []
    for seat in campaign.seats.values():
        laptop.http.post("join", json={"code": seat["join_code"]})
    expect(findings).to_contain_text("All have joined")
    later = (datetime.now(UTC) + timedelta(hours=3)).timestamp() * 1000
    page.add_init_script(f"{{ const now = Date.now, by = {later} - now(); Date.now = () => now() + by; }}")
    page.reload()
    expect(page.locator("#clocks-differ")).to_contain_text("3 hours apart")
