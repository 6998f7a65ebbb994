"""An owner's table whose codes a ruleset does not know, and what its owner says that they do."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from rules.malformed import Malformed
from rules.tables.importing import Hints, read_table
from rules.tables.merit import evident_order, order_for
from rules.tables.replacing import Slot
from rules.tables.table import Table

Effects = Mapping[str, dict[str, int]]


def read_with_any_codes(data: bytes, hints: Hints, slot: Slot, name: str) -> Table:
    """`slot.strange` says which they are. Raises Refused if the table would not fit whatever they do."""
    try:
        table = read_table(data, hints, slot, name)
    except Malformed:
        lenient = replace(
            slot, merit=lambda code: (0,) if slot.understands(code) or code == code.upper() else None
        )
        table = read_table(data, hints, lenient, name)
    replace(slot, merit=lambda code: ()).fitted(table)
    return table


def with_effects(table: Table, slot: Slot, effects: Effects) -> Table:
    """Unless their order is customary, results rank by the harm to the enemy less that to the attacker."""
    known = {**slot.stand_in.effects, **table.effects, **effects}

    def harm(result: str) -> int:
        return sum(-n if kind.startswith("attacker") else n for kind, n in known.get(result, {}).items())

    evident = evident_order(Counter(table.results))
    order = evident if set(evident) == set(table.results) else sorted(table.results, key=harm)
    return table.revised(results=tuple(order), effects={**table.effects, **effects})


def translated(table: Table, slot: Slot, ours: Mapping[str, str]) -> Table:
    """For a table whose results the rules fix: each code becomes the one of ours that it counts as."""
    used = Counter(ours.get(each, each) for each in table.results)
    return table.revised(
        rows=tuple(tuple(ours.get(cell, cell) for cell in row) for row in table.rows),
        results=tuple(order_for(slot, used)),
        under=table.under and ours.get(table.under, table.under),
        over=table.over and ours.get(table.over, table.over),
    )
