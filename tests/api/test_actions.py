from uuid import uuid4

import pytest

from rules.engine.log.codec import codec_for
from rules.registry import installed
from tests.support import new_campaign
from tests.support.arctic import NORD, allocate, fight, group, order


def test_a_receipt_has_the_events_and_a_checkpoint(campaign):
    receipt = order(campaign.start(), "report_combat", hour=1)
    (event,) = receipt["events"]
    assert event == campaign.events()[-1]
    assert (receipt["status"], event["action"], event["seat"]) == ("accepted", receipt["id"], NORD)
    assert (event["text"], event["rules"]) == ("Brigade Nord reports that it fought in hour 1.", ["AS-14"])
    assert (receipt["checkpoint"]["seq"], receipt["checkpoint"]["hash"]) == (3, event["hash"])


def test_a_receipt_shows_only_what_its_seat_may_see(campaign):
    allocate(campaign.start(), "nato")
    assert {event["audience"] for event in allocate(campaign, "pact")["events"]} == {"everyone", "side:pact"}


def test_the_same_action_gets_the_same_answer_whatever_has_happened_since(campaign):
    action = {"id": str(uuid4()), "hour": 1, "squadrons": {"e6": 7, "bodo": 8}}
    first = campaign.send("nato-staff", "allocate_fighters", **action)
    campaign.start().act("umpire", "end_campaign")
    again = campaign.send("nato-staff", "allocate_fighters", **action | {"squadrons": {"bodo": 8, "e6": 7}})
    assert (again.status_code, again.content) == (201, first.content)


def test_a_refused_action_cannot_slip_in_later(campaign):
    action = {"id": str(uuid4()), "battlegroup": NORD}
    first = campaign.start().send(NORD, "deliver_lori", **action)
    fight(campaign)
    again = campaign.send(NORD, "deliver_lori", **action)
    assert (first.status_code, again.status_code, again.content) == (422, 422, first.content)
    assert (first.headers["Content-Type"], first.json()["rule"]) == ("application/problem+json", "AS-16")
    assert group(campaign)["loris"] == 2


@pytest.mark.parametrize(("seat", "bodo"), [("nato-staff", 14), ("pact-staff", 15)])
def test_an_id_belongs_to_its_first_seat_and_body(campaign, seat, bodo):
    receipt = campaign.act("nato-staff", "allocate_fighters", hour=1, squadrons={"bodo": 15})
    response = campaign.send(seat, "allocate_fighters", id=receipt["id"], hour=1, squadrons={"bodo": bodo})
    assert (response.status_code, response.json()["code"]) == (409, "id_reused")


def test_each_seat_is_told_what_it_may_do(campaign):
    def allowed(seat):
        return {each["type"]: each["choices"] for each in campaign.state(seat)["allowed_actions"]}

    assert list(allowed("hall")) == ["send_message"]
    assert "start_clock" in allowed("umpire")
    fight(campaign.start())
    assert "start_clock" not in allowed("umpire")
    assert allowed(NORD)["deliver_lori"] == [{"battlegroup": NORD}]
    assert allowed(NORD)["report_combat"] == [{"battlegroup": NORD, "hour": 2}]
    assert allowed("nato-staff").keys() == {
        "allocate_fighters",
        "fire_naval_mission",
        "send_message",
        "roll_dice",
        "raise_dispute",
    }


def test_a_rulesets_page_has_its_rules_actions_and_sample(http):
    assert {"name": "arctic-strike", "title": "Arctic Strike"} in http.get("rulesets").json()["rulesets"]
    ruleset = http.get("rulesets/arctic-strike").json()
    assert all(rule["id"] and rule["text"] and rule["source"] for rule in ruleset["rules"])
    assert {"allocate_fighters", "ring_bell"} <= {action["type"] for action in ruleset["actions"]}
    assert ruleset["sample"]["scenario"] == new_campaign()["scenario"]
    assert http.get("rulesets/chess").status_code == 404


def test_a_known_action_gets_its_receipt_even_if_todays_rules_would_not_read_it(campaign, monkeypatch):
    sent = {"id": str(uuid4()), "seconds": 90}
    receipt = campaign.act("umpire", "set_hour_length", **sent)
    monkeypatch.delitem(codec_for(installed()["arctic-strike"]).actions, "set_hour_length")
    assert campaign.act("umpire", "set_hour_length", **sent) == receipt
