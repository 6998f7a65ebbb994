import pytest

from tests.support.arctic import NORD, allocate, contest, fight, group, order
from tests.support.remote import Campaign


def rule(campaign, seat="umpire", **orders):
    return campaign.act(seat, "issue_ruling", orders, reason="A typo")["id"]


def refused(campaign, seat="umpire", **orders):
    before = campaign.state()["seq"]
    response = campaign.send(seat, "issue_ruling", reason="A typo", **orders)
    assert campaign.state()["seq"] == before
    return response.status_code, response.json()["code"]


def preview(campaign, seat="umpire", **orders):
    response = campaign.request("POST", seat, "rulings/preview", json={"reason": "A typo", **orders})
    assert response.status_code == 200, response.text
    return response.json()


def standing(campaign, **query):
    return campaign.read("umpire", "events", history="corrected", **query)["events"]


def dice_and_cards(campaign):
    return [
        (event["dice"], event["draws"]) for event in standing(campaign) if event["dice"] or event["draws"]
    ]


def squadrons(campaign, **query):
    return campaign.view(**query)["sides"]["nato"]["fighter_squadrons"]


@pytest.fixture
def typo(campaign):
    """Hour 1 is Pact 2, NATO 1 over Bodø, and three more are played. The Pact had meant 3."""
    campaign.start()
    mistyped, later = contest(campaign, "bodo", 1, 2)["id"], []
    for _ in range(3):
        campaign.bell()
        later.append(allocate(campaign, "nato", bodo=5)["id"])
        allocate(campaign, "pact", bodo=5)
    return {mistyped: {"hour": 1, "squadrons": {"bodo": 3, "kola": 12}}}, later


def test_the_preview_shows_the_lost_squadron_and_the_allocations_over_budget(campaign, typo):
    amend, later = typo
    before = campaign.state()["seq"]
    shown = preview(campaign, amend=amend)
    reveal, *flagged = shown["affected"]
    assert "NATO loses a squadron over Bodø." in reveal["after"]
    assert [(each["action"], each["effect"], each["refusal"]["rule"]) for each in flagged] == [
        (action, "flagged", "AS-3") for action in later
    ]
    assert shown["instructions"] == ["NATO removes one squadron."]
    assert (shown["audience"], shown["broken"], campaign.state()["seq"]) == ("everyone", [], before)


@pytest.mark.parametrize(("later_actions", "left", "flags"), [("recalculate", 14, 3), ("keep", 15, 0)])
def test_an_amendment_keeps_later_play_and_can_be_overturned(campaign, typo, later_actions, left, flags):
    amend, later = typo
    earlier, dice = campaign.state(), dice_and_cards(campaign)
    ruling = rule(campaign, amend=amend, later_actions=later_actions)
    flagged = [e["action"] for e in campaign.events() if e["correction"] and e["correction"]["flag"]]
    assert (squadrons(campaign), flagged) == (left, later[:flags])
    assert (dice_and_cards(campaign), campaign.state()["clock"]) == (dice, earlier["clock"])
    assert squadrons(campaign, as_of=earlier["seq"]) == 15
    assert squadrons(campaign, as_of=earlier["seq"], history="corrected") == left

    appeal = rule(campaign, overturn=ruling)
    assert (campaign.view(), dice_and_cards(campaign)) == (earlier["game"], dice)
    assert [e for e in campaign.events() if e["voided"] or e["correction"]] == []
    assert refused(campaign, overturn=ruling) == (422, "already_overturned")
    rule(campaign, overturn=appeal)
    assert squadrons(campaign) == left


def test_one_action_can_be_kept_and_stays_kept_under_the_next_ruling(campaign, typo):
    amend, _ = typo
    reveal = preview(campaign, amend=amend)["affected"][0]["action"]
    assert [each["effect"] for each in preview(campaign, amend=amend, keep=[reveal])["affected"]] == ["kept"]
    rule(campaign, amend=amend, keep=[reveal])
    first = campaign.events("fighters_allocated")[0]["action"]
    rule(campaign, insert=[{"before": first, "type": "lose_co", "data": {"battlegroup": NORD}}])
    assert (squadrons(campaign), group(campaign)["has_co"]) == (15, False)


