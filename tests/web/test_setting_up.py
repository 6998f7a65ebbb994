"""Set-up makes the game that it shows, or none."""

import json

import pytest
from playwright.sync_api import expect

from rules.arctic_strike.roster import TEMPLATE
from tests.support import ORGANISER, new_campaign
from tests.support.browser import file, hold, tap
from tests.support.looks import faults_of
from tests.support.remote import bearer

ROSTER = TEMPLATE + "NATO,Grupa Łódź,Bjerkvik,infantry,8,4,Żbik,vehicle,3,"


@pytest.fixture
def page(browsers):
    browsers.expected = ["400 (Bad Request)", "401 (Unauthorized)"]
    return browsers.open(f"/setup#{ORGANISER}")


def created(page):
    """The umpire's state of the game that the page makes."""
    tap(page, "Create the game")
    page.wait_for_url("**/seats")
    route = f"/api/v1/campaigns/{page.url.split('/')[4]}/state"
    return page.evaluate(
        "url => fetch(url, {headers: {'Watchkeeper-Seat': 'umpire'}}).then(r => r.json())", route
    )


def test_every_name_is_shown_as_read_before_the_game_is_made(page):
    for encoding, shown in (("cp1250", "Grupa £ódŸ: ¯bik"), ("utf-8", "Grupa Łódź: Żbik")):
        page.set_input_files("#roster", file(f"{encoding}.csv", ROSTER.encode(encoding)))
        expect(page.locator("#roster-result")).to_contain_text(shown)
    expect(page.locator("#roster-result")).to_contain_text("CSV UTF-8")


def test_nothing_is_made_while_a_file_is_on_its_way_or_after_one_is_refused(page, live):
    before = live.http.get("campaigns", headers=bearer(ORGANISER)).json()
    release = hold(page, "**/roster")
    page.set_input_files("#roster", file("ours.csv", ROSTER.replace("Bjerkvik", "Narvik")))
    tap(page, "Create the game")
    expect(page.locator(".fault")).to_have_text("ours.csv is still being read.")
    release()
    for box, name in (("#roster", "ours.csv"), ("#own", "ours.json")):
        if box == "#own":
            tap(page, "Start from a scenario file")
            page.set_input_files(box, file(name, "{"))
        expect(page.locator(f"{box}-result")).to_contain_text(f"Nothing was taken from {name}")
        tap(page, "Create the game")
        expect(page.locator(".fault")).to_contain_text(f"{name} has faults")
    assert live.http.get("campaigns", headers=bearer(ORGANISER)).json() == before
    tap(page, "Use our sample instead")
    assert len(created(page)["game"]["battlegroups"]) == 12


def test_after_back_the_page_says_whose_forces_will_play(page):
    page.set_input_files("#roster", file("ours.csv", ROSTER))
    expect(page.locator("#roster-result")).to_contain_text("Żbik")
    assert list(created(page)["game"]["battlegroups"]) == ["grupa-lodz"]
    page.go_back()
    expect(page.get_by_role("button", name="Create the game, with our sample's forces")).to_be_visible()
    assert page.locator("#roster").input_value() == ""


@pytest.mark.parametrize("bare", [False, True])
def test_our_sample_comes_back_and_keeps_the_name_and_house_rules_that_were_set(page, bare):
    tap(page, "Start from a scenario file", "Settings")
    with page.expect_download() as saved:
        tap(page, "Our sample")
    ours = json.loads(saved.value.path().read_text(encoding="utf-8"))
    del ours["scenario"]["battlegroups"][3:]
    ours["scenario"] |= {
        "hour_seconds": 90,
        "settings": {"charge_part_hour": False, "entered_dice": "umpires"},
    }
    page.get_by_label("Name", exact=True).fill("Autumn meet")
    page.get_by_label("Entered dice").select_option(label="Nobody")
    page.set_input_files("#own", file("ours.json", json.dumps(ours["scenario"] if bare else ours)))
    expect(page.get_by_label("Minutes between bells")).to_have_value("1.5")
    state = created(page)
    settings = state["game"]["settings"]
    assert (state["name"], len(state["game"]["battlegroups"])) == ("Autumn meet", 3)
    assert (settings["charge_part_hour"], settings["entered_dice"]) == (False, "nobody")


def test_a_files_faults_come_all_at_once_by_name(page):
    ours = new_campaign()
    first, second, *_ = ours["scenario"]["battlegroups"]
    first["units"][1]["count"], second["table"] = -1, "narvik"
    tap(page, "Start from a scenario file")
    page.set_input_files("#own", file("Ours 2.json", json.dumps(ours)))
    told = ["Nothing was taken", f"{first['units'][1]['name']}, count: ", f"{second['name']}, table: "]
    expect(page.locator("#own-result li")).to_contain_text(told)
    assert faults_of(page) == []
    page.set_input_files("#own", file("ours.json", json.dumps(new_campaign("global-war"))))
    expect(page.locator("#own-result")).to_contain_text("It is for Global War")


def test_a_wrong_token_is_said_to_be_wrong(browsers):
    browsers.expected = ["401 (Unauthorized)"]
    page = browsers.open("/setup")
    page.get_by_label("The organiser's token").fill("sesame")
    tap(page, "Go on")
    expect(page.locator("#key")).to_contain_text("That is not this server's token.")
    page.get_by_label("The organiser's token").fill(ORGANISER)
    tap(page, "Go on")
    expect(page.locator("#key")).to_be_hidden()
