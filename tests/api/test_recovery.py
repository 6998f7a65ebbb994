"""What a restore lost comes back from the phones: all of it, as it was, and once."""

import io
import json
from copy import deepcopy
from datetime import timedelta
from random import Random
from uuid import UUID, uuid4

import pytest

from campaigns import submitting
from rules.engine.log.verification import Verifier
from rules.registry import installed
from tests.support import playing_umpires
from tests.support.arctic import NORD, RIFLES, TROMSO, allocate, contest, group, order
from tests.support.random_play import busy_seats, random_move
from tests.support.remote import bearer
from tests.support.restores import STAMP, Phones, lost, timer_rings, verified

OF_THE_RECOVERY = ("campaign_restored", "recovery_began", "recovery_ended", "clock_held", "clock_resumed")


@pytest.fixture
def phones(http, wall_clock):
    return Phones(http, seats=playing_umpires()).start().back_up()


def story(campaign):
    """Each sentence with its dice and cards, as corrected."""
    events = campaign.read("umpire", "events", history="corrected")["events"]
    told = (each for each in events if each["type"] not in OF_THE_RECOVERY)
    return [(each["seat"], each["text"], each["dice"], each["draws"]) for each in told]


def test_two_hours_come_back_in_order_with_their_bells_dice_and_cards(phones, wall_clock):
    for _ in range(2):
        wall_clock.wait(60)
        contest(phones, "bodo", 1, 3)
        order(phones, "report_combat", hour=phones.hour)
        order(phones, "roll_command", RIFLES)
        order(phones, "roll_command")
        timer_rings(phones, wall_clock)
    before, told, clock = phones.view(), story(phones), phones.state()["clock"]
    wall_clock.wait(240)
    phones.restore().hand_in()
    assert [each["seat"] for each in lost(phones)["actions"]] == [
        *("nato-staff", "pact-staff", NORD, RIFLES, NORD) * 2
    ]
    assert {each["outcome"]["result"] for each in lost(phones, preview=True)["actions"]} == {"same"}
    assert (phones.state()["seq"], phones.hour) == (len(phones.events()), 1)  # The preview left nothing.
    phones.recover()
    assert (phones.view(), story(phones), phones.state()["clock"]) == (before, told, clock)
    assert (lost(phones)["actions"], lost(phones)["missing"]) == ([], [])
    types = [each["type"] for each in phones.events()]
    assert [types.count(each) for each in OF_THE_RECOVERY[:3]] == [1, 1, 1]
    assert verified(phones).restores == 1


@pytest.mark.slow
@pytest.mark.parametrize("ruleset", installed())
def test_random_play_comes_back_in_any_ruleset(http, wall_clock, ruleset):
    phones, random = Phones(http, ruleset), Random(1)
    seats = busy_seats(phones.seats)
    for move in range(120):
        if move == 20:
            phones.back_up()
        wall_clock.wait(random.randrange(200))
        submitting.ring(UUID(phones.id), phones.hour)
        avoid = ("end_campaign", "reissue_seat", "remove_seat")
        phones.send(*random_move(phones, random, seats, avoid, at_desk=move % 5 == 0))
    before = {seat: [phones.state(seat)[part] for part in ("game", "desk", "clock")] for seat in seats}
    told = story(phones)
    phones.restore().hand_in().recover()
    assert story(phones) == told
    assert {
        seat: [phones.state(seat)[part] for part in ("game", "desk", "clock")] for seat in seats
    } == before
    verified(phones)


def test_an_action_comes_back_once_and_its_phone_gets_the_new_receipt(phones):
    order(phones, "report_losses", vehicles=2)
    (kept,) = phones.restore().kept[NORD]
    for _ in range(2):
        assert [each["status"] for each in phones.post_lost(NORD, [kept, kept]).json()["actions"]] == [
            "waiting"
        ] * 2
    assert len(lost(phones)["actions"]) == 1
    phones.recover()
    (standing,) = phones.post_lost(NORD, [kept]).json()["actions"]
    phones.recover()
    assert (standing["status"], group(phones)["losses"]["vehicles"]) == ("accepted", 2)
    assert phones.request("POST", NORD, "actions", json=kept["action"]).json() == standing["receipt"]


