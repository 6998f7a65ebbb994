import re
from contextlib import closing

from playwright.sync_api import expect

from tests.support import CHECKOUT, ORGANISER, eventually, new_campaign
from tests.support.arctic import NORD, allocate, contest, group, order, small_decks
from tests.support.browser import LAPTOP, Browsers, tap, throw
from tests.support.looks import overflow
from tests.support.remote import Campaign

ROSTER = CHECKOUT / "tests" / "samples" / "roster-norwegian-excel.csv"


def test_from_set_up_to_the_first_bell_a_dispute_and_its_ruling(browsers):
    browsers.expected = ["400 (Bad Request)"]  # The faulty roster.
    umpire = browsers.open(f"/setup#{ORGANISER}", LAPTOP)
    faulty = ROSTER.read_bytes().replace(b"Bjerkvik", b"Narvik", 1)
    umpire.set_input_files("#roster", {"name": "roster.csv", "mimeType": "text/csv", "buffer": faulty})
    expect(umpire.locator("#roster-result")).to_contain_text(re.compile(r"row \d+, column .*'Narvik'"))
    umpire.set_input_files("#roster", ROSTER)
    expect(umpire.locator("#roster-result")).to_contain_text("12 battlegroups")
    for squadrons in umpire.get_by_label("Fighter squadrons").all():
        squadrons.fill("3")
    tap(umpire, "Create the game")
    expect(umpire.locator(".seat-card svg")).to_have_count(16)
    links = [link.get_attribute("href") for link in umpire.locator(".seat-card a").all()]
    nato, pact, hall, commander = (browsers.open(link) for link in links[1:5])

    tap(umpire, "Play", "Start the clock")
    expect(hall.get_by_text("to allocate")).to_have_count(2)
    for staff, sectors in ((nato, ["Bodø", "The E6", "The E6"]), (pact, ["Bodø"] * 3)):
        for sector in sectors:
            staff.get_by_label(f"One more over {sector}").click()
        expect(staff.locator("output")).to_have_text("3 of 3")
        tap(staff, "Lay the cards face down")
    expect(hall.locator(".sector", has_text="Bodø")).to_contain_text(re.compile(r"Warsaw Pact\s+supremacy"))
    tap(pact, "Same as last hour")
    expect(pact.locator("output")).to_have_text("3 of 3")
    tap(commander, "We fought this hour")
    expect(umpire.locator("#combat")).to_contain_text("✓ Fought")
    tap(umpire, "Ring now", "End this hour")
    expect(commander.locator(".figure").first).to_have_text("2")
    expect(commander.get_by_role("button", name="✓ Hour 1")).to_be_disabled()
    expect(commander.get_by_role("button", name="Hour 2, since the bell")).to_be_enabled()

    tap(commander, "Audit")
    commander.locator(".event", has_text="reports that it fought").get_by_text("Dispute").click()
    commander.get_by_label("What is wrong?").fill("Wrong button")
    tap(commander, "Raise the dispute", "Play")
    tap(umpire, "1 dispute waits", "Rule on it", "Void")
    umpire.get_by_label("The reason").fill("Nobody fired")
    tap(umpire, "Preview")
    expect(umpire.locator("#preview")).to_contain_text("Brigade Nord takes back one LORI.")
    tap(umpire, "Issue the ruling")
    expect(commander.locator(".figure").first).to_have_text("3")
    expect(hall.locator("#rulings")).to_contain_text("Nobody fired")
    expect(commander.get_by_role("button", name="Hour 1, before the bell")).to_be_enabled()


def test_a_commanders_frequent_actions_take_one_or_two_taps_and_can_be_taken_back(browsers, live):
    campaign = Campaign(live.http, sides=small_decks()).start()
    order(campaign, "report_combat", hour=1)
    campaign.bell()
    contest(campaign, "tromso", 2, 1)
    campaign.act("nato-staff", "assign_air_card", hour=2, card="nato-close", battlegroup=NORD)
    page = browsers.seat(campaign, NORD)
    for event, taps in {
        "lori_delivered": ["LORI delivered"],
        "aircraft_flown": ["Fly over Tromsø"],
        "aircraft_lost": ["Shot down"],
        "units_lost": ["Unit lost", "Leopard 1"],
    }.items():
        tap(page, *taps)
        expect(page.locator("#outbox .accepted").first).to_contain_text(
            eventually(lambda e=event: campaign.events(e))[0]["text"]
        )
    tap(page, "Take back")
    expect(page.locator("#losses")).to_contain_text("0 so far")
    # Found and measured in one step, since a live update can remove a control between two.
    boxes = page.evaluate("""[...document.querySelectorAll("button, summary, a, input")]
        .filter(each => each.checkVisibility()).map(each => each.getBoundingClientRect().toJSON())""")
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44
    assert overflow(page) == 0


def test_a_live_update_loses_nothing_that_is_being_typed(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, "nato-staff")
    page.get_by_label("One more over Bodø").click()
    page.get_by_label("The E6", exact=True).fill("1")
    allocate(campaign, "nato", tromso=5)  # From the staff's other phone.
    order(campaign, "lose_co")
    expect(page.locator("#news")).to_contain_text("loses its CO")
    page.keyboard.type("2")
    page.keyboard.press("Tab")
    expect(page.locator("#allocation")).to_contain_text("Your cards are down")
    assert [page.get_by_label(name, exact=True).input_value() for name in ("Bodø", "The E6")] == ["1", "12"]


