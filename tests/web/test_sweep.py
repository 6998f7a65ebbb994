"""Every page and sheet, for each role, in mid-play and with long names."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rules.registry import installed
from tests.support import ORGANISER, new_campaign
from tests.support.browser import tap
from tests.support.desk import fill_the_desk
from tests.support.forms import settle
from tests.support.looks import faults_of, ids_in
from tests.support.tour import Tour

PAGES = ("", "everything", "messages", "hall", "audit", "disputes", "status", "report", "handout", "fairness")
LONG = " of the Northernmost Panzergrenadierlehrbataillon"
PRESS = "opener => (opener.querySelector('button') ?? opener).dispatchEvent(new MouseEvent('click'))"
A_REFUSED_TAP = """import("/static/web/outbox.js").then(
  ({ taps, send }) => taps().length || send("A tap", "take_back", { action: "setup" }))"""


def long_named(node):
    if isinstance(node, dict):
        return {key: each + LONG if key == "name" else long_named(each) for key, each in node.items()}
    return list(map(long_named, node)) if isinstance(node, list) else node


def in_mid_play(http, ruleset):
    """With a ruling made, a dispute that waits, and a full desk."""
    scenario = new_campaign(ruleset)["scenario"]
    if installed()[ruleset].workbooks:  # Its names are shorter, and other cells refer to most of them.
        scenario["forces"] = [row | {"name": (row["name"] + LONG)[:50]} for row in scenario["forces"]]
    else:
        scenario = long_named(scenario)
    tour = Tour(http, ruleset, 1, **scenario)
    for _ in range(80):
        tour.play_on()
    campaign = tour.campaign
    *_, disputed = (e for e in campaign.events() if e.get("seat") and e["audience"] == "everyone")
    player = next(name for name in tour.seats if campaign.seats[name]["role"] == "staff")
    campaign.act(player, "raise_dispute", action=disputed["action"], complaint="That is not so" + LONG)
    campaign.act("umpire", "issue_ruling", reason="As it was played" + LONG)
    fill_the_desk(campaign, player, LONG)
    return campaign, {campaign.seats[name]["role"]: name for name in tour.seats}


def sheets_of(page, seen):
    """Opens, in turn, one sheet of each kind that is not in `seen`."""
    page.locator("main").evaluate("main => main.style.display = 'none'")  # Not to be laid out for each.
    for address in page.eval_on_selector_all(
        "[hx-target='#sheet-body']", "all => all.map(b => b.getAttribute('hx-get'))"
    ):
        if (kind := urlsplit(address).path.split("/", 4)[4]) not in seen:
            seen.add(kind)
            page.locator(f'[hx-get="{address}"]').first.evaluate(PRESS)
            expect(page.locator("#sheet")).to_be_visible()
            settle(page)
            yield kind
            page.keyboard.press("Escape")


@pytest.mark.parametrize("ruleset", installed())
def test_every_page_and_sheet_of_a_game(browsers, live, ruleset):
    campaign, seats = in_mid_play(live.http, ruleset)
    page, faults, checked = browsers.open("/"), {}, set()

    def look(seat, where):
        for fault in faults_of(page, ids, axe=where not in checked):
            faults.setdefault(fault, f"{seat}: {where}")
        checked.add(where)

    for role, seat in seats.items():
        ids, seen = ids_in(campaign.state(seat)), set()
        for path in (*PAGES, *["seats", "desk", "ready", "recover", "paper"] * (role == "umpire")):
            browsers.sit(page, campaign, seat, path)
            if role != "spectator" and path != "hall":  # So that the tray is there, to cover what it can.
                page.evaluate(A_REFUSED_TAP)
            look(seat, path or role)
            for kind in sheets_of(page, seen):
                look(seat, kind)
    assert not faults, "\n".join(f"{where}: {fault}" for fault, where in faults.items())


@pytest.mark.parametrize(
    "path", ["/", "/tables", "/backups", *(f"/setup/{name}#{ORGANISER}" for name in installed())]
)
def test_the_pages_that_need_no_seat(browsers, path):
    page = browsers.open(path)
    if path == "/tables":
        tap(page, "Try it")
        expect(page.get_by_text("Exact odds")).to_be_visible()
    assert faults_of(page) == []