def test_one_that_its_client_has_sent_again_is_not_recovered_too(phones):
    order(phones, "report_losses", vehicles=2)
    phones.restore().hand_in().request("POST", NORD, "actions", json=phones.kept[NORD][0]["action"])
    assert lost(phones)["actions"] == []
    phones.recover()
    assert group(phones)["losses"]["vehicles"] == 2


def test_only_what_the_server_acknowledged_is_taken(phones, http):
    order(phones, "roll_command")
    order(phones, "report_losses", vehicles=2)
    refused = {"id": str(uuid4()), "type": "deliver_lori", "data": {"battlegroup": NORD}}
    (refusal,) = phones.request("POST", NORD, "actions/batch", json={"actions": [refused]}).json()["receipts"]
    other = Phones(http).start()
    order(other, "report_losses", vehicles=2)
    roll, losses = phones.restore().kept[NORD]

    def altered(kept, *path, to):
        node = kept = deepcopy(kept)
        for step in path[:-1]:
            node = node[step]
        node[path[-1]] = to
        return kept

    false = [
        altered(losses, "action", "data", "vehicles", to=9),
        altered(losses, "action", "id", to=str(uuid4())),
        altered(losses, "receipt", "checkpoint", "seq", to=1),
        altered(losses, "receipt", "proof", to="ab" * 200),
        altered(losses, "receipt", "proof", to=phones.last_stamps[NORD].partition(".")[2]),
        altered(losses, "receipt", "proof", to=None),
        altered(losses, "receipt", to=roll["receipt"]),
        altered(losses, "receipt", to="accepted"),
        altered(roll, "action", "dice", to=[1, 1]),
        altered(roll, "receipt", "events", 0, "dice", 0, "faces", to=[7, 7]),
        {"action": refused, "receipt": {**refusal, "status": "accepted"}},
        other.kept[NORD][0],
    ]
    answers = (
        phones.post_lost(NORD, false).json()["actions"] + phones.post_lost(TROMSO, [roll]).json()["actions"]
    )
    assert [(each["status"], each["code"]) for each in answers] == [("refused", "bad_proof")] * 13
    assert [each["code"] for each in phones.post_lost(NORD, [7, {}]).json()["actions"]] == ["malformed"] * 2
    assert lost(phones)["actions"] == []
    as_javascript_writes = json.loads(json.dumps(losses, sort_keys=True), parse_int=float)["receipt"]
    sound = [
        {**losses, "receipt": as_javascript_writes},
        {**roll, "receipt": {"proof": roll["receipt"]["proof"]}},
    ]
    assert [each["status"] for each in phones.post_lost(NORD, sound).json()["actions"]] == ["waiting"] * 2


def test_the_umpire_sees_whose_action_is_missing_and_it_can_follow_later(phones):
    order(phones, "report_losses", TROMSO, vehicles=1)
    order(phones, "report_losses", vehicles=2)
    phones.restore().hand_in(NORD)
    seen = lost(phones)
    assert [each["seat"] for each in seen["missing"]] == [TROMSO]
    assert (TROMSO in seen["unheard"], NORD in seen["unheard"]) == (True, False)
    phones.recover()
    phones.bell()
    clock = phones.state()["clock"]
    phones.hand_in(TROMSO).recover()
    reports = [each for each in phones.events() if each["input"] and each["input"]["type"] == "report_losses"]
    assert [(each["seat"], each["hour"]) for each in reports] == [
        (NORD, 1),
        (TROMSO, 1),
    ]
    assert (lost(phones)["missing"], phones.state()["clock"]) == ([], clock)


