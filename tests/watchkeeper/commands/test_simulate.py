import json
from random import Random

import pytest

from rules.registry import installed
from rules.testing.game import Hall
from tests.support.homebrew import BASE, RULES, rows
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


def test_bots_rehearse_a_workbook_and_report_wins_lengths_ranges_and_idle_rules(laptop):
    rules = rows(
        RULES,
        'P|bell|side|this = "North"|add 2 to points',
        "W|bell|side|points >= 6|win",
        'LAST|Pick||way = "right"|tell side "Right."',
        "NEVER|bell|force|strength > 99|remove",
        'OOPS|bell|side|period = 1 and this = "East"|add 1 / points to points',
    )
    for name, text in (
        BASE | {"rules": rules, "buttons": "Name,Of,Asks\nPick,force,way: left / right"}
    ).items():
        (laptop.folder / f"{name}.csv").write_text(text, encoding="utf-8")
    rehearse = ("watchkeeper", "simulate", "--scenario", laptop.folder, "--runs", 2)
    lines = [" ".join(line.split()) for line in succeeds(laptop.run(*rehearse)).splitlines()]
    assert lines[2:5] == ["2 North wins", "0 South wins", "0 East wins"]
    assert {"The games that were decided took 3 bells.", "Points, of each side 0 1.3 6 ▂▃▃"} <= set(lines)
    assert "LAST" not in "".join(lines)
    *_, idle, mishap, _, warning = lines
    assert (idle, "OOPS" in mishap, warning.startswith("Bots play simply")) == ("NEVER", True, True)
    assert "2  No winner yet, with North ahead on points" in succeeds(laptop.run(*rehearse, "--bells", 2))
