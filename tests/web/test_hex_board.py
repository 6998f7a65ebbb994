"""North German Plain's board, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, tap, throw
from tests.support.forms import settle
from tests.support.looks import faults_of, ids_in, jargon
from tests.support.plain import NATO, NGP, PACT, fixed_table, nato, pact, scenario
from tests.support.remote import Campaign

TOWN = {"0704": {"name": "Nordbrück", "points": 5, "held_by": "nato"}}
A_SLOW_LINK = """() => {
  const fetch = window.fetch;
  window.fetch = (...request) => new Promise((go) => setTimeout(go, 1500)).then(() => fetch(...request));
}"""
IS_UNCOVERED = """each => {
  const { x, y, width, height } = each.getBoundingClientRect();
  return [y + 3, y + height - 3].every((y) => each.contains(document.elementFromPoint(x + width / 2, y)));
}"""


def tap_hex(page, hex):
    page.locator(f'[data-hex="{hex}"] .ground').click()


def face(page, facing):
    expect(page.locator("#routes [aria-disabled]")).to_have_count(0)
    page.locator(f'[data-handle="{facing}"]').click()


def counter(page, unit):
    return page.locator(f'[data-unit="{unit}"]')


def sent_by(page):
    """The types of the actions that the page sends from now on, accepted or not."""
    sent = []
    page.expose_function("tell", lambda type: sent.append(type))
    page.evaluate("""() => {
      const send = fetch;
      window.fetch = (url, options) => {
        if (`${url}`.endsWith("/batch")) for (const { type } of JSON.parse(options.body).actions) tell(type);
        return send(url, options);
      };
    }""")
    return sent


def keep_tapping(page, control, seconds=5):
    """On one spot of the screen, whatever comes to be there."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    for _ in range(int(seconds / 0.4)):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(400)


def in_contact(live, *others, **more):
    units = (pact("tanks", "0604", "sw", "regiment", strengths=(12, 6)), nato("guard", "0505"), *others)
    return Campaign(live.http, NGP, **scenario(*units, **more))


def end_phase(campaign):
    view = campaign.view()
    campaign.act("umpire", "end_phase", turn=view["turn"], side=view["to_play"], phase=view["phase"])
    return campaign


def attack(campaign, result, *units):
    campaign.act("umpire", "load_table", name="combat", table=fixed_table(result))
    campaign.act(PACT, "attack_hex", turn=1, hex="0505", units=["tanks", *units])


def adjust(campaign, type, **data):
    campaign.act("umpire", "issue_ruling", reason="It was so", adjust=[{"type": type, "data": data}])


