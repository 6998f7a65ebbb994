"""What a correction means for the counters on the map. Values that only follow from others go unsaid."""

from rules.differences import Difference
from rules.global_war.forces import spelt
from rules.global_war.orders import phase_name
from rules.global_war.war_entry import FOOTINGS
from rules.prose import listed, titled
from rules.values import Json

UNSAID = ("in_play", "buildable", "upkeep_in_full", "upkeep_paid", "land_lost_in_axis_turns")


def hex_name(game: Json, key: str) -> str:
    return str(game["hexes"].get(key, {"name": key})["name"])


def contents(game: Json, force: Json) -> str:
    return listed(f"{spelt(points)} ({game['nations'][key]['name']})" for key, points in force.items())


def instruct(change: Difference) -> str:
    game = change.view
    match change.path:
        case ("stacks", key, *_):
            return _stack(game, key)
        case ("fleets", key, *_):
            return _fleet(game, key)
        case ("nations", key, "war"):
            return (
                f"{game['nations'][key]['name']} is {FOOTINGS[change.after]}, not {FOOTINGS[change.before]}."
            )
        case ("nations", key, "may_enter", war):
            return f"{game['nations'][key]['name']} may {'' if change.after else 'not '}enter {war} war."
        case ("nations", key, "at_war_with"):
            enemies = listed(game["nations"][each]["name"] for each in change.after or ())
            return f"{game['nations'][key]['name']} is at war with {enemies if change.after else 'nobody'}."
        case ("victory", side):
            return f"Centres for the {side.capitalize()}: {change.after}, not {change.before}."
        case ("nations", _, field, *_) if field in UNSAID:
            return ""
        case ("turn" | "season" | "side" | "phase",):
            return f"It is {game['season']}: {phase_name(game['side'], game['phase'])}."
        case ("awaited" | "battles" | "engagements", *_):
            return " ".join(wait["named_prompt"] for wait in game["awaited"] if wait["step"] != "phase")
    return change.plainly()


def _stack(game: Json, key: str) -> str:
    if not (stack := game["stacks"].get(key)):
        return f"{hex_name(game, key)} is now empty."
    idle = f", with {contents(game, stack['unmaintained'])} face down" if stack["unmaintained"] else ""
    return f"{stack['name']} now holds {contents(game, stack['units'])}{idle}."


def _fleet(game: Json, key: str) -> str:
    if not (fleet := game["fleets"].get(key)):
        return f"Take the fleet {titled(key)} off the map."
    ships = "face down" if fleet["ships"] is None else f"with {spelt(fleet['ships'])}"
    return f"The fleet {fleet['name']} is in {hex_name(game, fleet['hex'])}, {ships}."
