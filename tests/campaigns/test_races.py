from functools import partial
from uuid import UUID, uuid4

import pytest

from campaigns import submitting, timer
from tests.support import at_once
from tests.support.arctic import NORD, allocate, fight, group, order


@pytest.fixture
def overdue(wall_clock, campaign):
    """Brigade Nord has fought in hour 1, whose bell is due."""
    order(campaign.start(), "report_combat", hour=1)
    wall_clock.wait(3600)
    return campaign


def timer_bell(campaign):
    return partial(submitting.ring, UUID(campaign.id), 1)


def assert_one_bell(campaign):
    assert [bell["data"]["hour"] for bell in campaign.events("bell_rang")] == [1]
    assert (campaign.hour, group(campaign)["loris"]) == (2, 2)


def test_five_deliveries_of_one_bell_ring_once(overdue):
    assert (UUID(overdue.id), 1) in timer.sweep()
    at_once(*[timer_bell(overdue)] * 5)
    assert_one_bell(overdue)
    assert UUID(overdue.id) not in dict(timer.sweep())


@pytest.mark.parametrize("attempt", range(5))
def test_ring_now_racing_the_timer_rings_once(overdue, attempt):
    _, by_hand = at_once(timer_bell(overdue), partial(overdue.send, "umpire", "ring_bell", hour=1))
    assert_one_bell(overdue)
    assert by_hand.status_code == (201 if overdue.events("bell_rang")[0]["seat"] else 422)


def test_a_bell_that_came_too_early_does_not_block_the_real_one(wall_clock, campaign):
    order(campaign.start(), "report_combat", hour=1)
    timer_bell(campaign)()
    wall_clock.wait(3600)
    timer_bell(campaign)()
    assert_one_bell(campaign)


def test_a_bell_and_its_ticks_commit_together(overdue, monkeypatch):
    before = overdue.events()
    with monkeypatch.context() as patch:
        patch.setattr("rules.arctic_strike.air_superiority.end_air_hour", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            timer_bell(overdue)()
    assert overdue.events() == before
    timer_bell(overdue)()
    assert_one_bell(overdue)


@pytest.mark.parametrize("attempt", range(5))
def test_an_allocation_racing_the_bell_counts_for_its_own_hour_or_is_refused(overdue, attempt):
    allocate(overdue, "pact", bodo=1)
    late = partial(overdue.send, "nato-staff", "allocate_fighters", hour=1, squadrons={"bodo": 15})
    _, response = at_once(timer_bell(overdue), late)
    revealed = [event["data"]["hour"] for event in overdue.events("allocations_revealed")]
    assert (response.status_code, revealed) in [(201, [1]), (422, [])]
    assert (overdue.view()["hour_to_allocate"], overdue.view()["sides"]["nato"]["allocated"]) == (2, False)


def test_both_sides_acting_at_once_both_succeed(campaign):
    campaign.start()
    staffs = ("nato-staff", "pact-staff")
    at_once(
        *(partial(campaign.act, staff, "allocate_fighters", hour=1, squadrons={"e6": 15}) for staff in staffs)
    )
    assert len(campaign.events("allocations_revealed")) == 1


def test_the_same_action_six_times_at_once_is_applied_once(campaign):
    fight(campaign.start(), hours=3)
    responses = at_once(
        *[partial(campaign.send, NORD, "deliver_lori", battlegroup=NORD, id=str(uuid4()))] * 6
    )
    assert {(response.status_code, response.content) for response in responses} == {
        (201, responses[0].content)
    }
    assert group(campaign)["loris"] == 1
