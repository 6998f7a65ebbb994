"""Joining, batches and sync."""

import json
from uuid import uuid4

import pytest

from api import throttles
from tests.support import ORGANISER
from tests.support.arctic import NORD, allocate, group, order
from tests.support.remote import Campaign, bearer


def queued(type, **data):
    return {"id": str(uuid4()), "type": type, "data": data}


def batch(campaign, seat, actions):
    return campaign.request("POST", seat, "actions/batch", json={"actions": actions})


def code_of(campaign, seat):
    return next(card for card in campaign.read("umpire", "seats")["seats"] if card["name"] == seat)[
        "join_code"
    ]


def test_a_batch_gets_a_receipt_each_and_any_part_can_be_sent_again(campaign):
    roll = queued("roll_command", battlegroup=NORD)
    actions = [
        queued("deliver_lori", battlegroup=NORD),
        roll,
        {**roll, "type": "lose_co"},
        queued("no_such_action"),
        7,
        queued("lose_co", battlegroup="cast-brigade"),
        roll,
        *(queued("roll_command", battlegroup=NORD) for _ in range(493)),
    ]
    receipts = batch(campaign.start(), NORD, actions).json()["receipts"]
    assert [each["code"] for each in receipts[:7]] == [
        "loris_full",
        None,
        "id_reused",
        "malformed",
        "malformed",
        "forbidden",
        None,
    ]
    assert [each["id"] for each in receipts[7:]] == [each["id"] for each in actions[7:]]
    assert receipts[1] == receipts[6] == campaign.request("POST", NORD, "actions", json=roll).json()
    assert batch(campaign, NORD, actions[300:]).json()["receipts"] == receipts[300:]
    assert len(campaign.events("command_rolled")) == 494
    assert batch(campaign, NORD, [*actions, roll]).status_code == 413


def test_a_late_fact_keeps_its_hour_and_a_late_choice_is_refused(campaign):
    """AS-14, AS-4"""
    report = {**queued("report_combat", battlegroup=NORD, hour=1), "occurred_at": "1999-01-01T12:00:00+02:00"}
    campaign.start().bell()
    ((reported, spent),) = (each["events"] for each in batch(campaign, NORD, [report]).json()["receipts"])
    assert (spent["hour"], reported["input"]["occurred_at"], group(campaign)["fought_this_hour"]) == (
        1,
        "1999-01-01T10:00:00Z",
        False,
    )
    (late,) = batch(
        campaign, "nato-staff", [queued("allocate_fighters", hour=1, squadrons={"bodo": 15})]
    ).json()["receipts"]
    assert (late["status"], late["code"], campaign.view()["sides"]["nato"]["allocated"]) == (
        "refused",
        "wrong_hour",
        False,
    )


def test_a_hand_over_kills_the_old_code_and_tokens_and_keeps_authorship(campaign):
    order(campaign.start(), "roll_command")
    old = campaign.seats[NORD]["join_code"]
    campaign.act("umpire", "reissue_seat", seat=NORD, player="Sunday's commander")
    assert (
        campaign.get(NORD, "state").status_code,
        campaign.http.post("join", json={"code": old}).status_code,
    ) == (401, 404)
    campaign.seats[NORD] = campaign.http.post("join", json={"code": code_of(campaign, NORD)}).json()
    order(campaign, "roll_command")
    assert [(e["seat"], e["player"]) for e in campaign.events("command_rolled")] == [
        (NORD, None),
        (NORD, "Sunday's commander"),
    ]


def test_umpires_who_reissue_their_own_seat_keep_only_the_token_in_hand(campaign):
    lost = campaign.http.post("join", json={"code": campaign.seats["umpire"]["join_code"]}).json()
    campaign.act("umpire", "reissue_seat", seat="umpire")
    assert campaign.request("GET", "umpire", "state", headers=bearer(lost["token"])).status_code == 401
    listed = campaign.http.get("campaigns", headers=bearer(ORGANISER)).json()["campaigns"]
    assert {each["id"]: each["umpire_code"] for each in listed}[campaign.id] == code_of(campaign, "umpire")


def test_an_umpire_with_a_side_hands_out_no_seat_that_sees_more(campaign):
    campaign.act("umpire", "add_seat", name="ours", role="umpire", side="nato")
    campaign.seats["ours"] = campaign.http.post("join", json={"code": code_of(campaign, "ours")}).json()
    for seat, status in (("pact-staff", 403), ("umpire", 403), ("nato-staff", 201)):
        assert campaign.send("ours", "reissue_seat", seat=seat).status_code == status
        assert campaign.get("ours", f"seats/{seat}/qr").is_success == (status == 201)
    for role, side, status in (
        ("umpire", None, 403),
        ("spectator", "pact", 403),
        ("staff", None, 422),
        ("staff", "nato", 201),
    ):
        assert campaign.send("ours", "add_seat", name="new", role=role, side=side).status_code == status


@pytest.fixture
def fresh_throttles(monkeypatch):
    for name, burst in (("MISTYPES", 20), ("GUESSES", 40), ("SEATS", 10)):
        monkeypatch.setattr(throttles, name, throttles.Throttle(name, burst, per_second=0.01))


