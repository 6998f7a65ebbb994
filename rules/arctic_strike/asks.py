"""How Arctic Strike's forms ask for things."""

from typing import Any

from rules.asks import Among, Ask, Draft, things
from rules.values import Json


def _group(draft: Draft) -> Json:
    group: Json = draft.game["battlegroups"].get(str(draft.data.get("battlegroup")), {})
    return group


def _ours(thing: Json, draft: Draft) -> bool:
    return draft.side in (None, thing["side"])


def _commanded(draft: Draft) -> Json:
    own, groups = draft.state["seat"]["name"], draft.game["battlegroups"]
    return {own: groups[own]} if own in groups else dict(things("battlegroups", fits=_ours)(draft))


def _beside(*, friendly: bool) -> Among:
    def fits(other: Json, draft: Draft) -> bool:
        group = _group(draft)
        same_table, same_side = (bool(other[key] == group.get(key)) for key in ("table", "side"))
        return same_table and same_side == friendly

    return things("battlegroups", fits=fits)


def _units(*arms: str) -> Among:
    return things("battlegroups.{battlegroup}.units", fits=lambda unit, _: not arms or unit["arm"] in arms)


def _of_our_side(part: str) -> Among:
    return lambda draft: things(f"sides.{draft.side or '*'}.{part}")(draft)


def _cards(draft: Draft) -> dict[str, str]:
    """A side may hold several of one aircraft, so each says whom it is with."""
    groups = draft.game["battlegroups"]
    return {
        key: card["name"] + (f", with {groups[card['battlegroup']]['name']}" if card["battlegroup"] else "")
        for key, card in _of_our_side("aircraft")(draft).items()
    }


def _turn(draft: Draft) -> Any:
    table = draft.data.get("table") or _group(draft).get("table")
    return draft.game["tables"].get(str(table), {"turn": 1})["turn"]


_FRIENDS, _SCOUTS = things("battlegroups", fits=_ours), Ask(among=_units("recce", "ew"))
ASKS = {
    "battlegroup": Ask(among=_commanded),
    "add_battlegroup.battlegroup": Ask(),
    "assign_air_card.battlegroup": Ask(among=_FRIENDS),
    "rally_battlegroup.battlegroup": Ask(among=_FRIENDS),
    "by": Ask("By the CO of", _FRIENDS, help="Only if it has no CO of its own."),
    "card": Ask("Aircraft", _cards),
    "lose_aircraft.card": Ask(
        "Aircraft", lambda draft: {**_of_our_side("air_cards")(draft), **_cards(draft)}
    ),
    "target": Ask(among=things("battlegroups", fits=lambda group, draft: group["side"] != draft.side)),
    "to": Ask(among=things("tables")),
    "turn": Ask(usual=_turn, hidden=True),
    "end_player_turn.side": Ask("Whose turn it was", things("sides")),
    "where": Ask(among=lambda draft: {"co": "With the CO", "base": "At the base"}),
    "schedule_strike.strike": Ask("Its name", _of_our_side("strikes"), open=True),
    "strike": Ask(among=_of_our_side("strikes")),
    "allocate_fighters.squadrons": Ask(
        "Squadrons over each sector", things("sectors"), each="Sector", then=Ask("Squadrons"), offered=True
    ),
    "report_losses.units": Ask("Or by name", _units(), each="Unit"),
    "first": Ask("Recover first", _units("vehicle", "infantry")),
    "shell_medical_unit.unit": Ask(among=_units("medical")),
    "unit": Ask(among=_units("gun", "rocket_launcher", "heavy_rocket")),
    **{f"{action}.unit": _SCOUTS for action in ("move_recce", "shoot_with_recce", "communicate")},
    **{f"{action}.unit": Ask(among=_units("ew")) for action in ("use_eccm", "use_ecm")},
    "commander": Ask(among=_beside(friendly=True)),
    "distances_cm": Ask(
        "Enemy battlegroups", _beside(friendly=False), each="Battlegroup", then=Ask("Distance, in cm")
    ),
    "add_battlegroup.battlegroup.units": Ask(help="A battlegroup can lose only the units that it has."),
}
TITLES = {
    "roll_command": "Command roll",
    "add_battlegroup": "Add a battlegroup",
    "add_units": "Add units to a battlegroup",
    "schedule_strike": "Lodge a scheduled strike",
    "set_coast": "Close or open a coast",
}