def test_two_players_fight_a_flank_attack_by_tapping_and_look_back_at_it(browsers, live):
    units = (
        pact("tanks", "0604", "w", "regiment", strengths=(19, 6)),
        nato("left", "0505", name="<img src=x onerror=alert(1)>"),
        nato("right", "0505"),
    )
    setup = scenario(*units, nato_pools={"air": 1}, pact_pools={"ew": 1}, disengagement={})
    campaign = Campaign(live.http, NGP, **setup)
    phone, laptop = browsers.seat(campaign, PACT), browsers.seat(campaign, NATO, LAPTOP)
    expect(laptop.locator("#phase")).to_contain_text("Waiting for Pact")
    expect(laptop.locator(".zone.side-1")).to_have_count(2)

    tap_hex(phone, "0505")
    expect(phone.locator("#orders .army")).to_have_count(2)
    tap_hex(phone, "0604")
    throw(phone, 4)
    tap(phone, "Roll to disengage")
    expect(phone.locator('[data-reach="0504"]')).to_be_visible()
    expect(phone.locator("#routes")).to_be_hidden()
    tap_hex(phone, "0504")
    expect(phone.locator("#routes")).to_contain_text("0504, for 1 MP.")
    face(phone, "se")
    expect(counter(laptop, "tanks")).to_have_attribute("data-in", "0504")

    tap(phone, "End phase", "Yes, end it")
    expect(phone.locator(".target")).to_have_count(1)
    tap_hex(phone, "0505")
    expect(phone.locator("#orders .figure")).to_have_text("3:1")  # 19 to 12 is 2:1, and the flank adds one.
    phone.locator("#points-ew").select_option("1")
    expect(phone.locator("#orders .figure")).to_have_text("4:1")
    expect(phone.locator("#orders .dice")).to_have_count(0)  # The defender will roll.
    phone.get_by_role("button", name="Attack", exact=True).click()

    expect(laptop.locator("#orders .figure")).to_have_text("4:1")
    throw(laptop, 4, 4)
    tap(laptop, "Defend and roll")
    expect(laptop.locator("#phase")).to_contain_text("D1r1")
    laptop.get_by_label("The first step").select_option("right")
    tap(laptop, "Take the losses")
    expect(counter(phone, "right").locator(".strengths")).to_have_text("3-2")
    expect(counter(phone, "right").locator(".lost")).to_have_text("1")
    for unit, name, hex in (("right", "right", "0405"), ("left", "<img", "0506")):
        expect(laptop.locator("#orders h2")).to_contain_text(name)
        tap_hex(laptop, hex)
        face(laptop, "ne")
        expect(counter(laptop, unit)).to_have_attribute("data-in", hex)
    face(phone, "sw")
    expect(counter(laptop, "tanks")).to_have_attribute("data-in", "0505")
    assert (campaign.view()["units"]["tanks"]["facing"], campaign.view()["combat"]) == ("sw", None)

    tap(laptop, "Audit")
    expect(laptop.locator("#then")).to_contain_text("Pact combat")
    laptop.locator("#slider").fill("1")
    expect(counter(laptop, "tanks")).to_have_attribute("data-in", "0604")
    expect(counter(laptop, "right").locator(".strengths")).to_have_text("6-4")


def test_an_umpire_moves_an_airmobile_pair_with_the_buttons(browsers, live):
    pair = (
        pact("troops", "0705", kind="airmobile", movement=1),
        pact("lift", "0705", size="company", kind="helicopter"),
    )
    campaign = Campaign(live.http, NGP, **scenario(*pair, nato("guard", "0505")))
    page = browsers.seat(campaign, "umpire", LAPTOP)
    tap_hex(page, "0705")
    tap(page, "troops instead")
    expect(page.locator("[data-reach]")).to_have_count(4)  # It cannot pay for the guard's two hexes.
    tap(page, "Move with lift")
    expect(page.locator("[data-reach]")).to_have_count(6)
    tap_hex(page, "0605")
    page.get_by_role("button", name="West", exact=True).click()
    expect(page.locator('[data-in="0605"]')).to_have_count(2)
    expect(counter(page, "troops").locator(".facing")).to_have_count(6)


def test_a_move_goes_by_way_of_an_objective_and_takes_it(browsers, live):
    campaign = Campaign(
        live.http, NGP, **scenario(pact("tanks", "0706", movement=4), nato("far", "0109"), objectives=TOWN)
    )
    page = browsers.seat(campaign, PACT)
    tap_hex(page, "0706")
    expect(page.locator('[data-reach="0605"]')).to_be_visible()
    tap_hex(page, "0605")
    expect(page.locator("#routes")).to_contain_text("0605, for 1 MP.")
    tap(page, "Go by way of")
    expect(page.locator('[data-handle="ne"]')).to_be_hidden()  # It lies over the objective.
    tap_hex(page, "0701")
    expect(page.locator("#orders [role=alert]")).to_contain_text("cannot go by way of 0701.")
    tap_hex(page, "0704")
    expect(page.locator("#routes")).to_contain_text(
        re.compile(r"0605, through 0705, Nordbrück, \d+, for 4 MP")
    )
    expect(page.locator("#orders [role=alert]")).to_have_count(0)
    face(page, "w")
    expect(counter(page, "tanks")).to_have_attribute("data-in", "0605")
    assert campaign.view()["objectives"]["0704"]["held_by"] == "pact"


