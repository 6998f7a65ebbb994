"""A table as a CSV file, which `read_table` reads back and a spreadsheet does not spoil."""

import csv
import io
import re

from rules.tables.table import Table


def as_csv(table: Table) -> str:
    # A spreadsheet would take 3:1 for a time, and 3-1 for a date.
    headings = [re.sub(r"(?<=\d) ?[-:/] ?(?=\d)", " to ", heading) for heading in table.columns]
    rows = [
        ["Title", table.title],
        *([["Stand-in", "yes: made by Watchkeeper, and not the game's own"]] if table.stand_in else []),
        ["Results", *table.results],
        ["Modifiers", table.modifiers.replace("_", " ")],
        *(
            ["Effect", result, *(f"{kind.replace('_', ' ')} {size}" for kind, size in effect.items())]
            for result, effect in table.effects.items()
        ),
        [f"Roll ({table.dice})", *(table.columns if table.axis == "name" else headings)],
        *printed_rows(table),
    ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def printed_rows(table: Table) -> list[list[str]]:
    """Each with its roll first."""
    rolls, width = table.rolls, len(table.columns)
    return [
        *([[f"under {rolls[0]}", *[table.under] * width]] if table.under else []),
        *([str(roll), *row] for roll, row in zip(rolls, table.rows, strict=True)),
        *([[f"over {rolls[-1]}", *[table.over] * width]] if table.over else []),
    ]


def _as_text(cell: str) -> str:
    """Marks whatever a spreadsheet would run as a formula."""
    return f"'{cell}" if re.match(r"[=@']|[-+](?![\d.]*$)", cell) else cell