def test_dice_stay_the_same_though_another_roll_has_taken_their_turn(phones):
    (first,) = order(phones, "shell_base", attacks=8)["events"][0]["dice"]
    order(phones.restore(), "shell_base", attacks=1)
    phones.kept[NORD].pop()
    phones.hand_in().recover()
    (again,) = [event for event in phones.events() if event["dice"]][-1]["dice"]
    assert (again["faces"], again["entered"]) == (first["faces"], True)
    verified(phones)


def test_what_the_rules_now_refuse_is_shown_and_told_to_its_seat(phones):
    order(phones, "lose_co")
    order(phones.restore(), "lose_co")
    phones.kept[NORD].pop()
    assert lost(phones.hand_in(), preview=True)["actions"][0]["outcome"]["result"] == "refused"
    phones.recover()
    (standing,) = phones.post_lost(NORD, phones.kept[NORD]).json()["actions"]
    assert (standing["status"], bool(standing["receipt"]["faults"])) == ("refused", True)


def test_a_ruling_and_a_dispute_still_name_the_right_actions(phones, wall_clock):
    order(phones, "report_combat", hour=1)
    timer_rings(phones, wall_clock)
    tick = phones.events("logistics_resolved")[0]["action"]
    dispute = phones.act(NORD, "raise_dispute", action=tick, complaint="We did not fight")["id"]
    ruling = {"reason": "So", "dispute": dispute, "void": [phones.kept[NORD][0]["action"]["id"]]}
    digest = phones.request("POST", "umpire", "rulings/preview", json=ruling).json()["digest"]
    phones.act("umpire", "issue_ruling", ruling, preview=digest)
    phones.act(TROMSO, "take_back", action=order(phones, "lose_co", TROMSO)["id"])
    before, told = phones.view(), story(phones)
    wall_clock.wait(600)
    phones.restore().hand_in().recover()
    assert (phones.view(), story(phones)) == (before, told)
    assert (
        phones.events("dispute_raised")[0]["data"]["action"]
        == phones.events("logistics_resolved")[0]["action"]
    )


def test_the_umpires_own_bells_come_back_though_their_receipts_died_with_the_laptop(http, wall_clock):
    phones = Phones(http).back_up().start()
    for _ in range(2):
        order(phones, "report_combat", hour=phones.hour)
        wall_clock.wait(500)
        phones.bell()
    before = [phones.state(NORD)[part] for part in ("game", "clock")]
    phones.restore().hand_in(NORD).recover()
    assert [phones.state(NORD)[part] for part in ("game", "clock")] == before
    assert lost(phones)["missing"] == []


def test_a_phone_that_joined_after_the_backup_gets_its_seat_back(phones, http):
    def join(seat):
        cards = {each["name"]: each["join_code"] for each in phones.read("umpire", "seats")["seats"]}
        phones.seats[seat] = http.post("join", json={"code": cards[seat]}).json()

    stolen = bearer(phones.seats[TROMSO]["token"])
    phones.act("umpire", "add_seat", name="deputy", role="staff", side="nato")
    phones.act("umpire", "reissue_seat", seat=TROMSO)
    for seat in (NORD, TROMSO, "deputy"):
        join(seat)
        phones.act(seat, "send_message", to=["umpires"], text=f"Here is {seat}")
    phones.restore()
    assert [phones.get(seat, "state").status_code for seat in (NORD, TROMSO, "deputy")] == [200, 401, 401]
    phones.hand_in().recover()
    assert [each["from"] for each in phones.read("umpire", "messages")["messages"]] == [
        NORD,
        TROMSO,
        "deputy",
    ]
    assert [phones.get(seat, "state").status_code for seat in (NORD, TROMSO, "deputy")] == [200] * 3
    assert phones.request("POST", TROMSO, "lost", stolen, json={"actions": []}).status_code == 401
    forged = phones.seats[NORD]["token"][:-2] + "zz"
    assert phones.request("GET", NORD, "state", bearer(forged)).status_code == 401


