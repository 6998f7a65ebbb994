import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, slow_down, tap, throw
from tests.support.forms import fill, fill_adjustment, settle
from tests.support.looks import faults_of, ids_in, jargon, overflow
from tests.support.remote import Campaign

PACTS_PHASE = {"turn": 1, "phase": "pact"}
ATTACK = ("Guards Tank Division", "German Mechanized Division")
GUNS = {
    "name": "Šumava Guns",
    "side": "pact",
    "nation": "east-german",
    "kind": "artillery",
    "counter": "5D1",
    "hex": "N3120",
}
DEADLY = {
    "title": "Deadly",
    "dice": "2d6",
    "axis": "ratio",
    "columns": ["1:1"],
    "first_roll": 2,
    "rows": [["DE"]] * 11,
    "results": ["DE"],
    "effects": {"DE": {"defender_steps": 3}},
}


@pytest.fixture
def war(live):
    campaign = Campaign(live.http, "next-war")
    campaign.act("umpire", "end_phase", turn=1, phase="air")
    return campaign


@pytest.fixture
def pact(browsers, war):
    return browsers.seat(war, "pact-staff")


def box(page, label):
    return page.get_by_label(label, exact=True).filter(visible=True)


def roll_button(page):
    return page.get_by_role("button", name="Roll", exact=True)


