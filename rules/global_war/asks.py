"""How Global War's forms ask for things."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from rules.asks import Among, Ask, Draft, things
from rules.global_war.forces import AIR, KINDS, LAND, MOBILE, NOUNS, SHIPS, Force, lines, plus
from rules.global_war.instructions import hex_name
from rules.global_war.maintenance import COSTS
from rules.prose import capitalised
from rules.values import Json


def payable(game: Json, nations: Iterable[str]) -> dict[str, str]:
    """The centres that these nations could pay for a violation: their own, or else their allies' (GW-8)."""
    held = {key: place for key, place in game["hexes"].items() if place["counts_for"] == "allies"}
    return {
        key: held[key]["name"]
        for nation in nations
        if game["nations"][nation]["side"] == "allies"
        for key in [key for key, place in held.items() if place["nation"] == nation] or held
    }


def _picked(draft: Draft, part: str, field: str) -> Json:
    thing: Json = draft.game[part].get(str(draft.data.get(field)), {})
    return thing


def _sides(game: Json, nations: Iterable[str]) -> set[str]:
    return {game["nations"][key]["side"] for key in nations}


def _ours(thing: Json, draft: Draft) -> bool:
    """A nation or a fleet."""
    return draft.side in (None, draft.game["nations"].get(thing.get("nation"), thing)["side"])


def _hexes(keys: Callable[[Draft], Iterable[str]]) -> Among:
    return lambda draft: {key: hex_name(draft.game, key) for key in keys(draft)}


def _any_hex(label: str, *, unfit: str = "") -> Ask:
    """An open map has more hexes than it lists."""
    return Ask(label, things("hexes", fits=lambda place, _: place["terrain"] != unfit), open=True)


def _stacks(*, phasing: bool) -> Among:
    def fits(stack: Json, draft: Draft) -> bool:
        return any((side == draft.game["side"]) == phasing for side in _sides(draft.game, stack["units"]))

    return things("stacks", fits=fits)


def _fleets(*, friendly: bool) -> Among:
    """Either those that the picked fleet can regroup with, or its enemies."""

    def fits(other: Json, draft: Draft) -> bool:
        if not (fleet := _picked(draft, "fleets", "fleet")) or other is fleet:
            return False
        if friendly:
            return all(other[key] == fleet[key] for key in ("nation", "hex"))
        return len(_sides(draft.game, (other["nation"], fleet["nation"]))) > 1

    return things("fleets", fits=fits)


def _points(kinds: Collection[Any]) -> Ask:
    return Ask(
        among=lambda _: {kind: capitalised(NOUNS[kind]) for kind in kinds}, each="Kind", then=Ask("Points")
    )


def _force(there: Callable[[Draft], Force], kinds: Collection[Any]) -> Ask:
    """Rows of nation, kind and points, for the nations that have such points there."""

    def nations(draft: Draft) -> Json:
        return {key: draft.game["nations"][key] for key, kind, _ in lines(there(draft)) if kind in kinds}

    return Ask(among=nations, each="Nation", then=_points(kinds))


def _in(field: str) -> Callable[[Draft], Force]:
    return lambda draft: _picked(draft, "stacks", field).get("units", {})


def _attacking(draft: Draft) -> dict[str, Force]:
    stacks: dict[str, Force] = _picked(draft, "battles", "hex").get("stacks", {})
    return stacks


def _attackers(draft: Draft) -> Force:
    return plus(*_attacking(draft).values())


def _losers(draft: Draft) -> Force:
    attackers_lose = _picked(draft, "battles", "hex").get("step") == "attacker_losses"
    return _attackers(draft) if attackers_lose else _in("hex")(draft)


def _phasing(draft: Draft) -> Force:
    return {
        key: each["in_play"]
        for key, each in draft.game["nations"].items()
        if each["side"] == draft.game["side"]
    }


