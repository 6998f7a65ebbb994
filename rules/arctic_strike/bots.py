"""Bots that play Arctic Strike through the API, using only what their seats are shown."""

from collections import Counter
from random import Random

from rules.bots import Hall, choices

HOURS = 6


def play(hall: Hall, random: Random) -> None:
    game = hall.state("hall")["game"]
    hall.act("umpire", "start_clock", {})
    for hour in range(1, HOURS + 1):
        for side in game["sides"]:
            _allocate(hall, random, f"{side}-staff")
        for side in game["sides"]:
            _deal(hall, random, f"{side}-staff")
        for battlegroup in game["battlegroups"]:
            for action, chance in (("deliver_lori", 0.5), ("fly_aircraft", 0.8), ("report_combat", 0.6)):
                if (options := choices(hall, battlegroup, action)) and random.random() < chance:
                    hall.act(battlegroup, action, options[0])
        hall.act("umpire", "ring_bell", {"hour": hour})
    hall.act("umpire", "end_campaign", {})


def _allocate(hall: Hall, random: Random, staff: str) -> None:
    (example,) = choices(hall, staff, "allocate_fighters")
    sectors = random.sample(list(example["squadrons"]), k=min(5, len(example["squadrons"])))
    squadrons = Counter(random.choices(sectors, k=sum(example["squadrons"].values())))
    hall.act(staff, "allocate_fighters", {"hour": example["hour"], "squadrons": dict(squadrons)})


def _deal(hall: Hall, random: Random, staff: str) -> None:
    options = choices(hall, staff, "assign_air_card")
    for card in dict.fromkeys(option["card"] for option in options):
        hall.act(staff, "assign_air_card", random.choice([each for each in options if each["card"] == card]))
