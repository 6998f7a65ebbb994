"""How The Next War's forms ask for things. What is on the desk is asked as the desk asks it."""

from collections.abc import Iterator

from rules.asks import Among, Ask, Draft, things
from rules.next_war.state import SIDE_NAMES, nation_name
from rules.next_war.tabs import COMBATS, ORDERS, Pick
from rules.values import Json


def _ours(piece: Json, draft: Draft) -> bool:
    return draft.side in (None, piece["side"])


def _any_of(picks: list[Pick]) -> Among:
    return lambda draft: {
        key: piece for pick in picks for key, piece in pick.pieces(draft.game, draft.side).items()
    }


def _as_on_the_desk() -> Iterator[tuple[str, Ask]]:
    for action, tab in (COMBATS | ORDERS).items():
        for field in dict.fromkeys(pick.field for pick in tab.picks):
            picks = [pick for pick in tab.picks if pick.field == field]
            yield f"{action}.{field}", Ask(picks[0].legend, _any_of(picks))
        for box in tab.boxes:
            yield f"{action}.{box.name}", Ask(box.label, example=box.example.partition(",")[0])


def _nations(draft: Draft) -> dict[str, str]:
    return {key: nation_name(key) for key in draft.game["replacements"]}


def _own_side(draft: Draft) -> dict[str, str]:
    return {key: name for key, name in SIDE_NAMES.items() if draft.side in (None, key)}


def _tables(draft: Draft) -> dict[str, str]:
    return {key: table["title"] for key, table in draft.game["tables"].items()}


_MINEFIELD = Ask("Mined hex", things("mines"), open=True, example="N3321")
ASKS = {
    **dict(_as_on_the_desk()),
    "strike_ground.hex": Ask(example="C2701"),
    "sweep_mines.hex": _MINEFIELD,
    "clear_contamination.hex": Ask(among=things("contaminated"), open=True),
    "land.unit": Ask(among=things("units", fits=lambda unit, draft: unit["aboard"] and _ours(unit, draft))),
    "lodge_cadre.unit": Ask(
        among=things("units", fits=lambda unit, draft: unit["cadre_up_to"] and _ours(unit, draft))
    ),
    "restore_stand_in.name": Ask("Table", _tables),
    **{f"{action}.range": Ask(blank=True) for action in ("fight_at_sea", "fire_flak")},
    # A reinforcement's own fields.
    **{f"{piece}.side": Ask(among=_own_side) for piece in ("unit", "squadron", "ship")},
    "hex": Ask(example="C2701"),
    "unit.nation": Ask(among=_nations, open=True, help="The rules single out Soviet and French."),
    "unit.cadre_up_to": Ask("Highest cadre", help="Only for a new rating. Cadre is then its lowest."),
    "squadron.airfield": Ask(
        among=things("sites", fits=lambda site, draft: site["kind"] == "airfield" and _ours(site, draft))
    ),
    # Adjustments.
    "set_steps.among": Ask("Kind of piece"),
    "set_steps.piece": Ask(among=things("{among}", fits=_ours)),
    "set_steps.steps": Ask("Steps left"),
    "set_ammo.unit": Ask(among=things("units", fits=_ours)),
    "set_mines.hex": _MINEFIELD,
    "set_replacements.nation": Ask(among=_nations),
}
TITLES = {
    **{action: tab.title for action, tab in ORDERS.items()},
    "end_phase": "End the phase",
    "lodge_cadre": "Lodge a new cadre",
    "strike_ground": "Strike the ground",
    "strike_ship": "Strike a ship",
    "search_ships": "Search for ships",
    "cross_ferry": "Cross a ferry",
    "land": "Land a unit",
    "restore_stand_in": "Go back to our stand-in table",
}
