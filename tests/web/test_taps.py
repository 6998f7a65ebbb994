"""One intention is one action, in the hour in which it was meant, whatever the network does."""

import json
import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.support import eventually
from tests.support.arctic import NORD, contest, fight, group, order, small_decks
from tests.support.browser import LAPTOP, hold, press, tap
from tests.support.remote import Campaign

TAP_AGAIN_WHEN_REDRAWN = """button => button.addEventListener("click", ({ x, y }) =>
  document.addEventListener("refreshed", () => {
    const there = document.elementFromPoint(x, y);
    there.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1, clientX: x, clientY: y }));
    window.tappedAgain = there.textContent;
  }, { once: true }))"""


@pytest.fixture
def offline(browsers):
    """Opens a seat's page, and cuts its network."""
    browsers.expected = ["ERR_INTERNET_DISCONNECTED", "htmx:afterRequest", "htmx:sendError"]

    def opened(campaign, seat=NORD):
        page = browsers.seat(campaign, seat)
        page.context.set_offline(True)
        expect(page.locator("#offline")).to_contain_text(re.compile(r"This page is 0:\d\d old"))
        return page

    return opened


def reconnect(page):
    page.context.set_offline(False)
    expect(page.locator("#outbox .waiting")).to_have_count(0)


def test_a_second_tap_on_a_slow_link_sends_nothing_more(browsers, live):
    campaign = Campaign(live.http).start()
    fight(campaign, hours=3)
    page = browsers.seat(campaign, NORD)
    for first, label, event in (
        ((), "LORI delivered", "lori_delivered"),
        (("Command roll",), "Send", "command_rolled"),
    ):
        release = hold(page, "**/actions/batch")
        tap(page, *first, label)
        page.wait_for_timeout(1500)
        press(page.get_by_role("button", name=label))
        release()
        expect(page.locator("#outbox .waiting")).to_have_count(0)
        assert len(campaign.events(event)) == 1


def test_two_quick_taps_deliver_one_lori_and_a_later_one_another(browsers, live):
    campaign = Campaign(live.http).start()
    fight(campaign, hours=3)
    page = browsers.seat(campaign, NORD)
    page.get_by_role("button", name="LORI delivered").dblclick(delay=100)
    expect(page.locator(".figure").first).to_have_text("1")
    expect(page.locator("#outbox li")).to_have_count(1)
    tap(page, "LORI delivered")
    expect(page.locator(".figure").first).to_have_text("2")


def test_a_second_tap_does_not_press_the_button_that_has_taken_the_firsts_place(browsers, live):
    campaign = Campaign(live.http).start()
    order(campaign, "report_losses", vehicles=2, infantry=2)
    campaign.act("umpire", "end_day")
    page = browsers.seat(campaign, "umpire", LAPTOP)
    rolls = page.locator("#overnight form > button")
    first, second = rolls.all_inner_texts()
    rolls.first.evaluate(TAP_AGAIN_WHEN_REDRAWN)
    tap(page, first)
    page.wait_for_function("() => window.tappedAgain")
    assert page.evaluate("tappedAgain") == second
    expect(rolls).to_be_enabled()
    expect(rolls).to_have_text([second])


def test_what_happened_on_the_table_lands_once_and_in_its_own_hour(offline, live):
    campaign = Campaign(live.http).start()
    page = offline(campaign)
    tap(page, "We fought this hour", "Command roll", "Close", "Unit lost", "NM135", "Cancel")
    tap(page, "End the player turn", "Leave the table", "To ")
    expect(page.locator("#outbox .waiting")).to_have_count(3)
    expect(page.get_by_role("timer")).not_to_have_text(page.get_by_role("timer").inner_text())
    campaign.bell()
    reconnect(page)
    expect(page.locator("#outbox .accepted")).to_have_count(3)
    expect(page.locator("#clock")).to_contain_text("Hour 2")
    page.reload()
    assert campaign.events("units_lost") == []
    assert [(e["hour"], e["data"]["late"]) for e in campaign.events("combat_reported")] == [(1, True)]
    kept = unquote(page.locator("#checkpoint").get_attribute("href")).partition(",")[2]
    assert (group(campaign)["loris"], json.loads(kept)) == (2, campaign.state()["checkpoint"])


def test_a_choice_that_hindsight_could_help_lapses_at_the_bell(offline, live):
    campaign = Campaign(live.http).start()
    page = offline(campaign, "nato-staff")
    page.get_by_label("Bodø", exact=True).fill("15")
    tap(page, "Lay the cards face down")
    campaign.bell()
    reconnect(page)
    expect(page.locator("#outbox .refused")).to_contain_text("hour 1")


def test_a_tap_after_a_bell_that_was_rung_early_is_for_the_new_hour(offline, live):
    campaign = Campaign(live.http).start()
    page = offline(campaign)
    campaign.bell()
    page.wait_for_timeout(2000)  # Clear of the bell, however roughly the phone knows the server's time.
    tap(page, "We fought this hour")
    reconnect(page)
    assert ([event["hour"] for event in campaign.events("combat_reported")], group(campaign)["loris"]) == (
        [2],
        3,
    )