def _garrisons(draft: Draft) -> list[str]:
    return [key for key, stack in draft.game["stacks"].items() if draft.data.get("nation") in stack["units"]]


def _of_the_nation(fleet: Json, draft: Draft) -> bool:
    return bool(fleet["nation"] == draft.data.get("nation"))


def _whereabouts(draft: Draft) -> list[str]:
    fleets = things("fleets", fits=_of_the_nation)(draft)
    return [*_garrisons(draft), *(fleet["hex"] for fleet in fleets.values())]


def _builders(draft: Draft) -> dict[str, str]:
    nations = things("nations", fits=_ours)(draft)
    return {key: f"{nation['name']}: {nation['unspent']} to spend" for key, nation in nations.items()}


def _wares(draft: Draft) -> dict[str, str]:
    left = _picked(draft, "nations", "nation").get("buildable", {})
    return {
        kind: f"{capitalised(NOUNS[kind])}: {price} each, {left.get(kind, 0)} left"
        for kind, price in draft.game["build_costs"].items()
    }


def _sites(draft: Draft) -> list[str]:
    """As `production.is_site`, from the view."""
    side, kind = _picked(draft, "nations", "nation").get("side"), draft.data.get("kind")
    home = {
        key: place
        for key, place in draft.game["hexes"].items()
        if side and (place["nation"], place["holder"]) == (draft.data["nation"], side)
    }
    if kind == "fort":
        return [*home, *_garrisons(draft)]
    ships = kind in SHIPS
    return [
        key for key, at in home.items() if (at["terrain"] != "land" if ships else at["centre"] is not None)
    ]


