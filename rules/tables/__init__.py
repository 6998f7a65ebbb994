"""Combat tables as data, for any ruleset: read one, roll on it, audit it, or let an owner replace it.

A `Table` is classic (`1d6`, `2d6`) or continuous (`d66`, 11 to 66). Its columns run from the weakest
attack to the strongest, and its results from worst to best for whoever rolls. A ruleset uses it like this:

    LAND = stand_in(                                    # stand_ins.py gives the method
        "Land combat", dice="2d6", axis="ratio", columns=["1:2", "1:1", "2:1", "3:1"],
        results=["A1", "-", "D1"], needs={"1:2": (8, 12), "3:1": (3, 6)}, modifiers="plus_helps",
    )

    @dataclass(kw_only=True, slots=True)
    class State(TableGame):                             # in place of Game
        slots = {"land": Slot(LAND, rule="XX-1")}       # unannotated, so that it stays a class variable

    reading = Reading(state.table("land"), Fraction(19, 8), shifts=[Modifier(reason="river", by=-1)])
    reading.odds()                                      # for a Question's answer; `chances()` has Fractions
    working = reading.roll(dice, "attack", "0412", "turn-3")   # for the event: `.result`, `.sentence()`

With `rules.tables.replacing` among its topics, the ruleset has the actions `load_table` and
`restore_stand_in` and the question `show_table`. Its view then needs the field
`tables: dict[str, TableInForce]`, filled by `state.tables_in_force()`, and its pages can
`{% include "web/parts/tables.html" %}` to list the tables and let an umpire load a file.

The workshop is in the other modules: `importing`, `exporting`, `patches`, `conversion` and `charts`.
"""

from rules.tables.audits import Audit, audit
from rules.tables.readings import Chance, Modifier, Odds, Reading, Working
from rules.tables.replacing import Slot, TableGame, TableInForce
from rules.tables.stand_ins import stand_in
from rules.tables.table import Table

__all__ = [
    "Audit",
    "Chance",
    "Modifier",
    "Odds",
    "Reading",
    "Slot",
    "Table",
    "TableGame",
    "TableInForce",
    "Working",
    "audit",
    "stand_in",
]
