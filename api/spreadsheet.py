"""The event list as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from rules.engine.log.records import FaceDown, ShownEvent

COLUMNS = (
    "seq",
    "time_utc",
    "hour",
    "seat",
    "on_behalf_of",
    "type",
    "text",
    "rules",
    "subjects",
    "dice",
    "audience",
    "status",
    "ruling",
    "action",
)


def lines(events: Iterable[ShownEvent | FaceDown]) -> Iterator[str]:
    yield "\ufeff" + _line(COLUMNS)  # Without the mark, Excel reads UTF-8 as something else.
    for event in events:
        yield _line(_cells(event))


def _cells(event: ShownEvent | FaceDown) -> list[object]:
    if isinstance(event, FaceDown):
        return [{"seq": event.seq, "status": "face down"}.get(column, "") for column in COLUMNS]
    mark = event.correction
    rolls = (
        f"{'entered' if roll.entered else 'server'} {' '.join(map(str, roll.faces))}" for roll in event.dice
    )
    words = (
        event.seat,
        event.on_behalf_of,
        event.type,
        event.text,
        " ".join(event.rules),
        " ".join(event.subjects),
        "; ".join(rolls),
        event.audience,
        "voided" if event.voided else mark and ("flagged" if mark.flag else mark.how),
        mark and mark.ruling,
        event.action,
    )
    return [
        event.seq,
        f"{event.recorded_at:%Y-%m-%d %H:%M:%S}",
        event.hour,
        *(_as_text(w or "") for w in words),
    ]


def _as_text(cell: str) -> str:
    """A spreadsheet runs what begins like a formula, and turns an ID such as `1-2` or `7e3` into a number."""
    cell = " ".join(cell.split())
    if re.match(r"[=+\-@]|[\d\-e]+$", cell):
        cell = f"'{cell}"
    # Where lists are separated by semicolons, it splits the line at each, whatever the quotes.
    return re.sub(r';(?=[ "]*[=+\-@])', ";'", cell)


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue()