def tap_twice(page, button):
    """A finger comes down on the same spot, whatever is there by then."""
    button.scroll_into_view_if_needed()
    spot = button.bounding_box()
    for _ in range(2):
        page.mouse.click(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
        page.wait_for_timeout(400)


def open_form(page, title):
    tap(page, "More actions")
    page.locator("#actions").get_by_role("button", name=title, exact=True).click()
    form = page.locator("#sheet form[data-action]")
    form.wait_for()
    settle(page)
    return form


def test_from_the_odds_to_the_roll_and_its_losses(browsers, live):
    campaign = Campaign(live.http, "next-war")
    pact, nato = browsers.seat(campaign, "pact-staff"), browsers.seat(campaign, "nato-staff", LAPTOP)
    tap(nato, "Lodge new cadres")
    nato.get_by_role("group", name="German Reserve Brigade").get_by_role("button", name="5").click()
    expect(nato.locator("#board li", has_text="German Reserve")).to_contain_text("cadre 5")
    tap(nato, "F-15", "F-4", "MiG-23 A", "MiG-23 B")
    expect(nato.locator(".odds:visible")).to_contain_text("Air to air at +2")
    throw(nato, 1, 1, 5, 5)
    roll_button(nato).click()
    expect(pact.locator("#news")).to_contain_text("F-15 loses 1 step")  # It was tapped first.

    tap(pact, "Attack", "Guards Tank Division", "German Reserve Brigade")
    odds = pact.locator(".odds:visible")
    expect(odds).to_contain_text("at worst for the attack our stand-in table")
    tap(nato, "End the phase", "Yes, end it")
    expect(pact.locator("#phase")).to_contain_text("the Pact's phase")
    tap(pact, "German Reserve Brigade", "German Mechanized Division")
    box(pact, "Shifts").fill("1")
    expect(odds).to_contain_text("3.37:1, shifted from 2.37:1")
    throw(pact, 1, 1)
    roll_button(pact).click()
    expect(nato.locator("#board li", has_text="German Mechanized")).to_contain_text("2/4")
    expect(pact.locator(".result:visible")).to_contain_text("German Mechanized Division loses 2 steps.")
    expect(roll_button(pact)).to_be_disabled()

    pact.get_by_label("Other orders").select_option("Break a division down")
    pact.locator("#break_down-unit-guards-rifles").check()
    tap(pact, "Send")
    expect(nato.locator("#board li", has_text="3D2")).to_have_count(2)

    tap(pact, "Errata register")
    pact.get_by_label("Case, hex or word").fill("c1325")
    expect(pact.locator("#errata")).to_contain_text("Cite NWE-51")


def test_the_desk_shows_a_naval_air_attacks_odds_after_the_flak(browsers, live):
    """NW-21: B flak downs one step on 4 to 6, and +15 beats EW3 on 19 rolls of 36."""
    raider = {"id": "tu-16", "name": "Tu-16", "side": "pact", "naval": 20, "steps": 1}
    campaign = Campaign(live.http, "next-war", squadrons=[raider])
    campaign.act("pact-staff", "search_ships", dice=[1], turn=1, phase="air", targets=["destroyers"])
    pact = browsers.seat(campaign, "pact-staff")
    tap(pact, "Naval air", "Tu-16", "German Destroyers")
    fate, losses = (pact.locator(".prospect:visible").nth(n) for n in range(2))
    expect(fate).to_contain_text("German Destroyers our stand-in table")
    expect(fate.locator("small")).to_have_text(["53/72", "95/432", "19/432"])
    expect(losses.locator(".chance", has_text="Tu-16")).to_contain_text("50%")
    assert overflow(pact) == 0


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_second_tap_on_roll_fires_no_second_shot(browsers, war, size):
    pact = browsers.seat(war, "pact-staff", size)
    tap(pact, "Flak", "Guards Tank Division", "F-15")
    pact.get_by_label("Range, in hexes").filter(visible=True).fill("0")
    throw(pact, 6)
    slow_down(pact)
    tap_twice(pact, roll_button(pact))
    expect(pact.locator("#news")).to_contain_text("fires flak at F-15")
    expect(pact.locator("#outbox .waiting")).to_have_count(0)
    (shot,) = war.events("flak_fired")
    assert [(roll["faces"], roll["entered"]) for roll in shot["dice"]] == [([6], True)]


def test_end_the_phase_tapped_twice_ends_one(browsers, war):
    umpire = browsers.seat(war, "umpire")  # Who could end the next one too.
    tap(umpire, "End the phase")
    slow_down(umpire)
    tap_twice(umpire, umpire.get_by_role("button", name="Yes, end it"))
    expect(umpire.locator("#phase")).to_contain_text("NATO's phase")
    expect(umpire.locator("#outbox li")).to_have_class(["accepted"])
    assert (war.view()["turn"], war.view()["phase"]) == (1, "nato")


def test_a_hex_in_small_letters_is_sent_by_enter(war, pact):
    address = pact.url
    tap(pact, "Sail", "Soviet Cruiser")
    box(pact, "To").fill("n3120")
    expect(pact.locator(".odds:visible")).to_contain_text("Nothing is rolled")
    box(pact, "To").press("Enter")
    expect(pact.locator(".result:visible")).to_have_text("Sailing to N3120: Soviet Cruiser.")
    assert pact.url == address

    tap(pact, "Missile Boats")
    expect(pact.locator(".result:visible")).to_have_count(0)

    pact.get_by_label("Other orders").select_option("Trace supply")
    pact.locator("#trace_supply-unit-guards-tanks").check()
    pact.locator("#trace_supply-hq-army-hq").check()
    box(pact, "Hexes between").fill("c2612, c 26.13")
    box(pact, "Hexes between").press("Enter")
    expect(pact.locator("#news")).to_contain_text("by a path of length 3")

    form = open_form(pact, "Use chemicals")
    form.get_by_label("Hex").fill("n3120")
    form.get_by_label("Hex").press("Enter")
    expect(pact.locator("#board")).to_contain_text("No ZOC in N3120")


def test_the_naval_tab_asks_the_range_and_a_refusal_keeps_everything(war, pact):
    war.act("pact-staff", "search_ships", PACTS_PHASE, dice=[1], targets=["destroyers"])
    pact.get_by_role("radio", name="Naval", exact=True).check()
    tap(pact, "Missile Boats", "Soviet Cruiser", "German Destroyers")
    throw(pact, 1, 2)
    distance = box(pact, "Range, in hexes")
    fault = pact.locator(".field", has=distance).locator(".fault")
    roll_button(pact).click()
    expect(fault).to_have_text("Fill this in.")
    distance.fill("6")
    roll_button(pact).click()
    expect(fault).to_have_text("Ships fight in the same hex or the next. (NW-20)")
    expect(fault).to_be_in_viewport()
    expect(distance).to_have_value("6")
    assert war.events("ships_engaged") == []

    war.act("pact-staff", "move_ships", PACTS_PHASE, ships=["cruiser", "missile-boats"], to="N3120")
    expect(pact.locator("#picks-fight_at_sea")).to_contain_text("N3120")
    distance.fill("1")
    roll_button(pact).click()
    expect(pact.locator(".result:visible")).to_contain_text("fight a round between N3120 and N3020.")
    (shot,) = war.events("ship_attacked")
    assert (shot["data"]["ships"], shot["dice"][0]["faces"]) == (["missile-boats", "cruiser"], [1, 2])


def test_a_fault_in_the_counters_is_shown_beside_them(war, pact):
    war.act("pact-staff", "attack", PACTS_PHASE, [3, 3], attackers=["guards-tanks"], defenders=["us-armored"])
    tap(pact, *ATTACK)
    roll_button(pact).click()
    attackers = pact.get_by_role("group", name="Attackers")
    expect(attackers.locator(".fault")).to_contain_text(
        "This phase has seen an attack by Guards Tank Division"
    )
    expect(attackers.get_by_label("Guards Tank Division")).to_be_checked()


def test_open_odds_and_dice_follow_the_game_and_its_tables(war, pact):
    tap(pact, *ATTACK)
    odds = pact.locator(".odds:visible")
    expect(odds).to_contain_text("our stand-in table")
    box(pact, "Shifts").focus()
    war.act("nato-staff", "cut_supply", PACTS_PHASE, unit="german-mech")
    expect(odds).to_contain_text("defender's supply")
    war.act("umpire", "load_table", name="land", table=DEADLY)
    expect(odds.locator(".chance")).to_have_text(["Defender loses 3 steps100%1"])

    tap(pact, "Real dice")
    pact.get_by_label("Or only the total").filter(visible=True).select_option("11")
    roll_button(pact).click()
    expect(pact.locator("#news .thrown")).to_have_text("total 11DE")  # No faces are made up.


def test_the_umpire_goes_back_to_a_stand_in_by_its_title(browsers, war):
    war.act("umpire", "load_table", name="land", table=DEADLY)
    umpire = browsers.seat(war, "umpire")
    form = open_form(umpire, "Go back to our stand-in table")
    expect(form.get_by_label("Table").locator("option:checked")).to_have_text("Deadly")
    tap(umpire, "Send")
    expect(umpire.locator("#sheet")).to_be_hidden()
    assert war.view()["tables"]["land"]["stand_in"]


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_roll_stays_above_the_tray(browsers, war, size):
    pact = browsers.seat(war, "pact-staff", size)
    tap(pact, *ATTACK)
    roll_button(pact).click()
    expect(pact.locator("#outbox .accepted")).to_be_visible()
    tap(pact, "Guards Motor Rifle Division", "US Armored Division")
    throw(pact, 1)
    pact.evaluate("scrollTo(0, 200)")
    button, tray = roll_button(pact).bounding_box(), pact.locator("#outbox").bounding_box()
    assert 0 < button["y"] <= tray["y"] - button["height"]


def test_an_order_given_offline_is_told_when_it_arrives(browsers, war, pact):
    browsers.expected.append("net::ERR_")
    tap(pact, *ATTACK)
    throw(pact, 1, 1)
    pact.context.set_offline(True)
    roll_button(pact).click()
    expect(roll_button(pact)).to_be_disabled()
    pact.context.set_offline(False)
    expect(pact.locator(".result:visible")).to_contain_text("German Mechanized Division loses 2 steps.")


def test_real_dice_are_not_offered_where_the_house_rule_forbids_them(browsers, live):
    campaign = Campaign(live.http, "next-war", settings={"entered_dice": "umpires"})
    nato = browsers.seat(campaign, "nato-staff")
    tap(nato, "F-15", "MiG-23 A")
    expect(nato.locator(".odds:visible")).to_contain_text("Who aborts")
    expect(nato.locator("summary", has_text="Real dice")).to_have_count(0)


@pytest.mark.parametrize(
    "piece",
    [
        {"unit": GUNS},
        {"squadron": {"name": "Su-24", "side": "pact", "ground": 7, "airfield": "rear-field"}},
        {"ship": {"name": "Kresta", "side": "pact", "hex": "N3120", "attack": 9, "flak": "B"}},
    ],
    ids=lambda piece: next(iter(piece)),
)
def test_each_kind_of_reinforcement(war, pact, piece):
    ((kind, fields),) = piece.items()
    form = open_form(pact, "Reinforce")
    fill(form.locator("> [data-draft]"), {kind: fields})
    assert faults_of(pact, ids_in(war.state())) == []
    form.get_by_role("button", name="Send").click()
    expect(pact.locator("#news")).to_contain_text(f"{fields['name']} joins the Pact.")
    (event,) = war.events("reinforced")
    assert fields.items() <= event["data"][kind].items()


@pytest.mark.parametrize(
    ("title", "data", "told"),
    [
        ("Set steps", {"among": "ships", "piece": "u-boat", "steps": 1}, "U-boat loses 1 step"),
        (
            "Set ammo",
            {"unit": "us-hawks", "flak_ammo": 0},
            "US Hawk Battalion gains 0 ammo points and loses 2",
        ),
        ("Set mines", {"hex": "N3120", "level": 2}, "N3120 gains 2 levels of mines"),
        ("Set replacements", {"nation": "west-german", "points": 3}, "the West German pool gains 3"),
    ],
    ids=["steps", "ammo", "mines", "replacements"],
)
def test_each_adjustment_is_made_by_name(browsers, war, title, data, told):
    umpire = browsers.seat(war, "umpire", LAPTOP)
    browsers.sit(umpire, war, "umpire", "audit")
    umpire.get_by_role("button", name="Rule", exact=True).first.click()
    fill_adjustment(umpire, title, data)
    umpire.get_by_label("The reason").fill("It was miscounted")
    tap(umpire, "Preview")
    issue = umpire.locator("#preview").get_by_role("button", name="Issue")
    issue.wait_for()
    assert jargon(umpire.locator("#sheet"), ids_in(war.state())) == []
    issue.click()
    expect(umpire.locator("main")).to_contain_text(told)


def test_every_tab_of_the_desk_can_be_read_and_reached(war, pact):
    ids, faults = ids_in(war.state()), []
    for tab in pact.locator(".tabs input").all():
        tab.check()
        faults += faults_of(pact, ids, axe=False)
    orders = pact.get_by_label("Other orders")
    for index in range(1, orders.locator("option").count()):
        orders.select_option(index=index)
        faults += faults_of(pact, ids, axe=False)
    tap(pact, "Attack", *ATTACK)
    throw(pact, 1)
    assert faults + faults_of(pact, ids) == []
