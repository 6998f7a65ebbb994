"""What the templates beside this file show, worked out from one seat's view."""

from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

from rules.global_war.asks import ASKS, TITLES, payable
from rules.global_war.forces import AIR, MOBILE, NOUNS, lines, minus, part, plus, spelt
from rules.global_war.instructions import contents, hex_name
from rules.global_war.maintenance import COSTS
from rules.global_war.orders import phase_name
from rules.global_war.war_entry import FOOTINGS
from rules.prose import capitalised, listed
from rules.ruleset import Measures, Pages
from rules.seats import Role, Seat
from rules.values import Json

FREE_STEPS = ("maintenance", "phase", "overstack", "at_sea")  # No exchange is under way.
REGROUPING = ("transfer_ships", "split_fleet", "merge_fleets")
PHASE_ACTIONS = {
    "maintenance": REGROUPING,
    "naval": ("move_fleet", *REGROUPING),
    "land": ("declare_overrun",),
    "production": REGROUPING,
}


def present(state: Json) -> Json:
    game, offers = state["game"], {each["type"]: each for each in state["allowed_actions"]}
    playing = state["clock"]["status"] != "ended"
    seat = Seat.model_validate(state["seat"])
    free = [wait["side"] for wait in game["awaited"] if wait["step"] in FREE_STEPS]
    to_play = playing and seat.role is not Role.SPECTATOR and any(map(seat.speaks_for, free))
    declaring = game["phase"] == "combat" and all(
        each["step"] == "declared" for each in game["battles"].values()
    )
    may_declare = declaring and seat.role is not Role.SPECTATOR and seat.speaks_for(game["side"])
    return {
        "phase": phase_name(game["side"], game["phase"]).removeprefix("the "),
        "awaited": [_wait(game, wait, offers) for wait in game["awaited"] if playing],
        "ledgers": [_ledger(game, key, nation) for key, nation in game["nations"].items()],
        "stacks": [_stack(game, key, stack) for key, stack in game["stacks"].items()],
        "fleets": [_fleet(game, key, fleet) for key, fleet in game["fleets"].items()],
        "neutrals": [region for region in game["regions"].values() if region["stance"]],
        "moves": list(_moves(game)) if to_play else [],
        "raids": [_raid(game, each) for each in offers.get("attack_fleet", {}).get("choices", ())],
        "attacks": list(_attacks(game, offers.get("declare_attack", {}).get("choices", ()))),
        "attackers": list(_attackers(game)) if playing and may_declare else [],
        "phase_actions": PHASE_ACTIONS.get(game["phase"], ()) if to_play else (),
        "builders": list(_builders(game)) if to_play and game["phase"] == "production" else [],
    }


def _input(label: str, path: tuple[str, ...], most: int, value: int) -> Json:
    """For `web/parts/fields.html`."""
    stepper = {"control": "stepper", "kind": "number", "least": 0, "most": most, "help": f"Up to {most}"}
    return {**stepper, "label": capitalised(label), "path": list(path), "value": value}


def _inputs(game: Json, force: Any, *under: str, prefix: str = "") -> Iterator[Json]:
    for nation, kind, number in lines(force):
        label = f"{prefix}{NOUNS[kind]} ({game['nations'][nation]['name']})"
        yield _input(label, (*under, nation, kind), number, number)


def _rolls(option: Json, offers: Json) -> bool:
    lets_pass = option["type"] == "intercept" and "fleet" not in option["data"]
    return not lets_pass and bool(offers.get(option["type"], {}).get("rolls"))


def _wait(game: Json, wait: Json, offers: Json) -> Json:
    options = wait["options"]
    return {
        **wait,
        "rolls": [each for each in options if _rolls(each, offers)],
        "form": _own_way(game, options, wait["any_hex"]) if options else None,
    }


def _own_way(game: Json, options: list[Json], any_hex: bool) -> Json | None:
    """A form for the answers that the options do not list."""
    action, example = options[-1]["type"], options[0]["data"]
    about = {key: example[key] for key in ("turn", "nation", "hex", "engagement") if key in example}
    alike = [each["data"] for each in options if about.items() <= each["data"].items()]
    form: Json = {"action": action, "data": about}
    match action:
        case "allocate_maintenance":
            return {**form, "inputs": list(_upkeep(game, example))}
        case "take_losses" | "remove_overstack" if len(alike) > 1:
            inputs = (each for way in alike for each in _inputs(game, way["units"], "units"))
            return {**form, "inputs": _largest(inputs)}
        case "lose_ships" if len(alike) > 1:
            ships = (pair for way in alike for pair in way["ships"].items())
            return {
                **form,
                "inputs": _largest(_input(NOUNS[kind], ("ships", kind), n, 0) for kind, n in ships),
            }
        case "advance":
            stacks = {key: force for way in alike for key, force in way["stacks"].items()}
            centres = payable(game, plus(*stacks.values()))
            return {**form, "inputs": list(_from_stacks(game, stacks)), "centres": centres}
        case "order_defence" if len(alike) > 2:
            return {**form, "hexes": {key: hex_name(game, key) for way in alike for key in way["stand_fast"]}}
        case "retreat" | "retreat_fleet" | "stand_and_fight" if any_hex:
            return {**form, "action": "retreat" if action == "retreat" else "retreat_fleet"}
    return None


def _largest(inputs: Iterable[Json]) -> list[Json]:
    """One empty input for each line, allowing the most that any option takes from it."""
    by_label = {each["label"]: each for each in sorted(inputs, key=itemgetter("label", "most"))}
    return [{**each, "value": 0} for each in by_label.values()]


