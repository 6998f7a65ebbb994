import re

from playwright.sync_api import expect

from rules.tables.exporting import as_csv
from tests.support import eventually
from tests.support.browser import LAPTOP, file, tap
from tests.support.remote import Campaign
from tests.support.tables import MINES, SHIPPED, hits_in_36, read, shipped


def test_a_warped_table_is_found_out_mended_and_saved(browsers):
    page = browsers.open("/")
    tap(page, "Table workshop", "Try it")
    bench = page.locator("#bench")
    expect(bench).to_contain_text("Column 3:1 is worse than column 2:1")
    tap(page, "Make it continuous")
    expect(bench).to_contain_text("No chance moved by more than 3 in 36")
    tap(page, "Make it continuous")
    page.set_input_files("[name=file]", file("table.csv", MINES.read_text().replace("7,-,-", "7,-,<b>")))
    expect(bench).to_contain_text("row 7, column C (2): '<b>' is an unknown result")
    page.set_input_files("[name=file]", MINES)
    expect(bench).to_contain_text("Column 6 is worse than column 5")
    page.select_option("[name=patch]", "mines")
    expect(bench).to_contain_text("Sound")
    assert bench.locator("img").evaluate("chart => chart.decode().then(() => chart.naturalWidth)") > 300
    with page.expect_download() as saved:
        tap(page, "Save as CSV")
    assert hits_in_36(read(saved.value.path())) == [2, 5, 7, 9, 12, 18]


def test_an_umpire_loads_an_owners_table_and_goes_back_to_the_stand_in(browsers, live):
    ruleset, name = SHIPPED[0]
    page = browsers.seat(Campaign(live.http, ruleset), "umpire", LAPTOP)
    tap(page, "All values and actions", "Combat tables", "See or replace")
    page.set_input_files("#sheet [name=file]", file("table.csv", "Nothing"))
    expect(page.locator("#sheet")).to_contain_text("it has no table")
    own = shipped(ruleset, name).revised(title="From the box", stand_in=False)
    page.set_input_files("#sheet [name=file]", file("table.csv", as_csv(own)))
    tap(page, "Roll on this table")
    first = page.locator("#tables-in-force .line").first
    expect(first).to_contain_text("From the box")
    tap(page, "See or replace", "Go back to our stand-in")
    expect(first).to_contain_text("our stand-in")


def at_the_tables(browsers, live, ruleset):
    campaign = Campaign(live.http, ruleset)
    page = browsers.seat(campaign, "umpire")
    tap(page, "All values and actions", "Combat tables", "See or replace")
    return campaign, page


def test_a_campaign_asks_what_each_code_of_the_workshops_example_does(browsers, live):
    example = browsers.open("/tables").locator("#example").inner_text()
    campaign, page = at_the_tables(browsers, live, "north-german-plain")
    page.set_input_files("#sheet [name=file]", file("example.csv", example))
    expect(page.locator("#sheet legend")).to_have_text(["AE", "AR", "DE", "DR", "EX"])
    does = {
        "AE": "Attacker steps",
        "AR": "Attacker retreat",
        "DR": "Defender retreat",
        "DE": "Defender steps",
    }
    for code, label in does.items():
        page.get_by_role("group", name=code).get_by_label(label).fill("-1" if code == "DE" else "2")
    tap(page, "That is what they do")
    expect(page.get_by_role("group", name="DE").locator(".fault")).to_have_text("This should be at least 0.")
    page.get_by_role("group", name="DE").get_by_label("Defender steps").fill("9")
    tap(page, "That is what they do")
    expect(page.locator("#sheet-body form")).not_to_have_class(re.compile("htmx-request"))
    expect(page.get_by_text("Roll on this table")).to_have_count(0)  # EX is not yet explained.
    page.get_by_role("group", name="EX").get_by_label("Attacker steps").fill("1")
    tap(page, "That is what they do", "Roll on this table")
    table = eventually(lambda: campaign.events("table_loaded"))[0]["data"]["table"]
    assert table["results"] == ["AE", "AR", "EX", "DR", "DE"]
    assert (table["effects"]["DE"]["defender_steps"], table["effects"]["AR"]["attacker_retreat"]) == (9, 2)


def test_where_the_rules_fix_the_results_a_code_counts_as_one_of_them(browsers, live):
    campaign, page = at_the_tables(browsers, live, "global-war")
    page.set_input_files("#sheet [name=file]", file("own.csv", "Roll,+0,+1\n1-3,-,2\n4-6,2,Rout"))
    page.get_by_label("It counts as").select_option("5R")
    tap(page, "That is what they do", "Roll on this table")
    table = eventually(lambda: campaign.events("table_loaded"))[0]["data"]["table"]
    assert (table["results"], table["rows"][-1]) == (["-", "2", "5R"], ["2", "5R"])


def test_a_table_typed_over_ours_is_the_owners(browsers, live):
    campaign, page = at_the_tables(browsers, live, "north-german-plain")
    typed_over = as_csv(shipped("north-german-plain", "combat")).replace("\n2,A2r1", "\n2,A1")
    page.set_input_files("#sheet [name=file]", file("combat.csv", typed_over))
    tap(page, "Roll on this table")
    assert "stand-in" not in eventually(lambda: campaign.events("table_loaded"))[0]["text"]


def test_the_workshop_reads_a_games_own_codes_and_shows_what_a_shift_becomes(browsers):
    page = browsers.open("/tables")
    _, grid = as_csv(shipped("north-german-plain", "combat")).split("Roll (2d6)")
    page.set_input_files("[name=file]", file("bare.csv", "Roll" + grid))
    expect(page.locator("#bench")).to_contain_text(
        "worst to best: A2r1, A1r1, A1, A1D1, Dr1, D1r1, D2r2, D3r2"
    )
    tap(page, "Make it continuous")
    expect(page.locator("#bench")).to_contain_text("No chance moved unless it is shifted.")
    expect(page.locator("#bench")).to_contain_text("Column 1:1 shifted by -1: A2r1 goes from 3 to 15 in 36.")
