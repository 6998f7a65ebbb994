"""The game's time starts at 10:17 UTC, which is 12:17 in the hall."""

import pytest

from rules.engine.desk import duties
from rules.malformed import Malformed
from tests.support.desk import desk, rule
from tests.support.memory import Game


def sittings(*times):
    return [
        {"from": f"2026-05-09T{start}:00+02:00", "until": f"2026-05-09T{end}:00+02:00"}
        for start, end in times
    ]


def until(game, time, asleep=False):
    """Lets time pass. Unless the laptop is asleep, the sweep looks whenever the campaign has said it must."""
    hours, minutes = map(int, time.split(":"))
    end = game.time.start.replace(hour=hours - 2, minute=minutes)
    while (
        due := min(
            filter(None, (duties.next_due(game.campaign), game.campaign.clock.next_bell_at)), default=None
        )
    ) and due <= end:
        game.time.now = end if asleep else max(due, game.time.now)
        game.timer()
    game.time.now = end
    clock = game.state()["clock"]
    return clock["status"], clock["hour"], clock["seconds_left"]


@pytest.fixture
def game():
    game = Game()
    game.act("umpire", "set_schedule", sittings=sittings(("16:00", "18:00"), ("13:00", "14:30")))
    return game


def test_sittings_start_and_pause_the_clock(game):
    assert until(game, "12:59") == ("not_started", 0, None)
    assert until(game, "13:00") == ("running", 1, None)
    assert until(game, "15:59") == ("paused", 2, 1800)
    assert until(game, "16:30") == ("running", 3, None)
    assert (until(game, "23:00"), desk(game)["sittings"]) == (("paused", 4, 1800), [])


def test_a_bell_at_the_very_end_of_a_sitting_rings_then():
    game = Game()
    game.act("umpire", "set_schedule", sittings=sittings(("13:00", "14:00")))
    assert until(game, "14:00") == ("paused", 2, 3600)


def test_the_umpire_overrides_until_the_next_beginning_or_end(game):
    until(game, "13:10")
    game.act("umpire", "pause_clock")
    game.act("umpire", "set_schedule", sittings=sittings(("13:00", "14:45"), ("16:00", "18:00")))
    assert until(game, "15:00") == ("paused", 1, 3000)
    game.act("umpire", "resume_clock")
    assert until(game, "16:10") == ("running", 2, None)


def test_a_sitting_that_passed_in_sleep_rings_no_bell(game):
    assert until(game, "15:00", asleep=True) == ("not_started", 0, None)
    assert until(game, "16:20", asleep=True) == ("running", 1, None)
    assert (game.state()["clock"]["next_bell_at"], game.events("bell_rang")) == ("2026-05-09T15:20:00Z", [])


def test_sleep_over_a_sittings_end_pauses_as_of_that_end(game):
    until(game, "14:20")
    assert until(game, "22:00", asleep=True) == ("paused", 2, 1800)


def test_sleep_over_a_bell_and_the_end_holds_the_clock_for_the_umpire(game):
    until(game, "13:30")
    assert (until(game, "16:30", asleep=True)[:2], game.events("bell_rang")) == (("held", 1), [])


def test_an_action_that_beats_the_sweep_comes_after_what_was_due(game):
    until(game, "14:20")
    game.time.wait(3600)
    game.act("umpire", "resume_clock")
    assert until(game, "15:21") == ("running", 2, None)
    assert game.state()["clock"]["next_bell_at"] == "2026-05-09T13:50:00Z"


def test_voiding_a_schedule_brings_back_the_one_before_and_leaves_the_clock_as_it_ran(game):
    game.act("umpire", "set_schedule", sittings=sittings(("13:00", "15:30")))
    longer = game.last_action
    until(game, "15:10")
    rule(game, void=[longer])
    assert (until(game, "15:59"), until(game, "16:00")[0]) == (("paused", 3, 3000), "running")


def test_a_sitting_does_not_end_the_night(game):
    until(game, "13:30")
    game.act("umpire", "end_day")
    assert until(game, "16:30")[0] == "overnight"


def test_a_sitting_that_is_under_way_starts_the_clock_at_once():
    game = Game()
    events = game.act("umpire", "set_schedule", sittings=sittings(("08:00", "09:00"), ("12:00", "13:00")))
    assert [event.type for event in events] == ["schedule_set", "sitting_began", "clock_started"]
    assert "Saturday 12:00 until 13:00" in events[0].text


def test_bad_sittings_are_refused_by_their_place(game):
    for times, told in (
        ([("13:00", "15:00"), ("14:59", "16:00")], "sittings.1.from: sitting 2 overlaps sitting 1."),
        ([("13:00", "13:00")], "sittings.0.until: it must end after it begins."),
    ):
        assert game.refusal("umpire", "set_schedule", sittings=sittings(*times)).detail == told
    with pytest.raises(Malformed, match=r"sittings.0.from: .*offset"):
        game.act(
            "umpire", "set_schedule", sittings=[{"from": "2026-05-09T13:00", "until": "2026-05-09T14:00Z"}]
        )
