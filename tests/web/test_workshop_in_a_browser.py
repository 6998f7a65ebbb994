from playwright.sync_api import expect

from rules.tables.exporting import as_csv
from tests.support.browser import LAPTOP, tap
from tests.support.remote import Campaign
from tests.support.tables import MINES, SHIPPED, hits_in_36, read, shipped


def file(text):
    return {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode()}


def test_a_warped_table_is_found_out_mended_and_saved(browsers):
    page = browsers.open("/")
    tap(page, "Table workshop", "Try it")
    bench = page.locator("#bench")
    expect(bench).to_contain_text("Column 3:1 is worse than column 2:1")
    tap(page, "Make it continuous")
    expect(bench).to_contain_text("No chance moved by more than 3 in 36")
    tap(page, "Make it continuous")
    page.set_input_files("[name=file]", file(MINES.read_text().replace("7,-,-", "7,-,<b>")))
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
    page.set_input_files("#sheet [name=file]", file("Nothing"))
    expect(page.locator("#sheet")).to_contain_text("it has no table")
    own = shipped(ruleset, name).revised(title="From the box", stand_in=False)
    page.set_input_files("#sheet [name=file]", file(as_csv(own)))
    tap(page, "Roll on this table")
    first = page.locator("#tables-in-force .line").first
    expect(first).to_contain_text("From the box")
    tap(page, "See or replace", "Go back to our stand-in")
    expect(first).to_contain_text("our stand-in")
