"""Leaving events out loses no change of a value."""

from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import getitem
from random import Random

import pytest

from rules.differences import differences
from rules.engine.log.codec import codec_for
from rules.engine.log.listed import ListedLog
from rules.engine.log.replay import replay
from rules.engine.play.explanations import Inquiry
from rules.registry import installed
from rules.testing.game import Hall
from rules.testing.shortcuts import require_declared_changes
from tests.support.arctic import NORD, allocate, fight, order
from tests.support.memory import Game

ARCTIC = installed()["arctic-strike"]


def explained(game, path, seat=NORD, log=None):
    at = game.listed.state_at
    inquiry = Inquiry(log or game.listed, game.campaign.seats[seat], {}, at, at, len(game.log))
    return inquiry.explain(path, at(len(game.log)))


def quiet_hours(game, hours):
    for _ in range(hours):
        game.bell()


def test_a_brief_change_is_found_in_a_long_log_that_is_mostly_left_unread():
    class Counting(ListedLog):
        read = 0

        def between(self, first, last):
            self.read += last + 1 - first
            return super().between(first, last)

    game = Game().start()
    quiet_hours(game, 100)
    order(game, "lose_co")
    order(game, "replace_co")
    quiet_hours(game, 900)
    log = Counting(ARCTIC, game.log)
    log.of_type("any")  # It reads all for its index.
    log.read = 0
    why = explained(game, f"battlegroups.{NORD}.has_co", log=log)
    assert [step.after for step in why.steps] == [False, True]
    assert log.read < len(game.log) / 4


def test_an_event_that_has_often_left_the_value_alone_is_still_looked_at():
    """AS-15"""
    game = Game().start()
    for hours in (1, 1, 1, 1, 2):
        fight(game, hours=hours)
        for _ in range(hours):
            order(game, "deliver_lori")
    assert [step.after for step in explained(game, f"battlegroups.{NORD}.command_modifier").steps] == [-1, 0]


def test_a_lapse_takes_up_the_cards_of_a_side_that_it_is_not_about():
    """AS-4"""
    game = Game().start()
    allocate(game, "nato", bodo=1)
    game.bell()
    why = explained(game, "sides.nato.allocated")
    assert [each.type for each in why.events] == ["fighters_allocated", "allocations_lapsed"]


def test_a_part_of_the_clock_changes_with_the_events_about_the_clock():
    game = Game().start()
    game.act("umpire", "pause_clock")
    game.act("umpire", "resume_clock")
    assert [step.after for step in explained(game, "clock.seconds_left").steps] == [3600, None]


def test_ships_off_one_table_change_what_can_be_shelled_on_the_next():
    """AS-26"""
    game = Game().start()
    for available in (True, False):
        game.act("umpire", "set_naval_gunfire", side="nato", table="bjerkvik", available=available)
    why = explained(game, "tables.tromso-lyngen.naval_gunfire")
    assert [step.after for step in why.steps] == [["nato", "pact"], ["pact"]]


@pytest.mark.parametrize("hours", [0, 100])
def test_a_lasting_change_is_found_although_it_is_declared_impossible(hours):
    game = Game(replace(ARCTIC, changes={**ARCTIC.changes, "co_lost": ()})).start()
    (lost,) = order(game, "lose_co")
    quiet_hours(game, hours)
    why = explained(game, f"battlegroups.{NORD}.has_co")
    assert ([step.after for step in why.steps], [each.action for each in why.events]) == (
        [False],
        [lost.action],
    )


@pytest.fixture(scope="module")
def weekend():
    game = Game()
    ARCTIC.bots(Hall(game), Random(1))
    return game


@pytest.mark.slow
def test_no_event_of_a_weekend_changes_more_than_is_declared(weekend):
    state, events = replay(ARCTIC, weekend.log[:1]), [*map(codec_for(ARCTIC).read_event, weekend.log[1:])]
    assert {each.type for each in events} >= ARCTIC.changes.keys() - {
        "allocations_lapsed",
        "naval_gunfire_set",
        "coast_set",
    }
    for event in events:
        require_declared_changes(weekend, state, event)


@pytest.mark.slow
def test_the_steps_are_those_that_a_look_after_every_entry_finds(weekend):
    state, views = None, []
    for entry in weekend.log:
        state = replay(ARCTIC, [entry], state, {})
        views.append(ARCTIC.view(state.game, weekend.campaign.seats[NORD]).model_dump(mode="json"))
    changed = {each.path[:3] for pair in pairwise(views) for each in differences(*pair)}
    lasting = sorted(path for path in changed if path[1:2] == () or path[1] in views[0][path[0]])
    for keys in Random(1).sample(lasting, 25):
        values = [reduce(getitem, keys, view) for view in views]
        expected = [(seq, new) for seq, (old, new) in enumerate(pairwise(values), 2) if old != new]
        assert [(step.seq, step.after) for step in explained(weekend, ".".join(keys)).steps] == expected, keys