def test_voiding_a_combat_report_returns_the_lori_and_the_past_stays_as_it_was_seen(campaign):
    fight(campaign.start(), hours=2)
    seen, report = campaign.state(NORD), campaign.events("combat_reported")[0]["action"]
    assert "Brigade Nord takes back one LORI." in preview(campaign, void=[report])["instructions"]
    ruling = rule(campaign, void=[report])
    assert (group(campaign)["loris"], group(campaign)["command_modifier"]) == (2, 0)
    assert campaign.view(NORD, as_of=seen["seq"]) == seen["game"]
    assert seen["game"]["battlegroups"][NORD]["command_modifier"] == -1
    assert campaign.state(NORD)["last_correction"] > seen["seq"] > seen["last_correction"]
    marked = [(e["type"], e["correction"]["ruling"]) for e in campaign.events(seat="hall") if e.get("voided")]
    assert marked[:2] == [("combat_reported", ruling), ("lori_spent", ruling)]
    assert not any(e["voided"] for e in campaign.read("umpire", "events", as_of=seen["seq"])["events"])
    assert [e["hour"] for e in standing(campaign, type="lori_spent")] == [2]


def test_a_forgotten_report_is_inserted_before_its_bell(campaign):
    bell = campaign.start().bell()["id"]
    data = {"battlegroup": NORD, "hour": 1}
    rule(campaign, insert=[{"before": bell, "type": "report_combat", "data": data, "on_behalf_of": NORD}])
    report, spent = standing(campaign, subject=NORD, rule="as-14")
    assert (report["data"]["late"], report["on_behalf_of"], spent["type"]) == (False, NORD, "lori_spent")
    assert group(campaign)["loris"] == 2
    rule(campaign, void=[report["action"]])
    assert group(campaign)["loris"] == 3


def test_an_inserted_allocation_brings_the_reveal_that_never_was(campaign):
    allocate(campaign.start(), "pact", bodo=3)
    bell = campaign.bell()["id"]
    data = {"side": "nato", "hour": 1, "squadrons": {"bodo": 1, "e6": 14}}
    orders = {"insert": [{"before": bell, "type": "allocate_fighters", "data": data}]}
    shown = preview(campaign, **orders)
    assert shown["provisional"]
    ruling = rule(campaign, **orders, preview=shown["digest"])
    assert (squadrons(campaign), standing(campaign, type="allocations_lapsed")) == (14, [])
    rule(campaign, overturn=ruling)
    assert (squadrons(campaign), standing(campaign, type="flights_drawn")) == (15, [])


def roll(campaign, **fields):
    receipt = order(campaign, "shell_base", attacks=10, **fields)
    return receipt["id"], receipt["events"][0]["dice"][0]["faces"]


def test_voiding_a_roll_and_asking_again_gives_the_same_dice_unless_a_reroll_is_ordered(campaign):
    action, faces = roll(campaign.start())
    _, others = roll(campaign)
    rule(campaign, void=[action])
    action, again = roll(campaign)
    rule(campaign, void=[action], reroll=[action])
    action, rerolled = roll(campaign)
    rule(campaign, void=[action])
    assert again == faces != rerolled == roll(campaign)[1] != others


def test_a_reroll_in_place_is_not_shown_by_its_preview(campaign):
    action, faces = roll(campaign.start())
    assert preview(campaign, reroll=[action])["provisional"]
    rule(campaign, reroll=[action])
    ((now,),) = [event["dice"] for event in standing(campaign, type="base_shelled")]
    assert (now["label"], now["faces"] == faces) == (f"base-blast/{NORD}/hour-1/1/1", False)


def test_mistyped_dice_can_be_mended(campaign):
    action = order(campaign.start(), "shell_base", attacks=2, dice=[6, 6])["id"]
    rule(campaign, dice={action: [6, 1]})
    assert group(campaign)["base"]["hits"] == 1


@pytest.mark.parametrize(
    ("adjustment", "data", "field", "value"),
    [
        ("set_loris", {"loris": 0}, "command_modifier", -2),
        ("set_cv", {"cv": 5}, "command_value", 5),
        ("set_table", {"table": "bjerkvik"}, "table", "bjerkvik"),
        ("set_losses", {"kind": "infantry", "lost": 0}, "losses", {"vehicles": 0, "infantry": 0}),
    ],
)
def test_an_adjustment_holds_from_now_on_and_only_a_ruling_makes_it(campaign, adjustment, data, field, value):
    rifles = next(name for name, unit in group(campaign)["units"].items() if unit["arm"] == "infantry")
    order(campaign.start(), "report_losses", infantry=1, units={rifles: 2})
    data, before = {"battlegroup": NORD, **data}, campaign.state()
    assert campaign.send("umpire", adjustment, data).status_code == 400
    ruling = rule(campaign, adjust=[{"type": adjustment, "data": data}])
    assert group(campaign)[field] == value
    assert campaign.view(as_of=before["seq"], history="corrected") == before["game"]
    rule(campaign, overturn=ruling)
    assert campaign.view() == before["game"]


