"""What the umpire has typed in from paper is not counted again when a phone's queue arrives."""

from uuid import uuid4

import pytest

from tests.support.arctic import NORD, TROMSO, group, order
from tests.support.restores import Phones


@pytest.fixture
def phones(http, wall_clock):
    return Phones(http).start()


def enter(campaign, vehicles=2, seat=NORD):
    return campaign.act("umpire", "report_losses", battlegroup=seat, vehicles=vehicles, on_behalf_of=seat)


def code_of(campaign, seat=NORD, vehicles=2, **more):
    tap = {"id": str(uuid4()), "type": "report_losses", "data": {"battlegroup": NORD, "vehicles": vehicles}}
    sent = campaign.request("POST", seat, "actions/batch", json={"actions": [tap | more]})
    return sent.json()["receipts"][0]["code"]


def tapped(time):
    return {"tapped_between": [time.now.isoformat()] * 2}


def test_a_queued_tap_is_asked_about_and_counts_only_if_it_is_another(phones, wall_clock):
    wall_clock.wait(1)
    before = tapped(wall_clock)
    wall_clock.wait(3)
    enter(phones)
    assert code_of(phones, vehicles=1, **before) == "already_entered"
    after = tapped(wall_clock)
    wall_clock.wait(600)
    assert code_of(phones, **after) == "already_entered"
    assert group(phones)["losses"]["vehicles"] == 2
    assert code_of(phones, **before, if_entered="count") is None
    assert group(phones)["losses"]["vehicles"] == 4


def test_a_tap_that_was_not_queued_or_is_about_something_else_just_counts(phones, wall_clock):
    enter(phones, seat=TROMSO)
    phones.act("umpire", "take_back", action=enter(phones)["id"])
    assert code_of(phones, if_entered="ask") is None
    enter(phones)
    wall_clock.wait(1)
    assert code_of(phones, **tapped(wall_clock)) is None
    order(phones, "report_losses", vehicles=2)
    phones.bell()
    wall_clock.wait(1)
    queued = tapped(wall_clock)
    wall_clock.wait(600)
    assert (code_of(phones, **queued), code_of(phones, hour=1)) == (None, "already_entered")


def test_a_batch_that_gives_no_times_is_asked_only_about_the_very_same_numbers(phones):
    enter(phones)
    assert (code_of(phones, vehicles=1), code_of(phones)) == (None, "already_entered")


def test_the_umpire_can_be_asked_too_about_what_a_phone_has_sent(phones):
    typed = {"seat": "umpire", "on_behalf_of": NORD, "if_entered": "ask"}
    assert [code_of(phones, **typed) for _ in range(2)] == [None, None]
    order(phones, "report_losses", vehicles=1)
    assert code_of(phones, **typed) == "already_entered"


def test_no_answers_only_for_what_the_question_told_of(phones, wall_clock):
    typed = {"seat": "umpire", "on_behalf_of": NORD, "if_entered": "count"}
    order(phones, "report_losses", vehicles=1)
    asked_at = phones.state()["seq"]
    wall_clock.wait(1)
    again = order(phones, "report_losses", vehicles=2)["checkpoint"]["seq"]
    wall_clock.wait(1)
    order(phones, "roll_command")
    assert [code_of(phones, **typed, asked_at=seq) for seq in (asked_at, again)] == ["already_entered", None]


@pytest.mark.parametrize(
    ("lost", "code"),
    [
        ({"units": {"NM135": 1}}, None),
        ({"units": {"NM135": 1, "Leopard 1": 2}}, "already_entered"),
        ({"units": {"NM135": 1}, "vehicles": 1}, "already_entered"),
        ({"vehicles": 1}, "already_entered"),
    ],
)
def test_the_loss_of_another_named_unit_is_another_thing(phones, lost, code):
    order(phones, "report_losses", units={"Leopard 1": 1})
    assert (
        code_of(phones, "umpire", on_behalf_of=NORD, if_entered="ask", data={"battlegroup": NORD, **lost})
        == code
    )


def test_nor_is_it_recovered_from_a_receipt_that_comes_late(phones, wall_clock):
    order(phones.back_up(), "report_losses", vehicles=2)
    wall_clock.wait(600)
    enter(phones.restore())
    phones.hand_in(NORD).recover()
    (standing,) = phones.post_lost(NORD, phones.kept[NORD]).json()["actions"]
    assert (standing["code"], group(phones)["losses"]["vehicles"]) == ("already_entered", 2)


@pytest.mark.parametrize("first", ["phone", "paper"])
def test_a_tap_made_while_the_server_was_dead_may_be_of_a_later_hour_on_paper(phones, wall_clock, first):
    phones.back_up()
    wall_clock.wait(4000)
    queued = tapped(wall_clock) | {"occurred_at": wall_clock.now.isoformat()}
    wall_clock.wait(600)
    phones.restore().recover()
    if first == "phone":
        assert code_of(phones, **queued) is None
    phones.act("umpire", "resume_clock", played_on=True)
    typed = code_of(phones, "umpire", on_behalf_of=NORD, hour=2, if_entered="ask")
    assert (typed if first == "phone" else code_of(phones, **queued)) == "already_entered"
    assert (phones.hour, group(phones)["losses"]["vehicles"]) == (2, 2)
