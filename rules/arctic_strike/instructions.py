"""What a correction means for the models on the table. Values that only follow from others go unsaid."""

from rules.arctic_strike.losses import NOUNS
from rules.differences import Difference
from rules.prose import in_words, listed


def instruct(change: Difference) -> str:
    match change.path:
        case ("battlegroups", key, *field) if field:
            return _battlegroup(change, change.view["battlegroups"][key]["name"], field)
        case ("battlegroups", _):
            return (
                f"{(change.after or change.before)['name']} {'joins' if change.after else 'leaves'} the game."
            )
        case ("sides", side, "fighter_squadrons"):
            return (
                f"{change.view['sides'][side]['name']} {_more(change, 'gets back', 'removes', 'squadron')}."
            )
        case ("sides", side, "allocated"):
            return f"{change.view['sides'][side]['name']} has {'' if change.after else 'not '}allocated."
        case ("sectors", key, "status" | "holder"):
            sector, sides = change.view["sectors"][key], change.view["sides"]
            models = listed(
                f"{in_words(n, 'fighter')} of {sides[side]['name']}" for side, n in sector["models"].items()
            )
            held = f" for {sides[sector['holder']]['name']}" if sector["holder"] else ""
            return f"{sector['name']} is now {sector['status']}{held}: mark it with {models}."
        case ("sectors", *_) | ("sides", _, "last_allocation", *_) | ("tables", _, "naval_gunfire"):
            return ""
    return change.plainly()


def _battlegroup(change: Difference, name: str, field: list[str]) -> str:
    match field:
        case ["loris"]:
            return f"{name} {_more(change, 'takes back', 'gives up', 'LORI')}."
        case ["command_value"]:
            return f"{name} commands at {change.after}, not {change.before}."
        case ["losses", "vehicles" | "infantry" as pool]:
            noun = NOUNS["vehicles" if pool == "vehicles" else "infantry"]
            return f"{name} {_more(change, 'removes', 'puts back', noun)}."
        case ["units", unit, "lost"]:
            return f"{name} has lost {change.after} of its {unit}, not {change.before}."
        case ["broken"]:
            return f"{name} is {'now' if change.after else 'no longer'} broken."
        case ["table"] if change.after:
            return f"{name} moves to {change.view['tables'][change.after]['name']}."
        case ["fought_this_hour"]:
            return f"{name} has {'' if change.after else 'not '}fought this hour."
        case ["command_modifier" | "modifiers" | "units_lost" | "rallies_on" | "table" | "blunders_from"]:
            return ""
        case ["units", _, "reaches"] | ["base", "loris"]:
            return ""
    return change.plainly()


def _more(change: Difference, up: str, down: str, noun: str) -> str:
    return (
        f"{up if change.after > change.before else down} {in_words(abs(change.after - change.before), noun)}"
    )
