"""The combat table: our stand-in, and how to read the results on an owner's."""

import re

from rules.tables import Slot, Table, stand_in

# Such as `A1D2r1`: the attacker loses a step, and the defender loses two and retreats a hex.
CODE = re.compile(
    r"(?:A(?=[1-9r])(?P<attacker_steps>[1-9])?(?:r(?P<attacker_retreat>[1-9]))?)?[ ,/]*"
    r"(?:D(?=[1-9r])(?P<defender_steps>[1-9])?(?:r(?P<defender_retreat>[1-9]))?)?|-",
    re.IGNORECASE,
)
RESULTS = ("A2r1", "A1r1", "A1", "A1D1", "Dr1", "D1r1", "D2r2", "D3r2")


def decoded(result: str) -> dict[str, int]:
    found = CODE.fullmatch(result)
    return {kind: int(number) for kind, number in found.groupdict().items() if number} if found else {}


def effect_of(table: Table, result: str) -> dict[str, int]:
    """What the table says that a result does, or else what its code says."""
    effect = table.effects.get(result, decoded(result))
    return {kind: effect.get(kind, 0) for kind in CODE.groupindex}


def merit(result: str) -> tuple[int, ...] | None:
    if not CODE.fullmatch(result):
        return None
    does = decoded(result)
    steps, hexes = (
        does.get(f"defender_{kind}", 0) - does.get(f"attacker_{kind}", 0) for kind in ("steps", "retreat")
    )
    return steps, hexes


COMBAT = Slot(
    stand_in(
        "Combat",
        dice="2d6",
        axis="ratio",
        columns=("1:4", "1:3", "1:2", *(f"{odds}:1" for odds in range(1, 10))),
        results=RESULTS,
        needs={
            "1:4": (7, 10, 12, 13, 13, 13, 13),
            "1:3": (6, 8, 10, 12, 13, 13, 13),
            "1:2": (4, 7, 9, 11, 12, 13, 13),
            "1:1": (3, 5, 7, 9, 11, 13, 13),
            "3:1": (2, 3, 4, 6, 8, 11, 13),
            "9:1": (2, 2, 2, 2, 3, 5, 8),
        },
        effects={result: decoded(result) for result in RESULTS},
    ),
    rule="NGP-8",
    merit=merit,
)