def test_wrong_codes_are_slowed_and_right_ones_still_work_until_there_is_a_flood(campaign, fresh_throttles):
    def join(code):
        return campaign.http.post("join", json={"code": code})

    right = campaign.seats[NORD]["join_code"]
    assert [join("wrong").status_code for _ in range(30)] == [404] * 20 + [429] * 10
    assert {join(right).status_code for _ in range(50)} == {200}
    assert all(int(join("wrong").headers["Retry-After"]) > 0 for _ in range(10))
    assert join(right).status_code == 429


def test_one_seat_going_too_fast_does_not_slow_another(campaign, fresh_throttles):
    response = batch(campaign, NORD, [queued("roll_command", battlegroup=NORD) for _ in range(10)])
    assert (response.status_code, response.json()["code"], response.headers["Retry-After"]) == (
        429,
        "too_fast",
        "100",
    )
    assert campaign.state("hall")["seq"] == 1


@pytest.mark.parametrize("route", ["state", "events"])
def test_an_etag_holds_until_the_log_grows_and_only_for_its_seat(campaign, route):
    campaign.http.headers["Accept-Encoding"] = "gzip"
    first = campaign.start().get(NORD, route)
    known = {"If-None-Match": first.headers["ETag"]}
    again = campaign.request("GET", NORD, route, headers=known)
    assert (first.headers["Content-Encoding"], again.status_code, again.headers["Server-Time"][-1]) == (
        "gzip",
        304,
        "Z",
    )
    assert campaign.request("GET", "hall", route, headers=known).status_code == 200
    allocate(campaign, "pact", bodo=1)
    assert campaign.request("GET", NORD, route, headers=known).status_code == 200


def test_a_cursor_from_another_history_has_diverged(campaign):
    ours, other = campaign.state(), Campaign(campaign.http).start().state()
    assert campaign.read("hall", "events", after=1, hash=ours["hash"]) == {"events": [], "next": None}
    for after in (1, 2):
        response = campaign.get("hall", "events", after=after, hash=other["hash"])
        assert (response.status_code, response.json()["code"]) == (409, "history_diverged")


def test_other_origins_are_let_in_only_by_setting(http, live):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for client, origin, allowed in (
        (live.http, "https://app.example", True),
        (live.http, "https://other.example", False),
        (http, "https://app.example", False),
    ):
        headers = client.options("join", headers={"Origin": origin, **asking}).headers
        assert ("Access-Control-Allow-Origin" in headers, "Access-Control-Allow-Credentials" in headers) == (
            allowed,
            False,
        )


def test_any_action_can_carry_the_hour_of_its_tap(campaign):
    campaign.start().bell()
    taps = (
        queued("fly_scheduled_strike", side="nato", strike="dawn"),
        queued("report_losses", battlegroup=NORD, vehicles=1),
    )
    choice, fact = batch(campaign, "umpire", [{**tap, "hour": 1} for tap in taps]).json()["receipts"]
    assert (choice["code"], fact["events"][0]["hour"]) == ("wrong_hour", 1)


def test_half_an_emoji_holds_up_only_its_own_action(campaign):
    actions = [queued("raise_dispute", action="setup", complaint=text) for text in ("\ud83d", "Whole")]
    response = campaign.request("POST", NORD, "actions/batch", content=json.dumps({"actions": actions}))
    assert [each["code"] for each in response.json()["receipts"]] == ["malformed", None]


def test_a_pasted_code_may_have_any_spacing(campaign):
    code = "\t".join(campaign.seats[NORD]["join_code"].lower()) + "\r\n"
    assert campaign.http.post("join", json={"code": code}).json()["seat"] == NORD


@pytest.mark.parametrize(("between", "outcome"), [((50, 55), 1), ((65, 70), 2), ((55, 65), "unclear_hour")])
def test_a_tap_is_placed_by_the_bell_as_it_rang_and_asked_about_only_if_that_is_unclear(
    http, wall_clock, between, outcome
):
    campaign = Campaign(http).start()
    wall_clock.wait(60)
    campaign.bell()
    wall_clock.wait(60)
    tap = queued("report_combat", battlegroup=NORD) | {
        "hour": 1,
        "tapped_between": [*map(wall_clock.after, between)],
    }
    (receipt,) = batch(campaign, NORD, [tap]).json()["receipts"]
    assert (receipt["code"] or receipt["events"][0]["hour"]) == outcome


def test_a_total_is_logged_as_a_total_and_taken_only_where_the_rule_adds_the_dice(campaign):
    taps = [
        queued("roll_command", battlegroup=NORD) | {"total": 13},
        queued("shell_base", battlegroup=NORD, attacks=2) | {"total": 7},
        queued("lose_base", battlegroup=NORD) | {"total": 7},
        queued("roll_command", battlegroup=NORD) | {"total": 12},
    ]
    *refused, accepted = batch(campaign.start(), NORD, taps).json()["receipts"]
    assert [(each["code"], each["faults"][0]["field"]) for each in refused] == [("wrong_dice", "total")] * 3
    (event,) = accepted["events"]
    assert (event["data"]["result"], event["dice"][0]["total_only"]) == ("blunder", True)


def test_only_a_client_that_says_which_costs_it_has_shown_is_refused_for_one(campaign):
    order(campaign.start(), "report_losses", vehicles=2)
    campaign.act("umpire", "end_day")
    taps = [queued("start_day") | {"accepts": []}, queued("start_day")]
    assert [each["code"] for each in batch(campaign, "umpire", taps).json()["receipts"]] == ["has_cost", None]
