import json
from random import Random

import pytest

from rules.registry import installed
from rules.testing.game import Hall
from tests.support.memory import Game
from tests.support.processes import free_port, succeeds


@pytest.mark.parametrize("ruleset", installed())
def test_one_seed_plays_one_campaign_on_a_server_and_in_memory(laptop, ruleset):
    played = laptop.run("watchkeeper", "simulate", "--ruleset", ruleset, "--seed", 7, "--export", "log")
    assert (played.returncode, played.stderr, "The campaign ends" in played.stdout) == (0, "", True)
    game = Game(ruleset, dice_seed="simulation 7")
    game.ruleset.bots(Hall(game), Random(7))
    *entries, _ = map(json.loads, (laptop.folder / "log").read_text(encoding="utf-8").splitlines())
    assert [json.loads(each["body"])["text"] for each in entries] == [event.text for event in game.events()]
    assert (game.campaign.ended, list(game.ruleset.check(game.campaign.game))) == (True, [])


def test_it_prints_the_same_on_any_server(live):
    simulate = ("watchkeeper", "simulate", "--ruleset", "north-german-plain")
    throwaway, ours = (succeeds(live.run(*simulate, *where)) for where in ((), ("--url", live.url)))
    assert ours == throwaway


def test_an_unknown_ruleset_or_server_gives_one_line(laptop):
    for options, told in (
        (["--ruleset", "chess"], "arctic-strike"),
        (["--ruleset", "arctic-strike", "--url", f"http://127.0.0.1:{free_port()}"], "Cannot reach"),
    ):
        result = laptop.run("watchkeeper", "simulate", *options)
        assert (result.returncode, len(result.stderr.splitlines()), told in result.stderr) == (1, 1, True)
