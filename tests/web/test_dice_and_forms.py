"""The one dice control, and the one kind of form."""

import pytest
from playwright.sync_api import expect

from tests.support import eventually
from tests.support.arctic import NORD, RIFLES, TROMSO, end_player_turn, group, order
from tests.support.browser import tap, throw
from tests.support.forms import settle
from tests.support.remote import Campaign


def only(campaign, type):
    (event,) = eventually(lambda: campaign.events(type))
    return event


def test_a_total_of_11_fails_a_rally_and_the_page_says_when_the_next_try_is(browsers, live):
    campaign = Campaign(live.http).start()
    order(campaign, "break_battlegroup")
    page = browsers.seat(campaign, NORD)
    tap(page, "Real dice")
    page.get_by_label("Or only the total").select_option("11")
    tap(page, "Rally Brigade Nord")
    expect(page.locator("#outbox")).to_contain_text("rolls 11")
    expect(page.locator("#duties")).to_contain_text("You can try again when a whole turn ends")
    assert group(campaign)["broken"]


def test_a_command_roll_takes_two_dice_and_never_guesses_the_second(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, NORD)
    tap(page, "Command roll")
    throw(page, 6)
    tap(page, "Send")
    expect(page.locator(".trial .fault")).to_be_visible()
    throw(page, 6)
    expect(page.get_by_label("A die shows 1")).to_be_disabled()
    page.get_by_label("Modifier").press("Enter")
    rolled = only(campaign, "command_rolled")["data"]
    assert (rolled["roll"], rolled["result"], "?" in page.url) == (12, "blunder", False)


@pytest.mark.parametrize(("who", "offered"), [("anyone", [1, 1]), ("umpires", [0, 1]), ("nobody", [0, 0])])
def test_real_dice_are_offered_only_to_those_whom_the_house_rule_allows(browsers, live, who, offered):
    campaign, page = Campaign(live.http, settings={"entered_dice": who}).start(), browsers.open("/")
    for (seat, path), count in zip(((NORD, ""), ("umpire", f"?for={NORD}")), offered, strict=True):
        browsers.sit(page, campaign, seat, path)
        tap(page, "Command roll")
        expect(page.get_by_role("button", name="Send")).to_be_visible()
        expect(page.get_by_text("Real dice").filter(visible=True)).to_have_count(count)


def test_a_refused_form_keeps_all_that_was_typed_with_the_fault_beside_its_field(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, "umpire")
    tap(page, "More actions", "Add a battlegroup", "+ Add", "+ Add")
    page.get_by_label("Name", exact=True).first.fill("Brigade Nord")
    for label, choice in (("Side", "NATO"), ("Table", "Bjerkvik"), ("Kind", "Infantry")):
        page.get_by_label(label, exact=True).select_option(label=choice)
    for label in ("CV", "Breakpoint"):
        page.get_by_label(label, exact=True).fill("7")
    rows = page.locator("#sheet [data-row]")
    for row, name in zip(rows.all(), ("Bv 206", ""), strict=True):
        row.get_by_label("Name").fill(name)
        row.get_by_label("Arm").select_option(label="Vehicle")
        row.get_by_label("Count").fill("3")
    tap(page, "Send")
    expect(rows.last.locator(".fault")).to_have_text("Fill this in.")
    rows.last.get_by_label("Name").fill("Bv 206")
    tap(page, "Send")
    expect(page.locator("[data-name=units] > .fault")).to_contain_text("is listed more than once")
    rows.last.get_by_label("Name").fill("M113")
    expect(page.locator("#sheet .costs")).to_contain_text("Another battlegroup is called Brigade Nord")
    page.get_by_label("Name", exact=True).first.fill("Kampgruppe Sør")
    tap(page, "Send")
    added = only(campaign, "battlegroup_added")["data"]["battlegroup"]
    assert (added["name"], [unit["name"] for unit in added["units"]]) == (
        "Kampgruppe Sør",
        ["Bv 206", "M113"],
    )


def test_a_strike_is_lodged_by_names_and_listed_for_the_umpire(browsers, live):
    campaign = Campaign(live.http)
    page = browsers.seat(campaign, "pact-staff")
    expect(page.locator("#groups")).to_contain_text("45th")
    tap(page, "Lodge a scheduled strike")
    page.get_by_label("Its name").fill("Første bølge")
    page.get_by_label("Sector").select_option(label="Tromsø")
    tap(page, "Send")
    assert only(campaign, "strike_scheduled")["data"]["sector"] == "tromso"
    expect(browsers.seat(campaign, "umpire").locator("#strikes")).to_contain_text("Tromsø, hour 1")


def test_ecm_distances_are_rows_and_one_battlegroup_cannot_be_in_two(browsers, live):
    campaign = Campaign(live.http).start()
    end_player_turn(campaign)
    page = browsers.seat(campaign, RIFLES)
    tap(page, "More actions", "Use ECM", "+ Add")
    rows = page.locator("#sheet [data-row]")
    for row in rows.all():
        row.get_by_role("combobox").select_option(label="Brigade Nord")
        row.get_by_label("Distance").fill("40")
    tap(page, "Send")
    expect(rows.last.locator(".fault")).to_have_text("This is in two rows. Keep one.")
    rows.last.get_by_role("combobox").select_option(label="Kampgruppe Tromsø")
    settle(page)
    throw(page, 6)
    tap(page, "Send")
    assert only(campaign, "ew_tried")["input"]["data"]["distances_cm"] == {NORD: 40, TROMSO: 40}


def test_starting_a_day_says_first_which_recovery_rolls_are_lost(browsers, live):
    campaign = Campaign(live.http).start()
    order(campaign, "report_losses", vehicles=2, infantry=2)
    campaign.act("umpire", "end_day")
    page = browsers.seat(campaign, "umpire")
    tap(page, "Start the next day")
    expect(page.locator("#sheet")).to_contain_text("Brigade Nord has not made its recovery roll")
    assert campaign.events("day_started") == []
    tap(page, "Send")
    only(campaign, "day_started")
    tap(page, "Status sheet")
    expect(page.locator("main")).to_contain_text("day 2")


def test_a_form_starts_with_no_example_and_no_first_choice(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, "umpire")
    tap(page, "More actions", "Reissue seat", "Send")
    expect(page.locator("[data-name=seat] .fault")).to_have_text("Choose one.")
    page.keyboard.press("Escape")
    tap(page, "Report losses")
    page.get_by_label("Battlegroup", exact=True).select_option(label="Brigade Nord")
    page.get_by_label("Infantry", exact=True).fill("2")
    tap(page, "Send")
    assert only(campaign, "units_lost")["text"] == "Brigade Nord loses 2 infantry units."
