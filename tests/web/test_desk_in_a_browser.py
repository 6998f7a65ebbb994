"""The desk on phones, in a game of hours and in a game of turns. Each form is sent wrongly, then rightly."""

import re
from datetime import UTC, datetime, timedelta, timezone

import pytest
from playwright.sync_api import expect

from tests.support.arctic import NORD, TROMSO
from tests.support.browser import tap
from tests.support.forms import settle
from tests.support.remote import Campaign

PLAYERS = {"arctic-strike": (NORD, TROMSO), "north-german-plain": ("nato-staff", "pact-staff")}
COUNT_BUZZES = "() => { window.buzzes = 0; navigator.vibrate = () => ++window.buzzes }"


class Hall:
    def __init__(self, browsers, live, ruleset):
        self.browsers, self.campaign = browsers, Campaign(live.http, ruleset)
        self.one, self.other = PLAYERS[ruleset]
        self.names = self.campaign.state()["seat_names"]

    def phone(self, seat, *taps):
        page = self.browsers.seat(self.campaign, seat)
        tap(page, *taps)
        return page


@pytest.fixture(params=PLAYERS)
def hall(request, browsers, live):
    return Hall(browsers, live, request.param)


def send(page, button="Send", **fields):
    """In the open sheet. The fields go by their labels, with underscores for spaces."""
    sheet = page.locator("#sheet[open]")
    sheet.locator("#sheet-body form").wait_for()
    for label, value in fields.items():
        settle(page)
        box = sheet.locator("input, select, textarea").and_(sheet.get_by_label(label.replace("_", " "))).first
        box.select_option(label=value) if box.evaluate("box => box.tagName") == "SELECT" else box.fill(value)
    settle(page)
    sheet.get_by_role("button", name=button, exact=True).click()
    expect(page.locator("#sheet:not([open]), #sheet .fault, #preview *").first).to_be_attached()
    return page.locator("#sheet[open] .fault").all_inner_texts()


def test_messages(hall):
    umpire, one, other = (
        hall.phone("umpire", "Desk"),
        hall.phone(hall.one, "Messages"),
        hall.phone(hall.other),
    )
    tap(umpire, "Give a briefing")
    assert send(umpire, For=hall.names[hall.one]) == ["Fill this in."]
    assert send(umpire, Briefing="You are the bait") == []
    expect(one.locator("#briefings")).to_contain_text("You are the bait")

    other.evaluate(COUNT_BUZZES)
    other.locator(".who").click()  # A browser stays still and silent until it has been touched.
    tap(one, "New message")
    expect(one.locator("#sheet")).to_contain_text("until the end opens everything")
    assert send(one, Recipient=hall.names[hall.other], Message="x" * 2001) == [
        "This should have at most 2000 characters."
    ]
    expect(one.get_by_label("Message", exact=True)).to_have_value("x" * 2001)
    assert send(one, Message="<b>Hold</b> =1+1") == []
    expect(other.locator("#unread")).to_have_text("1")
    expect(other.locator("#notices")).to_contain_text("<b>Hold</b> =1+1")
    assert other.evaluate("buzzes") == 1
    other.get_by_placeholder("Answer").fill("Holding")  # The first of two taps.
    tap(other, "Send")
    expect(one.locator(".thread .said")).to_have_text(["<b>Hold</b> =1+1", "Holding"])
    expect(other.locator("#unread .badge")).to_be_hidden()
    expect(other.locator("#notices")).to_be_hidden()

    hall.campaign.act("umpire", "change_settings", settings={"messages_via_umpire": True})
    one.get_by_placeholder("Answer").fill("Send reinforcements")
    tap(one, "Send")
    tap(umpire, "Delay or garble")
    assert send(umpire, What_arrives="Send three and fourpence", Delay="-1") == ["This should be at least 0."]
    assert send(umpire, Delay="0") == []
    expect(other.locator("#notices")).to_contain_text("Send three and fourpence")
    expect(one.locator(".thread .said").last).to_have_text("Send reinforcements")

    screen = hall.phone("hall")
    tap(umpire, "Messages", "New message")
    assert send(umpire, Recipient="Everyone", Message="Lunch is served") == []
    for page in (screen, other):
        expect(page.locator(".announcement")).to_contain_text("Lunch is served")
        expect(page.locator(".announcement")).to_be_visible()


def test_a_busy_inbox_loses_no_draft_and_marks_nothing_read_unseen(browsers, live):
    campaign = Campaign(live.http)
    campaign.act("umpire", "send_message", to=["everyone"], text="Good morning")
    page = browsers.seat(campaign, NORD)
    tap(page, "Messages")
    page.get_by_label("Answer to everyone").fill("Morning")
    campaign.act("pact-staff", "send_message", to=["everyone"], text="Not for long")
    expect(page.locator("#unread")).to_have_text("1")
    page.locator(".who").click()
    expect(page.locator(".said").last).to_have_text("Not for long")
    expect(page.get_by_label("Answer to everyone")).to_have_value("Morning")
    expect(page.locator("#unread .badge")).to_be_hidden()

    tap(page, "Play")
    campaign.act(TROMSO, "send_message", to=[NORD], text="Where are you?")
    page.get_by_label("Answer to Kampgruppe").fill("Behind the")
    page.locator(".who").click()
    for number in range(6):
        campaign.act("nato-staff", "send_message", to=[NORD], text=f"Report {number}")
    expect(page.locator("#unread")).to_have_text("7")
    expect(page.get_by_label("Answer to Kampgruppe")).to_have_value("Behind the")


