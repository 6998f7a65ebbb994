"""Writing a campaign in the browser, and rehearsing it."""

import re

from playwright.sync_api import expect

from rules.homebrew.workbook import WORKBOOKS, example, read, write
from rules.sheets import read_workbook
from rules.sheets.writing import FORMATS
from tests.support import ORGANISER
from tests.support.browser import LAPTOP, PHONE, file, tap
from tests.support.homebrew import picture, touch
from tests.support.looks import faults_of
from tests.support.remote import bearer

PLACES = {"Keep": (15, 25), "Ford": (50, 30), "Port": (85, 25), "Moor": (30, 75), "Mill": (70, 75)}


def builder(browsers, start="From nothing", size=LAPTOP):
    page = browsers.open(f"/builder/homebrew#{ORGANISER}", size)
    tap(page, start)
    expect(page.locator("#saved")).to_contain_text("Saved")
    return page


def go_to(page, tab):
    page.locator(f'[data-tab="{tab}"]').click()


def cell(page, row, column):
    return page.locator(".tabulator-row").nth(row).locator(".tabulator-cell").nth(column)


def type_in(page, row, *texts, column=0):
    page.bring_to_front()
    cell(page, row, column).click()
    for text in texts:
        expect(page.locator("#grid input")).to_be_focused()
        page.locator("#grid input").fill(text)
        page.keyboard.press("Tab")


def spot(page, x, y):
    box = page.locator(".map .paper").evaluate("paper => paper.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100


def drag(page, start, end):
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end), steps=3)
    page.mouse.up()
    expect(page.locator("#saved")).to_contain_text("Saved")


def kept(live, page):
    return live.http.get(
        f"{live.url}/builder/homebrew/{page.url.rpartition('/')[2]}/sheets", headers=bearer(ORGANISER)
    ).json()["sheets"]


def test_a_campaign_is_built_from_nothing_rehearsed_started_and_played(browsers, live):
    browsers.expected = ["400 (Bad Request)"]
    page = builder(browsers)
    page.set_input_files("#picture", file("map.svg", "<svg><script>alert(1)</script></svg>"))
    expect(page.locator("#trouble")).to_have_text("map.svg: an SVG can hold scripts; save it as PNG or JPEG.")
    page.set_input_files("#picture", file("map.png", picture()))
    expect(page.locator(".map image")).to_be_visible()
    for name, place in PLACES.items():
        page.mouse.click(*spot(page, *place))
        expect(page.get_by_label("This area's name")).to_be_focused()
        page.keyboard.type(f"{name}\n")
        expect(page.locator(f'[data-area="{name.lower()}"]')).to_be_attached()
    for one, other in (
        ("Keep", "Ford"),
        ("Ford", "Port"),
        ("Keep", "Moor"),
        ("Moor", "Mill"),
        ("Mill", "Port"),
    ):
        drag(page, PLACES[one], PLACES[other])
    expect(page.locator(".links polyline")).to_have_count(5)
    tap(page, "Start the campaign")
    expect(page.locator("#sheet-faults")).to_contain_text("it needs at least two sides")
    for row, side in enumerate(("North", "South", "East")):
        type_in(page, row, side)
    go_to(page, "forces")
    type_in(page, 0, "Guards", "North", "Keep")
    type_in(page, 1, "Raiders", "South", "Port")
    type_in(page, 2, "Pikes", "East")
    page.keyboard.type("Mor")
    expect(page.locator(".cell-fault")).to_have_text("Area: there is no area “Mor”; did you mean “Moor”.")
    expect(cell(page, 2, 2)).to_have_class(re.compile("faulty"))
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("o")
    go_to(page, "recipes")
    page.get_by_label("Add Conquest").click()
    expect(page.locator("#saved")).to_have_text("Saved, with no faults")
    campaigns = live.http.get("campaigns", headers=bearer(ORGANISER)).json()

    go_to(page, "rehearse")
    page.locator("[name=runs]").fill("0")
    tap(page, "Let bots play")
    expect(page.locator(".fault")).to_have_text("This should be at least 1.")
    page.locator("[name=runs]").fill("2")
    page.get_by_label("Bells in each").fill("3")
    tap(page, "Let bots play")
    expect(page.locator("#tally")).to_contain_text("2 games, of at most 3 bells")
    expect(page.locator("#tally")).to_contain_text("Bots play simply")
    tap(page, "Try it by hand")
    page.get_by_label("You are").select_option(label="Guards")
    expect(page.locator("#bell-report")).to_contain_text("At Keep")
    touch(page, "ford")
    tap(page, "Order it")
    expect(page.locator("#marching")).to_contain_text("Ordered to Ford")
    page.get_by_label("You are").select_option(label="Raiders")
    expect(page.locator("#bell-report")).to_contain_text("At Port")
    expect(page.locator("#stage")).not_to_contain_text("Ordered to")
    tap(page, "Ring the bell")
    expect(page.locator("#bell-report")).to_contain_text("You see Guards at Ford.")
    assert live.http.get("campaigns", headers=bearer(ORGANISER)).json() == campaigns

    tap(page, "Back to the builder", "Start the campaign")
    phone = browsers.open(page.locator(".seat-card", has_text="Pikes").locator("a").get_attribute("href"))
    tap(page, "Play", "Start the clock")
    expect(phone.locator("[data-on-map]")).to_be_visible()
    expect(phone.locator(".map image")).to_be_visible()
    touch(phone, "mill")
    tap(phone, "Order it")
    expect(phone.locator("#marching")).to_contain_text("Ordered to Mill")
    tap(page, "Ring now", "End this turn")
    expect(phone.locator('[data-area="mill"]')).to_contain_text("Mill, held by East. Pikes (East).")


