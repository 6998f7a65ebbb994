import json

from tests.support import CHECKOUT, ORGANISER, new_campaign
from tests.support.remote import Campaign, bearer

EXCEL = (CHECKOUT / "tests" / "samples" / "roster-norwegian-excel.csv").read_bytes()
ISLANDS = (CHECKOUT / "docs" / "islands.json").read_bytes()
MILITIA = "Blue,Militia,Mainland,infantry,6,2,Rifle platoon,infantry,4,"


def upload(http, **request):
    return http.post("rulesets/arctic-strike/roster", headers=bearer(ORGANISER), **request)


def filled_in(http):
    return (http.get("rulesets/arctic-strike/roster-template").text + MILITIA).encode()


def test_a_roster_is_uploaded_as_the_body_or_in_a_form(http):
    expected = {"battlegroups": new_campaign()["scenario"]["battlegroups"]}
    assert upload(http, content=EXCEL).json() == upload(http, files={"file": EXCEL}).json() == expected
    assert upload(http, files={"roster": EXCEL}).status_code == 400
    assert http.post("rulesets/arctic-strike/roster", content=EXCEL).status_code == 401


def test_a_roster_is_read_against_the_scenario_sent_with_it(http):
    faults = upload(http, content=filled_in(http)).json()["errors"]
    assert [(fault["row"], fault["column"]) for fault in faults] == [(2, "A"), (2, "C")]
    assert upload(http, files={"file": filled_in(http), "scenario": ISLANDS}).status_code == 200


def test_a_latecomer_goes_from_a_spreadsheet_to_a_seat(http):
    campaign = Campaign(http, **json.loads(ISLANDS)["scenario"]).start()
    (militia,) = campaign.request("POST", "umpire", "roster", content=filled_in(http)).json()["battlegroups"]
    campaign.act("umpire", "add_battlegroup", battlegroup=militia)
    code = campaign.read("umpire", "seats")["seats"][-1]["join_code"]
    campaign.seats["militia"] = http.post("join", json={"code": code}).json()
    assert campaign.act("militia", "report_combat", battlegroup="militia", hour=1)["status"] == "accepted"
