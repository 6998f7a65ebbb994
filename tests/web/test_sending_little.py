"""Pages are sent only what is unfolded or has changed, and wait their turn for what is slow."""

import json
from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.support import new_campaign
from tests.support.arctic import NORD, order
from tests.support.browser import tap
from tests.support.remote import Campaign

BUSY = {"status": 503, "headers": {"Retry-After": "1", "Watchkeeper-Busy": "true"}, "body": "{}"}


def test_a_refresh_brings_only_the_lines_that_changed(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, NORD)
    order(campaign, "report_losses", vehicles=1)
    expect(page.locator("#news")).to_contain_text("1 vehicle")
    with page.expect_response(f"**/{NORD}/") as refreshed:
        order(campaign, "report_losses", vehicles=2)
    expect(page.locator("#news")).to_contain_text("2 vehicles")
    assert refreshed.value.headers["content-type"] == "application/json"
    fetched = "import('/static/web/fetching.js').then(({ fetchPage }) => fetchPage(location.href))"
    whole, patched = campaign.page(NORD).text.split("\n"), page.evaluate(fetched)["html"].split("\n")
    assert ["moment" in one for one, other in zip(whole, patched, strict=True) if one != other] == [True]


@pytest.mark.parametrize("path", ["everything", "audit"])
def test_a_large_games_values_come_as_they_are_unfolded(browsers, live, path):
    sample = cycle(new_campaign("arctic-strike")["scenario"]["battlegroups"])
    groups = [next(sample) | {"id": f"group-{n}", "name": f"Group {n}"} for n in range(80)]
    campaign, page = Campaign(live.http, battlegroups=groups).start(), browsers.open("/")
    assert len(campaign.page("group-0", path).text) < len(json.dumps(campaign.view("group-0"))) / 2
    browsers.sit(page, campaign, "group-0", path)
    for fold in ("battlegroups", "battlegroups.group-0", "battlegroups.group-0.losses"):
        page.locator(f'[id="at-game.{fold}"] > summary').click()
    vehicles = page.locator('li:has(> [value="game.battlegroups.group-0.losses.vehicles"]) > b')
    expect(vehicles).to_have_text("0")
    order(campaign, "report_losses", "group-0", vehicles=2)
    expect(vehicles).to_have_text("2")


@pytest.mark.parametrize("what", ["why", "preview"])
def test_a_page_says_that_the_server_is_busy_and_asks_again(browsers, live, what):
    browsers.expected += ["503"]
    campaign, page = Campaign(live.http).start(), browsers.open("/")
    order(campaign, "report_losses", vehicles=2)
    browsers.sit(page, campaign, "umpire", "audit")
    page.route(f"**/{what}*", lambda route: route.fulfill(**BUSY))
    if what == "why":
        tap(page, "Why?")
    else:
        page.locator("#timeline").get_by_text("Rule", exact=True).first.click()
        page.get_by_label("The reason").fill("It stands")
        tap(page, "Preview")
    expect(page.locator("#sheet")).to_contain_text("The server is busy")
    page.wait_for_timeout(1500)  # It is turned away twice.
    page.unroute(f"**/{what}*")
    expect(page.locator("#sheet")).not_to_contain_text("The server is busy")
    expect(page.locator("#sheet")).to_contain_text("Why?" if what == "why" else "Issue")
