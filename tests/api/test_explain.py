import csv
import io

import pytest

from benchmarks import long_game
from campaigns import reading
from tests.support.arctic import NORD, allocate, contest, end_turn, fight, order
from tests.support.remote import Campaign

MODIFIER = f"battlegroups.{NORD}.command_modifier"


def types(explanation):
    return [event.get("type") for event in explanation["events"]]


def test_why_was_i_at_minus_two(campaign, wall_clock):
    fight(campaign.start(), hours=3)
    order(campaign, "roll_command")
    fight(campaign, "cast-brigade")
    wall_clock.wait(60)
    order(campaign, "deliver_lori")
    why = campaign.read(NORD, "explain", path=MODIFIER, at=wall_clock.after(30))
    assert (why["initial"], [step["after"] for step in why["steps"]], why["value"]) == (0, [-1, -2], -2)
    assert types(why) == ["combat_reported", "lori_spent"] * 3
    assert why["events"][0]["seat"] == NORD
    assert "−2" in {rule["id"]: rule["text"] for rule in why["rules"]}["AS-15"]
    assert campaign.read(NORD, "explain", path=MODIFIER)["value"] == -1


def test_it_gives_the_dice_and_an_expiry_that_names_another_subject(campaign):
    order(campaign.start(), "communicate", unit="Jeger patrol", turn=1, distance_cm=10, use="boost", dice=[6])
    end_turn(campaign)
    why = campaign.read(NORD, "explain", path=MODIFIER)
    assert types(why) == ["recce_communicated", "command_boosted", "player_turn_ended"]
    assert why["events"][0]["dice"][0]["faces"] == [6]


def test_it_follows_rulings_and_names_them(campaign):
    fight(campaign.start(), hours=2)
    seen, report = campaign.state()["seq"], campaign.events("combat_reported")[0]["action"]
    campaign.act("umpire", "issue_ruling", reason="It never fired", void=[report])
    campaign.act(NORD, "take_back", action=order(campaign, "report_losses", vehicles=1)["id"])
    why = campaign.read(NORD, "explain", path=f"battlegroups.{NORD}.loris")
    assert (why["value"], types(why)) == (
        2,
        ["combat_reported", "lori_spent", "ruling_issued", "history_corrected"],
    )
    then = campaign.read(NORD, "explain", path=f"battlegroups.{NORD}.loris", as_of=seen)
    assert (then["value"], types(then)) == (1, ["combat_reported", "lori_spent"] * 2)


def test_a_secret_cause_is_face_down(campaign):
    allocate(campaign.start(), "nato", bodo=1)
    assert types(campaign.read("pact-staff", "explain", path="sides.nato.allocated")) == [None]
    assert campaign.read("pact-staff", "explain", path="sides.nato.allocation")["events"] == []
    assert campaign.get("pact-staff", "explain", path="sides.nato.allocation.squadrons").status_code == 400


def test_a_lost_squadron_is_traced_to_the_sector_and_the_reveal(campaign):
    contest(campaign.start(), "bodo", 1, 3)
    why = campaign.read("hall", "explain", path="game.sides.nato.fighter_squadrons")
    assert types(why) == ["allocations_revealed", "sector_resolved", "squadron_lost"]
    assert types(campaign.read("hall", "explain", path="clock.hour")) == ["clock_started"]


def test_filters_page_through_what_matches(campaign):
    contest(campaign.start(), "bodo", 1, 3)
    fight(campaign, hours=3)

    def listed(seat="hall", **query):
        found, after = [], 0
        while after is not None:
            page = campaign.read(seat, "events", after=after, limit=2, **query)
            found, after = found + [(each["type"], each["hour"]) for each in page["events"]], page["next"]
        return found

    assert listed(type="lori_spent") == [("lori_spent", hour) for hour in (1, 2, 3)]
    assert listed(subject=f"battlegroups.{NORD}", hour=2) == [("combat_reported", 2), ("lori_spent", 2)]
    assert listed(rule="AS-7") == [("squadron_lost", 1)]
    assert listed(type="flights_drawn") == []
    assert len(campaign.request("GET", "hall", "events", params={"seat": NORD}).json()["events"]) == 3


def test_in_the_spreadsheet_a_users_text_stays_text(http):
    group = {
        "id": "1-2",
        "name": '=HYPERLINK("x");@A1',
        "side": "nato",
        "table": "bjerkvik",
        "kind": "infantry",
    }
    campaign = Campaign(http, battlegroups=[{**group, "cv": 8, "breakpoint": 3}])
    allocate(campaign, "pact", bodo=1)
    order(campaign, "lose_co", "1-2")
    text = campaign.get("1-2", "events.csv").content.decode("utf-8-sig")
    _, hidden, lost = csv.DictReader(io.StringIO(text))
    assert (hidden["status"], hidden["text"]) == ("face down", "")
    assert (lost["seat"], lost["text"]) == ("'1-2", """'=HYPERLINK("x");'@A1 loses its CO.""")


def test_the_last_few_changes_are_the_end_of_them_all(campaign):
    campaign.start()
    for hour in range(1, 41):
        order(campaign, "report_combat", hour=hour)
        campaign.bell()
    path = f"battlegroups.{NORD}.fought_this_hour"
    whole, some, ample = (
        campaign.read(NORD, "explain", path=path, **more) for more in ({}, {"last": 51}, {"last": 80})
    )
    assert [step["after"] for step in whole["steps"]] == [True, False] * 40
    assert (some["steps"], some["initial"], some["since"]) == (
        whole["steps"][-51:],
        True,
        whole["steps"][-52]["seq"],
    )
    assert ample == whole


@pytest.mark.slow
def test_the_first_hours_are_found_behind_twenty_thousand_entries(database):
    row = long_game.build(20_500)
    seat, path = row.seats.get(name=NORD), f"battlegroups.{NORD}.base.loris"
    found = reading.explain(seat, path, row.seq, corrected=False, last=None)
    delivered = row.entries.filter(type="lori_delivered", seat=NORD).order_by("seq")
    assert (found.since, delivered[0].seq < 500) == (1, True)
    assert [step.seq for step in found.steps if step.after < step.before] == [each.seq for each in delivered]
