"""What a correction means for the counters on the map. Values that only follow from others go unsaid."""

from rules.differences import Difference
from rules.north_german_plain.hexes import COMPASS
from rules.north_german_plain.scenario import SUPPORT
from rules.prose import counted


def instruct(change: Difference) -> str:
    game = change.view
    match change.path:
        case ("units", key, field):
            return _counter(change, key, field)
        case ("sides", side, "pools", kind):
            noun = next(f"{word} point" for each, word in SUPPORT.items() if each == kind)
            return f"{game['sides'][side]['name']} has {counted(change.after, noun)}, not {change.before}."
        case ("objectives", hex, "held_by"):
            holder = game["sides"][change.after]["name"] if change.after else "Nobody"
            return f"{holder} holds {game['objectives'][hex]['name']}."
        case ("turn" | "to_play" | "phase",):
            side = game["sides"][game["to_play"]]["name"]
            return f"It is the {game['phase']} phase of {side} in turn {game['turn']}."
        case ("combat", *_) if combat := game["combat"]:
            side = game["sides"][combat["waiting_for"]]["name"]
            return f"The combat at {combat['hex']} waits for the {combat['stage']} of {side}."
        case ("combat",):
            return f"No combat is open at {change.before['hex']}."
        case ("sides", side, "points"):
            return f"{game['sides'][side]['name']} has {counted(change.after, 'point')}, not {change.before}."
        case ("over",):
            return "The game is over." if change.after else "The game goes on."
        case ("winner",) if game["over"]:
            return f"{game['sides'][change.after]['name']} wins." if change.after else "It is a draw."
        case ("targets" | "winner",) | ("sides", _, "steps_lost"):
            return ""
    return change.plainly()


def _counter(change: Difference, key: str, field: str) -> str:
    unit = change.view["units"][key]
    name = unit["name"]
    match field:
        case "hex" if not change.after:
            return f"Take {name} off the map."
        case _ if not unit["hex"]:
            return ""
        case "hex" if change.before:
            return f"Move {name} from {change.before} to {change.after}."
        case "hex":
            return f"Put {name} back in {change.after}, facing {COMPASS[unit['facing']]}."
        case "facing":
            return f"Face {name} {COMPASS[change.after]}."
        case "steps":
            return f"{name} has {counted(change.after, 'step')}, and is {unit['mobile']}-{unit['close']}."
        case "moved" | "fought":
            return f"{name} has {'' if change.after else 'not '}{field} in this phase."
    return ""
