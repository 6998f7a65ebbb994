import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, slow_down, tap, throw
from tests.support.forms import fill_adjustment
from tests.support.global_war import ALLIES, AXIS, fleet, french, german, nations
from tests.support.looks import faults_of, ids_in, overflow
from tests.support.remote import Campaign

# How long the request takes, and how long after the first tap the second comes.
twice = pytest.mark.parametrize(("delay", "gap"), [(1500, 700), (1500, 1900), (0, 0), (0, 400)])


def war_at(live, side, phase, **scenario):
    war = Campaign(live.http, "global-war", **scenario)
    while ((now := war.view())["side"], now["phase"]) != (side, phase):
        option = now["awaited"][0]["options"][0]
        war.act("umpire", option["type"], option["data"])
    return war


def tap_twice(page, label, delay, gap):
    """On one spot of the screen, whatever is there by then."""
    slow_down(page, delay)
    button = page.get_by_role("button", name=label)
    button.click(trial=True)
    box = button.bounding_box()
    for pause in (gap, delay + 500):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(pause)
    expect(page.locator("#outbox .accepted").first).to_be_visible()
    expect(page.locator("#outbox :is(.waiting, .refused)")).to_have_count(0)


def start_move(page, origin, to):
    tap(page, f"Move from {origin}")
    form = page.locator(f"#move-{origin.lower()}")
    form.get_by_label("To", exact=True).fill(to)
    return form


def assert_fit_to_be_seen(page, war):
    assert faults_of(page, ids_in(war.state())) == []


def test_two_phones_allocate_and_fight_a_battle_while_the_hall_watches(browsers, live):
    war = Campaign(live.http, "global-war", nations=nations(france={"name": "<script>alert(1)</script>"}))
    axis, allies = browsers.seat(war, AXIS), browsers.seat(war, ALLIES)
    hall, umpire = browsers.seat(war, "hall", LAPTOP), browsers.seat(war, "umpire", LAPTOP)
    expect(hall.locator("#awaited")).to_contain_text(
        "Waiting for the Axis. Germany has 15 for an upkeep of 19"
    )
    expect(axis.locator("#fleet-u-boats")).to_contain_text("2 submarine")
    expect(allies.locator("#fleet-u-boats")).to_contain_text("face down")

    tap(axis, "Choose otherwise")
    axis.get_by_label("High Seas Fleet: surface B").fill("2")
    tap(axis, "Send")
    expect(axis.locator("#awaited .fault")).to_contain_text("That costs 17, and Germany has 15.")
    for label, points in (("Fleet: surface B", 0), ("Fleet: submarine", 1), ("U-boats", 2)):
        axis.get_by_label(label).fill(str(points))
    tap(axis, "Send")
    expect(axis.locator("#ledger-germany")).to_contain_text("paid 15")
    tap(allies, "Maintain")
    for phase in ("naval", "air"):
        expect(axis.locator("#awaited h2")).to_contain_text(f"Axis {phase} phase")
        axis.get_by_role("button", name="End the phase").click()  # It waits while the button rests.
    expect(axis.locator("#awaited h2")).to_contain_text("Axis land movement phase")
    expect(start_move(axis, "Berlin", "Brussels").locator(".costs")).to_contain_text("This violates Belgium")
    tap(axis, "Report the move")
    expect(hall.locator("#board")).to_contain_text("Belgium (invaded)")
    expect(axis.locator("#forces")).to_contain_text("Brussels")
    axis.get_by_role("button", name="End the phase").click()
    tap(axis, "Attack Metz")
    axis.locator("#attack-metz").get_by_label("Brussels: infantry").fill("0")
    tap(axis, "Declare the attack", "All attacks are declared")
    expect(axis.get_by_text("Roll for Metz at +9")).to_be_visible()
    throw(axis, 2)
    tap(axis, "Roll for Metz")

    expect(allies.locator("#awaited")).to_contain_text(
        re.compile(r"Your choice\. Choose \d points to lose in Metz")
    )
    expect(axis.locator("#awaited")).to_contain_text("Waiting for the Allies")
    tap(allies, "2 fort")
    expect(umpire.get_by_text("Counterattack Ruhr at +0")).to_be_visible()
    throw(umpire, 1)
    tap(umpire, "Counterattack Brussels")  # For the Allies, who have gone home.
    umpire.locator("#awaited").get_by_role("button", name="Roll").click()
    expect(umpire.locator("#news")).to_contain_text(re.compile("Metz counterattacks Brussels.* rolled 1,"))
    tap(axis, "Advance from Ruhr")
    expect(allies.locator("#forces tr", has_text="Metz")).to_contain_text(
        "4 infantry and 6 mechanized (Germany)"
    )
    lost = war.view()["nations"]["france"]["lost"]
    expect(hall.locator("#ledger-france td").last).to_have_text(str(lost))
    expect(hall.locator("#ledger-france")).to_contain_text("<script>alert(1)</script>")
    assert overflow(axis) == 0


