"""What the templates beside this file show, worked out from one seat's view."""

from functools import partial

from rules.north_german_plain import drawing
from rules.north_german_plain.asks import ASKS, TITLES
from rules.north_german_plain.hexes import COMPASS
from rules.north_german_plain.scenario import SUPPORT
from rules.ruleset import Measures, Pages
from rules.values import Json


def present(state: Json) -> Json:
    game, seat = state["game"], state["seat"]
    side = game["combat"]["waiting_for"] if game["combat"] else game["to_play"]
    playing = not game["over"] and state["clock"]["status"] != "ended"
    acts = seat["role"] != "spectator" and seat["side"] in (side, None)
    return {
        "board": partial(drawing.board, game),  # Most sheets have no need of it.
        "side": side,
        "playing": playing,
        "mine": playing and acts,
        "facings": COMPASS,
        "support": SUPPORT,
        "point_counts": range(game["shifts"]["most_points"] + 1),
        "steps_after_first": range(1, game["combat"]["steps"] if game["combat"] else 0),
    }


def measure(state: Json) -> Measures:
    game = state["game"]
    sides = game["sides"].values()
    return Measures(
        str(game["turn"]),
        {
            "Points for objectives": {side["name"]: side["points"] for side in sides},
            "Steps lost": {side["name"]: side["steps_lost"] for side in sides},
            "Support points left": {side["name"]: sum(side["pools"].values()) for side in sides},
        },
    )


PAGES = Pages(
    present=present,
    period="Turn",
    period_ends=("game_turn_began",),
    measure=measure,
    asks=ASKS,
    titles=TITLES,
)
