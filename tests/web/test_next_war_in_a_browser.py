from playwright.sync_api import expect

from tests.support.browser import LAPTOP, tap
from tests.support.remote import Campaign


def test_from_the_odds_to_the_roll_and_its_losses(browsers, live):
    campaign = Campaign(live.http, "next-war")
    pact, nato = browsers.seat(campaign, "pact-staff"), browsers.seat(campaign, "nato-staff", LAPTOP)
    tap(nato, "Lodge new cadres")
    nato.get_by_role("group", name="German Reserve Brigade").get_by_role("button", name="5").click()
    expect(nato.locator("#board li", has_text="German Reserve")).to_contain_text("cadre 5")
    tap(nato, "F-15", "F-4", "MiG-23 A", "MiG-23 B")
    expect(nato.locator(".odds:visible")).to_contain_text("Air to air at +2")
    nato.locator("[name=dice]:visible").fill("1 1 5 5")
    tap(nato, "Roll")
    expect(pact.locator("#news")).to_contain_text("F-15 loses 1 step")  # It was tapped first.

    tap(pact, "Attack", "Guards Tank Division", "German Reserve Brigade")
    odds = pact.locator(".odds:visible")
    expect(odds).to_contain_text("at worst for the attack our stand-in table")
    tap(nato, "End the phase", "Yes, end it")
    expect(pact.locator("#phase")).to_contain_text("the Pact's phase")
    tap(pact, "German Reserve Brigade", "German Mechanized Division")
    pact.get_by_label("Shifts").fill("1")
    expect(odds).to_contain_text("3.37:1, shifted from 2.37:1")
    pact.locator("[name=dice]:visible").fill("1 1")
    tap(pact, "Roll")
    expect(nato.locator("#board li", has_text="German Mechanized")).to_contain_text("2/4")
    expect(pact.locator(".result")).to_contain_text("German Mechanized Division loses 2 steps.")
    expect(pact.get_by_role("button", name="Roll", exact=True)).to_be_disabled()

    pact.get_by_label("Other orders").select_option("Break a division down")
    pact.locator("#break_down-unit-guards-rifles").check()
    tap(pact, "Send")
    expect(nato.locator("#board li", has_text="3D2")).to_have_count(2)

    tap(pact, "Errata register")
    pact.get_by_label("Case, hex or word").fill("C1325")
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
    assert pact.evaluate("document.documentElement.scrollWidth <= innerWidth")
