"""Bots for any workbook. They play simply: each seat does, at random, some of what it is offered."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from rules.bots import Hall, choices, game_of
from rules.desk_bots import UMPIRE, close_desk, open_desk
from rules.homebrew.language.kinds import THINGS, key_of
from rules.seats import staff_of
from rules.values import Json

PERIODS, A_DAY, MOST_SEATS = 6, 3, 20
CHANCES = {
    "press": 0.6,
    "play_card": 0.6,
    "order_move": 0.7,
    "challenge": 0.05,
    "split_force": 0.05,
    "merge_forces": 0.1,
}


def play(hall: Hall, random: Random) -> None:
    open_desk(hall)
    for _ in periods(hall, random, PERIODS):
        pass
    results = hall.state(UMPIRE)["desk"]["results"]
    close_desk(
        hall,
        None if results["reason"] else max(results["points"], key=results["points"].get),
        "No side has more points",
    )


def periods(hall: Hall, random: Random, most: int) -> Iterator[Mapping[str, Sequence[float]]]:
    """Until there is a winner. After each it yields every number of the game, by what it is called."""
    hall.act(UMPIRE, "start_clock", {})
    seats = [seat for seat in hall.state("hall")["seats"] if seat["role"] != "spectator"]
    sheets = hall.ask(UMPIRE, "handout", {})["sheets"]
    has_nights = any(row.get("when", "").lower() in ("night", "dawn") for row in sheets["rules"])
    for period in range(1, most + 1):
        for seat in random.sample(seats, min(len(seats), MOST_SEATS)):
            _roll(hall)
            _take_part(hall, random, seat["name"], seat["role"], sheets)
        _roll(hall)
        _fight(hall, random)
        if not _is_won(hall):
            hall.act(UMPIRE, "ring_bell", {"hour": hall.state("hall")["clock"]["hour"]})
        yield _numbers(hall)
        if _is_won(hall):
            return
        if has_nights and period % A_DAY == 0:
            hall.act(UMPIRE, "end_day", {})
            hall.act(UMPIRE, "start_day", {})


def _is_won(hall: Hall) -> bool:
    return bool(hall.state("hall")["desk"]["results"]["reason"])


def _roll(hall: Hall) -> None:
    while game_of(hall)["waiting_for_dice"] and (waiting := choices(hall, UMPIRE, "roll_for_rules")):
        hall.act(UMPIRE, "roll_for_rules", waiting[0])


def _take_part(hall: Hall, random: Random, seat: str, role: str, sheets: Json) -> None:
    for action, chance in CHANCES.items():
        its_job = role == "commander" or action in ("press", "play_card")
        if its_job and random.random() < chance and (offers := choices(hall, seat, action)):
            offer = random.choice(offers)
            if action == "press":
                offer = _varied(offer, game_of(hall, seat)["buttons"][offer["button"]], sheets, random)
            hall.act(seat, action, offer)
    if role == "staff" and game_of(hall)["contests"]:
        _bid(hall, random, seat)


def _varied(press: Json, button: Json, sheets: Json, random: Random) -> Json:
    """An offer has only the first answers that fit. Those that its Only if reads must stay."""
    read = key_of(next(row.get("only_if", "") for row in sheets["buttons"] if row["name"] == button["name"]))
    picked = {
        key: random.choice(ask["choices"])
        for key, ask in button["asks"].items()
        if ask["choices"] and key not in read
    }
    return {**press, "inputs": press.get("inputs", {}) | picked}


def _bid(hall: Hall, random: Random, seat: str) -> None:
    for bid in choices(hall, seat, "bid", hour=hall.state("hall")["clock"]["hour"]):
        if bid in choices(hall, seat, "bid"):  # One contest's rules may change another's budget.
            picks = random.choices(list(bid["spread"]), k=min(1000, total := sum(bid["spread"].values())))
            hall.act(seat, "bid", {**bid, "spread": dict(Counter(picks))} if total <= 1000 else bid)


def _fight(hall: Hall, random: Random) -> None:
    """Every challenge is accepted, and any side is as likely to win as another."""
    while challenges := game_of(hall)["challenges"]:
        first = challenges[0]
        staff = staff_of(game_of(hall)["forces"][first["against"]]["side"])
        if not (
            offers := choices(
                hall, staff, "challenge", force=first["against"], against=first["force"], area=first["area"]
            )
        ):
            break
        hall.act(staff, "challenge", offers[0])
    for battle in game_of(hall)["battles"]:
        sides = sorted({game_of(hall)["forces"][key]["side"] for key in battle["forces"]})
        result = {"area": battle["area"], "winner": random.choice(sides)}
        for seat in (staff_of(sides[0]), UMPIRE):
            hall.act(seat, "report_battle", result)


def _numbers(hall: Hall) -> dict[str, list[float]]:
    game, found = game_of(hall, UMPIRE), dict[str, list[float]]()
    for of in ("campaign", *THINGS):
        things = [game] if of == "campaign" else [t for t in game[f"{of}s"].values() if t.get("on_map", True)]
        for key, label in game["labels"][of].items():
            if label["kind"] == "number":
                title = label["label"] + f", of each {of}" * (of != "campaign")
                found[title] = [number for each in things if (number := each["values"].get(key)) is not None]
    return found