def test_repeated_taps_on_a_slow_link_roll_once_and_move_once(browsers, live):
    campaign = in_contact(live, disengagement={})
    page = browsers.seat(campaign, PACT, LAPTOP)
    sent = sent_by(page)
    tap_hex(page, "0604")
    throw(page, 6)
    page.evaluate(A_SLOW_LINK)
    keep_tapping(page, page.get_by_role("button", name="Roll to disengage"), 4)
    expect(page.locator('[data-reach="0704"]')).to_be_visible()
    tap_hex(page, "0704")
    face(page, "e")
    page.locator('[data-handle="w"]').click()
    keep_tapping(page, page.locator('[data-handle="e"]'), 3)
    expect(counter(page, "tanks")).to_have_attribute("data-in", "0704")
    assert (sent, campaign.view()["units"]["tanks"]["facing"]) == (["disengage", "move_unit"], "e")


def test_repeated_taps_on_a_slow_link_attack_once(browsers, live):
    campaign = end_phase(in_contact(live))
    campaign.act("umpire", "load_table", name="combat", table=fixed_table("-"))
    page = browsers.seat(campaign, PACT, LAPTOP)
    sent = sent_by(page)
    tap_hex(page, "0505")
    throw(page, 5)
    page.evaluate(A_SLOW_LINK)
    keep_tapping(page, page.get_by_role("button", name="Attack and roll"), 4)
    (rolled,) = campaign.events("hex_combat_rolled")
    assert (sent, rolled["dice"][0]["faces"]) == (["attack_hex"], [5])


def test_a_refused_attack_keeps_its_units_points_and_dice(browsers, live):
    campaign = end_phase(in_contact(live, pact("spare", "0605", "w"), pact_pools={"ew": 2}))
    page = browsers.seat(campaign, PACT)
    tap_hex(page, "0505")
    throw(page, 3)
    page.get_by_label("spare").uncheck()
    expect(page.locator("#orders h2")).to_contain_text("12 against 6")
    page.get_by_label("EW").select_option("2")
    expect(page.locator("#orders .figure")).to_have_text("4:1")
    tap(page, "Attack and roll")
    expect(page.locator("#orders .trial .fault")).to_be_visible()
    throw(page, 2)
    tap(page, "Attack and roll")
    expect(page.locator("#combat-plan")).to_have_count(0)
    (attacked,), (rolled,) = map(campaign.events, ("hex_attacked", "hex_combat_rolled"))
    assert (attacked["data"]["units"], attacked["data"]["support"]["ew"]) == (["tanks"], 2)
    assert rolled["dice"][0]["faces"] == [3, 2]


def test_a_refused_move_says_why_and_keeps_its_unit_and_hex(browsers, live):
    campaign = Campaign(live.http, NGP, **scenario(pact("tanks", "0706"), nato("guard", "0109", "sw")))
    page = browsers.seat(campaign, PACT)
    tap_hex(page, "0706")
    expect(page.locator('[data-reach="0704"]')).to_be_visible()
    tap_hex(page, "0704")

    def overtaken(route):
        adjust(campaign, "set_position", unit="guard", hex="0705", facing="sw")
        route.continue_()

    page.route("**/batch", overtaken, times=1)
    face(page, "w")
    expect(counter(page, "guard")).to_have_attribute("data-in", "0705")
    expect(page.locator("#routes b")).to_contain_text(re.compile(r"0704, through 0[68]0"))
    expect(page.locator("#orders .fault")).to_contain_text("The enemy holds 0705.")
    face(page, "w")
    expect(counter(page, "tanks")).to_have_attribute("data-in", "0704")


def test_open_odds_follow_the_table_and_the_units(browsers, live):
    campaign = end_phase(in_contact(live, pact_pools={"ew": 1}))
    page = browsers.seat(campaign, PACT)
    tap_hex(page, "0505")
    page.get_by_label("EW").select_option("1")
    expect(page.locator("#orders .figure")).to_have_text("3:1")
    throw(page, 4)
    expect(page.locator(".die")).to_have_text(["4", ""])

    adjust(campaign, "set_steps", unit="guard", steps=1)
    expect(page.locator("#orders .figure")).to_have_text("5:1")
    campaign.act("umpire", "load_table", name="combat", table=fixed_table("D1"))
    expect(page.locator(".chances li")).to_have_text(["D1 100%"])
    expect(page.locator(".die")).to_have_text(["4"])

    adjust(campaign, "set_pool", side="pact", kind="ew", points=0)
    expect(page.locator("#orders [role=alert]")).to_contain_text("can use 0 EW points")
    expect(page.locator(".chances")).to_be_hidden()
    assert jargon(page.locator("#orders"), ()) == []
    page.get_by_label("EW").select_option("0")
    expect(page.locator(".chances")).to_be_visible()