def test_a_bad_ruling_is_refused_with_the_reason_and_writes_nothing(campaign):
    allocation = allocate(campaign.start(), "nato", bodo=1)["id"]
    report = order(campaign, "report_combat", hour=1)["id"]
    bell = campaign.bell()
    delivery = order(campaign, "deliver_lori")["id"]
    assert refused(campaign, void=["no-such-action"]) == (422, "unknown_action")
    for event in bell["events"]:
        assert refused(campaign, void=[event["action"]]) == (422, "not_correctable")
    assert refused(campaign, amend={allocation: {"squadrons": {"bodo": 16}}}) == (422, "wrong_total")
    assert refused(campaign, amend={allocation: {"squadrons": "all"}}) == (400, "malformed")
    assert refused(campaign, void=[report], amend={report: {}}) == (422, "contradiction")
    assert refused(campaign, reroll=[report]) == (422, "nothing_rolled")
    assert refused(campaign, overturn=report) == (422, "not_a_ruling")
    assert refused(campaign, void=[report]) == (422, "breaks_invariant")
    assert "4 LORIs" in preview(campaign, void=[report])["broken"][0]
    assert refused(campaign, NORD, void=[report]) == (403, "forbidden")
    assert campaign.send("umpire", "issue_ruling", void=[report], reason=" ").status_code == 400
    rule(campaign, void=[report, delivery])
    assert refused(campaign, void=[report]) == (422, "already_voided")


def test_a_preview_goes_stale_only_if_play_changes_the_result(campaign):
    fight(campaign.start())
    void = [campaign.events("combat_reported")[0]["action"]]
    digest = preview(campaign, void=void)["digest"]
    fight(campaign)
    assert refused(campaign, void=void, preview=digest) == (422, "stale_preview")
    digest = preview(campaign, void=void)["digest"]
    order(campaign, "lose_co", "cast-brigade")
    rule(campaign, void=void, preview=digest)


def test_a_battlegroup_that_has_acted_cannot_be_voided_alone(campaign):
    (allowed,) = [each for each in campaign.state()["allowed_actions"] if each["type"] == "add_battlegroup"]
    nato, pact = allowed["choices"]
    added, key = campaign.act("umpire", "add_battlegroup", nato)["id"], nato["battlegroup"]["id"]
    code = campaign.read("umpire", "seats")["seats"][-1]["join_code"]
    campaign.seats[key] = campaign.http.post("join", json={"code": code}).json()
    lost = order(campaign, "lose_co", key)["id"]
    assert refused(campaign, void=[added]) == (422, "breaks_invariant")
    rule(campaign, void=[added, lost])
    campaign.act("umpire", "add_battlegroup", pact)
    assert campaign.get(key, "state").status_code == 401


def test_a_ruling_on_a_secret_is_secret_too(campaign):
    action = allocate(campaign.start(), "nato", bodo=1)["id"]
    rule(campaign, amend={action: {"squadrons": {"bodo": 15}}})
    assert campaign.view("nato-staff")["sides"]["nato"]["allocation"]["squadrons"] == {"bodo": 15}
    assert campaign.read("pact-staff", "rulings") == {"rulings": [], "house_rules": []}
    assert (
        action in campaign.get("pact-staff", "events").text,
        campaign.state("hall")["last_correction"],
    ) == (False, 0)
    allocate(campaign, "pact", bodo=5)
    assert campaign.view("hall")["sectors"]["bodo"]["holder"] == "nato"


def test_an_umpire_with_a_side_cannot_rule_a_way_to_the_other_sides_secrets(http):
    campaign = Campaign(http, seats={"ours": {"role": "umpire", "side": "nato"}}).start()
    theirs = allocate(campaign, "pact", bodo=3)["id"]
    report = order(campaign, "report_losses", "45th-motor-rifles", vehicles=1)["id"]
    data = {"hour": 1, "squadrons": {"bodo": 15}}
    insert = [{"before": campaign.bell()["id"], "type": "allocate_fighters", "data": data}]
    assert refused(campaign, "ours", void=[theirs]) == (422, "unknown_action")
    assert refused(campaign, "ours", amend={report: {"vehicles": 2}}) == (403, "forbidden")
    assert campaign.request("POST", "ours", "rulings/preview", json={"insert": insert}).status_code == 403
    rule(campaign, "ours", void=[report])


