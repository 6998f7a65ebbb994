"""The desk's tabs: for each action, the counters to tap and the boxes to fill."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from rules.next_war.scenario import COMBAT, River, Terrain
from rules.values import Json


class Pick(NamedTuple):
    """A field of an action that is filled by tapping pieces."""

    field: str
    legend: str
    force: str
    own: bool
    many: bool = False
    fits: Callable[[Json], object] = bool
    extra: bool = False  # Seldom needed, so folded away.

    def pieces(self, game: Json, side: str | None) -> Json:
        """An umpire, who has no side, picks from both."""
        return {
            key: piece
            for key, piece in game[self.force].items()
            if side is None or (piece["side"] == side) == self.own
            if piece.get("left") != 0 and not piece.get("aboard") and not (self.own and piece.get("aborted"))
            if self.fits(piece)
        }


class Box(NamedTuple):
    """Any other field, as `web/parts/field.html` draws it."""

    name: str
    label: str
    control: str = "text"
    kind: str = "capitals"
    required: bool = False
    example: str = ""
    least: int | None = None
    most: int | None = None
    options: Sequence[tuple[str, str]] = ()
    value: str = ""

    @property
    def path(self) -> list[str]:
        return [self.name]


class Tab(NamedTuple):
    """One action on the desk."""

    title: str
    needs: str  # The picks without which it cannot be sent. `a|b` is either.
    picks: tuple[Pick, ...]
    boxes: tuple[Box, ...] = ()
    switches: Json = {}  # Labels, by field.
    hint: str = ""


def _kind(*kinds: str) -> Callable[[Json], bool]:
    return lambda piece: piece["kind"] in kinds


def _not_combat(unit: Json) -> bool:
    return unit["kind"] not in COMBAT


def _hex(name: str, label: str, *, required: bool = True) -> Box:
    return Box(name, label, required=required, example="C2701")


def _number(name: str, label: str, least: int, most: int, value: str = "") -> Box:
    return Box(name, label, "stepper", "number", least=least, most=most, value=value)


def _choice(name: str, label: str, values: Sequence[str], usual: str | None = None) -> Box:
    options = [(json.dumps(value), value.capitalize()) for value in values]
    return Box(
        name, label, "select", required=True, options=options, value=json.dumps(usual) if usual else ""
    )


def _yes_or_no(name: str, label: str) -> Box:
    return Box(name, label, "select", options=[("true", "Yes"), ("false", "No")])


_GROUND = (
    _choice("terrain", "Terrain", get_args(Terrain), "clear"),
    _choice("river", "River", get_args(River), "none"),
)
_TO = _hex("to", "To")
_BOMBERS = Pick("squadrons", "Up to three squadrons", "squadrons", True, True, lambda each: each["ground"])
_SPOTTED = Pick("target", "Spotted ship", "ships", False, fits=lambda ship: ship["spotted"])
COMBATS = {
    "attack": Tab(
        "Attack",
        "attackers|helicopters defenders|airfield",
        (
            Pick("attackers", "Attackers", "units", True, True, _kind(*COMBAT)),
            Pick("defenders", "Defenders", "units", False, True, _kind(*COMBAT)),
            Pick("support", "Support", "units", True, True, _kind("artillery", "engineers")),
            Pick("helicopters", "Helicopters", "squadrons", True, True, _kind("helicopter"), extra=True),
            Pick("wave", "Wave assault", "units", True, True, _kind(*COMBAT), extra=True),
            Pick("defenders", "Other defenders", "units", False, True, _not_combat, extra=True),
            Pick(
                "airfield",
                "Aircraft alone on an airfield",
                "sites",
                False,
                fits=_kind("airfield"),
                extra=True,
            ),
        ),
        (*_GROUND, _number("shifts", "Shifts", -10, 10, "0"), _number("drm", "Other DRMs", -20, 20, "0")),
        switches={"first_turn": "First turn"},
    ),
    "disengage": Tab(
        "Disengage",
        "unit enemies",
        (
            Pick("unit", "Leaving", "units", True),
            Pick("enemies", "From", "units", False, True, _kind(*COMBAT)),
            Pick("enemies", "From others", "units", False, True, _not_combat, extra=True),
        ),
        (*_GROUND, _hex("to", "To", required=False)),
    ),
    "fight_in_the_air": Tab(
        "Air to air",
        "squadrons enemies",
        (
            Pick("squadrons", "Our group, in the order of its losses", "squadrons", True, True),
            Pick("enemies", "Their group", "squadrons", False, True, lambda each: not each["aborted"]),
        ),
        (
            _number("pilot_drm", "Our pilots", -5, 5, "0"),
            _number("enemy_pilot_drm", "Their pilots", -5, 5, "0"),
        ),
        hint="With real dice, give our two first, then theirs.",
    ),
    "strike_ground": Tab(
        "Air to ground",
        "squadrons target|hex",
        (_BOMBERS, Pick("target", "Target", "units", False)),
        (_hex("hex", "Or a hex", required=False), _number("drm", "DRMs", -5, 5, "0")),
    ),
    "suppress_flak": Tab(
        "Suppress", "squadrons target", (_BOMBERS, Pick("target", "Flak of", "units", False))
    ),
    "fire_flak": Tab(
        "Flak",
        "unit target",
        (Pick("unit", "Firer", "units", True), Pick("target", "Target", "squadrons", False)),
        (_number("range", "Range, in hexes", 0, 20)._replace(required=True),),
    ),
    "raid": Tab(
        "Raid",
        "team site",
        (
            Pick("team", "Team", "units", True, fits=_kind("special_forces")),
            Pick("site", "Target", "sites", False),
        ),
    ),
    "move_ships": Tab(
        "Sail",
        "ships",
        (Pick("ships", "Ships", "ships", True, True),),
        (_TO,),
        switches={"search_zone": "Search zone"},
    ),
    "search_ships": Tab(
        "Search",
        "targets",
        (Pick("targets", "Enemy ships in one hex", "ships", False, True, lambda ship: not ship["spotted"]),),
    ),
    "fight_at_sea": Tab(
        "Naval",
        "ships target",
        (Pick("ships", "Firers", "ships", True, True, lambda ship: ship["attack"]), _SPOTTED),
        (_number("range", "Range, in hexes", 0, 99)._replace(required=True),),
        hint="Count the range on the map, from the furthest firer.",
    ),
    "strike_ship": Tab(
        "Naval air",
        "squadrons target",
        (
            Pick("squadrons", "Squadrons", "squadrons", True, True, lambda each: each["naval"]),
            _SPOTTED,
            Pick(
                "nearby",
                "Enemy ships a hex away",
                "ships",
                False,
                True,
                lambda ship: ship["flak"],
                extra=True,
            ),
        ),
    ),
    "disengage_ships": Tab(
        "Disengage ships",
        "ships",
        (Pick("ships", "Ships", "ships", True, True, lambda ship: ship["engaged"]),),
        (_TO, _number("hexes", "Hexes away", 1, 99)._replace(required=True)),
    ),
    "sweep_mines": Tab(
        "Sweep",
        "ship",
        (Pick("ship", "Sweeper", "ships", True, fits=lambda ship: ship["sweep"]),),
        (_hex("hex", "Mined hex"),),
    ),
    "cross_ferry": Tab(
        "Ferry", "unit", (Pick("unit", "Unit", "units", True),), (_hex("ferry", "Ferry"), _TO)
    ),
}


def _own(
    field: str, fits: Callable[[Json], object] = bool, force: str = "units", *, many: bool = False
) -> Pick:
    return Pick(field, field.capitalize(), force, True, many, fits)


def _order(title: str, *picks: Pick, boxes: tuple[Box, ...] = (), **switches: str) -> Tab:
    return Tab(title, " ".join(pick.field for pick in picks if not pick.extra), picks, boxes, switches)


ORDERS = {
    "report_unit": _order(
        "Move a unit, or change its state",
        _own("unit"),
        boxes=(
            _hex("hex", "Hex", required=False),
            _number("fatigue", "Fatigue", 0, 9),
            _yes_or_no("tactical", "In tactical mode"),
            _yes_or_no("jammed", "Under enemy EW"),
        ),
    ),
    "cut_supply": _order("Put out of supply", _own("unit", lambda unit: unit["supplied"])),
    "trace_supply": _order(
        "Trace supply",
        _own("unit"),
        Pick("hq", "Through", "units", True, fits=_kind("hq")),
        boxes=(Box("path", "Hexes between", kind="texts", example="C2701, C2702"),),
    ),
    "resupply": _order(
        "Draw fuel and ammo",
        _own("unit", lambda unit: unit["supplied"] and not unit["resupplied"]),
        interdicted="Interdicted",
    ),
    "replace_step": _order("Replace a step", _own("unit", lambda unit: unit["left"] < unit["steps"])),
    "break_down": _order("Break a division down", _own("unit", _kind("division"))),
    "form_division": _order(
        "Form the 9C9",
        _own("base", _kind("base")),
        _own("brigades", lambda unit: unit["arm"] == "airborne" and unit["kind"] == "brigade", many=True),
    ),
    "shake_unit": _order(
        "Apply 51.21 or 51.71", _own("unit"), boxes=(_choice("case", "Case", ("51.21", "51.71")),)
    ),
    "use_chemicals": _order("Use chemicals", boxes=(_hex("hex", "Hex"),), persistent="Persistent"),
    "capture_site": _order("Capture an airfield or port", _own("unit"), Pick("site", "Site", "sites", False)),
    "repair_site": _order("Repair an airfield or port", _own("site", lambda site: site["damaged"], "sites")),
    "fly_to": _order(
        "Fly to an airfield",
        _own("squadron", force="squadrons"),
        _own("airfield", _kind("airfield"), "sites"),
        Pick("unit", "Carrying", "units", True, extra=True),
    ),
    "set_depth": _order(
        "Dive or surface",
        _own("ship", lambda ship: ship["submarine"], "ships"),
        boxes=(_yes_or_no("submerged", "Submerged")._replace(required=True),),
    ),
    "lay_mines": _order(
        "Lay mines",
        _own("ship", lambda ship: ship["mines"], "ships"),
        boxes=(_number("levels", "Levels", 1, 6, "1"),),
    ),
    "load_mines": _order("Load mines", _own("ship", force="ships"), _own("port", _kind("port"), "sites")),
    "embark": _order("Embark", _own("unit"), _own("ship", lambda ship: ship["transport"], "ships")),
}