def test_new_taps_and_the_bell_wait_for_the_recovery(phones, wall_clock):
    allocate(phones, "nato", bodo=2)
    stamp = {STAMP: phones.restore().last_stamps["nato-staff"]}
    tap = {"actions": [{"id": str(uuid4()), "type": "lose_co", "data": {"battlegroup": NORD}}]}
    assert phones.request("POST", NORD, "actions/batch", stamp, json=tap).json()["code"] == "history_diverged"
    stamp = {STAMP: phones.hand_in().post_lost(NORD, []).headers[STAMP]}
    assert phones.request("POST", NORD, "actions/batch", stamp, json=tap).json()["code"] == "recovery_waits"
    timer_rings(phones, wall_clock)
    assert (phones.hour, phones.state()["clock"]["status"]) == (1, "held")
    phones.recover()
    assert (phones.view()["sides"]["nato"]["allocated"], phones.state()["clock"]["status"]) == (True, "held")
    assert phones.request("POST", NORD, "actions/batch", stamp, json=tap).status_code == 200


def test_a_bell_that_ran_out_before_the_restore_is_held_and_a_later_one_rings(phones, wall_clock):
    timer_rings(phones.restore(), wall_clock)
    assert phones.hour == 2
    phones.back_up()
    wall_clock.wait(3601)
    submitting.ring(UUID(phones.restore().id), 2)
    assert (phones.hour, phones.state()["clock"]["status"]) == (2, "held")


def test_a_bell_that_was_late_when_the_laptop_died_is_held_too(phones, wall_clock):
    wall_clock.wait(3601)
    order(phones, "report_losses", vehicles=1)
    wall_clock.wait(60)
    phones.restore().hand_in(NORD).recover()
    assert (phones.hour, phones.state()["clock"]["status"]) == (1, "held")


def test_a_second_laptop_can_die_too(phones, wall_clock):
    order(phones, "roll_command")
    phones.restore().hand_in().recover()
    wall_clock.now -= timedelta(days=400)  # The spare's battery is flat.
    order(phones, "roll_command")
    before, rolled = phones.view(), [each["dice"] for each in phones.events() if each["dice"]]
    wall_clock.now += timedelta(days=400, minutes=1)
    phones.restore().hand_in().recover()
    assert (phones.view(), [each["dice"] for each in phones.events() if each["dice"]]) == (before, rolled)


def test_the_end_of_the_campaign_comes_back(phones):
    phones.act("umpire", "end_campaign", winner="nato", reason="Held on")
    phones.restore().hand_in().recover()
    assert phones.read(NORD, "results")["winner"] == "nato"
    assert Verifier(phones.get(NORD, "export").text.splitlines, io.BytesIO()).verify().ended


def test_no_seat_learns_a_secret_on_the_way(phones):
    allocate(phones, "nato", bodo=7)
    shown = phones.read("pact-staff", "events")["events"][-1]
    assert shown["sealed"]
    phones.restore().hand_in()
    for seat in ("pact-staff", "pact-umpire", "nato-umpire", "hall"):
        assert phones.get(seat, "lost").status_code == phones.send(seat, "recover_lost").status_code == 403
        assert (
            phones.page(seat, "recover").status_code
            == phones.page(seat, "recover/preview").status_code
            == 403
        )
    phones.recover()
    seen = [each.get("type") for each in phones.events(seat="pact-umpire")[2:]]
    assert seen == ["campaign_restored", "recovery_began", None, "recovery_ended"]


def test_the_recovery_does_not_stand_between_an_umpires_action_and_its_take_back(phones):
    award = phones.act("umpire", "award_points", side="nato", points=50, reason="A slip")["id"]
    phones.back_up().act("umpire", "take_back", action=award)
    before = phones.state()["desk"]
    (previewed,) = lost(phones.restore().hand_in(), preview=True)["actions"]
    phones.recover()
    assert (previewed["outcome"]["result"], phones.state()["desk"]) == ("same", before)
    verified(phones)