def test_on_an_open_map_players_name_the_hexes_of_an_attack_and_a_retreat(browsers, live):
    stacks = {"1010": {"germany": {"infantry": 10}}, "1011": {"france": {"infantry": 5}}}
    war = war_at(live, "axis", "combat", open_map=True, stacks=stacks, fleets={})
    axis, allies = browsers.seat(war, AXIS), browsers.seat(war, ALLIES)
    tap(axis, "Attack a hex")
    axis.get_by_label("The hex to attack").fill("1011")
    axis.get_by_label("1010: infantry").fill("10")
    tap(axis, "Declare the attack", "All attacks are declared")
    expect(axis.get_by_text("Roll for 1011 at +5")).to_be_visible()
    throw(axis, 4)
    tap(axis, "Roll for 1011")
    tap(allies, "Counterattack 1010")
    allies.get_by_label("Retreat to the hex").fill("1012")
    allies.get_by_role("button", name="Retreat", exact=True).click()
    expect(axis.locator("#forces tr", has_text="1012")).to_contain_text("1 infantry (France)")


def test_a_landing_is_ready_to_send_and_other_ports_can_join_it(browsers, live):
    war = war_at(live, "axis", "combat", fleets={"cover": fleet("germany", "north-sea", submarine=1)})
    axis = browsers.seat(war, AXIS)
    tap(axis, "Attack London from Kiel")
    form = axis.locator("#attack-london")
    expect(form.get_by_label("Kiel: infantry")).to_have_value("3")
    expect(form.get_by_label("Truk: infantry")).to_have_value("0")
    form.get_by_label("Truk: infantry").fill("1")
    tap(axis, "Declare the attack")
    expect(axis.locator("#news")).to_contain_text("London faces an attack by 3 from Kiel and 1 from Truk.")
    expect(form).to_have_count(0)


@twice
def test_end_the_phase_tapped_twice_ends_one_phase(browsers, live, delay, gap):
    war = war_at(live, "axis", "naval", fleets={})
    tap_twice(browsers.seat(war, AXIS), "End the phase", delay, gap)
    assert war.view()["phase"] == "air"


@twice
def test_a_second_tap_on_a_roll_rolls_nothing(browsers, live, delay, gap):
    """After a miss the same search is on offer again, so the rules would take it."""
    fleets = {
        "raider": fleet("germany", "atlantic", asw=1),
        "convoy": fleet("commonwealth", "atlantic", asw=1),
    }
    war = war_at(live, "axis", "naval", fleets=fleets)
    axis = browsers.seat(war, AXIS)
    throw(axis, 6)
    tap_twice(axis, "Raider: search for Convoy", delay, gap)
    assert [each["text"] for each in war.events("search_rolled")] == [
        "The fleet Raider rolls 6, and misses Convoy."
    ]


@twice
def test_a_second_tap_on_a_move_moves_nothing(browsers, live, delay, gap):
    war = war_at(live, "axis", "land", stacks={"berlin": german(infantry=4)})
    axis = browsers.seat(war, AXIS)
    start_move(axis, "Berlin", "Kiel").get_by_label("Infantry").fill("1")
    tap_twice(axis, "Report the move", delay, gap)
    assert war.view()["stacks"]["kiel"]["units"] == german(infantry=1)


def test_a_move_takes_names_and_keeps_them_when_one_is_wrong(browsers, live):
    war = war_at(live, "axis", "land")
    axis = browsers.seat(war, AXIS)
    form, address = start_move(axis, "Berlin", "Kiel"), axis.url
    form.locator(".field", has_text="Mechanized").get_by_label("Less").click()
    form.get_by_text("Add a hex on the way").click()
    form.get_by_label("Through").fill("Rhur")
    axis.keyboard.press("Enter")
    expect(form.locator("[data-row] .fault")).to_contain_text("There is no hex “Rhur”")
    assert_fit_to_be_seen(axis, war)
    form.get_by_label("Through").fill("Ruhr")
    axis.keyboard.press("Enter")
    expect(axis.locator("#news")).to_contain_text("From Berlin to Kiel: 4 infantry and 3 mechanized")
    assert (war.events("units_moved")[0]["data"]["through"], axis.url) == (["ruhr"], address)


