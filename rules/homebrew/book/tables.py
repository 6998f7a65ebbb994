"""The tables that formulas look things up in."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf
from typing import Any

from rules.homebrew.book.rows import Row
from rules.homebrew.language.kinds import YES_NO, Kind, Unworkable, number_in, spelt


@dataclass(frozen=True)
class Band:
    least: Any
    most: Any
    results: dict[str, str]  # By column.


@dataclass(frozen=True)
class Table:
    name: str
    columns: list[str]
    bands: list[Band]
    kind: Kind

    def column(self, wanted: Any) -> str | None:
        """By its heading. Among headings that are numbers, the highest that is not above the one wanted."""
        if isinstance(wanted, str):
            return next((each for each in self.columns if each.casefold() == wanted.casefold()), None)
        numbered = ((number_in(each), each) for each in self.columns)
        return max(((n, each) for n, each in numbered if n is not None and n <= wanted), default=(0, None))[1]

    def look_up(self, number: Any, wanted: Any = "result") -> Any:
        if (column := self.column(wanted)) is None:
            raise Unworkable(f"{self.name} has no column for {spelt(wanted)}")
        for band in self.bands:
            if band.least <= number <= band.most:
                text = band.results.get(column, "")
                return {"number": number_in(text) or 0, "yes/no": YES_NO.get(text.lower(), False)}.get(
                    self.kind, text
                )
        raise Unworkable(f"{self.name} has no row for {spelt(number)}")


def read_tables(rows: list[Row]) -> dict[str, Table]:
    grouped: dict[str, list[Row]] = {}
    key = None
    for row in rows:
        key = (
            row.id_at("table") if row["table"] or not grouped else key
        )  # A blank one goes on with that above.
        if key:
            grouped.setdefault(key, []).append(row)
    return {key: _table(own) for key, own in grouped.items()}


def _table(rows: list[Row]) -> Table:
    bands = []
    for row in rows:
        least, most = row.number_at("from"), row.number_at("to")
        results = {
            key: text for key, text in row.cells.items() if text and key not in ("table", "from", "to")
        }
        bands.append((Band(-inf if least is None else least, inf if most is None else most, results), row))
        if bands[-1][0].least > bands[-1][0].most:
            row.fault("to", "it is below From")
    bands.sort(key=lambda each: (each[0].least, each[0].most))
    for (low, _), (high, row) in pairwise(bands):
        if high.least <= low.most:
            ends = "is open-ended" if low.most == inf else f"goes up to {spelt(low.most)}"
            row.fault("from", f"it overlaps another row of {rows[0]['table']}, which {ends}")
        elif high.least > low.most + 1:
            row.fault(
                "from", f"{rows[0]['table']} has a gap between {spelt(low.most)} and {spelt(high.least)}"
            )
    texts = [text for band, _ in bands for text in band.results.values()]
    if not texts:
        rows[0].fault("result", "fill this in")
    numbers = all(number_in(text) is not None for text in texts)
    flags = all(text.lower() in YES_NO for text in texts)
    used = {column for band, _ in bands for column in band.results}
    columns = [*dict.fromkeys(column for row in rows for column in row.cells if column in used)]
    return Table(
        rows[0]["table"],
        columns,
        [band for band, _ in bands],
        "number" if numbers else "yes/no" if flags else "text",
    )
