import pytest

from rules.refusals import Refused
from tests.support.memory import Game


def clock(game):
    now = game.state()["clock"]
    return now["status"], now["hour"], now["next_bell_at"] or now["seconds_left"]


def test_hours_run_from_the_start_and_do_not_drift(game):
    for hour in (1, 2, 3):
        game.time.wait(3600 + 7)
        game.timer()
        assert clock(game) == ("running", hour + 1, game.time.after(3600 * (hour + 1)))


def test_the_bell_is_followed_by_its_ticks_as_actions_of_their_own(game):
    events = game.bell()
    assert [event.input.type for event in events if event.input] == [
        "ring_bell",
        "logistics_tick",
        "air_superiority_tick",
    ]


@pytest.mark.parametrize(("wait", "hour"), [(3599, 1), (3600, 2)])
def test_the_timer_rings_only_the_hour_that_is_due(game, wait, hour):
    game.time.wait(wait)
    with pytest.raises(Refused, match="not due"):
        game.timer(hour)


def test_a_pause_keeps_the_time_left_and_an_extension_adds_to_it(game):
    game.time.wait(600)
    game.act("umpire", "pause_clock")
    game.time.wait(5000)
    game.act("umpire", "extend_hour", seconds=60)
    assert clock(game) == ("paused", 1, 3060)
    game.act("umpire", "resume_clock")
    game.act("umpire", "extend_hour", seconds=40)
    assert clock(game) == ("running", 1, game.time.after(5600 + 3100))


def test_ringing_early_starts_a_full_hour(game):
    game.time.wait(100)
    game.bell()
    assert clock(game) == ("running", 2, game.time.after(3700))
    assert game.refusal("umpire", "ring_bell", hour=1).code == "wrong_hour"


def test_ringing_in_a_pause_leaves_the_next_hour_paused(game):
    game.act("umpire", "pause_clock")
    game.bell()
    assert clock(game) == ("paused", 2, 3600)


@pytest.mark.parametrize(
    ("hour_seconds", "settings", "late", "status"),
    [
        (3600, {}, 600, "running"),
        (3600, {}, 601, "held"),
        (3600, {"hold_after_seconds": 5}, 6, "held"),
        (120, {}, 119, "running"),
        (120, {}, 120, "held"),
        (1, {}, 29, "running"),
        (1, {}, 30, "held"),
    ],
)
def test_a_bell_that_is_long_overdue_holds_the_clock(hour_seconds, settings, late, status):
    game = Game(hour_seconds=hour_seconds, settings=settings).start()
    game.time.wait(hour_seconds + late)
    game.timer()
    assert clock(game)[:2] == (status, 2 if status == "running" else 1)
    with pytest.raises(Refused, match="not due"):  # There is never a burst of catch-up bells.
        game.timer()


@pytest.mark.parametrize(("played_on", "hour", "left"), [(True, 2, 3600), (False, 1, 2400)])
def test_the_umpire_says_whether_play_went_on(game, played_on, hour, left):
    game.time.wait(1200)
    game.act("brigade-nord", "report_combat", battlegroup="brigade-nord", hour=1)
    game.time.wait(20_000)
    game.timer()
    assert game.refusal("umpire", "resume_clock").code == "played_on_needed"
    game.act("umpire", "resume_clock", played_on=played_on)
    assert clock(game) == ("running", hour, game.time.after(21_200 + left))


def test_pausing_in_an_outage_does_not_skip_the_question(game):
    game.time.wait(5000)
    game.act("umpire", "pause_clock")
    assert clock(game)[0] == "held"


def test_a_new_hour_length_counts_from_the_next_bell(game):
    game.act("umpire", "set_hour_length", seconds=1800)
    game.time.wait(3600)
    game.timer()
    assert clock(game) == ("running", 2, game.time.after(5400))


def test_each_control_says_why_it_does_not_apply():
    game = Game()
    assert game.refusal("umpire", "pause_clock").code == "clock_not_started"
    game.start()
    assert game.refusal("umpire", "start_clock").code == "clock_running"
    assert game.refusal("umpire", "resume_clock").code == "clock_running"
    assert game.refusal("nato-staff", "pause_clock").code == "forbidden"


def test_the_end_stops_the_clock_and_all_play(game):
    (ended,) = game.act("umpire", "end_campaign")
    assert (clock(game), ended.data.seed) == (("ended", 1, None), game.seed.hex())
    assert game.refusal("umpire", "forfeit_air", side="nato", hour=1).code == "campaign_ended"


def test_a_time_that_is_set_back_keeps_what_was_left_of_the_hour(game):
    game.time.wait(-7200)
    game._referee(lambda referee: referee.catch_up())
    assert clock(game) == ("running", 1, game.time.after(-3600))
