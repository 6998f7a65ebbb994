"""What a correction means for the counters on the map."""

from rules.differences import Difference
from rules.prose import in_words


def instruct(change: Difference) -> str:
    match change.path:
        case ("units" | "squadrons" | "ships" as force, key, field):
            return _piece(change, change.view[force][key]["name"], field)
        case ("units", _):
            name = (change.after or change.before)["name"]
            return f"{name} {'goes on' if change.after else 'comes off'} the map."
        case ("mines", hex):
            return f"The mines in {hex} are level {change.after}." if change.after else f"{hex} has no mines."
    return change.plainly()


def _piece(change: Difference, name: str, field: str) -> str:
    match field:
        case "left" if not change.after:
            return f"{name} comes off the map."
        case "left":
            steps = in_words(abs(change.after - change.before), "step")
            return f"{name} {'gets back' if change.after > change.before else 'loses'} {steps}."
        case "hex":
            return f"{name} moves to {change.after}."
        case "fuel_1":
            return f"{name} {'takes a' if change.after else 'loses its'} Fuel-1 marker."
        case "tried" | "size":
            return ""
    return change.plainly()