def test_a_dispute_waits_in_the_queue_until_it_is_withdrawn_or_settled(campaign):
    report = order(campaign.start(), "report_combat", hour=1)["id"]
    first, second = (
        campaign.act(seat, "raise_dispute", action=report, complaint="Nobody fired at Bodø", rule="AS-14")[
            "id"
        ]
        for seat in ("pact-staff", "nato-staff")
    )
    assert campaign.send(NORD, "withdraw_dispute", dispute=second).status_code == 403
    campaign.act("nato-staff", "withdraw_dispute", dispute=second)
    assert [each["id"] for each in campaign.read("umpire", "disputes", status="open")["disputes"]] == [first]
    ruling = rule(campaign, dispute=first)
    assert refused(campaign, dispute=first) == (422, "unknown_dispute")
    campaign.act("pact-staff", "raise_dispute", action=ruling, complaint="Ask the other umpire")
    assert [
        (d["status"], d["ruling"], d["appeal"]) for d in campaign.read("hall", "disputes")["disputes"]
    ] == [
        ("settled", ruling, False),
        ("withdrawn", None, False),
        ("open", None, True),
    ]
    for query, found in (
        ({"rule": "AS-14"}, 1),
        ({"rule": "AS-3"}, 0),
        ({"q": "BODO typo"}, 1),
        ({"q": "kola"}, 0),
    ):
        assert len(campaign.read("umpire", "rulings", **query)["rulings"]) == found


def test_a_secret_can_be_disputed_by_the_other_side_only_once_it_is_revealed(campaign):
    action = allocate(campaign.start(), "nato", bodo=1)["id"]
    complaint = {"action": action, "complaint": "Too few"}
    assert campaign.send("pact-staff", "raise_dispute", complaint).json()["code"] == "unknown_action"
    campaign.act(NORD, "raise_dispute", complaint)
    assert campaign.read("pact-staff", "disputes") == {"disputes": []}
    allocate(campaign, "pact", bodo=1)
    campaign.act("pact-staff", "raise_dispute", complaint)
    assert len(campaign.read("hall", "disputes")["disputes"]) == 1


def offered(campaign, seat=NORD):
    return [
        each["choices"] for each in campaign.state(seat)["allowed_actions"] if each["type"] == "take_back"
    ]


def test_a_seat_takes_back_its_last_action_within_two_minutes(campaign, wall_clock):
    before = campaign.start().view()
    action = order(campaign, "report_losses", vehicles=2)["id"]
    order(campaign, "roll_command", "cast-brigade")
    wall_clock.wait(120)
    assert offered(campaign) == [[{"action": action}]]
    campaign.act(NORD, "take_back", action=action)
    assert (campaign.view(), offered(campaign), campaign.events("units_lost")[0]["voided"]) == (
        before,
        [],
        True,
    )
    action = order(campaign, "report_losses", vehicles=2)["id"]
    assert offered(campaign)
    wall_clock.wait(121)
    assert (offered(campaign), campaign.send(NORD, "take_back", action=action).json()["code"]) == (
        [],
        "too_late",
    )


def test_what_has_had_consequences_cannot_be_taken_back(campaign):
    def code(seat, receipt):
        return campaign.send(seat, "take_back", action=receipt["id"]).json()["code"]

    assert code(NORD, order(campaign.start(), "roll_command")) == "dice_rolled"
    assert code("pact-staff", contest(campaign, "bodo", 1, 1)) == "depended_on"
    report = order(campaign, "report_combat", hour=1)
    assert code("cast-brigade", report) == "not_last_action"
    assert code("umpire", campaign.bell()) == "not_correctable"
    assert code(NORD, report) == "depended_on"


def test_an_amendment_is_the_whole_data_or_only_what_changes(campaign):
    action = order(campaign.start(), "report_losses", vehicles=1, infantry=3)["id"]
    rule(campaign, amend={action: {"vehicles": 2}})
    assert group(campaign)["losses"] == {"vehicles": 2, "infantry": 3}
    rule(campaign, amend={action: {"battlegroup": NORD, "infantry": 1}})
    assert group(campaign)["losses"] == {"vehicles": 0, "infantry": 1}


def test_players_are_told_of_a_roll_that_changes_no_value(campaign):
    action = order(campaign.start(), "roll_command", dice=[3, 3])["id"]
    (told,) = preview(campaign, dice={action: [6, 6]})["instructions"]
    assert told == "Now: Brigade Nord rolls 12 for command, needing 8 or less: a blunder."
