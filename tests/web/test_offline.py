"""Pages with no server behind them."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from rules.registry import installed
from tests.support import eventually
from tests.support.arctic import NORD, group
from tests.support.browser import HALL, Browsers, tap
from tests.support.certificates import certificate
from tests.support.random_play import busy_seats
from tests.support.remote import Campaign

NO_SERVER = ("ERR_", "NetworkError", "htmx:")
PRESS = "opener => opener.dispatchEvent(new MouseEvent('click'))"
COUNT_WAKE_LOCKS = """window.wakeLocks = 0;
  WakeLock.prototype.request = async () => { window.wakeLocks += 1; };"""


def go_offline(page):
    expect(page.locator("body[data-forms-kept]")).to_be_attached()
    page.route("**/*", lambda route: route.abort())
    page.evaluate("dispatchEvent(new Event('offline'))")
    expect(page.locator("#offline")).to_be_visible()


@pytest.mark.parametrize("ruleset", installed())
def test_every_form_on_a_players_page_opens_with_no_connection(browsers, live, ruleset):
    browsers.expected += NO_SERVER
    campaign = Campaign(live.http, ruleset)
    players = {campaign.seats[name]["role"]: name for name in busy_seats(campaign.seats)}
    for seat in (players[role] for role in ("staff", "commander") if role in players):
        go_offline(page := browsers.seat(campaign, seat))
        openers = page.locator(
            "button[hx-get*='/form/'], button[hx-get*='/roll'], button[hx-get*='/dispute']"
        )
        assert openers.count() >= 3  # A message, a roll and a dispute, at the least.
        for opener in openers.all():
            opener.evaluate(PRESS)
            expect(page.locator("#sheet form[data-action]")).to_be_visible()
            page.keyboard.press("Escape")


def test_over_plain_http_forms_queue_and_the_page_is_not_given_up_unawares(browsers, live):
    browsers.expected += NO_SERVER
    campaign = Campaign(live.http).start()
    go_offline(page := browsers.seat(campaign, NORD))
    tap(page, "Audit")
    expect(page.locator("#sheet")).to_contain_text("That page needs a connection")
    tap(page, "Close")
    page.locator("#away").get_by_text("Dispute").click()
    page.get_by_label("What is wrong?").fill("That was no hill")
    tap(page, "Raise the dispute", "Dice", "2d6")
    expect(page.locator("#outbox .waiting")).to_have_count(2)
    expect(page.locator("#outbox .waiting:visible")).to_have_count(1)
    assert page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.unroute("**/*")
    expect(page.locator("#outbox .accepted")).to_have_count(2)
    assert page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    assert [each["complaint"] for each in campaign.read(NORD, "disputes")["disputes"]] == ["That was no hill"]


def test_over_https_a_page_installs_stays_awake_and_reloads_with_no_server(browser, laptop, tmp_path):
    cert, key = certificate(tmp_path)
    campaign = Campaign(laptop.start("--tls-cert", cert, "--tls-key", key).http).start()
    with closing(Browsers(browser, laptop, ignore_https_errors=True)) as browsers:
        browsers.url = f"https://{HALL}:{laptop.port}"
        browsers.expected += NO_SERVER
        page = browsers.open("/")
        page.add_init_script(COUNT_WAKE_LOCKS)
        page.goto(f"{browsers.url}/join/{campaign.seats[NORD]['join_code']}")
        manifest = page.evaluate(
            "fetch(document.querySelector('[rel=manifest]').href).then((got) => got.json())"
        )
        assert (manifest["display"], page.evaluate("wakeLocks")) == ("standalone", 1)
        assert laptop.http.get(laptop.url + manifest["icons"][0]["src"]).content.startswith(b"\x89PNG")
        expect(page.locator("body[data-forms-kept]")).to_be_attached()
        eventually(
            lambda: page.evaluate("import('/static/web/keeping.js').then((it) => it.survivesReload())")
        )
        laptop.kill()
        page.wait_for_timeout(3000)
        page.reload()
        expect(page.locator("#offline")).to_have_text(re.compile(r"is (?!0:0[0-2])[\d:]+ old.*wait\.$"))
        tap(page, "More actions", "Report losses")
        page.locator("#sheet").get_by_label("Vehicles").fill("2")
        tap(page, "Send")
        expect(page.locator("#outbox .waiting")).to_be_visible()
        tap(page, "Audit")  # There is no copy of that one, so the seat's own page comes again.
        expect(page.locator("#outbox .waiting")).to_be_visible()
        campaign.http = laptop.start("--tls-cert", cert, "--tls-key", key).http
        expect(page.locator("#outbox .accepted")).to_be_visible()
        assert (group(campaign)["losses"]["vehicles"], browsers.warned, browsers.faults) == (2, 0, [])


def test_a_list_that_follows_from_another_can_be_typed_with_no_connection(browsers, live):
    browsers.expected += NO_SERVER
    campaign = Campaign(live.http, "global-war")
    go_offline(page := browsers.seat(campaign, "allies-staff"))
    page.locator("button[hx-get*='/form/report_losses']").first.evaluate(PRESS)
    page.get_by_label("Nation").select_option(label="France")
    page.locator("#sheet select[aria-label=Where]").select_option(label="No connection: type another")
    page.locator("#sheet input[aria-label=Where]").fill("Metz")
    read = "form => import('/static/web/forms.js').then(({ read }) => read(form))"
    typed = page.locator("#sheet [data-draft]").evaluate(read)
    assert (typed["nation"], typed["hex"]) == ("france", "metz")