def test_enter_rolls_the_dice_that_were_given_and_loads_no_page(browsers, live):
    war = war_at(live, "axis", "land")
    war.act(
        AXIS, "declare_overrun", turn=1, hex="metz", origin="ruhr", units=german(infantry=4, mechanized=6)
    )
    axis = browsers.seat(war, AXIS)
    axis.evaluate("window.unloaded = false")
    tap(axis, "Real dice")
    axis.get_by_label("A die shows 4").press("Enter")
    expect(axis.get_by_label("A die shows 4")).to_be_disabled()
    axis.get_by_role("button", name="Roll for Metz").press("Enter")
    expect(axis.locator("#news")).to_contain_text("Metz loses 4")
    (roll,) = war.events("attack_rolled")[0]["dice"]
    assert (roll["faces"], roll["entered"], axis.evaluate("window.unloaded")) == ([4], True, False)


def test_there_is_no_place_for_real_dice_where_the_house_forbids_them(browsers, live):
    war = war_at(live, "axis", "land", settings={"entered_dice": "umpires"})
    war.act(
        AXIS, "declare_overrun", turn=1, hex="metz", origin="ruhr", units=german(infantry=4, mechanized=6)
    )
    for seat, places in ((AXIS, 0), ("umpire", 1)):
        page = browsers.seat(war, seat)
        expect(page.get_by_text("Roll for Metz")).to_be_visible()
        expect(page.get_by_text("Real dice")).to_have_count(places)


def test_a_violation_says_its_cost_first_and_the_violator_picks_the_centre(browsers, live):
    war = war_at(live, "allies", "land", fleets={})
    allies = browsers.seat(war, ALLIES)
    allies.route("**/trial/**", lambda route: route.fulfill(body="{}"))  # The tap outruns the warning.
    form = start_move(allies, "London", "Oslo")
    expect(form.get_by_label("Centre to forfeit")).to_be_hidden()
    with allies.expect_response("**/actions/batch"):
        form.get_by_text("Report the move").click()
    assert war.view()["regions"]["norway"]["stance"] == "neutral"

    allies.unroute("**/trial/**")
    form.get_by_label("To", exact=True).fill("oslo")
    expect(form.locator(".costs")).to_contain_text(
        "This violates Norway, so Gibraltar will count for the Axis"
    )
    centre = form.get_by_label("Centre to forfeit")
    assert centre.locator("option").all_inner_texts()[1:] == ["Gibraltar", "Suez", "London"]
    centre.select_option(label="Suez")
    expect(form.locator(".costs")).to_contain_text("so Suez will count")
    form.get_by_text("Report the move").click()
    expect(allies.locator("#news")).to_contain_text("The Allies violate Norway, so Suez counts for the Axis")


def test_an_advance_that_opens_the_way_to_war_says_so_first(browsers, live):
    stacks = {"libya": german(infantry=10), "suez": {"commonwealth": {"infantry": 1}}}
    war = war_at(live, "axis", "land", stacks=stacks)
    war.act(AXIS, "declare_overrun", turn=1, hex="suez", origin="libya", units=stacks["libya"])
    war.act(AXIS, "roll_attack", dice=[6], turn=1, hex="suez")
    war.act(ALLIES, "counterattack", dice=[1], turn=1, hex="suez", stack="libya")
    axis = browsers.seat(war, AXIS)
    tap(axis, "Advance from Libya")
    expect(axis.locator("#sheet .costs")).to_contain_text("USSR may then enter limited war.")
    assert "suez" not in war.view()["stacks"]
    axis.locator("#sheet").get_by_role("button", name="Send").click()
    expect(axis.locator("#news")).to_contain_text("Advancing into Suez: 10 infantry")