_BATTLES, _NATIONS = _hexes(lambda draft: draft.game["battles"]), things("nations")
_TARGET, _PAYS = Ask("The hex to attack", _stacks(phasing=False)), "Centre to forfeit"
_HERE = things(
    "fleets", fits=lambda fleet, draft: _of_the_nation(fleet, draft) and fleet["hex"] == draft.data.get("hex")
)
_WATCHERS = things(
    "fleets", fits=lambda fleet, draft: draft.game["side"] not in _sides(draft.game, [fleet["nation"]])
)
ASKS = {
    "nation": Ask(among=things("nations", fits=_ours)),
    "fleet": Ask(among=things("fleets", fits=_ours)),
    "hex": Ask("The battle for", _BATTLES),
    "origin": Ask("From", _stacks(phasing=True)),
    "ships": _points(SHIPS),
    "name": Ask("Table", lambda draft: {key: table["title"] for key, table in draft.game["tables"].items()}),
    "allocate_maintenance.stacks": Ask(
        "Maintained on land",
        _hexes(_garrisons),
        each="In",
        then=_points([kind for kind in COSTS if kind not in SHIPS]),
    ),
    "allocate_maintenance.fleets": Ask(
        "Maintained at sea", things("fleets", fits=_of_the_nation), each="Fleet", then=_points(SHIPS)
    ),
    # Fleets.
    "to": _any_hex("To", unfit="land"),
    "through": _any_hex("Through", unfit="land"),
    "past": Ask("Past the enemy fleets", _fleets(friendly=False), each="Fleet"),
    "target": Ask(among=_fleets(friendly=False)),
    "enter_hex": Ask("Close to its hex?"),
    "transfer_ships.to": Ask(among=_fleets(friendly=True)),
    "merge_fleets.to": Ask("Into", _fleets(friendly=True)),
    "split_fleet.to": Ask("The new fleet's name", example="Force Z"),
    "engagement": Ask("The action of"),
    "intercept.fleet": Ask("Attack with", _WATCHERS),
    "close": Ask("Close in?"),
    # Land and air.
    "move_units.to": _any_hex("To", unfit="sea"),
    "move_units.through": _any_hex("Through"),
    "move_units.units": _force(_in("origin"), (*MOBILE, *AIR)),
    "move_units.forfeit": Ask(_PAYS, lambda draft: payable(draft.game, _in("origin")(draft))),
    "remove_overstack.hex": Ask(among=_stacks(phasing=True)),
    "remove_overstack.units": _force(_in("hex"), LAND),
    "report_sea_supply.hex": Ask(
        "Island", things("hexes", fits=lambda place, _: place["terrain"] == "small_island")
    ),
    "supplied": Ask("Supplied?"),
    "declare_attack.hex": _TARGET,
    "declare_attack.stacks": Ask(
        "Attackers", _stacks(phasing=True), each="From", then=_force(_phasing, MOBILE)
    ),
    "declare_overrun.hex": _TARGET,
    "declare_overrun.units": _force(_in("origin"), MOBILE),
    "stand_fast": Ask(among=_BATTLES, each="In"),
    "take_losses.units": _force(_losers, LAND),
    "stack": Ask("Against", _hexes(_attacking)),
    "retreat.to": _any_hex("To", unfit="sea"),
    "advance.stacks": Ask("Advancing", _hexes(_attacking), each="From", then=_force(_attackers, MOBILE)),
    "advance.forfeit": Ask(_PAYS, lambda draft: payable(draft.game, _attackers(draft))),
    # Production and reports.
    "build.nation": Ask(among=_builders),
    "build.kind": Ask(among=_wares),
    "build.hex": Ask("Where", _hexes(_sites)),
    "build.fleet": Ask(among=_HERE, open=True),
    "report_losses.hex": Ask("Where", _hexes(_whereabouts)),
    "report_losses.units": _points(KINDS),
    "report_losses.fleet": Ask(among=_HERE),
    "in_combat": Ask("In combat?"),
    # Rulings.
    "set_stack.hex": _any_hex("Hex", unfit="sea"),
    "set_stack.units": Ask(among=_NATIONS, each="Nation", then=_points((*LAND, *AIR))),
    "set_war.nation": Ask(among=_NATIONS),
    "enemies": Ask(among=things("nations", fits=lambda nation, _: nation["side"] == "axis")),
    "set_ledger.nation": Ask(among=_NATIONS),
    "unspent": Ask("Production left"),
    "lost": Ask("Points lost in combat"),
    "region": Ask("Country", things("regions", fits=lambda region, _: region["stance"])),
    "stance": Ask(
        among=lambda _: {"neutral": None, "invaded": None, "occupied": None, "pro_axis": "Pro-Axis"}
    ),
    "set_holder.hex": Ask(among=things("hexes", fits=lambda place, _: place["terrain"] != "sea")),
    "forfeited": Ask("Forfeited?"),
}
# These start with all that is there, to be counted down.
_WHOLE = ("allocate_maintenance.stacks", "allocate_maintenance.fleets", "move_units.units")
_WHOLE_ATTACK = ("declare_attack.stacks", "declare_overrun.units", "advance.stacks")
ASKS |= {key: ASKS[key]._replace(offered=True) for key in (*_WHOLE, *_WHOLE_ATTACK, "build.hex")}
ASKS["build.points"] = Ask(usual=lambda _: 1)
TITLES = {
    "end_phase": "End the phase",
    "move_fleet": "Move a fleet",
    "split_fleet": "Split a fleet",
    "attack_fleet": "Attack a fleet",
    "retreat_fleet": "Retreat a fleet",
    "remove_overstack": "Remove excess points",
    "declare_attack": "Declare an attack",
    "declare_overrun": "Declare an overrun",
    "roll_attack": "Roll an attack",
    "close_attacks": "End the declarations",
    "order_defence": "Order stacks to stand fast",
    "enter_war": "Enter the war",
    "set_stack": "Set a stack",
    "set_ships": "Set a fleet's ships",
    "set_war": "Set a war status",
    "set_ledger": "Set a nation's ledger",
    "set_stance": "Set a neutral's stance",
    "set_holder": "Set who holds a hex",
}
