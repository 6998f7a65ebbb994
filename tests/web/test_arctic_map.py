"""Arctic Strike's map: as the set-up page edits it, and as the hall screen shows it."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect
from pydantic_core import to_json

from rules.arctic_strike.map import ARCTIC, Map
from rules.arctic_strike.roster import TEMPLATE
from tests.support import CHECKOUT, ORGANISER, new_campaign
from tests.support.browser import LAPTOP, PHONE, file, hold, tap
from tests.support.looks import faults_of, overflow
from tests.support.remote import Campaign
from tests.web.test_setting_up import created

PROJECTOR = {"width": 1920, "height": 1080}
ROSTER = TEMPLATE + "NATO,Home Guard,Narvik,infantry,8,4,Rifles,infantry,3,"
PLACES = ("Narvik", "Harstad and Evenes", "Bardufoss", "Skibotn Valley", "Kautokeino", "Hammerfest", "Alta")
PLACES += ("Porsangerfjorden", "Kirkenes", "Lofoten Islands", "Mo i Rana", "Fauske", "Andøya", "Setermoen")

_MISPLACED = """board => {
  const faults = [], box = (each) => each.getBoundingClientRect(), range = document.createRange();
  const spills = (a, b) =>
    Math.max(b.left - a.left, a.right - b.right, b.top - a.top, a.bottom - b.bottom) > 1;
  const meets = (a, b) =>
    Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 1;
  for (const kind of [".table", ".sector, .table > small"]) {
    const boxes = [...board.querySelectorAll(kind)];
    for (const [at, one] of boxes.entries()) {
      if (spills(box(one), box(one.parentElement.closest(".table") ?? board)))
        faults.push(`${one.innerText} sticks out`);
      if (boxes.slice(at + 1).some((other) => meets(box(one), box(other))))
        faults.push(`${one.innerText} overlaps`);
    }
  }
  for (const words of board.querySelectorAll(".sector > *, .table > small")) {
    range.selectNodeContents(words);
    if (words.innerText && spills(box(range), box(words.closest(".sector, .table"))))
      faults.push(`${words.innerText} is cut`);
  }
  return faults;
}"""


@pytest.fixture
def page(browsers):
    browsers.expected = ["400 (Bad Request)"]
    return browsers.open(f"/setup/arctic-strike#{ORGANISER}")


def table(page, name):
    """Its part of the form, opened."""
    row = page.locator(".map-table", has=page.locator("summary").get_by_text(name, exact=True))
    if row.get_attribute("open") is None:
        row.locator("summary").click()
    return page.locator(f'[data-table="{row.get_attribute("data-table")}"]')


def add_table(page, name, *sectors):
    tap(page, "Add a table")
    row = table(page, "A new table")
    row.get_by_label("Table's name").fill(name)
    for sector in sectors:
        row.get_by_role("button", name="Add a sector").click()
        row.get_by_label("Sector's name").last.fill(sector)
    return row


def remove_table(page, name):
    table(page, name).get_by_role("button", name="Remove this table").click()


def sent(page):
    """The scenario that the page makes a game of, and that game."""
    bodies = []
    page.expose_function("keep", lambda body: bodies.append(body))
    page.evaluate("addEventListener('composing', ({ detail }) => keep(detail.scenario))")
    game = created(page)["game"]
    return bodies[-1], game


def test_an_untouched_page_makes_our_map_and_our_battlegroups(page):
    scenario, _ = sent(page)
    assert Map.model_validate_json(to_json(scenario["map"])) == ARCTIC
    assert scenario["battlegroups"] == new_campaign()["scenario"]["battlegroups"]


def test_a_map_is_sent_wrongly_and_then_rightly_from_a_phone(page):
    table(page, "Bjerkvik").get_by_label("Table's name").fill("Gratangen")
    remove_table(page, "Kola Peninsula")
    sea = table(page, "Norwegian Sea")
    sea.get_by_label("Kind of table").select_option(label="Main table")
    narvik = add_table(page, "Narvik", "Ofotfjord", "tromso", " ")
    narvik.get_by_label("Gratangen").check()
    narvik.get_by_label("NATO has ships here").check()
    narvik.get_by_label("Closed to ships").check()
    narvik.get_by_label("First to play").select_option(label="Warsaw Pact")
    narvik.get_by_label("NATO falls back to").select_option(label="The Road South")
    twin = add_table(page, "Lappland")
    stranded = page.locator("label:has([data-starts])").last
    expect(page.locator("#homeless")).to_have_text("(1 with no table)")

    tap(page, "Create the game")
    expect(page.locator(".fault")).to_have_count(5)
    expect(sea.locator(".fault")).to_have_text("The map needs a Warsaw Pact rear table.")
    expect(narvik.locator(".fault")).to_have_text(["Another air sector has this name.", "Fill this in."])
    expect(twin.locator(".fault")).to_have_text("Another table has this name.")
    expect(stranded.locator(".fault")).to_contain_text("Its table is gone")
    assert faults_of(page, [each.id for each in ARCTIC.tables if "-" in each.id]) == []

    twin.get_by_label("Table's name").fill("Мурманск")
    twin.get_by_label("Kind of table").select_option(label="Warsaw Pact rear")
    narvik.get_by_label("Sector's name").nth(1).fill("Ankenes")
    narvik.get_by_label("Remove this sector").last.click()
    stranded.locator("select").select_option(label="Мурманск")
    expect(page.locator(".fault")).to_have_count(0)
    game = created(page)["game"]
    tables, ours = game["tables"], new_campaign()["scenario"]["battlegroups"]
    assert (len(tables), tables["norwegian-sea"]["rear_of"]) == (8, None)
    assert [sky["name"] for sky in game["sectors"].values() if sky["table"] == "narvik"] == [
        "Ofotfjord",
        "Ankenes",
    ]
    wanted = {
        "adjacent": ["gratangen"],
        "ships": ["nato"],
        "closed_to_naval_gunfire": True,
        "to_play": "pact",
    }
    assert {key: tables["narvik"][key] for key in wanted} == wanted
    assert tables["gratangen"]["adjacent"] == ["tromso-lyngen", "bodo-e6", "narvik"]
    names = {each.id: each.name for each in ARCTIC.tables} | {"bjerkvik": "Gratangen", "kola": "Мурманск"}
    assert [tables[group["table"]]["name"] for group in game["battlegroups"].values()] == [
        names[group["table"]] for group in ours
    ]


def test_what_named_a_table_follows_its_new_name_or_is_left_out_with_it(page):
    table(page, "Lappland").get_by_label("Table's name").fill("Finnmark")
    table(page, "Bodø and the E6").get_by_label("NATO falls back to").select_option(label="Finnmark")
    table(page, "Finnmark").get_by_label("Table's name").fill("Kiruna")
    table(page, "Bjerkvik").get_by_label("Bodø and the E6").uncheck()
    remove_table(page, "Kola Peninsula")
    tap(page, "Where the battlegroups start")
    page.locator("[data-starts]").last.select_option(label="Leave it out of the game")
    scenario, game = sent(page)
    tables = {each["id"]: each for each in scenario["map"]["tables"]}
    assert tables["bodo-e6"]["falls_back_to"] == {"nato": "kiruna", "pact": "norwegian-sea"}
    assert tables["tromso-lyngen"]["falls_back_to"] == {"nato": "kiruna", "pact": "norwegian-sea"}
    assert game["tables"]["bodo-e6"]["adjacent"] == []
    assert list(game["battlegroups"]) == [
        each["id"] for each in new_campaign()["scenario"]["battlegroups"][:-1]
    ]


def test_a_roster_is_read_against_the_map_as_it_stands(page):
    result = page.locator("#roster-result")
    remove_table(page, "Bjerkvik")  # Some of the sample's battlegroups stood on it, and no longer matter.
    narvik = add_table(page, "")
    page.set_input_files("#roster", file("ours.csv", ROSTER))
    expect(result).to_contain_text("It will be read once this page is mended.")
    name = narvik.get_by_label("Table's name")
    name.press_sequentially("Narvik")
    name.press("Tab")
    expect(result).to_contain_text("Home Guard: Rifles")

    name.fill("Harstad")
    tap(page, "Create the game")
    expect(page.locator(".fault")).to_contain_text("ours.csv has faults")
    expect(result).to_contain_text("'Narvik' is not a known table")
    expect(result).to_contain_text("The Road South or Harstad")

    release = hold(page, "**/roster")
    table(page, "Lappland").get_by_label("Table's name").fill("Narvik")
    tap(page, "Create the game")  # Once is enough, though the roster is still being read again.
    release()
    page.wait_for_url("**/seats")
    tap(page, "Play")
    expect(page.locator("#combat .group")).to_have_text([re.compile(r"Home Guard\s+Narvik")])


def test_the_edited_map_is_still_there_after_a_scenario_file_is_put_aside(page):
    add_table(page, "Narvik")
    tap(page, "Start from a scenario file")
    page.set_input_files("#own", CHECKOUT / "docs" / "islands.json")
    expect(page.locator("#map")).to_have_count(0)
    tap(page, "Use our sample instead")
    assert list(created(page)["game"]["tables"]) == [*(each.id for each in ARCTIC.tables), "narvik"]


def large_map(mains, rears, sectors):
    kinds = [None] * mains + ["nato", "pact"] * rears
    parts = ("North", "South", "Approaches", "Coast", "Heights", "Airfield", "Pass", "Harbour")[:sectors]
    tables = [
        {
            "id": f"table-{at}",
            "name": PLACES[at],
            "rear_of": kind,
            "sectors": [{"id": f"{part.lower()}-{at}", "name": f"{PLACES[at]} {part}"} for part in parts],
        }
        for at, kind in enumerate(kinds)
    ]
    return {"tables": tables}


MAPS = {
    "ours": ARCTIC.model_dump(mode="json"),
    "eight": large_map(mains=6, rears=1, sectors=0),
    "fourteen": large_map(mains=8, rears=3, sectors=3),
    "most-sectors": large_map(mains=2, rears=1, sectors=8),
}


@pytest.mark.parametrize("name", MAPS)
def test_no_table_overlaps_another_or_is_cut_off(browsers, live, name):
    campaign = Campaign(live.http, map=MAPS[name], battlegroups=[])
    page = browsers.seat(campaign.start(), "hall", PROJECTOR)
    skies = list(campaign.view()["sectors"])
    for side, held in (("nato", skies[::2]), ("pact", skies[1::3])):  # It grows, with the screen already on.
        campaign.act("umpire", "allocate_fighters", side=side, hour=1, squadrons=Counter((held * 15)[:15]))
    expect(page.locator(".sector.pending")).to_have_count(0)
    for path, board in (("hall", "#board"), ("audit", "#then")):
        if path == "audit":
            browsers.sit(page, campaign, "hall", path)
        for size in (PROJECTOR, LAPTOP, PHONE):
            page.set_viewport_size(size)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            expect(page.locator(".sector")).to_have_count(len(skies))
            assert page.locator(board).evaluate(_MISPLACED) == [], (path, size)
            assert overflow(page) <= 0
            letters = page.locator(".sector b").first.evaluate(
                "b => parseFloat(getComputedStyle(b).fontSize)"
            )
            assert letters >= 11
