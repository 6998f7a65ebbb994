from tests.support import ORGANISER
from tests.support.homebrew import rows, scenario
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
    assert (food["name"], food["initial"], len(food["steps"])) == ("Outriders: food", 2, 1)
    strength = campaign.read("first-legion", "explain", path="forces.first-legion.values.strength")
    assert (strength["initial"], strength["steps"]) == (8, [])
    assert morale["workings"][1].startswith("if(1 = 0, -1, 0) + if(")
    assert campaign.get("march-levy", "explain", path="forces.outriders.values.food").status_code == 400
    campaign.act("outriders", "raise_dispute", complaint="We had eaten", rule="bf-3")


def test_the_organisers_words_stay_text_and_a_chart_has_each_sides_colour(http):
    name = "<i>Reds</i>"
    sheets = scenario(
        sides=f"Name,Colour\n{name},red\nSouth,blue",
        areas=f"Name,Owner\n<i>Keep</i>,{name}",
        links="",
        forces=f"Name,Side,Area,Motto\n<i>Guards</i>,{name},<i>Keep</i>,<i>Ever</i>",
        buttons="Name,Of,Asks\n<i>Shout</i>,force,how: <i>loud / <i>soft",
        decks="Deck,Card,Text\n<i>Luck</i>,<i>Rain</i>,<i>Wet</i>",
        contests="Name,Budget,Over\n<i>Air</i>,2,areas",
        rules=rows(
            "ID,Text,When,For each,Do\n",
            'R-1|<i>So</i>|start|side|tell everyone "<i>{name}"',
            '||||draw 1 from "<i>Luck</i>"',
        ),
    )
    campaign = Campaign(http, "homebrew", **sheets).start()
    for seat in ("umpire", "i-reds-i-staff", "i-guards-i"):
        for path in ("", "hall", "status", "report", "handout", "audit", "everything"):
            page = campaign.page(seat, path).text
            assert ("&lt;i&gt;" in page, "<i>" in page) == (True, False), (seat, path)
    assert 'class="line-0 side side-1"' in campaign.page("umpire", "report").text
