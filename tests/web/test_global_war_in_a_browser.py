import re

from playwright.sync_api import expect

from tests.support.browser import LAPTOP, tap
from tests.support.global_war import ALLIES, AXIS, fleet, nations
from tests.support.remote import Campaign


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
    axis.get_by_label("High-seas: surface B").fill("2")
    tap(axis, "Send")
    expect(axis.locator("#outbox")).to_contain_text("That costs 17, and Germany has 15.")
    for label, points in (("High-seas: surface B", 0), ("High-seas: submarine", 1), ("U-boats", 2)):
        axis.get_by_label(label).fill(str(points))
    tap(axis, "Send")
    expect(axis.locator("#ledger-germany")).to_contain_text("paid 15")
    tap(allies, "Maintain")
    for phase in ("naval", "air"):
        expect(axis.locator("#awaited h2")).to_contain_text(f"Axis {phase} phase")
        tap(axis, "End the phase")
    expect(axis.locator("#awaited h2")).to_contain_text("Axis land movement phase")
    tap(axis, "Move from Berlin")
    axis.locator("#move-berlin").get_by_label("To", exact=True).fill("brussels")
    tap(axis, "Report the move")
    expect(hall.locator("#board")).to_contain_text("Belgium (invaded)")
    expect(axis.locator("#forces")).to_contain_text("Brussels")
    tap(axis, "End the phase", "Attack Metz")
    axis.locator("#attack-metz").get_by_label("Brussels: infantry").fill("0")
    tap(axis, "Declare the attack", "All attacks are declared")
    expect(axis.get_by_text("Roll for Metz at +9")).to_be_visible()
    axis.get_by_label("Real dice").fill("2")
    tap(axis, "Roll for Metz")

    expect(allies.locator("#awaited")).to_contain_text(
        re.compile(r"Your choice\. Choose \d points to lose in Metz")
    )
    expect(axis.locator("#awaited")).to_contain_text("Waiting for the Allies")
    tap(allies, "2 fort")
    expect(umpire.get_by_text("Counterattack Ruhr at +0")).to_be_visible()
    umpire.get_by_label("Real dice").fill("1")
    tap(umpire, "Counterattack Ruhr")  # For the Allies, who have gone home.
    tap(axis, "Advance from Ruhr")
    expect(allies.locator("#forces tr", has_text="Metz")).to_contain_text(
        "4 infantry and 6 mechanized (Germany)"
    )
    lost = war.view()["nations"]["france"]["lost"]
    expect(hall.locator("#ledger-france td").last).to_have_text(str(lost))
    expect(hall.locator("#ledger-france")).to_contain_text("<script>alert(1)</script>")
    assert axis.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_on_an_open_map_players_name_the_hexes_of_an_attack_and_a_retreat(browsers, live):
    stacks = {"1010": {"germany": {"infantry": 10}}, "1011": {"france": {"infantry": 5}}}
    war = Campaign(live.http, "global-war", open_map=True, stacks=stacks, fleets={})
    for phase in ("naval", "air", "land"):
        war.act(AXIS, "end_phase", turn=1, side="axis", phase=phase)
    axis, allies = browsers.seat(war, AXIS), browsers.seat(war, ALLIES)
    tap(axis, "Attack a hex")
    axis.get_by_label("The hex to attack").fill("1011")
    axis.get_by_label("1010: infantry").fill("10")
    tap(axis, "Declare the attack", "All attacks are declared")
    expect(axis.get_by_text("Roll for 1011 at +5")).to_be_visible()
    axis.get_by_label("Real dice").fill("4")
    tap(axis, "Roll for 1011")
    tap(allies, "Counterattack 1010")
    allies.get_by_label("Retreat to the hex").fill("1012")
    allies.get_by_role("button", name="Retreat", exact=True).click()
    expect(axis.locator("#forces tr", has_text="1012")).to_contain_text("1 infantry (France)")


def test_a_landing_is_ready_to_send_and_other_ports_can_join_it(browsers, live):
    war = Campaign(live.http, "global-war", fleets={"cover": fleet("germany", "north-sea", submarine=1)})
    for phase in ("naval", "air", "land"):
        war.act(AXIS, "end_phase", turn=1, side="axis", phase=phase)
    axis = browsers.seat(war, AXIS)
    tap(axis, "Attack London from Kiel")
    form = axis.locator("#attack-london")
    expect(form.get_by_label("Kiel: infantry")).to_have_value("3")
    expect(form.get_by_label("Truk: infantry")).to_have_value("0")
    form.get_by_label("Truk: infantry").fill("1")
    tap(axis, "Declare the attack")
    expect(axis.locator("#news")).to_contain_text("London faces an attack by 3 from Kiel and 1 from Truk.")
    expect(form).to_have_count(0)