def test_an_overrun_and_its_losses_are_picked_by_name(browsers, live):
    stacks = {"ruhr": german(infantry=5, mechanized=6), "metz": french(infantry=3, fort=2)}
    war = war_at(live, "axis", "land", stacks=stacks)
    axis, allies = browsers.seat(war, AXIS), browsers.seat(war, ALLIES)
    tap(axis, "Declare an overrun")
    infantry = axis.locator("#sheet [data-row]").first
    expect(infantry.locator("select option:checked")).to_have_text(["Germany", "Infantry"])
    infantry.get_by_label("Less").click()
    tap(axis, "Send")
    expect(axis.get_by_text("Roll for Metz at +5")).to_be_visible()
    throw(axis, 4)
    tap(axis, "Roll for Metz")

    tap(allies, "Choose otherwise")
    for kind, points in (("Infantry", 3), ("Fort", 1)):
        for _ in range(points):
            allies.locator("#awaited .field", has_text=kind).get_by_label("More").click()
    assert_fit_to_be_seen(allies, war)
    tap(allies, "Send")
    expect(allies.locator("#news")).to_contain_text("Metz lose 3 infantry and 1 fort (France)")


def test_build_shows_prices_counters_and_production_left(browsers, live):
    war = war_at(live, "axis", "production")
    axis = browsers.seat(war, AXIS)
    japan, sheet = axis.locator("#build-japan"), axis.locator("#sheet")
    carriers = japan.locator("tr", has_text="Surface A")
    expect(japan).to_contain_text("Japan: 10 production left")
    expect(carriers.locator("td")).to_have_text(["8", "2", "Build"])
    assert_fit_to_be_seen(axis, war)
    carriers.get_by_text("Build").click()
    expect(sheet.locator("[data-draft] select option:checked")).to_have_text(
        ["Japan: 10 to spend", "Surface A: 8 each, 2 left", "Tokyo"]
    )
    sheet.get_by_label("Fleet").fill("Combined Fleet")
    tap(axis, "Send")
    expect(japan).to_contain_text("Japan: 2 production left")
    expect(carriers.locator("td")).to_have_text(["8", "1", "Build"])
    expect(carriers.get_by_text("Build")).to_be_disabled()
    expect(axis.locator("#fleet-combined-fleet")).to_contain_text("1 surface A")


def test_fleets_go_by_name_and_fit_a_phone(browsers, live):
    name = "Befehlshaberderunterseebootekampfgruppe Nordatlantik"
    fleets = {
        "a": {"name": name, **fleet("germany", "north-sea", asw=1, submarine=1, surface_a=1)},
        "force-h": fleet("commonwealth", "atlantic", asw=1),
    }
    war = war_at(live, "axis", "naval", stacks={}, fleets=fleets, settings={})
    war.act(AXIS, "move_fleet", turn=1, fleet="a", to="mediterranean", through=["atlantic"])
    allies = browsers.seat(war, ALLIES)
    expect(allies.locator("#awaited")).to_contain_text(f"The fleet {name} is passing. Make a transit attack")
    expect(allies.get_by_role("button", name="Attack with Force H")).to_be_visible()
    expect(allies.locator("#fleet-a th")).to_have_text(f"{name}Mediterranean")
    assert_fit_to_be_seen(allies, war)


@pytest.mark.parametrize(
    ("title", "data", "logged"),
    [
        ("Set a stack", {"hex": "new-york", "units": {"usa": {"bomber": 2}}}, "New York gains 2 bomber"),
        ("Set a fleet's ships", {"fleet": "force-h", "ships": {"surface_a": 1}}, "Force H gains 1 surface A"),
        ("Set a war status", {"nation": "usa", "war": "full", "enemies": ["japan"]}, "USA is in full war"),
        ("Set a nation's ledger", {"nation": "italy", "unspent": 3}, "unspent production +3"),
        ("Set a neutral's stance", {"region": "spain", "stance": "pro_axis"}, "Spain is pro-Axis"),
        ("Set who holds a hex", {"hex": "oslo", "holder": "axis", "forfeited": False}, "held by the Axis"),
    ],
)
def test_an_umpire_adjusts_by_name(browsers, live, title, data, logged):
    war = Campaign(live.http, "global-war")
    umpire = browsers.open("/")
    browsers.sit(umpire, war, "umpire", "disputes")
    umpire.locator("[hx-get*='/ruling?']").first.click()
    fill_adjustment(umpire, title, data)
    assert_fit_to_be_seen(umpire, war)
    umpire.get_by_label("The reason").fill("As on the map")
    tap(umpire, "Preview")
    umpire.locator("#preview button.primary").click()
    expect(umpire.locator("#sheet")).to_be_hidden()
    assert any(logged in event["text"] for event in war.events())
