"""Sittings, pauses and couriers go as if the laptop had only slept, whatever a restore lost of them."""

from datetime import datetime, timedelta
from random import Random

import pytest

from campaigns import submitting, timer
from rules.engine.log.findings import Unsound
from rules.registry import installed
from rules.testing.random_play import random_ruling
from tests.support.arctic import NORD, group, order
from tests.support.random_play import random_move
from tests.support.restores import Phones, lost, timer_rings, verified


@pytest.fixture
def phones(http, wall_clock):
    return Phones(http).start().back_up()


def sweep():
    for due in timer.sweep():
        submitting.ring(*due)


def schedule(phones, now, *minutes):
    times = [[(now + timedelta(minutes=each)).isoformat() for each in span] for span in minutes]
    phones.act("umpire", "set_schedule", sittings=[{"from": start, "until": end} for start, end in times])
    return phones


@pytest.mark.parametrize("bells", [0, 1])
def test_a_sitting_that_ended_while_the_laptop_was_dead_leaves_the_clock_paused(phones, wall_clock, bells):
    schedule(phones, wall_clock.now, (0, 60 * bells + 40)).back_up()
    if bells:
        timer_rings(phones, wall_clock)
    wall_clock.wait(30 * 60)
    order(phones, "report_losses", vehicles=2)
    wall_clock.wait(15 * 60)
    phones.restore()
    sweep()
    phones.hand_in().recover()
    clock = phones.state()["clock"]
    assert (clock["hour"], clock["status"], clock["seconds_left"]) == (1 + bells, "paused", 20 * 60)
    assert group(phones)["losses"]["vehicles"] == 2
    verified(phones)


def test_a_clock_that_the_umpire_ran_on_after_the_sitting_comes_back_running(phones, wall_clock):
    schedule(phones, wall_clock.now, (0, 10)).back_up()
    wall_clock.wait(15 * 60)
    phones.act("umpire", "resume_clock")
    order(phones, "report_losses", vehicles=2)
    before = phones.state()["clock"]
    wall_clock.wait(5 * 60)
    phones.restore()
    sweep()
    phones.hand_in().recover()
    assert phones.state()["clock"] == before


@pytest.mark.parametrize(
    ("backed_up", "tapped", "next_at"), [(0, 30, 600), (0, 45, 50), (0, 50, 600), (45, 50, 600)]
)
def test_the_next_sitting_has_what_was_left_of_the_hour(phones, wall_clock, backed_up, tapped, next_at):
    schedule(phones, began := wall_clock.now, (0, 40), (next_at, 900))
    wall_clock.wait(60 * backed_up)
    sweep()
    phones.back_up()
    wall_clock.wait(60 * (tapped - backed_up))
    order(phones, "report_losses", vehicles=2)
    wall_clock.now = began + timedelta(minutes=next_at + 5)
    phones.restore().hand_in().recover()
    bell = datetime.fromisoformat(phones.state()["clock"]["next_bell_at"])
    assert bell == wall_clock.now + timedelta(minutes=20)
    verified(phones)


def test_a_pause_that_died_with_the_laptop_comes_back_with_its_time_left(phones, wall_clock):
    wall_clock.wait(25 * 60)
    phones.act("umpire", "pause_clock")
    wall_clock.wait(50 * 60)
    order(phones, "report_losses", vehicles=2)
    phones.restore().hand_in(NORD).recover()
    clock = phones.state()["clock"]
    assert (clock["status"], clock["seconds_left"]) == ("paused", 35 * 60)
    verified(phones)


def test_a_dispute_finds_its_tick_though_a_lost_break_has_left_fewer_entries(phones, wall_clock):
    schedule(phones, wall_clock.now, (0, 20), (30, 300)).back_up()
    order(phones, "report_combat", hour=1)
    for minutes in (20, 10):
        wall_clock.wait(60 * minutes)
        sweep()
    timer_rings(phones, wall_clock)
    phones.act(NORD, "raise_dispute", action=phones.events("logistics_resolved")[0]["action"], complaint="No")
    outcomes = [each["outcome"] for each in lost(phones.restore().hand_in(), preview=True)["actions"]]
    assert [each["result"] for each in outcomes] == ["same"] * 2


@pytest.mark.parametrize(("until", "clock"), [(300, ("running", None)), (25, ("paused", 35 * 60))])
def test_a_lost_change_of_schedule_is_what_counts(phones, wall_clock, until, clock):
    schedule(phones, began := wall_clock.now, (0, 20)).back_up()
    schedule(phones, began, (0, until))
    wall_clock.wait(30 * 60)
    phones.restore()
    sweep()
    phones.hand_in().recover()
    assert (phones.state()["clock"]["status"], phones.state()["clock"]["seconds_left"]) == clock
    verified(phones)


def test_a_first_sitting_that_was_put_off_does_not_start_the_game(http, wall_clock):
    phones = schedule(Phones(http), began := wall_clock.now, (10, 100)).back_up()
    schedule(phones, began, (60, 100))
    wall_clock.wait(15 * 60)
    phones.restore()
    sweep()
    phones.hand_in().recover()
    assert phones.state()["clock"]["status"] == "not_started"


def test_a_second_restore_before_the_recovery_changes_nothing(phones, wall_clock):
    schedule(phones, wall_clock.now, (0, 20)).back_up()
    order(phones, "report_losses", vehicles=2)
    wall_clock.wait(25 * 60)
    order(phones.restore().hand_in(), "report_losses", vehicles=1)
    sweep()
    phones.back_up().restore().recover()
    clock = phones.state()["clock"]
    assert (clock["status"], clock["seconds_left"]) == ("paused", 40 * 60)
    assert group(phones)["losses"]["vehicles"] == 3
    verified(phones)


