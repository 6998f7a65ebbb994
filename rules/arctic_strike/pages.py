"""What the templates beside this file show, worked out from one seat's view."""

from collections import Counter
from collections.abc import Iterator

from rules.arctic_strike.asks import ASKS, TITLES
from rules.prose import counted
from rules.ruleset import Measures, Pages
from rules.values import Json


def present(state: Json) -> Json:
    game = state["game"]
    first, second = game["sides"]
    own = game["battlegroups"].get(state["seat"]["name"])
    return {
        "bands": [list(_tables(game, rear_of)) for rear_of in (second, None, first)],
        "strikes": [
            {**strike, "side": side, "key": key}
            for side, forces in game["sides"].items()
            for key, strike in forces["strikes"].items()
        ],
        "group": own,
        "duties": list(_duties(state, own)) if own else [],
    }


def _tables(game: Json, rear_of: str | None) -> Iterator[Json]:
    for key, table in game["tables"].items():
        if table["rear_of"] == rear_of:
            sectors = [
                {**sector, "fighters": list(Counter(sector["models"]).elements())}
                for sector in game["sectors"].values()
                if sector["table"] == key
            ]
            yield {**table, "sectors": sectors}


def _duties(state: Json, group: Json) -> Iterator[str]:
    game, status = state["game"], state["clock"]["status"]
    if status == "ended":
        yield "The campaign has ended."
        return
    if status == "not_started":
        yield "Wait for the umpire to start the clock."
    if any(offer["type"] == "recover_units" for offer in state["allowed_actions"]):
        yield "Make tonight's recovery rolls before the next day starts."
    if group["break_test_due"]:
        yield "You have reached your breakpoint. Test on the table, and say how it went."
    if group["broken"] and group["rally_tried"]:
        yield "You are still broken. You can try again when a whole turn ends, here or on your old table."
    elif group["broken"]:
        yield (
            f"You are broken. Rally on {group['rallies_on']} or less."
            if group["has_co"]
            else "You are broken, and need a CO."
        )
    elif not group["has_co"]:
        yield "Your CO is lost."
    if transit := group["transit"]:
        to, turns = game["tables"][transit["to"]]["name"], counted(transit["turns_left"], "turn")
        yield f"On the way to {to}: {turns} to go."
    if group["must_deploy"]:
        yield "You have arrived. Try to deploy."
    if group["loris"] < 2 and group["base"]["loris"]:
        yield "Drive a LORI back from your base to lift the penalty."


def measure(state: Json) -> Measures:
    game = state["game"]
    charts: dict[str, dict[str, int | None]] = {}
    revealed = all(sector["status"] != "pending" for sector in game["sectors"].values())
    for key, side in game["sides"].items():
        groups = [group for group in game["battlegroups"].values() if group["side"] == key]
        for title, value in (
            (
                "Air control: sectors held",
                sum(sector["holder"] == key for sector in game["sectors"].values()) if revealed else None,
            ),
            ("Fighter squadrons", side["fighter_squadrons"]),
            ("Supply: LORIs with their COs", sum(group["loris"] for group in groups)),
            ("Units lost", sum(group["units_lost"] for group in groups)),
        ):
            charts.setdefault(title, {})[side["name"]] = value
    return Measures(str(state["clock"]["hour"]), charts)


PAGES = Pages(
    present=present, period_ends=("bell_rang", "day_ended"), measure=measure, asks=ASKS, titles=TITLES
)
