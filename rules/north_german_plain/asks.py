"""How North German Plain's forms ask for things."""

from collections.abc import Callable

from rules.asks import Among, Ask, Draft, things
from rules.north_german_plain.hexes import COMPASS
from rules.north_german_plain.scenario import SUPPORT
from rules.north_german_plain.units import ARTILLERY, PAIR
from rules.prose import capitalised, listed
from rules.values import Json


def _units(fits: Callable[[Json, Draft], object]) -> Among:
    """Those on the map, each with its hex, since two may have one name."""
    return lambda draft: {
        key: f"{unit['name']}, in {unit['hex']}"
        for key, unit in draft.game["units"].items()
        if unit["hex"] and fits(unit, draft)
    }


def _to_move(unit: Json, draft: Draft) -> bool:
    return unit["side"] == (draft.side or draft.game["to_play"]) and not unit["moved"]


def _pairs_up(other: Json, draft: Draft) -> bool:
    unit = draft.game["units"].get(str(draft.data.get("unit")))
    return bool(unit) and unit["hex"] == other["hex"] and {unit["kind"], other["kind"]} == PAIR


def _could_attack(unit: Json, draft: Draft) -> bool:
    fresh = unit["side"] == draft.game["to_play"] and not unit["fought"]
    return fresh and draft.data.get("hex") in unit["zone"]


def _could_fire(unit: Json, draft: Draft) -> bool:
    side = draft.game["combat"]["waiting_for"] if draft.game["combat"] else draft.game["to_play"]
    return unit["side"] == side and unit["kind"] in ARTILLERY and not unit["fought"]


def _hexes(draft: Draft, hexes: list[str]) -> dict[str, str]:
    """Each with whoever is in it."""
    stacks = {
        hex: [unit["name"] for unit in draft.game["units"].values() if unit["hex"] == hex] for hex in hexes
    }
    return {hex: f"{hex}: {listed(names)}" if names else hex for hex, names in stacks.items()}


def _fought_over(draft: Draft) -> dict[str, str]:
    return _hexes(draft, [draft.game["combat"]["hex"]] if draft.game["combat"] else [])


def _tables(draft: Draft) -> dict[str, str]:
    return {key: table["title"] for key, table in draft.game["tables"].items()}


_A_HEX = Ask(among=things("objectives"), open=True, example="0412, or an objective")
ASKS = {
    "unit": Ask(among=things("combat.units")),
    "move_unit.unit": Ask(among=_units(_to_move)),
    "disengage.unit": Ask(among=_units(lambda unit, _: unit["engaged"])),
    "set_position.unit": Ask(among=_units(lambda unit, _: True)),
    "set_steps.unit": Ask(among=things("units")),
    "partner": Ask("Move with", _units(_pairs_up)),
    "attack_hex.units": Ask("Attackers", _units(_could_attack), offered=True),
    "take_losses.units": Ask("Steps lost", things("combat.units")),
    "artillery": Ask(among=_units(_could_fire)),
    **{str(kind): Ask(f"{capitalised(word)} points") for kind, word in SUPPORT.items()},
    "kind": Ask(among=lambda _: {kind: capitalised(word) for kind, word in SUPPORT.items()}),
    "hex": Ask("The combat at", _fought_over),
    "attack_hex.hex": Ask("Target", lambda draft: _hexes(draft, draft.game["targets"])),
    "set_position.hex": _A_HEX,
    "set_objective.hex": Ask("Objective", things("objectives")),
    "set_objective.side": Ask("Held by", things("sides")),
    "path": _A_HEX._replace(label="Hexes entered"),
    "facing": Ask(among=lambda _: {facing: capitalised(word) for facing, word in COMPASS.items()}),
    "restore_stand_in.name": Ask("Table", _tables),
}
TITLES = {
    "disengage": "Roll to disengage",
    "move_unit": "Move a unit",
    "attack_hex": "Attack",
    "defend_hex": "Defend",
    "retreat_unit": "Retreat a unit",
    "advance_unit": "Advance a unit",
    "decline_advance": "Advance no more",
    "end_phase": "End the phase",
    "restore_stand_in": "Go back to our stand-in table",
    "set_position": "Put a unit in a hex",
    "set_steps": "Set a unit's steps",
    "set_pool": "Set a side's support points",
    "set_objective": "Say who holds an objective",
}
