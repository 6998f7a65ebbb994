"""Bots that fight the first six turns. They know only what their seats are shown."""

from random import Random

from rules.bots import Hall, Json, choices

TURNS = 6
# What a side tries in each phase, in order, and how many times.
PLANS = {
    "naval": (("transfer_ships", 1), ("move_fleet", 2), ("attack_fleet", 3)),
    "air": (("move_units", 1),),
    "land": (("declare_overrun", 1), ("move_units", 2)),
    "combat": (("declare_attack", 2),),
    "production": (("report_sea_supply", 1), ("build", 2)),
}
UNHURRIED = ("phase", "at_sea", "overstack", "declared")  # These can wait until the side has done the rest.


def play(hall: Hall, random: Random) -> None:
    while _answer(hall, random)["turn"] <= TURNS and (game := _game(hall))["phase"] != "over":
        seat = f"{game['side']}-staff"
        for entry in choices(hall, seat, "enter_war"):
            if entry in choices(hall, seat, "enter_war"):
                hall.act(seat, "enter_war", entry)
        for action, times in PLANS[game["phase"]]:
            for _ in range(times):
                if (offers := choices(hall, seat, action)) and random.random() < _appetite(action):
                    hall.act(
                        seat, action, max(offers, key=lambda each: _merit(hall, each) + 3 * random.random())
                    )
                _answer(hall, random, leave=UNHURRIED)
        _answer(hall, random)
        hall.act(seat, "end_phase", choices(hall, seat, "end_phase")[0])
    hall.act("umpire", "end_campaign", {})


def _game(hall: Hall, seat: str = "hall") -> Json:
    game: Json = hall.state(seat)["game"]
    return game


def _appetite(action: str) -> float:
    return {"report_sea_supply": 0.2, "transfer_ships": 0.3}.get(action, 0.9)


def _merit(hall: Hall, offer: Json) -> int:
    """Towards the enemy and the neutrals, and the stronger attack first."""
    game = _game(hall)
    if "stacks" in offer:
        return sum(map(_strength, offer["stacks"].values())) - _strength(
            game["stacks"][offer["hex"]]["units"]
        )
    if "origin" in offer and "to" in offer:
        foreign: bool = game["hexes"][offer["to"]]["holder"] != game["side"]
        return 2 * foreign + _strength(offer["units"]) // 5
    return int(bool(offer.get("through") or offer.get("enter_hex")))


def _strength(force: Json) -> int:
    return sum(sum(points.values()) for points in force.values())


def _answer(hall: Hall, random: Random, leave: tuple[str, ...] = ("phase",)) -> Json:
    """Make every awaited choice, until only the phase itself is left to play."""
    while waits := [wait for wait in _game(hall)["awaited"] if wait["step"] not in leave]:
        seat = f"{waits[0]['side']}-staff"
        options = next(wait["options"] for wait in _game(hall, seat)["awaited"] if wait["options"])
        (option,) = random.choices(options, [_keenness(each) for each in options])
        hall.act(seat, option["type"], option["data"])
    return _game(hall)


def _keenness(option: Json) -> int:
    bold = any(option["data"].get(field) for field in ("close", "stacks", "fleet", "stand_fast"))
    return 4 if bold or option["type"] == "stand_and_fight" else 1