def test_a_due_retreat_comes_into_view_on_a_phone_and_can_take_an_objective(browsers, live):
    town = {"0405": {"name": "Moorhof", "points": 1, "held_by": "pact"}}
    campaign = end_phase(in_contact(live, objectives=town))
    page = browsers.seat(campaign, NATO)
    page.locator("#checkpoint").scroll_into_view_if_needed()
    page.locator("#viewport").evaluate("map => map.scrollTo(0, 1000)")
    expect(page.locator("#phase")).not_to_be_in_viewport(ratio=0.9)
    attack(campaign, "Dr2")
    for part in (page.get_by_text("Tap a hex to retreat into"), page.locator("#orders h2")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator('[data-reach="0305"]')).to_be_in_viewport(ratio=1)
    tap_hex(page, "0305")
    expect(page.locator("#routes")).to_contain_text("0305, through 0404.")
    tap(page, "Go by way of")
    tap_hex(page, "0405")
    expect(page.locator("#routes")).to_contain_text("0305, through Moorhof.")
    face(page, "e")
    expect(counter(page, "guard")).to_have_attribute("data-in", "0305")
    assert campaign.view()["objectives"]["0405"]["held_by"] == "nato"


def test_a_second_tap_does_not_advance_the_next_unit(browsers, live):
    campaign = end_phase(in_contact(live, pact("spare", "0605", "w", "company"), nato("far", "0109")))
    adjust(campaign, "set_steps", unit="tanks", steps=2)
    attack(campaign, "D2", "spare")
    page = browsers.seat(campaign, PACT, LAPTOP)
    sent, first = sent_by(page), page.locator("#orders h2").inner_text()
    face(page, "w")
    page.wait_for_function(
        """first => ![undefined, first].includes(document.querySelector("#orders h2")?.innerText)
          && !document.querySelector("[data-facing=w]").click()""",
        arg=first,
    )
    face(page, "e")
    expect(page.locator('[data-in="0505"]')).to_have_count(2)
    facings = {unit["facing"] for unit in campaign.view()["units"].values() if unit["hex"] == "0505"}
    assert (sent, facings) == (["advance_unit"] * 2, {"w", "e"})


