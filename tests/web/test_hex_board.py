"""North German Plain's board, in a real browser."""

from playwright.sync_api import expect

from tests.support.browser import LAPTOP, tap
from tests.support.plain import NATO, NGP, PACT, nato, pact, scenario
from tests.support.remote import Campaign


def tap_hex(page, hex):
    page.locator(f'[data-hex="{hex}"] .ground').click()


def face(page, facing):
    page.locator(f'[data-handle="{facing}"]').click()


def counter(page, unit):
    return page.locator(f'[data-unit="{unit}"]')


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
    phone.get_by_label("Real dice").fill("4")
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
    phone.get_by_role("button", name="Attack", exact=True).click()

    expect(laptop.locator("#orders .figure")).to_have_text("4:1")
    laptop.get_by_label("Real dice").fill("4 4")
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
