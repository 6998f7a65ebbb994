"""Corrections of secrets that are for sets of sides and seats."""

from dataclasses import replace
from itertools import combinations

import pytest

from rules.engine.log.replay import replay
from rules.testing import Game, run_checks
from rules.testing.random_play import playing_umpires
from tests.support.envoys import READERS, RULESET

SETS = [list(each) for size in (0, 1, 2, len(READERS)) for each in combinations(READERS, size)]


def pledged(to, ruleset=RULESET):
    game = Game(ruleset, seats=playing_umpires(ruleset)).start()
    game.act("lancers", "pledge", to=to, coins=5)
    return game, game.last_action


def test_it_passes_every_check():
    assert [result for result in run_checks(RULESET) if result.fault] == []


def test_a_ruling_costs_one_entry_for_each_side_and_seat_whoever_heard():
    for to in SETS:
        game, pledge = pledged(to)
        game.bell()
        events = game.act("umpire", "issue_ruling", reason="Never said", void=[pledge])
        # Itself; 3 sides; 3 staffs, 4 envoys, 3 playing umpires and the hall; the umpires.
        assert len(events) == 1 + 3 + 11 + 1
        assert game.view() == {"day": 1, "pledges": [], "tallies": dict.fromkeys(game.view()["tallies"], 0)}
        assert replay(RULESET, game.log) == game.campaign


def test_a_take_back_costs_two_entries_whoever_heard():
    for to in SETS:
        game, pledge = pledged(to)
        assert len(game.act("lancers", "take_back", action=pledge)) == 2
        assert game.view()["pledges"] == []


@pytest.mark.parametrize(
    ("seat", "pledge", "tally"),
    [
        ("lancers", True, True),
        ("pikes", True, True),
        ("league-staff", True, False),
        ("league-umpire", True, False),
        ("guards", False, False),
        ("crown-umpire", False, False),
        ("raiders", False, False),
        ("hall", False, False),
    ],
)
def test_each_seat_is_told_of_just_the_changes_that_it_can_see(seat, pledge, tally):
    game, said = pledged(["league"])
    game.bell()
    since = len(game.log)
    game.act("umpire", "issue_ruling", reason="It was seven", amend={said: {"coins": 7}})
    seen = game.seen_by(seat, since)
    parts = [part for each in seen for part in each["data"].get("replacements", ())]
    changed = [body["type"] for part in parts for body in part["events"].values()]
    assert changed == ["pledged"] * pledge + ["tallied"] * tally
    assert any(each["type"] == "ruling_issued" for each in seen) == pledge
    assert (game.view(seat)["pledges"], game.state(seat)["last_correction"] > 0) == ([7] * pledge, pledge)


def test_a_ruling_is_for_those_who_heard_all_that_it_names():
    game, first = pledged(["league", "clans"])
    game.act("pikes", "pledge", to=["crown"], coins=1)
    orders = {"void": [first, game.last_action]}
    assert game.preview("umpire", orders).audience == "seat:crown/lancers,seat:league/pikes"
    assert game.refusal("crown-umpire", "issue_ruling", orders, reason="No").code == "unknown_action"


def test_an_amendment_can_change_who_heard_and_an_overturn_changes_it_back():
    game, said = pledged(["league"])
    game.act("umpire", "issue_ruling", reason="Misheard", amend={said: {"to": ["clans"]}})
    assert (game.view("pikes")["pledges"], game.view("raiders")["pledges"]) == ([], [5])
    game.act("umpire", "issue_ruling", reason="It was not", overturn=game.last_action)
    assert (game.view("pikes")["pledges"], game.view("raiders")["pledges"]) == ([5], [])
    assert replay(RULESET, game.log) == game.campaign


def test_a_ruleset_that_forgets_to_say_so_loses_no_correction_and_is_told():
    forgetful = replace(RULESET, seats_keep_secrets=False)
    game, said = pledged(["pikes"], forgetful)
    game.act("umpire", "issue_ruling", reason="Never said", void=[said])
    assert (game.view("pikes")["pledges"], game.state("pikes")["last_correction"]) == ([], len(game.log))
    assert "set seats_keep_secrets" in next(run_checks(forgetful)).fault