def test_an_umpire_acts_for_a_seat_with_real_dice_and_amends_through_forms(browsers, live):
    campaign = Campaign(live.http).start()
    page = browsers.seat(campaign, "umpire", LAPTOP)
    tap(page, "Add 5 minutes", "Pause", "Resume", "Act for a seat", "Brigade Nord", "Command roll")
    throw(page, 6, 6)
    tap(page, "Send")
    (rolled,) = eventually(lambda: campaign.events("command_rolled"))
    assert (rolled["seat"], rolled["on_behalf_of"], rolled["data"]["result"]) == ("umpire", NORD, "blunder")
    order(campaign, "report_losses", vehicles=5)
    tap(page, "Audit")
    page.locator(".event", has_text="loses 5 vehicles").get_by_text("Rule").click()
    tap(page, "Amend")
    page.get_by_label("Vehicles").fill("2")
    page.get_by_label("The reason").fill("Typo")
    tap(page, "Preview", "Issue the ruling")
    expect(page.locator("del")).to_contain_text("loses 5 vehicles")
    assert group(campaign)["losses"]["vehicles"] == 2


def test_a_battlegroup_named_script_stays_text_everywhere(browsers, live):
    name = """<script>alert(1)</script>"'><img src=x onerror=alert(2)>"""
    nord, *others = new_campaign()["scenario"]["battlegroups"]
    campaign = Campaign(live.http, battlegroups=[{**nord, "name": name}, *others]).start()
    contest(campaign, "bodo", 1, 1)
    commander = browsers.seat(campaign, NORD)
    tap(commander, "We fought this hour")
    expect(commander.locator("#outbox")).to_contain_text(name)
    campaign.act(
        NORD, "raise_dispute", action=campaign.events("combat_reported")[0]["action"], complaint=name
    )
    for seat, paths in {
        "nato-staff": [""],
        "umpire": ["", "hall", "everything", "audit", "status", "disputes"],
    }.items():
        page = browsers.seat(campaign, seat, LAPTOP)
        base = page.url
        for path in paths:
            page.goto(base + path)
            expect(page.locator("main")).to_contain_text(name)
    tap(page, "Rule on it", "Void")
    page.get_by_label("The reason").fill(name)
    tap(page, "Preview")
    expect(page.locator("#preview")).to_contain_text(name)
    assert page.locator("img").count() == 0


def test_a_commanders_first_load_is_under_150_kb_and_the_api_docs_need_no_internet(browsers, live):
    page = browsers.seat(Campaign(live.http).start(), NORD)
    loaded = page.evaluate("performance.getEntries().map((each) => [each.name, each.decodedBodySize ?? 0])")
    # The forms that it keeps for when it is offline follow in the background, some seconds later.
    assert 60_000 < sum(size for name, size in loaded if "/forms?sheet=" not in name) < 150_000
    expect(browsers.open("/api/v1/docs", LAPTOP).get_by_text("/api/v1/join")).to_be_visible()


def test_the_umpire_is_warned_when_the_ticks_stop_and_asked_about_a_held_clock(browser, laptop):
    campaign = Campaign(
        laptop.start("--no-ticks").http, hour_seconds=1, settings={"hold_after_seconds": 1}
    ).start()
    with closing(Browsers(browser, laptop)) as browsers:
        page = browsers.seat(campaign, "umpire", LAPTOP)
        expect(page.locator("#ticks-stopped")).to_be_visible()
        page.add_init_script("window.setInterval = () => 0")  # So that only its first look can warn.
        page.reload()
        expect(page.locator("#ticks-stopped")).to_be_visible()
        tap(page, "Pause", "Yes: ring one bell now")
        expect(page.locator("#clock")).to_contain_text("Hour 2")


def test_a_server_that_has_just_woken_raises_no_alarm_about_its_ticks(browsers, live):
    page, alarms = browsers.seat(Campaign(live.http), "umpire", LAPTOP), []

    def answer(route):
        alarms.append(page.locator("#ticks-stopped").is_visible())
        route.fulfill(json=live.health() | {"status": "degraded" if len(alarms) == 2 else "ok"})

    page.route("**/health", answer)
    eventually(lambda: page.title() and len(alarms) > 2)
    page.unroute_all(behavior="wait")
    assert not any(alarms)


def test_a_ruling_that_depends_on_new_dice_can_be_issued_and_says_that_it_may_be_refused(browsers, live):
    campaign = Campaign(live.http).start()
    contest(campaign, "bodo", 1, 1)
    (offer,) = [
        each for each in campaign.state("nato-staff")["allowed_actions"] if each["type"] == "assign_air_card"
    ]
    campaign.act("nato-staff", "assign_air_card", offer["choices"][0])
    page = browsers.seat(campaign, "umpire")
    tap(page, "Audit")
    page.locator(".event", has_text=campaign.events("flights_drawn")[0]["text"]).get_by_text("Rule").click()
    tap(page, "Reroll")
    page.get_by_label("The reason").fill("A cocked die")
    tap(page, "Preview")
    expect(page.locator("#preview")).to_contain_text("It may be refused")
    expect(page.get_by_role("button", name="Issue the ruling")).to_be_visible()