def _from_stacks(game: Json, stacks: Json) -> Iterator[Json]:
    for key, force in stacks.items():
        yield from _inputs(game, force, "stacks", key, prefix=f"{hex_name(game, key)}: ")


def _upkeep(game: Json, example: Json) -> Iterator[Json]:
    nation = example["nation"]
    held = [
        ("stacks", key, each["name"], each["units"].get(nation, {})) for key, each in game["stacks"].items()
    ]
    held += [
        ("fleets", key, each["name"], each["ships"])
        for key, each in game["fleets"].items()
        if each["nation"] == nation
    ]
    for field, key, name, points in held:
        for kind in filter(COSTS.__contains__, points):
            label = f"{name}: {NOUNS[kind]}, at {COSTS[kind]} each"
            yield _input(label, (field, key, kind), points[kind], example[field].get(key, {}).get(kind, 0))


def _ready(game: Json) -> Json:
    """The phasing side's maintained points of the kinds that act now, by hex."""
    nations = [key for key, nation in game["nations"].items() if nation["side"] == game["side"]]
    kinds = AIR if game["phase"] == "air" else MOBILE
    return {
        key: force
        for key, stack in game["stacks"].items()
        if (force := part(minus(stack["units"], stack["unmaintained"]), kinds, nations))
    }


def _moves(game: Json) -> Iterator[Json]:
    """A form for each stack that could move, since the map's adjacent hexes are not the only ones."""
    for key, force in _ready(game).items() if game["phase"] in ("air", "land") else ():
        yield {
            "origin": key,
            "name": hex_name(game, key),
            "holds": contents(game, force),
            "inputs": list(_inputs(game, force, "units")),
            "centres": payable(game, force),
        }


def _raid(game: Json, data: Json) -> Json:
    fleet, target = (game["fleets"][data[key]]["name"] for key in ("fleet", "target"))
    verb = "search for" if game["settings"]["spotting"] else "attack"
    label = f"{fleet}: {'close and ' if data['enter_hex'] else ''}{verb} {target}"
    return {"type": "attack_fleet", "data": data, "named_label": label}


def _attackers(game: Json) -> Iterator[Json]:
    """For an attack that is not on offer, such as one between hexes that the scenario does not join."""
    return ({**each, "value": 0} for each in _from_stacks(game, _ready(game)))


def _attacks(game: Json, offers: Iterable[Json]) -> Iterator[Json]:
    """One form for each hex, filled in with its first offer. The stacks of its others can be added."""
    by_hex: dict[str, list[Json]] = {}
    for offer in offers:
        by_hex.setdefault(offer["hex"], []).append(offer["stacks"])
    for key, (first, *others) in by_hex.items():
        more = {at: force for stacks in others for at, force in stacks.items() if at not in first}
        yield {
            "hex": key,
            "name": hex_name(game, key),
            "origins": listed(hex_name(game, at) for at in first),
            "holds": contents(game, game["stacks"][key]["units"]),
            "inputs": list(_from_stacks(game, first)),
            "landings": [{**each, "value": 0} for each in _from_stacks(game, more)],
        }


def _builders(game: Json) -> Iterator[Json]:
    for key, nation in game["nations"].items():
        wares = [
            {"kind": kind, "name": capitalised(NOUNS[kind]), "price": price, "left": left}
            for kind, price in game["build_costs"].items()
            if (left := nation["buildable"].get(kind))
        ]
        if nation["side"] == game["side"]:
            yield {"key": key, "name": nation["name"], "unspent": nation["unspent"], "wares": wares}


def _ledger(game: Json, key: str, nation: Json) -> Json:
    enemies = [game["nations"][each]["name"] for each in nation["at_war_with"] or ()]
    status = FOOTINGS[nation["war"]] + (f" with {listed(enemies)}" if enemies else "")
    annihilated = spelt(nation["annihilated"]) if nation["annihilated"] else ""
    return {**nation, "key": key, "status": status, "annihilated": annihilated}


def _stack(game: Json, key: str, stack: Json) -> Json:
    return {
        "name": stack["name"],
        "side": game["nations"][next(iter(stack["units"]))]["side"],
        "holds": contents(game, stack["units"]),
        "idle": contents(game, stack["unmaintained"]) if stack["unmaintained"] else "",
        "cut_off": game["hexes"].get(key, {}).get("cut_off"),
    }


def _fleet(game: Json, key: str, fleet: Json) -> Json:
    return {
        "key": key,
        "name": fleet["name"],
        "side": game["nations"][fleet["nation"]]["side"],
        "where": hex_name(game, fleet["hex"]),
        "holds": "" if fleet["ships"] is None else spelt(fleet["ships"]),
        "idle": spelt(fleet["unmaintained"]) if fleet["unmaintained"] else "",
    }


def measure(state: Json) -> Measures:
    game = state["game"]
    charts = {"Centres": {side.capitalize(): centres for side, centres in game["victory"].items()}}
    for side in game["victory"]:
        nations = [nation for nation in game["nations"].values() if nation["side"] == side]
        for title, field in (("Production", "production"), ("Points lost in combat", "lost")):
            charts.setdefault(title, {})[side.capitalize()] = sum(nation[field] for nation in nations)
    return Measures(str(game["turn"]), charts)


PAGES = Pages(
    present=present, period="Turn", period_ends=("turn_ended",), measure=measure, asks=ASKS, titles=TITLES
)
