"""Tables for tests: the two warped samples, small invented ones, and any at all."""

import io

from hypothesis import strategies as st
from openpyxl import Workbook

from rules.registry import installed
from rules.tables import Reading, Table, stand_in
from rules.tables.importing import Hints, read_table
from rules.tables.replacing import slots_of
from rules.tables.throws import THROWS
from tests.support import CHECKOUT

MINES = CHECKOUT / "tests" / "samples" / "mines-warped.csv"
FLAK = CHECKOUT / "tests" / "samples" / "flak-suppression-warped.csv"
SHIPPED = [(name, key) for name, ruleset in installed().items() for key in slots_of(ruleset)]

ONE_DIE = """Roll,1:2,1:1,2:1,3:1
1,AE,AR,AR,EX
2,AE,AR,EX,DR
3,AR,EX,DR,DR
4,AR,EX,DR,DE
5,EX,DR,DR,DE
6,DR,DR,DE,DE
"""

LAND = stand_in(
    "Land",
    dice="d66",
    axis="ratio",
    columns=["1:1", "2:1", "3:1", "4:1"],
    results=["A2", "-", "D"],
    needs={"1:1": (56, 16), "4:1": (86, 46)},
    modifiers="plus_hurts",
    rolls=(11, 96),
    under="D",
    over="A2",
    effects={"A2": {"attacker_steps": 2}, "D": {"defender_steps": 1}},
)


def shipped(ruleset, name):
    return slots_of(installed()[ruleset])[name].stand_in


def read(file, slot=None, **hints):
    data = file.read_bytes() if hasattr(file, "read_bytes") else file
    return read_table(data.encode() if isinstance(data, str) else data, Hints(**hints), slot)


def hits_in_36(table):
    return [36 * Reading(table, value).at_least("S") for value in table.values]


def workbook(merged=(), **sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file)
    return file.getvalue()


@st.composite
def tables(draw):
    dice = draw(st.sampled_from(list(THROWS)))
    modifiers = draw(st.sampled_from(["none", "plus_helps", "plus_hurts"]))
    throw, results, width = THROWS[dice], ("A1", "-", "D1", "D2"), draw(st.integers(1, 5))
    below, above = (0, 0) if modifiers == "none" else draw(st.tuples(st.integers(0, 3), st.integers(0, 3)))
    height, random = below + len(throw.ways) + above, draw(st.randoms(use_true_random=True))
    columns = [random.choices(results[random.randrange(3) :], k=height) for _ in range(width)]
    if draw(st.booleans()):
        columns = [sorted(each, key=results.index, reverse=modifiers == "plus_hurts") for each in columns]
    edge = st.none() if modifiers == "none" else st.none() | st.sampled_from(results)
    return Table(
        title="Any",
        dice=dice,
        axis="differential",
        columns=tuple(f"{2 * column - 3:+}" for column in range(width)),
        first_roll=throw.roll_at(min(throw.ways) - below),
        rows=tuple(zip(*columns, strict=True)),
        results=results,
        modifiers=modifiers,
        under=draw(edge),
        over=draw(edge),
    )
