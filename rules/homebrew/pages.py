"""What the templates beside this file show, worked out from one seat's view."""

from collections import Counter
from functools import partial
from typing import Any

from rules.asks import Ask, Draft, things
from rules.differences import Difference
from rules.homebrew.changes import in_lower_case
from rules.homebrew.language.kinds import THINGS
from rules.homebrew.map import pages as on_map
from rules.prose import listed, sentence
from rules.ruleset import Measures, Pages
from rules.values import Json

MOST_CHARTS = 8


def present(state: Json) -> Json:
    """Each is worked out only if a template asks for it."""
    game, seat = state["game"], state["seat"]
    own = game["forces"].get(seat["name"]) if seat["role"] == "commander" else None
    return {
        "own": own,
        "own_facts": own and _facts(game, "force", f"forces.{seat['name']}.", own["values"]),
        "facts": _facts(game, "campaign", "", game["values"]),
        **{f"{of}s": partial(_rows, state, of) for of in THINGS},
        "has_map": on_map.has_map(game),
        "map": partial(on_map.map_of, state),
        "marching": partial(on_map.marching, state),
        "manoeuvres": partial(on_map.manoeuvres, state),
        "battles": partial(_battles, state),
        "challenges": game["challenges"],
        "in_sight": [game["forces"][key] for key in game.get("report", {}).get("sees", ())],
        "changes": partial(_changes, state),
        "presses": partial(_presses, state),
        "contests": partial(_contests, state),
    }


def _told(game: Json, kind: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        "none"
        if value in (None, "")
        else game[f"{kind}s"][value]["name"]
        if kind in THINGS
        else str(value).replace("-", "−", kind == "number")
    )


def _facts(game: Json, of: str, at: str, values: Json) -> list[Json]:
    labels = game["labels"][of]
    return [
        {**labels[key], "text": _told(game, labels[key]["kind"], value), "path": f"{at}values.{key}"}
        for key, value in values.items()
    ]


def _battles(state: Json) -> list[Json]:
    rows = ({row["key"]: row for row in _rows(state, of)} for of in ("force", "area"))
    return list(on_map.battles(state, *rows)) if state["game"]["battles"] else []


def _changes(state: Json) -> list[Json]:
    """Each rule is spelt out once."""
    texts = {rule["id"]: rule["text"] for rule in state["desk"]["house_rules"]}
    lines = state["game"].get("report", {}).get("changes", ())
    return [{**line, "why": texts.pop(line["rule"], "")} for line in lines]


def _rows(state: Json, of: str) -> list[Json]:
    game = state["game"]
    return [
        {
            **thing,
            "key": key,
            "side": key if of == "side" else thing.get("side") or thing.get("owner"),
            **on_map.whereabouts(state, thing),
            "facts": _facts(game, of, f"{of}s.{key}.", thing["values"]),
        }
        for key, thing in game[f"{of}s"].items()
    ]


def _presses(state: Json) -> list[Json]:
    game, found = state["game"], list[Json]()
    for choice, label in on_map.offered(state, "press"):
        button = game["buttons"][choice["button"]]
        found.append(
            {
                "choice": choice,
                "data": {key: each for key, each in choice.items() if key != "inputs"},
                "label": button["name"]
                if choice["subject"] in (state["seat"]["name"], state["seat"]["side"])
                else label,
                "rolls": button["rolls"],
                "asks": [
                    {**ask, "key": key, "options": _options(game, ask)} for key, ask in button["asks"].items()
                ],
            }
        )
    return found


def _options(game: Json, ask: Json) -> Json:
    if ask["kind"] in THINGS:
        return {
            key: each["name"] for key, each in game[f"{ask['kind']}s"].items() if each.get("on_map", True)
        }
    return {each: each for each in (("yes", "no") if ask["kind"] == "yes/no" else ask["choices"])}


def _contests(state: Json) -> list[Json]:
    game, side = state["game"], state["seat"]["side"]
    names = {key: each["name"] for of in THINGS for key, each in game[f"{of}s"].items()}
    offered = {choice["contest"] for choice, _ in on_map.offered(state, "bid")} if side else set()
    return [
        {
            **contest,
            "key": key,
            "open": key in offered,
            "budget": contest["budgets"].get(side),
            "out": [each for each in game["sides"] if each not in contest["bid_by"]],
            "places": [
                (each, names.get(each, "Your bid"), contest["sealed"].get(side, {}).get(each, 0))
                for each in contest["over"]
            ],
        }
        for key, contest in game["contests"].items()
    ]


