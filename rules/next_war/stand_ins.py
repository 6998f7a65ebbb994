"""Our nine tables. The article's graphs are lost and SPI's tables are not ours, so these stand in.

`rules.tables.stand_ins` gives the method: the rolls needed at a few anchor columns, joined by straight
lines. Each figure that the article gives is an anchor, and has its rule beside it. All others are ours.
"""

from rules.tables import Slot, stand_in
from rules.tables.table import NO_EFFECT

EW_RESULTS = {f"EW{ew}": {"up_to_ew": ew} for ew in range(6)}  # The best EW that the shot gets through.


def _levels(last: int) -> list[str]:
    return [str(level) for level in range(1, last + 1)]


def _differentials(first: int, last: int, every: int = 1) -> list[str]:
    return [f"{value:+}" for value in range(first, last + 1, every)]


def casualties(result: str) -> int:
    return 0 if result == NO_EFFECT else int(result)


def _by_casualties(result: str) -> tuple[int] | None:
    return (casualties(result),) if result == NO_EFFECT or result.isdecimal() else None


# A column is worth 4 steps: the article puts it at one or two DRMs.
LAND = stand_in(
    "Land combat",
    dice="d66",
    axis="ratio",
    columns=["1:3", "1:2", *(f"{ratio}:1" for ratio in range(1, 9))],
    results=["A2", "A1", "-", "D1", "D"],
    needs={"1:3": (46, 32, 13, 6), "1:1": (62, 44, 25, 12), "6:1": (94, 76, 61, 44), "8:1": (96, 92, 73, 56)},
    modifiers="plus_hurts",
    rolls=(11, 96),
    under="D",  # NW-4
    over="A2",
    effects={
        "A2": {"attacker_steps": 2},
        "A1": {"attacker_steps": 1},
        "D1": {"defender_steps": 1},
        "D": {"defender_steps": 2},
    },
)
# At +0, 36 rolls cost 54 half steps, and 60 with the 3 steps that restore the original's losses (NW-7).
AIR_TO_AIR = stand_in(
    "Air to air",
    dice="d66",
    axis="differential",
    columns=_differentials(-40, 40, 4),
    results=["-", "d", "1", "1d", "2"],
    needs={"-40": (46, 66, 93, 96), "+0": (14, 34, 74, 84), "+40": (11, 12, 42, 52)},
    modifiers="plus_helps",
    rolls=(11, 96),
    under="-",
    effects={result: {"half_steps": halves} for halves, result in enumerate(["d", "1", "1d", "2"], 1)},
)
FLAK_SUPPRESSION = stand_in(
    "Flak suppression",
    dice="d66",
    axis="level",
    columns=_levels(12),
    results=["-", "S"],
    needs={"1": (64,), "12": (26,)},
)
AIR_TO_GROUND = stand_in(
    "Air to ground",
    dice="d66",
    axis="level",
    columns=_levels(15),
    results=["-", "M", "1M"],
    needs={"1": (51, 71), "15": (12, 36)},
    modifiers="plus_helps",
    rolls=(11, 76),
    under="-",
    effects={"M": {"movement_penalty": 1}, "1M": {"defender_steps": 1, "movement_penalty": 2}},
)
NAVAL = stand_in(
    "Naval combat",
    dice="d66",
    axis="differential",
    columns=_differentials(-10, 40),
    results=["-", *EW_RESULTS],
    needs={
        "-10": (56, 66, 74, 83, 92, 101),
        "+15": (13, 23, 31, 36, 45, 54),  # NW-9 gives the first four.
        "+40": (11, 11, 12, 13, 14, 15),
    },
    effects=EW_RESULTS,
)
CRITICAL_HIT = stand_in(
    "Critical hit",
    dice="d66",
    axis="differential",
    columns=_differentials(-10, 40),
    results=["-", *EW_RESULTS],
    needs={"-10": (66, 71, 72, 73, 74, 75), "+40": (31, 34, 41, 44, 51, 54)},
    effects=EW_RESULTS,
)
MINES = stand_in(
    "Mines", dice="d66", axis="level", columns=_levels(6), results=["-", "S"], needs={"1": (65,), "6": (41,)}
)
SWEEPING = stand_in(
    "Sweeping",
    dice="d66",
    axis="differential",
    columns=_differentials(-5, 5),
    results=["-", "P"],
    needs={"-5": (63,), "-1": (41,), "+5": (12,)},  # NW-10: half of the rolls pass at −1.
)
SPECIAL_FORCES = stand_in(
    "Special forces",
    dice="1d6",
    axis="name",
    columns=["D", "C", "B", "A"],
    results=["-", "1", "2"],
    needs={"D": (5, 7), "C": (3, 5), "B": (3, 4), "A": (2, 3)},  # NW-11: a 4 in column B is a 2.
)

SLOTS = {
    "land": Slot(LAND, "NW-4", dice=("d66", "2d6")),
    "air-to-air": Slot(AIR_TO_AIR, "NW-6", dice=("d66",)),  # The options of NW-7 are in steps.
    "flak-suppression": Slot(FLAK_SUPPRESSION, "NW-8"),
    "air-to-ground": Slot(AIR_TO_GROUND, "NW-8"),
    "naval": Slot(NAVAL, "NW-9"),
    "critical-hit": Slot(CRITICAL_HIT, "NW-9"),
    "mines": Slot(MINES, "NW-10"),
    "sweeping": Slot(SWEEPING, "NW-10"),
    "special-forces": Slot(SPECIAL_FORCES, "NW-11", merit=_by_casualties),
}
