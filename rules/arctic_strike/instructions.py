"""What a correction means for the models on the table. Values that only follow from others go unsaid."""

from rules.arctic_strike.losses import NOUNS
from rules.differences import Difference
from rules.prose import in_words, listed
from rules.values import Json


def instruct(change: Difference) -> str:
    match change.path:
        case ("battlegroups", key, *field) if field:
            return _battlegroup(change, change.view["battlegroups"][key]["name"], field)
        case ("battlegroups", _):
            return (
                f"{(change.after or change.before)['name']} {'joins' if change.after else 'leaves'} the game."
            )
        case ("sides", side, *field):
            return _side(change, change.view["sides"][side], field)
        case ("sectors", key, "status" | "holder"):
            return _sector(change.view["sectors"][key], change.view["sides"])
        case ("hour_to_allocate",):
            return f"Fighters are next allocated for hour {change.after}."
        case ("sectors", *_) | ("tables", _, "naval_gunfire"):
            return ""
    return change.plainly()


def _side(change: Difference, side: Json, field: list[str]) -> str:
    name = side["name"]
    match field:
        case ["fighter_squadrons"]:
            return f"{name} {_more(change, 'gets back', 'removes', 'squadron')}."
        case ["allocated"]:
            return f"{name} has its fighters down." if change.after else f"{name} has yet to allocate."
        case ["allocation", *_] if side["allocation"]:
            sent = side["allocation"]["squadrons"].items()
            spread = listed(f"{n} over {change.view['sectors'][sector]['name']}" for sector, n in sent)
            return f"{name}'s face-down fighters are now: {spread}."
        case ["aircraft", _]:
            verb, aircraft = ("takes", change.after) if change.after else ("puts away", change.before)
            return f"{name} {verb} a card: {aircraft['name']}."
        case ["aircraft", card, "flown"]:
            return f"{name}'s {side['aircraft'][card]['name']} has {'' if change.after else 'not '}flown."
        case ["aircraft", card, "battlegroup"]:
            group = change.view["battlegroups"].get(change.after, {"name": "nobody"})["name"]
            return f"{name}'s {side['aircraft'][card]['name']} is with {group}."
        case ["aircraft_lost"]:
            lost = listed(side["air_cards"][card]["name"] for card in change.after)
            return f"{name}'s lost aircraft are now: {lost}."
        case ["allocation" | "last_allocation", *_]:
            return ""
    return change.plainly()


def _sector(sector: Json, sides: Json) -> str:
    models = [f"{in_words(n, 'fighter')} of {sides[side]['name']}" for side, n in sector["models"].items()]
    mark = f"mark it with {listed(models)}" if models else "take its fighters off"
    if not sector["holder"]:
        return f"{sector['name']} is now {sector['status']}: {mark}."
    held = "air supremacy" if sector["status"] == "supremacy" else f"{sector['status']} air superiority"
    return f"{sides[sector['holder']]['name']} now has {held} over {sector['name']}: {mark}."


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
        case ["rally_tried"]:
            return ""
        case ["fought_this_hour"]:
            return f"{name} has {'' if change.after else 'not '}fought this hour."
        case [
            "cv" | "command_modifier" | "modifiers" | "units_lost" | "rallies_on" | "table" | "blunders_from"
        ]:
            return ""
        case ["units", _, "reaches"] | ["base", "loris"]:
            return ""
    return change.plainly()


def _more(change: Difference, up: str, down: str, noun: str) -> str:
    return (
        f"{up if change.after > change.before else down} {in_words(abs(change.after - change.before), noun)}"
    )