@pytest.mark.parametrize(("extended", "hour"), [(True, 1), (False, 2)])
def test_a_tap_after_the_countdown_goes_by_whether_the_timed_bell_rang(offline, live, extended, hour):
    campaign = Campaign(live.http, hour_seconds=12).start()
    campaign.act("umpire", "pause_clock")
    campaign.act("umpire", "set_hour_length", seconds=3600)
    campaign.act("umpire", "resume_clock")
    page = offline(campaign)
    if extended:
        campaign.act("umpire", "extend_hour", seconds=300)
    expect(page.get_by_role("timer")).to_have_text("0:00", timeout=60_000)
    eventually(lambda: campaign.hour == hour)
    page.wait_for_timeout(2000)
    expect(page.get_by_text("Hour 2")).to_have_count(0)
    tap(page, "We fought this hour")
    reconnect(page)
    assert [event["hour"] for event in campaign.events("combat_reported")] == [hour]


def test_the_bell_counts_a_lori_that_was_delivered_before_it(offline, live):
    campaign = Campaign(live.http).start()
    fight(campaign, hours=3)
    page = offline(campaign)
    tap(page, "Hour 4, since the bell", "LORI delivered")
    page.wait_for_timeout(2000)
    campaign.bell()
    reconnect(page)
    assert (len(campaign.events("lori_delivered")), group(campaign)["loris"]) == (1, 0)


def test_taps_are_sent_though_the_browser_thinks_that_it_is_offline(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, NORD)
    page.evaluate(
        "Object.defineProperty(navigator, 'onLine', {value: false}); dispatchEvent(new Event('offline'))"
    )
    tap(page, "We fought this hour")
    expect(page.locator("#outbox .accepted")).to_contain_text("fought in hour 1")


def test_a_page_offers_no_tap_before_its_scripts_can_take_it(browsers, live):
    page = browsers.seat(Campaign(live.http).start(), "umpire")
    release = hold(page, "**/htmx-2.min.js")
    page.goto(page.url.partition("?")[0] + "disputes", wait_until="commit")
    button = page.get_by_text("Rule unasked")
    expect(button).to_have_css("pointer-events", "none")
    release()
    button.click()
    expect(page.get_by_text("Uphold")).to_be_visible()


@pytest.mark.parametrize("script", ["htmx-2.min.js", "forms.js"])
def test_a_page_whose_script_failed_says_so_and_tries_again(browsers, live, script):
    browsers.expected = ["ERR_FAILED"]
    page = browsers.seat(Campaign(live.http).start(), NORD)
    page.route(f"**/{script}", lambda route: route.abort())
    page.reload()
    expect(page.get_by_text("Part of this page has not arrived")).to_be_visible()
    page.unroute(f"**/{script}")
    expect(page.locator("main:not([data-loading])")).to_be_visible()


def test_the_hall_screen_shows_none_of_its_umpires_taps(browsers, live):
    campaign = Campaign(live.http, sides=small_decks()).start()
    contest(campaign, "tromso", 2, 1)
    page = browsers.seat(campaign, "umpire", LAPTOP)
    tap(page, "Act for a seat", "NATO staff", "Jet", "Brigade Nord")
    expect(page.locator("#outbox .accepted")).to_be_visible()
    tap(page, "Hall")
    expect(page.locator("main:not([data-loading])")).to_be_visible()
    assert not re.search("Jet|accepted|Brigade Nord", page.locator("body").text_content())


def test_a_refusal_is_never_hidden_and_take_back_outlasts_the_tray(offline, live):
    campaign = Campaign(live.http).start()
    page = offline(campaign)
    tap(
        page,
        "Unit lost",
        "NM135",
        "Unit lost",
        "Leopard 1",
        "Unit lost",
        "Jeger",
        "End the player turn",
        "We fought",
    )
    campaign.act("umpire", "end_player_turn", table="tromso-lyngen", turn=1, side="nato")
    reconnect(page)
    expect(page.locator("#outbox .refused")).to_be_in_viewport()
    while page.get_by_label("Dismiss").count():
        page.get_by_label("Dismiss").first.click()
    tap(page, "Take back my last action")
    expect(page.get_by_role("button", name="We fought this hour")).to_be_visible()
    assert not group(campaign)["fought_this_hour"]


def test_off_the_network_a_later_tap_counts_and_a_quick_second_one_does_not(offline, live):
    campaign = Campaign(live.http).start()
    page = offline(campaign)
    for _ in range(2):
        page.get_by_role("button", name="We fought this hour").dblclick()
        page.wait_for_timeout(1500)
        campaign.bell()
        page.wait_for_timeout(1500)
    reconnect(page)
    assert [event["hour"] for event in campaign.events("combat_reported")] == [1, 2]


def test_a_refused_tap_is_mended_with_its_real_dice(browsers, live):
    browsers.expected = ["ERR_INTERNET_DISCONNECTED"]
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, NORD)
    tap(page, "Command roll", "Real dice")
    page.get_by_label("Or only the total").select_option("11")
    page.context.set_offline(True)
    tap(page, "Send")
    order(campaign, "lose_co")
    reconnect(page)
    order(campaign, "replace_co")
    tap(page, "Mend")
    expect(page.get_by_label("Or only the total")).to_have_value("11")
    tap(page, "Send")
    assert eventually(lambda: campaign.events("command_rolled"))[0]["data"]["roll"] == 11


def test_an_allocation_that_the_bell_overtakes_says_so_and_keeps_its_numbers(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, "nato-staff")
    page.get_by_label("Bodø", exact=True).fill("15")
    release = hold(page, "**/actions/batch")
    tap(page, "Lay the cards face down")
    campaign.bell()
    release()
    expect(page.locator("#allocation")).to_contain_text("Fighters for hour 2")
    expect(page.locator("#outbox .refused")).to_contain_text("hour 1")
    expect(page.get_by_label("Bodø", exact=True)).to_have_value("15")
