"""“Why?”, rulings and the audit."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import eventually
from tests.support.arctic import NORD, RIFLES, allocate, contest, end_player_turn, fight, group, order
from tests.support.browser import LAPTOP, tap
from tests.support.forms import fill_adjustment
from tests.support.looks import faults_of, ids_in
from tests.support.remote import Campaign


@pytest.fixture
def campaign(live):
    return Campaign(live.http).start()


def audit(browsers, campaign, seat="umpire"):
    page = browsers.seat(campaign, seat)
    tap(page, "Audit")
    return page


def event(page, text):
    return page.locator("#timeline .event", has_text=text)


def rule_on(page, text, *taps):
    event(page, text).last.get_by_role("button", name="Rule").click()
    page.get_by_label("The reason").fill("As the table saw it")
    tap(page, *taps)


def rule(campaign, **orders):
    return campaign.act("umpire", "issue_ruling", reason="As the table saw it", **orders)["id"]


def why(page, value):
    page.locator(".leaf", has_text=value).filter(visible=True).first.get_by_text("Why?").click()
    return page.locator("#sheet")


def test_the_slider_goes_back_in_time_and_why_explains_the_value_then(browsers, campaign):
    fight(campaign, hours=2)
    then = campaign.state()["seq"]
    order(campaign, "deliver_lori")
    page = audit(browsers, campaign, NORD)
    page.locator("#then summary", has_text="Battlegroups").click()
    tap(page, "Brigade Nord")
    page.locator("#slider").fill(str(then))
    expect(page.locator("#when")).to_contain_text(f"Entry {then},")
    told = rf"Brigade Nord: command modifier is -1. Why\?\s+Entry {then},.*hour 3.*sends a LORI.*AS-15"
    expect(why(page, "Command modifier")).to_contain_text(re.compile(told, re.DOTALL))


def test_why_follows_an_ecm_penalty_back_to_its_roll(browsers, campaign):
    end_player_turn(campaign)
    order(campaign, "use_ecm", RIFLES, unit="Ural 375 jammer", turn=1, distances_cm={NORD: 50}, dice=[6])
    order(campaign, "report_losses", vehicles=1)
    end_player_turn(campaign)
    page = browsers.seat(campaign, NORD)
    tap(page, "Why?")
    expect(page.locator("#sheet .event")).to_have_text(
        [re.compile(s) for s in ("real dice 6", "AS-30", "AS-23")]
    )
    expect(page.locator("#sheet .rule").last).to_contain_text("AS-30")


def test_why_tells_of_a_ruling_that_undid_a_change_and_of_its_overturn(browsers, campaign):
    lodged = contest(campaign, "bodo", 1, 3)["id"]
    ruling = rule(campaign, amend={lodged: {"squadrons": {"bodo": 1, "kola": 14}}})
    page = audit(browsers, campaign)
    for fold in ("Sides", "NATO"):
        page.locator("#then summary", has_text=fold).filter(visible=True).first.click()
    expect(why(page, "Fighter squadrons")).to_contain_text(re.compile(r"It was 14 until .* made it 15"))
    expect(page.locator("#sheet")).not_to_contain_text("has not changed")
    tap(page, "Close")
    rule(campaign, overturn=ruling)
    expect(event(page, "overturns")).to_be_visible()
    expect(why(page, "Fighter squadrons")).to_contain_text(re.compile("made it 14.*overturns", re.DOTALL))


def test_a_dispute_of_a_reveal_leads_to_the_allocation_behind_it(browsers, campaign):
    contest(campaign, "bodo", 1, 3)
    staff = audit(browsers, campaign, "nato-staff")
    expect(event(staff, "Warsaw Pact allocates")).to_contain_text("Bodø")
    event(staff, campaign.events("allocations_revealed")[0]["text"]).get_by_text("Dispute").click()
    staff.get_by_label("What is wrong?").fill("It said one card")
    tap(staff, "Raise the dispute")
    page = browsers.seat(campaign, "umpire")
    tap(page, "1 dispute waits", "Rule on it")
    page.locator("#sheet .event", has_text="Warsaw Pact").get_by_text("Rule on this").click()
    expect(page.locator("#sheet")).to_contain_text("On “Warsaw Pact allocates")
    tap(page, "Amend")
    counts = {
        row.get_by_role("combobox").input_value(): row for row in page.locator("#sheet [data-row]").all()
    }
    counts['"bodo"'].get_by_role("spinbutton").fill("1")
    page.get_by_label("The reason").fill("One card")
    tap(page, "Preview")
    expect(page.locator("#sheet .fault")).to_contain_text("15")
    counts['"kola"'].get_by_role("spinbutton").fill("14")
    tap(page, "Preview")
    expect(page.locator("#preview")).to_contain_text("NATO gets back one squadron")
    assert faults_of(page, ids_in(campaign.state())) == []
    tap(page, "Issue the ruling")
    expect(event(staff, "amends “Warsaw Pact allocates")).to_be_visible()
    assert not any("nothing to change" in each["text"] for each in campaign.events())
    assert [each["status"] for each in campaign.read("umpire", "disputes")["disputes"]] == ["settled"]


def test_a_dispute_that_another_ruling_has_met_is_not_closed_as_upheld(browsers, campaign):
    report = order(campaign, "report_combat", hour=1)["id"]
    campaign.act(NORD, "raise_dispute", action=report, complaint="Wrong button")
    rule(campaign, void=[report])
    page = browsers.seat(campaign, "umpire")
    tap(page, "1 dispute waits", "Rule on it")
    expect(page.locator("#sheet")).to_contain_text("It has already been voided")
    page.get_by_label("The reason").fill("See above")
    tap(page, "Preview", "Issue the ruling")
    told = [
        "closes the dispute, which an earlier ruling has met",
        "voids “Brigade Nord reports that it fought",
    ]
    expect(page.locator("#found .event")).to_contain_text(told)


def test_a_dispute_can_be_withdrawn(browsers, campaign):
    campaign.act(NORD, "raise_dispute", action=order(campaign, "lose_co")["id"], complaint="Wrong button")
    page = browsers.seat(campaign, NORD)
    tap(page, "Disputes", "Withdraw")
    expect(page.locator("#queue")).to_contain_text("No dispute is open")


def test_an_insertion_is_filled_in_as_of_its_place_and_shows_in_the_timeline(browsers, campaign):
    for _ in range(3):
        campaign.bell()
    page = audit(browsers, campaign)
    rule_on(page, campaign.events("bell_rang")[1]["text"], "Insert before it")
    page.get_by_label("The forgotten action").select_option(label="Report combat")
    page.get_by_label("Battlegroup", exact=True).select_option(label="Brigade Nord")
    expect(page.locator("#sheet").get_by_role("spinbutton", name="Hour")).to_have_value("2")
    tap(page, "Preview", "Issue the ruling")
    expect(event(page, "inserted: see why").first).to_contain_text(
        "Brigade Nord reports that it fought in hour 2"
    )
    rule_on(page, "inserts “Brigade Nord reports", "Overturn", "Preview")
    expect(page.locator("#preview tr", has_text="reports that it fought").locator(".tag")).to_have_text(
        "voided"
    )


def test_void_it_too_outlasts_a_new_reason(browsers, campaign):
    fight(campaign)
    order(campaign, "deliver_lori")
    page = audit(browsers, campaign)
    rule_on(page, "reports that it fought", "Void", "Preview", "Void it too")
    expect(page.get_by_text("Drop my exceptions")).to_be_visible()
    page.get_by_label("The reason").fill("Nobody fired")
    tap(page, "Preview", "Issue the ruling")
    expect(event(page, "A LORI reaches the CO").last.locator("del")).to_be_visible()


def test_a_ruling_whose_preview_has_gone_stale_stays_open_with_the_new_one(browsers, campaign):
    fight(campaign)
    page = audit(browsers, campaign)
    rule_on(page, "reports that it fought", "Void", "Preview")
    expect(page.get_by_text("Issue the ruling")).to_be_visible()
    fight(campaign)
    tap(page, "Issue the ruling")
    expect(page.locator("#preview")).to_contain_text("Play has changed the result")
    expect(page.get_by_label("The reason")).to_have_value("As the table saw it")
    tap(page, "Issue the ruling")
    eventually(lambda: group(campaign)["loris"] == 2)


def test_the_audit_keeps_its_place_while_play_goes_on(browsers, campaign):
    for _ in range(130):
        order(campaign, "roll_command")
    page = audit(browsers, campaign, NORD)
    expect(page.locator("#timeline .event").first).to_be_in_viewport()
    pages = [page.locator("#timeline .event > small").first.inner_text()]
    for link in ("Earlier", "Earlier", "Later"):
        tap(page, link)
        pages.append(page.locator("#timeline .event > small").first.inner_text())
    assert [int(each.split()[0]) for each in pages] == [132, 82, 32, 82]
    order(campaign, "lose_co")
    expect(page.locator("#when")).to_contain_text("Entry 133")
    for _ in range(2):
        expect(page.locator("#timeline .event").first).to_contain_text(re.compile(r"^\s*82"))
        page.reload()


def test_a_filter_by_action_is_shown_and_can_be_lifted(browsers, campaign):
    rule(campaign, void=[order(campaign, "lose_co")["id"]])
    page = audit(browsers, campaign)
    tap(page, "see why")
    expect(event(page, "clock")).to_have_count(0)
    tap(page, "Show the others")
    order(campaign, "lose_base")
    expect(page.locator("#timeline .event").first).to_contain_text("base")


def test_filters_go_by_name_and_hold_for_the_game_then_and_the_spreadsheet(browsers, campaign):
    for _ in range(3):
        allocate(campaign, "pact", bodo=1)
        fight(campaign)
    page = browsers.seat(campaign, "umpire", LAPTOP)
    tap(page, "Audit", "Filter")
    page.get_by_role("spinbutton", name="Hour").fill("2")
    expect(page.locator("#then h2")).to_contain_text("as hour 2 ended")
    expect(page.locator("#when")).to_contain_text("hour 2")
    page.get_by_label("About").fill("warsaw pact")
    expect(page.locator("#timeline .event")).to_have_text([re.compile("Warsaw Pact allocates")])
    with page.expect_download() as saved:
        tap(page, "as a spreadsheet")
    _, row = saved.value.path().read_text().splitlines()
    assert "Warsaw Pact allocates" in row


def test_the_report_leaves_out_an_hour_whose_air_war_is_not_yet_revealed(browsers, campaign):
    contest(campaign, "bodo", 1, 3)
    campaign.bell()
    page = browsers.seat(campaign, "umpire")
    tap(page, "Report")
    expect(page.locator(".chart", has_text="Air control").locator("circle")).to_have_count(2)


@pytest.mark.parametrize(
    ("title", "data", "told"),
    [
        ("Set squadrons", {"side": "nato", "squadrons": 14}, "NATO loses 1 squadron"),
        ("Set LORIs", {"battlegroup": NORD, "loris": 1}, "Brigade Nord loses 2 LORIs"),
        ("Set losses", {"battlegroup": NORD, "kind": "vehicles", "lost": 2}, "2 vehicles"),
        ("Set CV", {"battlegroup": NORD, "cv": 5}, "Brigade Nord has CV 5"),
        ("Set table", {"battlegroup": NORD, "table": "bodo-e6"}, "Bodø"),
    ],
)
def test_each_adjustment_of_arctic_strike_is_made_by_name(browsers, campaign, title, data, told):
    page = browsers.open("/")
    browsers.sit(page, campaign, "umpire", "disputes")
    page.locator("[hx-get*='/ruling?']").first.click()
    fill_adjustment(page, title, data)
    assert faults_of(page, ids_in(campaign.state())) == []
    page.get_by_label("The reason").fill("As on the table")
    tap(page, "Preview", "Issue the ruling")
    expect(page.locator("#sheet")).to_be_hidden()
    assert any(told in event["text"] for event in campaign.events() if "By ruling" in event["text"])