def measure(state: Json) -> Measures:
    """Each number of the sides, the areas that each owns, and each number of its forces added up."""
    game = state["game"]
    sides, charts = game["sides"], dict[str, dict[str, int | None]]()
    for of in ("side", "force"):
        for key, label in game["labels"][of].items():
            for side, named in sides.items() if label["kind"] == "number" else ():
                own = (
                    [named]
                    if of == "side"
                    else [each for each in game["forces"].values() if each["side"] == side and each["on_map"]]
                )
                found = [each["values"].get(key) for each in own]
                title = label["label"] + ", of all forces" * (of == "force")
                charts.setdefault(title, {})[named["name"]] = None if None in found else round(sum(found))
        if of == "side" and (owners := Counter(area["owner"] for area in game["areas"].values())).keys() - {
            None
        }:
            charts["Areas owned"] = {named["name"]: owners[side] for side, named in sides.items()}
    return Measures(str(state["clock"]["hour"]), dict(list(charts.items())[:MOST_CHARTS]))


def instruct(change: Difference) -> str:
    game = change.view
    match change.path:
        case ("values", key) if key in game["labels"]["campaign"]:
            whose, label = "", game["labels"]["campaign"][key]
        case (group, thing, "values", key) if key in game["labels"].get(group[:-1], ()):
            whose, label = f"{game[group][thing]['name']}: ", game["labels"][group[:-1]][key]
        case ("forces", _) if not change.after:
            return f"{change.before['name']} is no longer in the game."
        case ("forces", force, "on_map"):
            return f"{game['forces'][force]['name']} is {'in' if change.after else 'out of'} play."
        case ("sides", side, "hand"):
            return f"{game['sides'][side]['name']} now holds {listed(each['name'] for each in change.after)}."
        case ("battles",):
            return on_map.battles_changed(change)
        case ("forces", force, "area") if change.after:
            return f"{game['forces'][force]['name']} is at {game['areas'][change.after]['name']}."
        case ("forces", force, "order", *_):
            order = game["forces"][force].get("order")
            what = f"is ordered to {game['areas'][order['route'][-1]]['name']}" if order else "has no order"
            return f"{game['forces'][force]['name']} {what}."
        case ("forces", force, "area"):
            return f"{game['forces'][force]['name']} is not in sight."
        case ("forces", _, "last_seen" | "speed", *_) | ("challenges" | "report" | "map", *_):
            return ""
        case ("contests" | "buttons" | "labels" | "waiting_for_dice", *_):
            return ""
        case _:
            return change.plainly()
    now, was = (_told(game, label["kind"], each) for each in (change.after, change.before))
    return sentence(f"{whose}{in_lower_case(label['label'])} is {now}, not {was}")


def _button(draft: Draft) -> Json:
    found: Json = draft.game["buttons"].get(draft.data.get("button"), {"of": "", "asks": {}})
    return found


def _subjects(draft: Draft) -> Json:
    of = _button(draft)["of"]
    return {"campaign": "The campaign"} if of == "campaign" else draft.game.get(f"{of}s", {})


def _bid_on(draft: Draft) -> Json:
    every = things(*(f"{of}s" for of in THINGS))(draft)
    return {
        key: every.get(key, "The bid")
        for key in draft.game["contests"].get(draft.data.get("contest"), {}).get("over", ())
    }


def _settable(draft: Draft) -> Json:
    of = next((of for of in THINGS if draft.data.get("thing") in draft.game[f"{of}s"]), "campaign")
    built_in = {
        "area": ["Owner", "Table"],
        "link": ["Cost", "Closed"],
        "force": ["Area", "Hidden", "On map", "Arrives"],
    }
    return {
        each: each
        for each in (*(label["label"] for label in draft.game["labels"][of].values()), *built_in.get(of, ()))
    }


ASKS = {
    "press.subject": Ask("For", _subjects),
    "press.inputs": Ask(
        "What it asks",
        lambda draft: {key: ask["label"] for key, ask in _button(draft)["asks"].items()},
        each="Question",
        then=Ask("Answer"),
    ),
    "play_card.card": Ask(
        among=lambda draft: {
            each["card"]: each for each in draft.game["sides"].get(draft.side, {}).get("hand", ())
        }
    ),
    "order_move.to": Ask("To", things("areas")),
    "order_move.via": Ask("By way of", things("areas"), each="Area"),
    "challenge.against": Ask(among=things("forces")),
    "merge_forces.into": Ask(among=things("forces")),
    "report_battle.area": Ask(
        among=lambda draft: {
            each["area"]: draft.game["areas"][each["area"]] for each in draft.game["battles"]
        }
    ),
    "report_battle.winner": Ask(among=things("sides")),
    "split_force.shares": Ask(
        "What it takes",
        lambda draft: {
            key: each["label"] for key, each in draft.game["labels"]["force"].items() if each["divided"]
        },
        each="Value",
        then=Ask("Amount"),
    ),
    "bid.spread": Ask("Bids", _bid_on, each="On", then=Ask("Amount")),
    "set_value.thing": Ask("Of", things(*(f"{of}s" for of in THINGS))),
    "set_value.value": Ask(among=_settable),
}
PAGES = Pages(
    present=present,
    period_ends=("bell_rang", "day_ended"),
    measure=measure,
    asks=ASKS,
    bookkeeping=("workbook_kept", "values_noted", "nothing_changed", "rules_run", "period_ended"),
)
