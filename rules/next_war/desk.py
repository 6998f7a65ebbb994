"""The desk's tabs: for each action, the counters to tap and the boxes to fill."""

from collections.abc import Callable
from typing import NamedTuple

from rules.bots import Json
from rules.next_war.scenario import COMBAT


class Pick(NamedTuple):
    """A field of an action that is filled by tapping pieces."""

    field: str
    legend: str
    force: str
    own: bool
    many: bool = False
    fits: Callable[[Json], object] = bool
    extra: bool = False  # Seldom needed, so folded away.


def _kind(*kinds: str) -> Callable[[Json], bool]:
    return lambda piece: piece["kind"] in kinds


class Tab(NamedTuple):
    """One action on the desk."""

    title: str
    needs: str  # The fields without which it cannot be sent. `a|b` is either.
    picks: tuple[Pick, ...]
    numbers: Json = {}  # This and the next three are labels, by field.
    hexes: Json = {}
    switches: Json = {}
    paths: Json = {}
    options: Json = {}  # By field: each label's value.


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
            Pick(
                "defenders", "Other defenders", "units", False, True, lambda u: u["kind"] not in COMBAT, True
            ),
            Pick("airfield", "Or aircraft alone on", "sites", False, fits=_kind("airfield"), extra=True),
        ),
        {"shifts": "Shifts", "drm": "Other DRMs"},
        switches={"first_turn": "First turn"},
    ),
    "disengage": Tab(
        "Disengage",
        "unit enemies",
        (
            Pick("unit", "Leaving", "units", True),
            Pick("enemies", "From", "units", False, True, _kind(*COMBAT)),
        ),
        hexes={"to": "To"},
    ),
    "fight_in_the_air": Tab(
        "Air to air",
        "squadrons enemies",
        (
            Pick("squadrons", "Our group, in the order of its losses", "squadrons", True, True),
            Pick("enemies", "Their group", "squadrons", False, True),
        ),
        {"pilot_drm": "Our pilots", "enemy_pilot_drm": "Their pilots"},
    ),
    "strike_ground": Tab(
        "Air to ground",
        "squadrons target|hex",
        (_BOMBERS, Pick("target", "Target", "units", False)),
        {"drm": "DRMs"},
        {"hex": "Or a hex"},
    ),
    "suppress_flak": Tab(
        "Suppress", "squadrons target", (_BOMBERS, Pick("target", "Flak of", "units", False))
    ),
    "fire_flak": Tab(
        "Flak",
        "unit target",
        (Pick("unit", "Firer", "units", True), Pick("target", "Target", "squadrons", False)),
        {"range": "Range"},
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
        "ships to",
        (Pick("ships", "Ships", "ships", True, True),),
        hexes={"to": "To"},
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
        "ships to",
        (Pick("ships", "Ships", "ships", True, True, lambda ship: ship["engaged"]),),
        {"hexes": "Hexes, if not 2"},
        {"to": "To"},
    ),
    "sweep_mines": Tab(
        "Sweep",
        "ship hex",
        (Pick("ship", "Sweeper", "ships", True, fits=lambda ship: ship["sweep"]),),
        hexes={"hex": "Mined hex"},
    ),
    "cross_ferry": Tab(
        "Ferry", "unit ferry to", (Pick("unit", "Unit", "units", True),), hexes={"ferry": "Ferry", "to": "To"}
    ),
}


def _own(
    field: str, fits: Callable[[Json], object] = bool, force: str = "units", *, many: bool = False
) -> Pick:
    return Pick(field, field.capitalize(), force, True, many, fits)


def _order(title: str, *picks: Pick, **boxes: Json) -> Tab:
    return Tab(title, " ".join(pick.field for pick in picks), picks, **boxes)


ORDERS = {
    "report_unit": _order(
        "Move a unit, or change its state",
        _own("unit"),
        numbers={"fatigue": "Fatigue"},
        hexes={"hex": "Hex"},
        options={"tactical": {"yes": True, "no": False}, "jammed": {"yes": True, "no": False}},
    ),
    "cut_supply": _order("Put out of supply", _own("unit", lambda unit: unit["supplied"])),
    "trace_supply": _order(
        "Trace supply",
        _own("unit"),
        Pick("hq", "Through", "units", True, fits=_kind("hq")),
        paths={"path": "Hexes between"},
    ),
    "resupply": _order(
        "Draw fuel and ammo",
        _own("unit", lambda unit: unit["supplied"] and not unit["resupplied"]),
        switches={"interdicted": "Interdicted"},
    ),
    "replace_step": _order("Replace a step", _own("unit", lambda unit: unit["left"] < unit["steps"])),
    "break_down": _order("Break a division down", _own("unit", _kind("division"))),
    "form_division": _order(
        "Form the 9C9",
        _own("base", _kind("base")),
        _own("brigades", lambda unit: unit["arm"] == "airborne" and unit["kind"] == "brigade", many=True),
    ),
    "shake_unit": _order(
        "Apply 51.21 or 51.71",
        _own("unit", _kind(*COMBAT)),
        options={"case": {"51.21": "51.21", "51.71": "51.71"}},
    ),
    "use_chemicals": Tab(
        "Use chemicals", "hex", (), hexes={"hex": "Hex"}, switches={"persistent": "Persistent"}
    ),
    "capture_site": _order(
        "Capture an airfield or port", _own("unit", _kind(*COMBAT)), Pick("site", "Site", "sites", False)
    ),
    "repair_site": _order("Repair an airfield or port", _own("site", lambda site: site["damaged"], "sites")),
    "fly_to": Tab(
        "Fly to an airfield",
        "squadron airfield",
        (
            _own("squadron", force="squadrons"),
            _own("airfield", _kind("airfield"), "sites"),
            Pick("unit", "Carrying", "units", True, extra=True),
        ),
    ),
    "set_depth": _order(
        "Dive or surface",
        _own("ship", lambda ship: ship["submarine"], "ships"),
        options={"submerged": {"yes": True, "no": False}},
    ),
    "lay_mines": _order(
        "Lay mines", _own("ship", lambda ship: ship["mines"], "ships"), numbers={"levels": "Levels, if not 1"}
    ),
    "embark": _order("Embark", _own("unit"), _own("ship", lambda ship: ship["transport"], "ships")),
}
