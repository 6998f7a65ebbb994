"""Bots for any workbook. They play simply: each seat does, at random, some of what it is offered."""

from collections import Counter
from random import Random

from rules.bots import Hall, choices, game_of
from rules.desk_bots import UMPIRE, close_desk, open_desk

PERIODS, NIGHT_AFTER, MOST_SEATS = 6, 3, 20


def play(hall: Hall, random: Random) -> None:
    open_desk(hall)
    hall.act(UMPIRE, "start_clock", {})
    for period in range(1, PERIODS + 1):
        seats = [seat["name"] for seat in hall.state("hall")["seats"] if seat["role"] != "spectator"]
        for seat in random.sample(seats, min(len(seats), MOST_SEATS)):
            while (
                waiting := choices(hall, UMPIRE, "roll_for_rules")
                if game_of(hall)["waiting_for_dice"]
                else []
            ):
                hall.act(UMPIRE, "roll_for_rules", waiting[0])
            _take_part(hall, random, seat)
        if hall.state("hall")["desk"]["results"]["reason"]:
            break
        if period == NIGHT_AFTER:
            hall.act(UMPIRE, "end_day", {})
            hall.act(UMPIRE, "start_day", {})
        else:
            hall.act(UMPIRE, "ring_bell", {"hour": period})
    results = hall.state(UMPIRE)["desk"]["results"]
    close_desk(
        hall,
        None if results["reason"] else max(results["points"], key=results["points"].get),
        "No side has more points",
    )


def _take_part(hall: Hall, random: Random, seat: str) -> None:
    for action in ("press", "play_card"):
        if (offers := choices(hall, seat, action)) and random.random() < 0.6:
            hall.act(seat, action, random.choice(offers))
    for bid in choices(hall, seat, "bid", hour=hall.state("hall")["clock"]["hour"]) if seat != UMPIRE else ():
        if bid in choices(hall, seat, "bid"):  # One contest's rules may change another's budget.
            picks = random.choices(list(bid["spread"]), k=min(1000, total := sum(bid["spread"].values())))
            hall.act(seat, "bid", {**bid, "spread": dict(Counter(picks))} if total <= 1000 else bid)
