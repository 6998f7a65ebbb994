"""A published site from its folder, and the forms that make a site or a fork, or load a campaign."""

import io
from contextlib import closing
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from rules.engine.log.verification import Verifier
from rules.registry import installed
from tests.support import ORGANISER
from tests.support.arctic import NORD, fight, order
from tests.support.browser import LAPTOP, PHONE, Browsers, file, tap
from tests.support.forgery import exported, played_by_bots
from tests.support.looks import faults_of
from tests.support.remote import Campaign
from web.site.building import PAGES, Choices, site_of


@pytest.mark.parametrize("ruleset", installed())
def test_the_sample_opens_from_its_folder(browser, tmp_path, ruleset):
    lines = exported(played_by_bots(ruleset, seed=1, most=400, ruling_chance=0.01).log)
    for name, content in site_of(Verifier(lambda: lines, io.BytesIO()), Choices()).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    with closing(Browsers(browser, SimpleNamespace(port=0))) as reader:
        reader.url = tmp_path.as_uri()
        page = reader.open("/index.html")
        for title in PAGES.values():
            tap(page, title)
            expect(page.locator("[aria-current]")).to_have_text(title)
            assert faults_of(page) == []
        tap(page, "The board")
        for size in (PHONE, LAPTOP):
            page.set_viewport_size(size)
            page.locator("#slider").press("End")
            last = page.locator("#board").inner_html()
            page.locator("#slider").press("Home")
            expect(page.locator("#when")).not_to_have_text("The end")
            assert page.locator("#board").inner_html() != last
        assert reader.faults == []


def test_the_report_saves_a_site(browsers, live):
    campaign, page = Campaign(live.http).start(), browsers.open("/")
    campaign.act(NORD, "send_message", to=["nato"], text="Meet at the tannery")
    browsers.sit(page, campaign, "umpire", "report")
    expect(page.locator("#publish")).to_contain_text("every secret that your seat can see")
    page.get_by_label("Leave out private messages").check()
    with page.expect_request("**/site?*") as asked:
        page.get_by_text("Save the site").click(no_wait_after=True)
    with ZipFile(io.BytesIO(campaign.page("umpire", asked.value.url.rpartition("/")[2]).content)) as site:
        assert ("index.html" in site.namelist(), "campaign.jsonl" in site.namelist()) == (True, False)
        assert b"tannery" not in site.read("sides.html")


def test_a_fork_is_made_from_the_audit_once_wrongly_and_once_rightly(browsers, live):
    campaign, page = Campaign(live.http).start(), browsers.open("/")
    fight(campaign)
    assert "Fork a new" not in campaign.page(NORD, "audit").text
    browsers.sit(page, campaign, "umpire", "audit?as_of=2")
    tap(page, "Fork a new campaign from here")
    expect(page.get_by_label("From entry")).to_have_value("2")
    page.get_by_label("From entry").fill("999")
    page.get_by_label("Its name").fill("Sunday again")
    tap(page, "Make the fork")
    expect(page.locator("#fork [data-name=as_of] .fault")).to_be_visible()
    page.get_by_label("From entry").fill("2")
    tap(page, "Make the fork")
    expect(page.get_by_role("heading", name="Seat cards")).to_be_visible()
    expect(page.locator("header")).to_contain_text("Sunday again")
    expect(page.locator("#clock")).to_contain_text("Hour 1")


def test_a_finished_campaign_is_loaded_once_wrongly_and_once_rightly(browsers, laptop):
    browsers.expected += ["422"]
    order(campaign := Campaign(laptop.start().http).start(), "report_losses", vehicles=2)
    campaign.act("umpire", "end_campaign")
    export, page = campaign.get("umpire", "export").text, browsers.open(f"/backups#{ORGANISER}")
    page.get_by_label("Its signed log").set_input_files(file("cut.jsonl", export[:-300]))
    tap(page, "Load it")
    expect(page.locator("#import .fault")).to_contain_text("damaged")
    page.get_by_label("Its signed log").set_input_files(file("whole.jsonl", export))
    tap(page, "Load it")
    expect(page.locator("#timeline")).to_contain_text("Brigade Nord loses 2 vehicles")
    expect(page.get_by_text("Fork a new campaign from here")).to_be_visible()
