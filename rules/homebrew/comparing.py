"""How two workbooks differ, row by row, in words."""

from collections.abc import Iterator

from rules.homebrew.book.book import Book
from rules.homebrew.book.rows import Row
from rules.homebrew.language.kinds import label_of
from rules.homebrew.layout import SHEETS
from rules.prose import capitalised
from rules.sheets import slug

# The columns by which people know a row, where that is not its name.
KNOWN_BY = {
    "campaign": (),
    "links": ("from", "to"),
    "values": ("name", "of"),
    "tables": ("table", "from"),
    "decks": ("card", "side"),
}


def differences(old: Book, new: Book, *, public: bool = False) -> list[str]:
    """A `public` book lacks its secret cells, which does not mean that they were blanked."""
    return [
        f"{capitalised(sheet)}: {each}." for sheet in SHEETS for each in _of_sheet(sheet, old, new, public)
    ]


def _of_sheet(sheet: str, old: Book, new: Book, public: bool) -> Iterator[str]:
    before, after = _by_name(sheet, old), _by_name(sheet, new)
    values = (each for book in (old, new) for of in book.cast.values.values() for each in of.values())
    secret = {each.key for each in values if public and each.row and each.seen and f"{each.of}s" == sheet}
    for key, (name, row) in after.items():
        if key not in before:
            cells = "; ".join(f"{label_of(column)} “{text}”" for column, text in row.cells.items() if text)
            yield f"{name} is added ({cells})"
            continue
        was = before[key][1]
        for column in dict.fromkeys((*was.cells, *row.cells)):
            if was[column] != row[column] and column not in secret:
                yield f"{name}, {label_of(column)}, is {_shown(row[column])} and was {_shown(was[column])}"
    yield from (f"{name} is dropped" for key, (name, _) in before.items() if key not in after)
    if sheet == "rules" and [key for key in before if key in after] != [
        key for key in after if key in before
    ]:
        yield "their order has changed"


def _by_name(sheet: str, book: Book) -> dict[str, tuple[str, Row]]:
    if sheet == "rules":
        named = [
            (rule.id + f" row {n + 1}" * bool(n), row)
            for rule in book.rules
            for n, row in enumerate(rule.rows)
        ]
    else:
        columns = KNOWN_BY.get(sheet, ("name",))
        named = [
            (" / ".join(filter(None, map(row.__getitem__, columns))) or "its row", row)
            for row in book.cast.sheets[sheet]
        ]
    found: dict[str, tuple[str, Row]] = {}
    for name, row in named:
        found[key if (key := slug(name)) not in found else f"{key}#{row.number}"] = name, row
    return found


def _shown(cell: str) -> str:
    return f"“{cell}”" if cell else "blank"
