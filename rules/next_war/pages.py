"""What the templates beside this file show, worked out from one seat's view."""

from collections.abc import Iterator

from rules.next_war.asks import ASKS, TITLES
from rules.next_war.scenario import Side
from rules.next_war.state import PHASE_NAMES, SIDE_NAMES, SIDES, enemy_of, nation_name
from rules.next_war.tabs import COMBATS, ORDERS, Pick, Tab
from rules.ruleset import Measures, Pages
from rules.values import Json


def present(state: Json) -> Json:
    game = state["game"]
    side: Side = state["seat"]["side"] or ("nato" if game["phase"] == "nato" else "pact")
    return {
        "side": side,
        "phase": PHASE_NAMES[game["phase"]],
        "now": {"turn": game["turn"], "phase": game["phase"]},
        "first_tab": "fight_in_the_air" if game["phase"] == "air" else "attack",
        "combats": lambda: _tabs(game, side, COMBATS),
        "orders": lambda: _tabs(game, side, ORDERS),
        "replacements": {nation_name(key): points for key, points in game["replacements"].items() if points},
        "new_cadres": [
            {"key": key, **unit, "ratings": range(unit["cadre"], unit["cadre_up_to"] + 1)}
            for key, unit in game["units"].items()
            if unit["side"] == state["seat"]["side"]
            and unit["cadre_up_to"]
            and unit["left"]
            and not unit["tried"]
        ],
        "forces": [
            {"side": each, "name": SIDE_NAMES[each], "pieces": list(_force(game, each))}
            for each in (side, enemy_of(side))
        ],
    }


def _tabs(game: Json, side: Side, tabs: dict[str, Tab]) -> list[Json]:
    return [
        {
            **tab._asdict(),
            "action": action,
            "picks": [_filled(game, side, pick) for pick in tab.picks if not pick.extra],
            "extras": [_filled(game, side, pick) for pick in tab.picks if pick.extra],
        }
        for action, tab in tabs.items()
    ]


def _filled(game: Json, side: Side, pick: Pick) -> Json:
    pieces = [
        {"key": key, "name": piece["name"], "face": _face(pick.force, piece), "hex": piece.get("hex")}
        for key, piece in pick.pieces(game, side).items()
    ]
    return {**pick._asdict(), "path": [pick.field], "pieces": pieces}


def _force(game: Json, side: Side) -> Iterator[Json]:
    for force in ("units", "squadrons", "ships"):
        for key, piece in game[force].items():
            if piece["side"] == side:
                yield {
                    **piece,
                    "force": force,
                    "key": key,
                    "face": _face(force, piece),
                    "marks": _marks(piece),
                }


def _face(force: str, piece: Json) -> str:
    match force:
        case "units":
            cadre = f"{piece['cadre']}–{piece['cadre_up_to']}?" if piece["cadre_up_to"] else piece["cadre"]
            return f"{piece['counter']} · cadre {piece['lodged_cadre'] or cadre}"
        case "squadrons":
            return " · ".join(f"{use} {piece[use]}" for use in ("air", "ground", "naval") if piece[use])
        case "ships":
            return f"{piece['attack']}-{piece['defence']} · EW{piece['ew']}"
    return str(piece["kind"])


def _marks(piece: Json) -> list[str]:
    flags = (
        "shaken",
        "suppressed",
        "jammed",
        "damaged",
        "aborted",
        "submerged",
        "spotted",
        "engaged",
        "aboard",
    )
    marks = {flag: piece.get(flag) for flag in flags} | {
        "out of supply": piece.get("supplied") is False,
        "Fuel-1": piece.get("fuel_1"),
        "not tactical": piece.get("tactical") is False,
        f"fatigue {piece.get('fatigue')}": piece.get("fatigue"),
        f"ammo {piece.get('ammo')}": piece.get("ammo") != piece.get("full_ammo"),
        f"flak ammo {piece.get('flak_ammo')}": piece.get("flak_ammo") != piece.get("full_flak_ammo"),
        f"mines {piece.get('mines')}": piece.get("mines"),
    }
    return [mark for mark, shown in marks.items() if shown and piece["left"]]


def measure(state: Json) -> Measures:
    game = state["game"]
    charts = {
        f"Steps left: {force}": {
            SIDE_NAMES[side]: sum(piece["left"] for piece in game[force].values() if piece["side"] == side)
            for side in SIDES
        }
        for force in ("units", "squadrons", "ships")
    }
    return Measures(str(game["turn"]), charts)


PAGES = Pages(
    present=present, period="Turn", period_ends=("turn_ended",), measure=measure, asks=ASKS, titles=TITLES
)
