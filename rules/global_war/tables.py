"""Our stand-ins for the printed tables, and what a result means on them or on an owner's."""

import re

from rules.tables import Slot, stand_in

_POINTS = r"(-|\d{1,3})"


def land_result(code: str) -> tuple[int, ...] | None:
    """The defender's loss, and 1 if he retreats: `4R`, `2`, `R` or `-`."""
    found = re.fullmatch(rf"{_POINTS}?(R?)", code)
    return found and (_points(found[1]), len(found[2]))


def naval_result(code: str) -> tuple[int, ...] | None:
    """The attacker's loss and the defender's: `1/2`, or `-` for none."""
    found = re.fullmatch(rf"{_POINTS}/{_POINTS}", "-/-" if code == "-" else code)
    return found and (_points(found[1]), _points(found[2]))


def transit_result(code: str) -> tuple[int, ...] | None:
    """The moving fleet's loss."""
    return (_points(code),) if re.fullmatch(_POINTS, code) else None


def _naval_merit(code: str) -> tuple[int, ...] | None:
    losses = naval_result(code)
    return losses and (losses[1] - losses[0], losses[1])


def _points(text: str | None) -> int:
    return 0 if text in (None, "-") else int(text)


LAND_TABLE = stand_in(
    "Land combat",
    dice="1d6",
    axis="differential",
    columns=[f"{differential:+}" for differential in range(-3, 11)],
    results=["-", "1", "2", "3R", "4R", "5R"],
    # Only the 4 at +5 and +6 is published (GW-5).
    needs={
        "-3": (6, 7, 8, 9, 10),
        "+0": (4, 6, 7, 8, 9),
        "+5": (1, 2, 3, 4, 6),
        "+6": (1, 1, 3, 4, 5),
        "+10": (1, 1, 1, 2, 3),
    },
)
NAVAL_TABLE = stand_in(
    "Naval combat",
    dice="1d6",
    axis="differential",
    columns=[f"{differential:+}" for differential in range(-4, 5)],
    results=["2/0", "1/0", "1/1", "0/1", "0/2"],
    needs={"-4": (4, 6, 7, 8), "+0": (2, 3, 5, 6), "+4": (1, 1, 2, 4)},
)
TRANSIT_TABLE = stand_in(
    "Transit attack",
    dice="1d6",
    axis="level",
    columns=[str(points) for points in range(1, 7)],
    results=["-", "1", "2"],
    needs={"1": (6, 8), "6": (3, 6)},
)
SLOTS = {
    "land": Slot(LAND_TABLE, rule="GW-5", merit=land_result),
    "naval": Slot(NAVAL_TABLE, rule="GW-10", merit=_naval_merit),
    "transit": Slot(TRANSIT_TABLE, rule="GW-10", merit=transit_result),
}
