from tests.support import ORGANISER
from tests.support.remote import Campaign, bearer

ROUTE, AS_ORGANISER = "rulesets/homebrew/workbook", bearer(ORGANISER)


def test_a_workbook_becomes_a_campaign_and_a_workbook_again(http):
    file = http.get(f"{ROUTE}-template", params={"example": "salt-road", "type": "ods"}).content
    body = http.post(ROUTE, content=file, headers=AS_ORGANISER).json()
    created = http.post("campaigns", json=body, headers=AS_ORGANISER).json()
    assert list(created["seats"])[:6] == [
        "umpire",
        "crown-staff",
        "league-staff",
        "hill-clans-staff",
        "hall",
        "royal-column",
    ]
    again = http.post(f"{ROUTE}-file", json=body, headers=AS_ORGANISER).content
    assert http.post(ROUTE, files={"file": again}, headers=AS_ORGANISER).json() == body


def test_faults_and_other_rulesets_are_told(http):
    body = http.get("rulesets/homebrew").json()["sample"]
    body["scenario"]["rules"][0]["do"] = "set wether to 1"
    (fault,) = http.post("campaigns", json=body, headers=AS_ORGANISER).json()["errors"]
    assert (fault["field"], "did you mean “weather”" in fault["message"]) == ("scenario.rules.0.do", True)
    assert http.post(ROUTE, content=b"Name\nCrown", headers=AS_ORGANISER).status_code == 400
    assert (
        http.post(ROUTE, content=b"").status_code,
        http.get("rulesets/next-war/workbook-template").status_code,
    ) == (401, 404)


def test_why_gives_the_formula_and_the_organisers_rule(http):
    campaign = Campaign(http, "homebrew").start()
    campaign.bell()
    food, morale = (
        campaign.read("outriders", "explain", path=f"forces.outriders.values.{key}")
        for key in ("food", "morale")
    )
    assert (
        food["value"],
        [rule["id"] for rule in food["rules"]][:1],
        "Each force eats" in str(food["rules"]),
    ) == (1, ["BF-3"], True)
    assert morale["workings"][1].startswith("if(1 = 0, -1, 0) + if(")
    assert campaign.get("march-levy", "explain", path="forces.outriders.values.food").status_code == 400
    campaign.act("outriders", "raise_dispute", complaint="We had eaten", rule="bf-3")
