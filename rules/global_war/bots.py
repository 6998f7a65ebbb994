"""Bots that fight the first six turns. They know only what their seats are shown."""

from random import Random

from rules.bots import Hall, choices, game_of
from rules.desk_bots import close_desk, open_desk
from rules.seats import staff_of
from rules.values import Json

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
    open_desk(hall)
    while _answer(hall, random)["turn"] <= TURNS and (game := game_of(hall))["phase"] != "over":
        seat = staff_of(game["side"])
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
    centres = game_of(hall)["victory"]
    close_desk(hall, max(centres, key=centres.get), "No side counts more centres")


def _appetite(action: str) -> float:
    return {"report_sea_supply": 0.2, "transfer_ships": 0.3}.get(action, 0.9)


def _merit(hall: Hall, offer: Json) -> int:
    """Towards the enemy and the neutrals, and the stronger attack first."""
    game = game_of(hall)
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
    while waits := [wait for wait in game_of(hall)["awaited"] if wait["step"] not in leave]:
        seat = staff_of(waits[0]["side"])
        options = next(wait["options"] for wait in game_of(hall, seat)["awaited"] if wait["options"])
        (option,) = random.choices(options, [_keenness(each) for each in options])
        hall.act(seat, option["type"], option["data"])
    return game_of(hall)


def _keenness(option: Json) -> int:
    bold = any(option["data"].get(field) for field in ("close", "stacks", "fleet", "stand_fast"))
    return 4 if bold or option["type"] == "stand_and_fight" else 1