def test_sealed_orders(hall):
    umpire, one, other = (
        hall.phone("umpire", "Desk"),
        hall.phone(hall.one),
        hall.phone(hall.other, "Messages"),
    )
    tap(umpire, "Call for orders")
    assert send(umpire) == ["Fill this in."]
    assert send(umpire, Title="Dawn orders") == []
    expect(one.locator("#unread")).to_have_text("1")
    tap(one, "Write them")
    assert send(one, Your_orders="  ") == ["Fill this in."]
    assert send(one, Your_orders="Dig in") == []
    expect(umpire.locator("#calls")).to_contain_text("Dig in")
    expect(umpire.get_by_text("Still out")).to_contain_text(hall.names[hall.other])
    expect(umpire.get_by_text("Still out")).not_to_contain_text(hall.names[hall.one])
    tap(one, "Messages", "Revise them")
    expect(one.get_by_label("Your orders")).to_have_value("Dig in")
    assert send(one, Your_orders="Attack") == []
    expect(umpire.locator("#calls")).to_contain_text("Attack")
    tap(one, "Play")
    tap(umpire, "Answer in private")
    assert send(umpire) == ["Fill this in."]
    assert send(umpire, Your_answer="The ice holds") == []
    tap(one, "The umpire has answered “Dawn orders”")
    expect(one.locator("#calls")).to_contain_text("The ice holds")
    expect(other.locator("#calls")).not_to_contain_text("Attack")
    tap(umpire, "Open to all", "Show everyone")
    expect(other.locator("#calls")).to_contain_text("Attack")
    expect(other.locator("#calls")).not_to_contain_text("The ice holds")


def test_free_rolls(hall):
    one = hall.phone(hall.one)
    one.get_by_role("navigation").get_by_text("Dice").click()
    one.get_by_role("button", name="d20").click()
    expect(one.locator("#outbox")).to_contain_text(re.compile(r"rolls d20: \d+"))
    one.get_by_role("navigation").get_by_text("Dice").click()
    assert send(one, "Roll that", What_for="Thin ice", Another_roll="1000000d6") == [
        "Roll from 1 to 100 dice."
    ]
    assert send(one, "Roll that", Another_roll="2d10+1", Real_dice="10 11") == ["A d10 cannot show 11."]
    one.get_by_label("Only for me").check()
    assert send(one, "Roll that", Real_dice="10 7") == []
    expect(one.locator("#outbox")).to_contain_text("rolls 2d10+1 in private for “Thin ice”: 18")
    assert [each["data"]["roll"] for each in hall.campaign.events("dice_rolled", hall.other)] == ["d20"]


def test_a_dispute_about_the_table(hall):
    umpire = hall.phone("umpire", "Disputes", "Add a house rule")
    assert send(umpire, The_rule="Smoke blocks sight", Short_name="") == ["Fill this in."]
    assert send(umpire, Short_name="smoke") == []
    one = hall.phone(hall.one, "Disputes", "Dispute something on the table")
    assert send(one, "Raise the dispute") == ["Fill this in."]
    assert (
        send(
            one, "Raise the dispute", What_is_wrong="He cannot see me", Under_which="SMOKE Smoke blocks sight"
        )
        == []
    )
    tap(umpire, "Rule on it")
    assert send(umpire, "Preview", The_reason="He cannot") == []
    umpire.locator("[data-issue]").click()
    expect(one.locator("#found")).to_contain_text("He cannot")
    one.get_by_label("Words").fill("blocks")
    expect(one).to_have_url(re.compile("q=blocks"))
    expect(one.locator("#house-rules, #found")).to_contain_text(["Smoke blocks sight", "He cannot"])
    tap(umpire, "Desk", "Make a note")
    assert send(umpire) == ["Fill this in."]
    assert send(umpire, What_happened="The smoke has cleared") == []
    tap(one, "Report")
    expect(one.locator("#from-the-desk")).to_contain_text("The smoke has cleared")