def test_renaming_moving_unlinking_and_removing_on_the_map_and_undoing_it(browsers, live):
    page = builder(browsers, "From The Salt Road")
    touch(page, "harbour")
    page.get_by_label("This area's name").clear()
    page.keyboard.type("Ford\n")
    expect(page.locator("#saved")).to_contain_text("Saved")
    expect(page.locator(".fault")).to_be_visible()
    expect(page.locator(".fault")).to_have_text("Another area has that name.")
    assert kept(live, page)["areas"][0]["name"] == "Harbour"
    page.get_by_label("This area's name").fill("<b>Quay")
    expect(page.locator('[data-area="b-quay"]')).to_contain_text("<b>Quay, held by Crown. Royal Column")
    drag(page, (45, 15), (30, 60))
    drag(page, (45, 15), (80, 10))
    sheets = kept(live, page)
    assert (sheets["sides"][0]["home"], sheets["forces"][0]["area"]) == ("<b>Quay", "<b>Quay")
    assert [(link["from"], link["to"]) for link in sheets["links"]][::4] == [
        ("<b>Quay", "Ford"),
        ("Wells", "Pass"),
    ]
    assert (len(sheets["links"]), [round(float(sheets["areas"][5][key])) for key in "xy"]) == (5, [80, 10])
    touch(page, "wells")
    tap(page, "Remove it")
    expect(page.locator(".links polyline")).to_have_count(2)
    tap(page, "Undo")
    expect(page.locator(".links polyline")).to_have_count(5)


def test_a_reload_loses_no_edit_even_with_no_connection(browsers, live):
    browsers.expected = ["ERR_FAILED", "NetworkError"]
    page = builder(browsers)
    go_to(page, "sides")
    page.route(
        "**/sheets", lambda route: route.abort() if route.request.method == "POST" else route.continue_()
    )
    cell(page, 0, 0).click()
    page.keyboard.type("North")
    page.reload()
    expect(cell(page, 0, 0)).to_have_text("North")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    page.unroute("**/sheets")
    expect(page.locator("#saved")).to_contain_text("Saved, with")
    assert kept(live, page)["sides"] == [{"name": "North"}]


def test_two_tabs_never_overwrite_each_other_in_silence(browsers, live):
    browsers.expected = ["409 (Conflict)"]
    first = builder(browsers)
    second = browsers.open(f"{first.url.removeprefix(browsers.url)}#{ORGANISER}", LAPTOP)
    for page in (second, first):
        go_to(page, "sides")
    type_in(first, 0, "North")
    expect(first.locator("#saved")).to_contain_text("Saved")
    type_in(second, 0, "South")
    expect(second.locator("#conflict")).to_be_visible()
    tap(second, "Keep mine")
    expect(second).not_to_have_url(first.url)
    assert [kept(live, page)["sides"] for page in (first, second)] == [
        [{"name": "North"}],
        [{"name": "South"}],
    ]


def test_a_faulty_workbook_is_mended_on_a_phone_and_downloaded(browsers, live, tmp_path):
    browsers.expected = ["400 (Bad Request)"]
    sound = example("salt-road")["scenario"]
    faulty = {**sound, "links": [{"from": "Harbor", "to": "Ford", "cost": "1"}, *sound["links"][1:]]}
    page = browsers.open(f"/builder/homebrew#{ORGANISER}", PHONE)
    page.set_input_files("#own", file("notes.txt", "Some notes"))
    expect(page.locator("#trouble")).to_contain_text("a workbook has sheets of Sides and Forces")
    assert faults_of(page) == []
    page.set_input_files("#own", file("ours.xlsx", FORMATS["xlsx"](write(faulty), WORKBOOKS.choices)))
    expect(page.locator('[data-tab="links"]')).to_have_text("Links1")
    assert faults_of(page) == []
    go_to(page, "links")
    type_in(page, 0, "Harbour")
    for heading, fault in (("cost", 1), ("<img src=x>Toll", 0)):
        page.get_by_label("A value of your own").fill(heading)
        tap(page, "Add the column")
        expect(page.locator("#new-column .fault")).to_have_count(fault)
    expect(page.locator("#saved")).to_have_text("Saved, with no faults")
    written = live.http.get(
        f"{live.url}{page.url.removeprefix(browsers.url)}/file", headers=bearer(ORGANISER)
    )
    sound["links"][0]["img_src_x_toll"] = ""
    assert read(read_workbook(written.content))["scenario"] == sound
