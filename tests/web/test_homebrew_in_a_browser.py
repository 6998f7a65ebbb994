"""An organiser's own campaign, on phones. Each form is sent wrongly, then rightly."""

from copy import deepcopy

from playwright.sync_api import expect

from rules.homebrew.workbook import WORKBOOKS, example, write
from rules.sheets.writing import FORMATS
from tests.support import ORGANISER
from tests.support.browser import file, tap, throw
from tests.support.forms import fill_adjustment
from tests.support.homebrew import RULES, rows, scenario, shipped
from tests.support.looks import faults_of
from tests.support.remote import Campaign


def workbook(name, do=None):
    scenario = deepcopy(example(name)["scenario"])
    scenario["rules"][0]["do"] = do or scenario["rules"][0]["do"]
    return file("ours.xlsx", FORMATS["xlsx"](write(scenario), WORKBOOKS.choices))


def test_a_workbook_is_set_up_and_played_with_no_timer(browsers):
    umpire = browsers.open(f"/setup/homebrew#{ORGANISER}")
    umpire.set_input_files("#own", workbook("club-ladder", "set last_reslut to result"))
    expect(umpire.locator("#own-result")).to_contain_text(
        "Sheet Rules, row 3, column F (Do): there is no value “last_reslut”; did you mean “last_result”"
    )
    umpire.set_input_files("#own", workbook("club-ladder"))
    expect(umpire.get_by_label("Name")).to_have_value("Club Ladder")
    tap(umpire, "Create the game")
    player = browsers.open(
        umpire.locator(".seat-card", has_text="Red Two").locator("a").get_attribute("href")
    )
    tap(umpire, "Play", "Start the clock")
    tap(player, "Report result", "Send")
    expect(player.locator(".fault")).to_have_text("Choose one.")
    player.get_by_label("Result").first.select_option("win")
    tap(player, "Send")
    expect(player.locator("#hand")).to_contain_text("Our cards")
    tap(umpire, "Ring now", "End this round")
    expect(player.locator("#clock")).to_have_text("Round 2")
    player.get_by_label("Why is Rank 1?").click()
    expect(player.locator("#sheet code")).to_have_text(
        ["1 + count(forces where score > this.score)", "1 + 0"]
    )
    player.keyboard.press("Escape")
    tap(player, "Read the rules")
    expect(player.locator("#handout")).to_contain_text("Each win earns the team a prize card.")


def test_bids_real_dice_a_value_and_changed_rules(browsers, live):
    browsers.expected = ["400 (Bad Request)"]  # The faulty workbook.
    campaign = Campaign(live.http, "homebrew", settings={"rules_wait_for_dice": True}).start()
    umpire, staff = browsers.seat(campaign, "umpire"), browsers.seat(campaign, "empire-staff")
    expect(staff.get_by_text("The umpire is rolling the dice.")).to_be_visible()
    throw(umpire.locator("#waiting"), 1, 6, 1, 1)
    tap(umpire, "Apply the rules")
    expect(staff.locator("#situation")).to_contain_text("Weather Rain")
    tap(staff, "Bid face down")
    expect(staff.locator(".fault")).to_have_text("This places 0, and the budget is 3.")
    staff.get_by_label("Old Bridge", exact=True).fill("3")
    tap(staff, "Bid face down")
    expect(umpire.locator("#contests")).to_contain_text("Still to bid: Marches and Free Towns.")
    staff.locator("#hand summary").first.click()
    staff.locator("#hand button").last.click()
    expect(umpire.locator("#news")).to_contain_text("Empire plays")

    tap(umpire, "Change the rules")
    umpire.set_input_files("#amended", workbook("border-fires", "set weather to"))
    expect(umpire.locator("#amendment")).to_contain_text("row 3, column F (Do): it stops too soon")
    umpire.set_input_files("#amended", workbook("border-fires", 'set weather to "Snow"'))
    expect(umpire.locator("#amendment li")).to_contain_text(['BF-1, Do, is “set weather to "Snow"”'])
    tap(umpire, "Play by these rules")
    expect(staff.locator("#news")).to_contain_text("The rules are amended")

    tap(umpire, "Set a value by ruling")
    fill_adjustment(umpire, "Set value", {"thing": "first-legion", "value": "Food", "to": "9"})
    umpire.get_by_label("The reason").fill("A miscount")
    tap(umpire, "Preview")
    expect(umpire.locator(".fault").first).to_contain_text("outside the Least and Most")
    umpire.get_by_label("To", exact=True).fill("4")
    tap(umpire, "Preview")
    umpire.locator("[data-issue]").click()
    expect(staff.locator("#forces .line", has_text="First Legion")).to_contain_text("Food 4")


def test_real_dice_are_named_by_force_and_have_the_rule_s_sides(browsers, live):
    rules = rows(RULES, 'D-1|start|force|side = "North"|add roll("1d10") to strength')
    campaign = Campaign(
        live.http, "homebrew", settings={"rules_wait_for_dice": True}, **scenario(rules=rules)
    ).start()
    umpire = browsers.seat(campaign, "umpire")
    throw(umpire.locator("#waiting"), 10, 7)
    expect(umpire.locator("#waiting .throws small")).to_have_text(["d 1 for Guards", "d 1 for Scouts"])
    tap(umpire, "Apply the rules")
    expect(umpire.locator("#news")).to_contain_text("Guards: strength 6 to 16. Scouts: strength 1 to 8.")


def test_paper_is_typed_in_with_the_campaigns_own_buttons(browsers, live):
    campaign = Campaign(live.http, "homebrew", **shipped("club-ladder")).start()
    umpire = browsers.seat(campaign, "umpire")
    tap(umpire, "Back from paper", "Red Two", "Report result", "Send")
    expect(umpire.locator(".fault")).to_have_text("Choose one.")
    umpire.get_by_label("Result").first.select_option("win")
    tap(umpire, "Send")
    expect(umpire.locator("#logged")).to_contain_text("typed in")
    assert faults_of(umpire) == []


def test_a_late_press_is_listed_on_the_paper_of_its_own_turn(live):
    campaign = Campaign(live.http, "homebrew", **shipped("salt-road")).start()
    campaign.bell()
    campaign.act("raiders", "press", button="report-losses", hour=1, inputs={"losses": 1})
    pages = (campaign.page("umpire", f"paper?for=raiders&hour={hour}").text for hour in (1, 2))
    assert [("(losses 1)" in each, 'id="presses"' in each) for each in pages] == [
        (True, False),
        (False, True),
    ]