def test_results(hall):
    umpire, screen = hall.phone("umpire", "Desk", "Add an objective"), hall.phone("hall")
    assert send(umpire, Name="The bridge") == ["Fill this in."]
    assert send(umpire, Points="5") == []
    tap(umpire, "Change hands")
    assert send(umpire, Held_by="NATO") == []
    expect(screen.locator(".points")).to_contain_text("NATO 5")
    tap(umpire, "Hide the score", "Award points")
    expect(screen.locator(".points")).to_have_count(0)
    assert send(umpire, Points="20", Why="The ferry") == ["Choose one."]
    assert send(umpire, Side="NATO") == []
    tap(umpire, "Correct", "Amend")
    assert send(umpire, "Preview", Points="2", The_reason="A slip") == []
    umpire.locator("[data-issue]").click()
    expect(umpire.locator(".points")).to_contain_text("NATO 7")
    tap(umpire, "End the campaign")
    assert send(umpire, Winner="NATO", Why="It holds the bridge") == []
    expect(screen.locator(".result")).to_contain_text(
        re.compile(r"NATO wins\s+It holds the bridge.*NATO 7", re.S)
    )
    tap(umpire, "Put the result right")
    assert send(umpire, Winner="") == ["Fill this in."]
    assert send(umpire, Why="The bridge had been blown") == []
    tap(umpire, "Report")
    for result in (screen.locator(".result"), umpire.locator("main > :last-child")):
        expect(result).to_contain_text(re.compile(r"A draw\s+The bridge had been blown"))


def test_people_come_and_go(hall):
    campaign, names = hall.campaign, hall.names
    umpire, player = hall.phone("umpire", "Desk"), hall.phone(hall.one)
    row = umpire.locator("#people tr", has_text=names[hall.one]).locator("td")
    expect(row).to_have_text(["yes", "not yet"])
    player.goto(f"{hall.browsers.url}/join/{campaign.seats[hall.other]['join_code']}")
    campaign.act("umpire", "send_message", to=[hall.one], text="For your other force")
    expect(player.locator("#also-held")).to_have_text(f"Switch to {names[hall.one]}1")
    tap(player, "Switch to")
    expect(player).to_have_url(re.compile(f"/{hall.one}/$"))

    tap(umpire, "Add a seat")
    assert "name of another seat" in send(umpire, Name="Hall", Role="Umpire")[0]
    assert send(umpire, Name="Deputy", Player="The night shift") == []
    tap(umpire, "Give an umpire a table")
    assert "say who plays at it" in send(umpire, Umpire="Deputy (The night shift)", Table="Annexe")[0]
    tap(umpire, "+ Add")
    assert send(umpire, Player=names[hall.one]) == []
    campaign.act(hall.one, "raise_dispute", complaint="Mine", table="annexe")
    campaign.act(hall.other, "raise_dispute", complaint="Another table's")
    expect(row.last).to_have_text("yes")
    deputy = hall.browsers.open(f"/join/{campaign.read('umpire', 'seats')['seats'][-1]['join_code']}")
    expect(deputy.locator("#own-table").locator(".said, a")).to_have_text(["Mine", names[hall.one]])

    hall.browsers.expected += ["401"]
    if hall.one == NORD:
        tap(umpire, "Withdraw a force")
        assert send(umpire) == ["Choose one."]
        assert send(umpire, Seat=names[TROMSO]) == []
        assert TROMSO not in campaign.view()["battlegroups"]
    tap(umpire, "Remove a seat")
    assert send(umpire) == ["Choose one."]
    assert send(umpire, Seat=names[hall.one]) == []
    expect(player.locator("#offline")).to_contain_text("removed")
    campaign.act("umpire", "end_campaign")
    tap(umpire, "Add a seat")
    assert send(umpire, Name="Reporter", Role="Spectator") == []
    expect(umpire.locator("#people")).to_contain_text("Reporter")


def test_the_schedule(hall):
    umpire, screen = hall.phone("umpire", "Desk", "Set the sittings"), hall.phone("hall")
    zone = timezone(timedelta(minutes=-umpire.evaluate("new Date().getTimezoneOffset()")))
    now = datetime.now(UTC).replace(second=0, microsecond=0)
    ago, soon, later = (
        f"{now.astimezone(zone) + timedelta(minutes=n):%Y-%m-%dT%H:%M}" for n in (-5, 60, 120)
    )
    assert send(umpire, From=later, Until=soon) == ["It must end after it begins."]
    assert send(umpire, From=soon, Until=later) == []
    expect(screen.locator("#sittings [role=timer]")).to_have_text(re.compile(r"5\d:\d\d|60:00"))
    tap(umpire, "Set the sittings")
    expect(umpire.get_by_label("From")).to_have_value(soon)
    tap(umpire, "+ Add")
    for label, time in (("From", ago), ("Until", later)):
        umpire.get_by_label(label).last.fill(time)
    assert send(umpire) == ["Sitting 1 overlaps sitting 2."]
    umpire.get_by_label("Until").last.fill(soon)
    assert send(umpire) == []
    expect(screen.locator("#clock")).to_contain_text("Hour 1")
    starts = [datetime.fromisoformat(each["from"]) for each in hall.campaign.state()["desk"]["sittings"]]
    assert starts == [now - timedelta(minutes=5), now + timedelta(minutes=60)]
    tap(umpire, "Pause now")
    expect(screen.locator("#clock")).to_contain_text("paused")
