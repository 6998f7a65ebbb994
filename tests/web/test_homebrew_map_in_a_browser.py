"""Marching and fighting on phones. Each form is sent wrongly, then rightly."""

from random import Random

from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, tap
from tests.support.homebrew import crowded, order, rows, scenario, shipped, touch
from tests.support.looks import faults_of
from tests.support.memory import Game
from tests.support.remote import Campaign

PROJECTOR = {"width": 1920, "height": 1080}
# Not by `getBoundingClientRect`, which Firefox pads by several pixels.
_OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll(".map :is(.name, .chip rect)")].map((each) => {
    const [{ x, y, width, height }, { a, d, e, f }] = [each.getBBox(), each.getScreenCTM()];
    return new DOMRect(a * x + e, d * y + f, a * width, d * height);
  });
  const cross = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.25 * Math.min(a.height, b.height);
  return boxes.filter((one, n) => boxes.slice(n + 1).some((other) => cross(one, other))).length;
}"""


def chip(page, force):
    return page.locator(f'.map .chip[data-forces~="{force}"]')


def test_the_salt_road_on_three_phones_and_the_hall(browsers, live):
    browsers.expected = ["422 (Unprocessable"]
    game = Campaign(live.http, "homebrew", **shipped("salt-road")).start()
    column, lancers, company = (
        browsers.seat(game, seat) for seat in ("royal-column", "lancers", "free-company")
    )
    hall = browsers.seat(game, "hall", PROJECTOR)
    tap(column, "Order it")
    expect(column.locator(".fault")).to_have_text("Choose one.")
    for phone, route in (
        (column, "Harbour → Ford → Wells: 2 bells."),
        (lancers, "Harbour → Ford → Wells: 1 bell."),
        (company, "Mines → Oasis → Wells: 2 bells."),
    ):
        touch(phone, "wells")
        expect(phone.locator("output")).to_have_text(route)
        tap(phone, "Order it")
        expect(phone.locator("#marching")).to_contain_text("Ordered to Wells")
    game.bell()
    expect(company.locator("#bell-report")).to_contain_text("You see Lancers at Wells.")
    expect(chip(hall, "royal-column")).to_have_attribute("data-in", "ford")
    expect(chip(hall, "lancers")).to_have_count(0)
    expect(hall.locator('[data-area="ford"]')).to_contain_text("Ford, held by Crown.")

    game.bell()
    expect(hall.locator(".fixtures")).to_have_text(
        "Wells Table: DesertLancers Royal Column against Free Company"
    )
    expect(lancers.locator(".battle")).to_contain_text("Command modifier")
    expect(lancers.locator("[data-on-map]")).to_have_count(0)
    tap(company, "Report losses")
    company.get_by_label("Losses").fill("3")
    company.locator("#presses").get_by_role("button", name="Send").click()
    expect(company.locator(".battle")).to_contain_text("Strength 4")
    tap(company, "Report the result", "Send the result")
    expect(company.locator(".fault")).to_have_text("Choose one.")
    company.get_by_label("Who won?").select_option(label="League")
    tap(company, "Send the result")
    tap(lancers, "Dispute it")
    lancers.get_by_label("Who won?").select_option(label="Crown")
    tap(lancers, "Send the result")
    expect(hall.locator(".fixtures")).to_contain_text("The result is disputed")
    expect(company.locator(".battle")).to_contain_text("Crown reports that Crown won.")
    tap(company, "Confirm that result")
    expect(hall.locator('[data-area="wells"]')).to_contain_text("Wells, held by Crown.")
    expect(chip(hall, "free-company")).to_have_attribute("data-in", "mines")
    for _ in range(3):
        game.bell()
    expect(hall.locator("#standing")).to_contain_text("Crown wins, by SR-5.")

    game.act("umpire", "end_campaign")
    browsers.sit(company, game, "free-company", f"audit?as_of={game.events('period_ended')[0]['seq'] - 1}")
    expect(chip(company, "lancers")).to_have_attribute("data-in", "harbour")
    company.get_by_label("as it was seen by").select_option(label="League staff")
    expect(chip(company, "lancers")).to_have_count(0)
    company.locator("#slider").fill(str(game.events("period_ended")[1]["seq"] - 1))
    expect(chip(company, "lancers")).to_have_attribute("data-in", "wells")


def test_a_staff_and_an_umpire_pick_forces_on_the_map_and_use_the_other_forms(browsers, live):
    browsers.expected = ["422 (Unprocessable"]
    game = Campaign(live.http, "homebrew").start()
    staff, rival, umpire = (browsers.seat(game, seat) for seat in ("empire-staff", "march-levy", "umpire"))
    chip(staff, "first-legion").click()
    touch(staff, "watchtower")
    tap(staff, "And then on")
    touch(staff, "old-bridge")
    expect(staff.locator("output")).to_contain_text("Citadel → Watchtower → Citadel → Old Bridge")
    tap(staff, "Order it")
    expect(staff.locator("#forces")).to_contain_text("Ordered to Old Bridge by way of Watchtower and Citadel")

    tap(staff, "Split a force")
    form = staff.locator("#split")
    form.get_by_label("Force", exact=False).first.select_option(label="First Legion")
    form.get_by_label("name").fill("Second Legion")
    form.get_by_label("Strength that it takes").fill("9")
    tap(staff, "Split it")
    expect(form.locator(".fault")).to_have_text("This should be from 0 to 8.")
    form.get_by_label("Strength that it takes").fill("3")
    tap(staff, "Split it")
    expect(staff.locator("#forces .line", has_text="Second Legion")).to_contain_text("Strength 3")
    tap(staff, "Merge two forces", "Second Legion into First Legion")
    expect(staff.locator("#forces .line", has_text="First Legion")).to_contain_text("Strength 8")

    tap(rival, "Challenge an enemy", "Send the challenge")
    expect(rival.locator(".fault").first).to_have_text("Choose one.")
    rival.get_by_label("Against").select_option(label="First Legion")
    rival.get_by_label("For the area").select_option(label="Old Bridge")
    tap(rival, "Send the challenge")
    tap(staff, "Accept")
    expect(umpire.locator(".battle")).to_contain_text("Table: Middle table")

    tap(umpire, "Put it there now")
    expect(umpire.locator(".fault").first).to_have_text("Choose one.")
    chip(umpire, "town-militia").click()
    touch(umpire, "citadel")
    tap(umpire, "Put it there now")
    expect(chip(staff, "town-militia")).to_have_attribute("data-in", "citadel")


def test_the_route_that_a_page_shows_is_the_one_that_the_server_takes(browsers, live):
    random, cells = Random(0), [f"{x}{y}" for x in "abcde" for y in "1234"]
    dear = (f"{x}{y}|{x}{y + 1}|{random.choice(['0.5', '2', '3'])}" for x in "ABCDE" for y in (1, 2, 3))
    sheets = scenario(
        areas="Name,Grid\nMap,5 x 4 hexes",
        links=rows("From,To,Cost\n", *dear),
        forces="Name,Side,Area\nGuards,North,C2",
    )
    game, campaign = Game("homebrew", **sheets).start(), Campaign(live.http, "homebrew", **sheets).start()
    order(game, "guards", "c3", "c2")
    campaign.act("guards", "order_move", force="guards", to="c3", via=["c2"], hour=1)
    game.bell()
    campaign.bell()
    tries = [random.sample(cells, random.randint(1, 3)) for _ in range(60)]
    shown = browsers.seat(campaign, "guards").evaluate(
        """async (tries) => {
          const { plan } = await import("/static/homebrew/routes.js");
          const { links, forces } = JSON.parse(document.querySelector("#ways").dataset.json);
          return tries.map((stops) => plan(links, forces.guards, stops).areas);
        }""",
        tries,
    )
    assert shown == [list(order(game.fork(), "guards", to, *via)[0].data.route) for *via, to in tries]


def test_200_areas_and_200_forces_can_be_read_on_a_phone_and_a_projector(browsers, live):
    for grid in (True, False):
        game = Campaign(live.http, "homebrew", **crowded(grid=grid)).start()
        for seat, size in (("force-77", PHONE), ("hall", PROJECTOR), ("hall", LAPTOP)):
            page = browsers.seat(game, seat, size)
            name = page.locator(".map .name").first
            expect(name).to_be_visible()
            page.wait_for_function(
                "([name, least]) => name.getBBox().height * name.getScreenCTM().d >= least",
                arg=[name.element_handle(), 8 if size is LAPTOP else 11],
            )
            assert page.evaluate(_OVERLAPS) == 0
    page = browsers.seat(game, "force-77")
    expect(chip(page, "force-77")).to_be_attached()
    tap(page, "+")
    before = page.locator(".map-sheet").get_attribute("style")
    game.bell()
    expect(page.locator("#clock")).to_contain_text("Turn 2")
    assert page.locator(".map-sheet").get_attribute("style") == before
    assert faults_of(page) == []
