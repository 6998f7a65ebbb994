"""What the engine asks of any ruleset."""

import re
from collections import Counter
from random import Random

import pytest

from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay
from rules.registry import installed
from rules.testing.checks import CHECKS, run_check
from tests.support import CHECKOUT
from tests.support.memory import Game
from tests.support.random_play import busy_seats, random_move, seats_of
from watchkeeper.rule_pages import pages_of, refreshed

pytestmark = pytest.mark.parametrize("ruleset", installed())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_random_play_keeps_every_invariant_and_replays_to_the_same_state(ruleset, seed):
    game, random = Game(ruleset, dice_seed=str(seed)), Random(seed)
    seats = seats_of(game) if seed % 2 else busy_seats(seats_of(game))
    known = {rule.id for rule in (*game.ruleset.rules, *game.campaign.game.own_rules())}
    for move in range(400):
        if move % 20 == 0:
            assert game.state(random.choice(sorted(seats)))["seq"] == len(game.log)
        for event in game.act(*random_move(game, random, seats)):
            assert event.text.endswith(".")
            assert set(event.rules) <= known
        assert list(game.ruleset.check(game.campaign.game)) == []
    assert replay(game.ruleset, game.log) == game.campaign


@pytest.mark.slow
@pytest.mark.parametrize("check", CHECKS)
def test_it_passes_the_checks_that_authors_get(ruleset, check):
    assert run_check(check, installed()[ruleset]).fault is None


def test_no_two_actions_or_event_versions_share_a_name(ruleset):
    codec = codec_for(installed()[ruleset])
    assert max(Counter((event.tag, event.version) for event in codec.events).values()) == 1
    assert all(codec.action_versions[each.tag][each.version] is each for each in installed()[ruleset].actions)


def test_a_test_names_every_rule(ruleset):
    folder = CHECKOUT / "tests" / "rules" / ruleset.replace("-", "_")
    named = set(re.findall(r"[A-Z]+-\d+", "".join(path.read_text() for path in folder.glob("*.py"))))
    assert {rule.id for rule in installed()[ruleset].rules} <= named


@pytest.mark.slow
def test_its_bots_play_to_the_end_within_the_rules(ruleset):
    """On another seed than those of the authors' checks and of `simulate`'s test."""
    assert run_check("bots finish", installed()[ruleset], seed=1).fault is None


def test_its_rules_page_is_current(ruleset):
    """`make docs` rewrites it."""
    page = (CHECKOUT / "docs" / "rules" / f"{ruleset}.md").read_text(encoding="utf-8")
    for text in (file.read_text(encoding="utf-8") for file in pages_of(ruleset, CHECKOUT / "docs")):
        assert text == refreshed(text, installed()[ruleset])
    assert all(f"| {rule.id} |" in page for rule in installed()[ruleset].rules)


def test_an_umpire_changes_a_setting_in_play_and_leaves_the_others(ruleset):
    game = Game(ruleset)
    before = dict(game.campaign.game.settings)
    game.act("umpire", "change_settings", settings={"entered_dice": "nobody"})
    assert dict(game.campaign.game.settings) == before | {"entered_dice": "nobody"}
    assert game.refusal("umpire", "change_settings", settings={}).code == "nothing_changed"
    assert game.refusal("hall", "change_settings", settings={"entered_dice": "anyone"}).code == "forbidden"
