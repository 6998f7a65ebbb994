"""Paul F. Smith's corrections to the printed tables of SPI's The Next War (NW-11)."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rules.refusals import Refused
from rules.tables.table import NO_EFFECT, Table
from rules.tables.throws import DiceKind

PatchName = Literal["flak-suppression", "mines", "special-forces"]


class Change(NamedTuple):
    column: str
    roll: int
    was: str
    becomes: str


class Patch(NamedTuple):
    dice: tuple[DiceKind, ...]
    changes: tuple[Change, ...]


def _add(column: str, roll: int) -> Change:
    return Change(column, roll, NO_EFFECT, "S")


def _delete(column: str, roll: int) -> Change:
    return Change(column, roll, "S", NO_EFFECT)


def _move(column: str, roll: int, to: int) -> tuple[Change, Change]:
    return _delete(column, roll), _add(column, to)


PATCHES: dict[PatchName, Patch] = {
    "flak-suppression": Patch(
        ("2d6",), (*_move("3", 5, 6), *_move("4", 7, 6), *_move("5", 4, 5), _add("6", 5))
    ),
    "mines": Patch(("2d6",), (_add("1", 2), _add("2", 4), _delete("5", 7), *_move("6", 4, 6))),
    "special-forces": Patch(("1d6", "2d6"), (Change("B", 4, "1", "2"),)),
}


def patched(table: Table, name: PatchName) -> Table:
    """Refused unless each cell is as the patch expects, so that no other table is quietly spoilt."""
    patch = PATCHES[name]
    if misfits := list(_misfits(table, patch)):
        detail = f"This is not the original {name.replace('-', ' ')} table, or it is patched already"
        raise Refused("patch_does_not_fit", "NW-11", f"{detail}: {'; '.join(misfits)}.")
    rows = [list(row) for row in table.rows]
    for change in patch.changes:
        rows[table.rolls.index(change.roll)][table.columns.index(change.column)] = change.becomes
    return table.revised(rows=tuple(map(tuple, rows)))


def _misfits(table: Table, patch: Patch) -> Iterator[str]:
    if table.dice not in patch.dice:
        yield f"it is rolled with {table.dice}"
        return
    for column, roll, was, becomes in patch.changes:
        if column not in table.columns:
            yield f"it has no column {column}"
            return
        if (found := table.cell(table.columns.index(column), roll)) != was:
            yield f"column {column}, roll {roll} has {found}, not {was}"
        elif becomes not in table.ranks:
            yield f"{becomes} is not among its results"
