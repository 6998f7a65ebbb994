from collections import Counter
from random import Random

import pytest

from rules.homebrew.scenario import flaws_of
from rules.homebrew.workbook import EXAMPLES, example
from rules.sheets import slug
from rules.testing.game import Hall
from tests.support.desk import verified
from tests.support.homebrew import press, shipped, values
from tests.support.memory import Game


def playing(name):
    return Game("homebrew", **shipped(name))


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_is_sound_and_bots_finish_it(name):
    assert flaws_of(example(name)["scenario"]) == []
    game = playing(name)
    game.ruleset.bots(Hall(game), Random(1))
    assert (verified(game).ended, [each.text for each in game.events() if "is skipped" in each.text]) == (
        True,
        [],
    )


def test_the_sample_has_three_sides_of_which_two_are_allied():
    """So the checks of every ruleset try that."""
    assert [len(side["allies"]) for side in Game("homebrew").view()["sides"].values()] == [0, 1, 1]


def test_the_ladder_moves_winners_up_and_gives_them_prizes():
    game = playing("club-ladder").start()
    press(game, "red-two", "report-result", result="win")
    press(game, "blue-two", "report-result", result="loss")
    for _ in range(5):
        game.bell()
    assert [
        [values(game, key)[name] for name in ("playing_at", "rank")] for key in ("red-two", "blue-two")
    ] == [[1, 1], [3, 2]]
    assert (len(game.view()["sides"]["red-team"]["hand"]), game.state()["desk"]["results"]["winner"]) == (
        1,
        "red-team",
    )


def test_the_arctic_workbook_and_the_coded_ruleset_agree_over_200_hours():
    assert len(example("arctic-air-war")["scenario"]["rules"]) <= 25
    sides, met = {"nato": "nato", "pact": "warsaw-pact"}, Counter()
    for seed in range(10):  # Squadrons run out, so it is ten games of twenty hours.
        random, coded, ours = Random(seed), Game().start(), playing("arctic-air-war").start()
        sectors = {key: slug(each["name"]) for key, each in coded.view()["sectors"].items()}
        groups = {key: slug(each["name"]) for key, each in coded.view()["battlegroups"].items()}
        for key, group in list(coded.campaign.game.battlegroups.items()):
            if group.airborne:  # The workbook has no AS-18.
                coded.act(key, "report_base_contact", battlegroup=key, in_contact=False)

        def assert_alike(coded=coded, ours=ours, sectors=sectors, groups=groups):
            theirs, view = coded.view(), ours.view()
            for key, name in sectors.items():
                sector, area = theirs["sectors"][key], view["areas"][name]
                met[sector["status"]] += 1
                assert (area["values"]["sky"], area["owner"]) == (
                    sector["status"],
                    sides.get(sector["holder"]),
                )
                assert area["values"]["models"] == max(sector["models"].values(), default=0)
            for key, name in sides.items():
                assert view["sides"][name]["values"]["squadrons"] == theirs["sides"][key]["fighter_squadrons"]
            for key, name in groups.items():
                group, own = theirs["battlegroups"][key], view["forces"][name]["values"]
                met[group["command_modifier"]] += 1
                assert [own[each] for each in ("loris", "at_base", "command_modifier", "blunders_from")] == [
                    group["loris"],
                    group["base"]["loris"],
                    group["command_modifier"],
                    group["blunders_from"],
                ]

        for hour in range(1, 21):
            for side, name in sides.items() if hour % 7 else ():
                spread = Counter(
                    random.choices(
                        random.sample(sorted(sectors), 4), k=coded.view()["sides"][side]["fighter_squadrons"]
                    )
                )
                coded.act(f"{side}-staff", "allocate_fighters", hour=hour, squadrons=spread)
                if ours.view()["contests"]["air-war"]["period"] == hour:
                    ours.act(
                        f"{name}-staff",
                        "bid",
                        contest="air-war",
                        hour=hour,
                        spread={sectors[key]: n for key, n in spread.items()},
                    )
            for key in random.sample(sorted(groups), 5):
                group = coded.campaign.game.battlegroups[key]
                if group.base.loris and random.random() < 0.5:
                    coded.act(key, "deliver_lori", battlegroup=key)
                    press(ours, groups[key], "lori-delivered")
                elif group.loris and random.random() < 0.05:
                    coded.act(key, "destroy_lori", battlegroup=key, where="co")
                    press(ours, groups[key], "lori-destroyed", place="with the CO")
                else:
                    coded.act(key, "report_combat", battlegroup=key, hour=hour)
                    press(ours, groups[key], "we-fought")
            assert_alike()
            coded.bell()
            ours.bell()
            assert_alike()
    assert met.keys() == {"pending", "uncontested", "contested", "partial", "full", "supremacy", 0, -1, -2}