def test_a_move_and_an_attack_by_keyboard_alone(browsers, live):
    campaign = Campaign(live.http, NGP, **scenario(pact("tanks", "0704"), nato("guard", "0505", "w")))
    page = browsers.seat(campaign, PACT, LAPTOP)
    focused = page.locator(":focus")

    def tab_to(name, key="Tab"):
        for _ in range(20):
            page.keyboard.press(key)
            if page.get_by_role("button", name=name).and_(focused).count():
                return
        raise AssertionError(f"{key} never comes to {name}")

    tab_to("0704, clear. tanks Armour battalion")
    page.keyboard.press("Enter")
    expect(page.locator('[data-reach="0604"]')).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(focused).to_have_accessible_name("0604, clear. Within reach")
    page.keyboard.press("Enter")
    tab_to("South-west")
    page.keyboard.press("Enter")
    expect(counter(page, "tanks")).to_have_attribute("data-in", "0604")
    expect(focused).to_have_accessible_name(re.compile(r"0604, clear. tanks .* facing south-west"))

    end_phase(campaign)
    expect(page.locator(".target")).to_have_count(1)
    tab_to("Next unit", "Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#combat-plan")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#combat-plan")).to_have_count(0)
    expect(focused).to_have_attribute("data-hex", "0505")
    page.keyboard.press("Space")
    expect(page.locator("#combat-plan")).to_be_visible()
    tab_to("Attack and roll")
    page.keyboard.press("Enter")
    expect(page.locator("#outbox .accepted").first).to_contain_text("At 0505 it is 6 against 6")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_tray_covers_neither_roll_nor_zoom(browsers, live, size):
    long = "Tanks of the Northernmost Panzergrenadierlehrbataillon"
    campaign = in_contact(live, pact("spare", "0605", name=long), disengagement={}, pact_pools={"ew": 1})
    page = browsers.seat(campaign, PACT, size)
    tap_hex(page, "0605")
    roll = page.get_by_role("button", name="Roll to disengage")
    expect(roll).to_be_in_viewport(ratio=1)
    assert faults_of(page) == []
    page.set_viewport_size(size)
    page.reload()
    tap(page, "End phase", "Yes, end it")
    expect(page.locator("#outbox .accepted")).to_be_visible()
    expect(page.locator(".target")).to_have_count(1)
    assert [each.evaluate(IS_UNCOVERED) for each in page.locator("[data-zoom]").all()] == [True, True]

    tap_hex(page, "0505")
    roll = page.get_by_role("button", name="Attack and roll")
    expect(page.locator(".dice")).to_be_visible()
    page.wait_for_function(IS_UNCOVERED, arg=roll.element_handle())
    throw(page, 3)
    page.wait_for_function(IS_UNCOVERED, arg=roll.element_handle())
    tray = page.locator("#outbox").bounding_box()["height"]
    for _ in range(2):
        page.evaluate(
            """import("/static/web/outbox.js").then(({ send }) => send("A tap", "end_phase", {}))"""
        )
    expect(page.locator("#outbox .refused:visible")).to_have_count(2)
    assert page.locator("#outbox").bounding_box()["height"] > tray
    page.wait_for_function(IS_UNCOVERED, arg=roll.element_handle())
    assert faults_of(page) == []


def test_the_pages_and_the_report_say_why_a_side_won(browsers, live):
    campaign = end_phase(in_contact(live, objectives=TOWN))
    attack(campaign, "D2")
    campaign.act(PACT, "decline_advance", turn=1, hex="0505")
    end_phase(campaign)
    page = browsers.open("/")
    for path, part in (("", "#phase"), ("hall", "#armies"), ("status", "main"), ("report", "#outcome")):
        browsers.sit(page, campaign, NATO, path)
        expect(page.locator(part)).to_contain_text("Pact wins, because NATO has no unit left.")


def test_an_umpire_makes_each_adjustment_by_name(browsers, live):
    campaign = in_contact(live, pact("second-line", "0909", name="Reserve"), objectives=TOWN)
    page = browsers.seat(campaign, "umpire")
    for title, chosen in {
        "Put a unit in a hex": {"Unit": "Reserve, in 0909", "Hex": "nordbrück", "Facing": "North-west"},
        "Set a unit's steps": {"Unit": "Reserve", "Steps": "1"},
        "Set a side's support points": {"Side": "Pact", "Kind": "EW", "Points": "3"},
        "Say who holds an objective": {"Objective": "Nordbrück", "Held by": "NATO"},
    }.items():
        browsers.sit(page, campaign, "umpire", "disputes")
        page.locator("[hx-get*='/ruling?']").first.click()
        tap(page, "Adjust from now")
        page.get_by_label("What to set").select_option(label=title)
        for label, value in chosen.items():
            box = page.locator("#sheet").get_by_label(label, exact=True)
            box.select_option(label=value) if box.evaluate("box => 'options' in box") else box.fill(value)
            box.blur()
            settle(page)
        page.get_by_label("The reason").fill("It was so")
        tap(page, "Preview")
        page.locator("#preview button.primary").wait_for()
        assert jargon(page.locator("#sheet"), ids_in(campaign.state())) == []
        page.locator("#preview button.primary").click()
        expect(page.locator("#sheet")).to_be_hidden()
    view = campaign.view()
    assert [view["units"]["second-line"][part] for part in ("hex", "facing", "steps")] == ["0704", "nw", 1]
    assert (view["sides"]["pact"]["pools"]["ew"], view["objectives"]["0704"]["held_by"]) == (3, "nato")
