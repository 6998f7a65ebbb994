"""The combat desk's tabs: for each action, the counters to tap and the boxes to fill."""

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
    """One action on the combat desk."""

    title: str
    needs: str  # The fields without which there are no odds to show. `a|b` is either.
    picks: tuple[Pick, ...]
    numbers: Json = {}  # This and the next two are labels, by field.
    hexes: Json = {}
    switches: Json = {}


_BOMBERS = Pick("squadrons", "Up to three squadrons", "squadrons", True, True, lambda each: each["ground"])
_SPOTTED = Pick("target", "Spotted ship", "ships", False, fits=lambda ship: ship["spotted"])
DESK = {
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
