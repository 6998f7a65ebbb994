"""Workbooks made at random, most of them sound."""

from random import Random

import pytest

from rules.engine.log.replay import replay
from rules.homebrew.workbook import WORKBOOKS, read, write
from rules.sheets import read_workbook
from rules.sheets.writing import FORMATS
from rules.testing.random_play import attempt, busy_seats, play_on, random_ruling
from tests.support.homebrew import BUTTONS, RULES, VALUES, faults, playing, rows, scenario

NAMES = ("=1+1", "'quoted", "-x", "@home", 'Tromsø; "Å", <b>', "007", "1-2", "TRUE ones", "'=a")
OWN = {
    "force": [
        "strength",
        "fuel",
        "area.worth",
        "side.coin",
        "distance(areas where worth > 3, areas where owner = this.side)",
        "count(enemies where area = this.area)",
    ],
    "side": [
        "coin",
        "points",
        "sum(fuel of forces where side = this)",
        "max(worth of areas where owner = this)",
    ],
    "area": ["worth", "owner.coin", "count(forces where area = this)", "distance(areas where owner = none)"],
    "campaign": ["heat", "count(forces)"],
}
EFFECTS = {
    "force": [
        "add # to fuel",
        "take # from strength",
        "set area.owner to side",
        "move to side.home",
        "remove",
        'enter at "Keep"',
        "reveal",
        "halt",
        "retreat",
        "set speed to #",
        "set sight to #",
        "set hidden to ?",
        'tell side "{name} {#}"',
        "win",
    ],
    "side": [
        "add # to coin",
        "set points to #",
        'draw # from "Luck"',
        'discard "Luck"',
        'tell enemies "{#}"',
        "set home.owner to this",
    ],
    "area": ["set worth to #", "set owner to none", "add # to owner.coin", "win"],
    "campaign": ["set heat to #", 'draw 1 from "Luck"', "let x be #"],
}


def number(random, each, depth=2):
    if not depth or random.random() < 0.3:
        return random.choice([*OWN[each], "0", "1", "2.5", "999999", "period", "heat", 'roll("1d6")'])
    one, other = (number(random, each, depth - 1) for _ in range(2))
    ways = [f"({one} {sign} {other})" for sign in "+-*/"] + [
        f"min({one}, {other})",
        f"round({one})",
        f"-{one}",
        f'lookup("T", {one} + 0)',
    ]
    return random.choice([*ways, f"if({one} < 2, {other}, 1)"])


def generated(seed):
    random = Random(seed)

    def rule(n):
        each = random.choice(list(OWN))
        test = f"{number(random, each, 1)} {random.choice(['<', '=', '>='])} {number(random, each, 1)}"
        do = random.choice(EFFECTS[each]).replace("?", test).replace("#", number(random, each))
        when = random.choice(
            [
                "bell",
                "bell",
                "start",
                "night",
                "dawn",
                "arrives",
                "contact",
                "battle",
                "battle ends",
                "Go",
                "Spies",
                *["Gold"] * ("draw" not in do),
            ]
        )
        return f"R-{n}|{when}|{each}|{random.choice(['', test])}|{do}".replace('{roll("1d6")}', "x")

    seen = [random.choice(["", "own side", "umpires"]) for _ in range(3)]
    return {
        "sides": rows(
            "Name,Allies,Home,Motto\n",
            f"North||Keep|{random.choice(NAMES)}",
            "South||Port|On",
            "East|South||Up",
        ),
        "forces": rows(
            "Name,Side,Area,Hidden,Strength,Unused\n",
            "Guards|North|Ford|no|6",
            f"{random.choice(NAMES)}|South|Moor|yes|4",
            "Pikes|East||no|0.5",
        ),
        "values": rows(
            VALUES,
            f"Fuel|force|2|0|5|{seen[0]}",
            f"Coin|side|1|||{seen[1]}",
            "Heat|campaign|0|-9|9|umpires",
            f"Worth|area||||{seen[2]}",
            "Worry|force||||umpires|1 / fuel - distance(areas where no)",
        ),
        "buttons": rows(BUTTONS, f"Go|{random.choice(list(OWN))}|staff|n: number"),
        "tables": "Table,From,To,Result\nT,0,3,1\nT,4,9,-2",
        "decks": f"Deck,Card,Copies,Side\nLuck,Gold,4,{random.choice(['', 'each'])}",
        "contests": f"Name,Budget,Over\nSpies,2,{random.choice(['', 'areas', 'forces', 'sides'])}",
        "rules": rows(RULES, *map(rule, range(8))),
    }


def sound(count):
    seeds = (seed for seed in range(10 * count) if not faults(**generated(seed)))
    return [generated(next(seeds)) for _ in range(count)]


def test_one_that_passes_the_check_never_crashes_or_sticks_a_bell():
    for seed, sheets in enumerate(sound(30)):
        game, random = playing(**sheets).start(), Random(seed)
        for _ in range(12):
            play_on(game, random, busy_seats(game), bell_chance=0.3)
        attempt(game.act, "umpire", "issue_ruling", random_ruling(random, game.seen_by("umpire")))
        attempt(game.act, "umpire", "start_day")
        hour = game.hour
        game.bell()
        assert (game.hour, game.campaign.game.to_run, list(game.ruleset.check(game.campaign.game))) == (
            hour + 1,
            [],
            [],
        )
        assert all(game.state(seat) for seat in busy_seats(game))
        assert replay(game.ruleset, game.log) == game.campaign


@pytest.mark.parametrize("kind", FORMATS)
def test_workbook_to_json_to_workbook_loses_nothing(kind):
    for sheets in sound(12):
        first = {name: part for name, part in scenario(**sheets).items() if part}
        assert read(read_workbook(FORMATS[kind](write(first), WORKBOOKS.choices)))["scenario"] == first