@pytest.mark.parametrize("stopped", [True, False])
def test_a_courier_waits_for_the_recovery_which_may_stop_it(phones, wall_clock, stopped):
    letter = phones.act("nato-staff", "send_message", to=["pact-staff"], text="Terms", after_seconds=300)[
        "id"
    ]
    phones.back_up()
    if stopped:
        phones.act("umpire", "route_message", message=letter, lost=True)
    wall_clock.wait(600)
    order(phones.restore(), "roll_command")
    sweep()
    assert phones.read("pact-staff", "messages")["messages"] == []
    phones.hand_in().recover()
    assert len(phones.read("pact-staff", "messages")["messages"]) == (not stopped)
    verified(phones)


def test_no_bell_rings_past_a_sitting_that_waits_until_the_umpire_does_anything(phones, wall_clock):
    schedule(phones, wall_clock.now, (0, 50), (55, 300)).back_up().restore()
    sweep()
    order(phones, "roll_command")
    wall_clock.wait(60 * 60)
    sweep()
    assert (phones.hour, phones.state()["clock"]["status"], phones.events("sitting_ended")) == (1, "held", [])
    phones.act("umpire", "award_points", side="nato", points=1, reason="So")
    assert len(phones.events("sitting_ended")) == 1
    verified(phones)


@pytest.mark.parametrize(("restored_at", "courier"), [(50, 5000), (30, 40 * 60)])
def test_a_bell_is_held_before_the_phones_are_back_or_ahead_of_a_courier(
    phones, wall_clock, restored_at, courier
):
    phones.act("nato-staff", "send_message", to=["pact-staff"], text="Terms", after_seconds=courier)
    phones.back_up().act("umpire", "pause_clock")
    wall_clock.wait(60 * restored_at)
    phones.restore()
    wall_clock.wait(60 * (60 - restored_at))
    sweep()
    assert (phones.hour, phones.state()["clock"]["status"]) == (1, "held")
    phones.hand_in().recover()
    assert (phones.state()["clock"]["status"], phones.state()["clock"]["seconds_left"]) == ("paused", 3600)


def test_a_night_that_died_with_the_laptop_leaves_the_clock_paused(phones, wall_clock):
    wall_clock.wait(600)
    phones.act("umpire", "end_day")
    order(phones, "report_losses", vehicles=2)
    phones.restore().hand_in(NORD).recover()
    assert (phones.state()["clock"]["status"], phones.state()["clock"]["seconds_left"]) == ("paused", 3000)


def test_the_play_of_a_day_whose_start_died_with_the_laptop_waits_for_it(phones, wall_clock):
    phones.act("umpire", "end_day")
    phones.back_up().act("umpire", "start_day")
    order(phones, "report_combat", hour=2)
    timer_rings(phones, wall_clock)
    before = phones.state(NORD)["game"]
    (previewed,) = lost(phones.restore().hand_in(NORD), preview=True)["actions"]
    phones.recover()
    assert (previewed["outcome"]["result"], len(lost(phones)["actions"]), phones.hour) == ("later_day", 1, 1)
    phones.act("umpire", "start_day")
    phones.recover()
    assert (phones.state(NORD)["game"], lost(phones)["actions"]) == (before, [])
    verified(phones)


@pytest.mark.parametrize("word", [("recover_lost", {}), ("issue_ruling", {"reason": "Play on"})])
def test_after_the_wait_a_server_that_holds_a_courier_back_is_caught(phones, wall_clock, monkeypatch, word):
    phones.act("nato-staff", "send_message", to=["pact-staff"], text="Terms", after_seconds=300)
    phones.back_up().restore().act("umpire", *word)
    wall_clock.wait(600)
    with monkeypatch.context() as patch:
        patch.setattr("rules.engine.desk.messages.due", lambda *_: ())
        order(phones, "roll_command")
        order(phones, "roll_command")
    with pytest.raises(Unsound, match="what had become due is left out"):
        verified(phones)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "ruleset"), list(enumerate(installed())))
def test_random_play_among_breaks_couriers_and_rulings_survives_two_deaths(http, wall_clock, seed, ruleset):
    phones, random = Phones(http, ruleset), Random(seed)
    seats = [name for name, seat in phones.seats.items() if seat["role"] in ("umpire", "staff")]
    schedule(phones, wall_clock.now, *((start, start + 35) for start in range(0, 400, 45)))
    for move in range(60):
        if move % 30 == 10:
            phones.back_up()
        wall_clock.wait(random.choice([1, 20, 200, 400]))
        sweep()
        if move % 6 == 0:
            phones.send("umpire", random.choice(["pause_clock", "resume_clock"]), {})
        elif move % 7 == 0:
            phones.send("umpire", "issue_ruling", random_ruling(random, phones.events()))
        elif move % 5 == 0:
            phones.act(random.choice(seats), "send_message", to=["everyone"], text="So", after_seconds=500)
        else:
            phones.send(*random_move(phones, random, seats, ("end_campaign", "reissue_seat")))
        if move % 30 == 29:
            before = [phones.state()[part] for part in ("game", "desk", "clock")]
            phones.restore()
            sweep()
            phones.hand_in().recover()
            assert [phones.state()[part] for part in ("game", "desk", "clock")] == before
    verified(phones)
