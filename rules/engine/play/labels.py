"""What to write on the button of each choice. The names come from the seat's view, so they tell no secret."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from rules.names import Names
from rules.prose import listed, words
from rules.seats import Seat
from rules.values import Json


def labels_for(
    title: str,
    choices: Sequence[Json],
    own: Sequence[str],
    editable: Collection[str],
    seat: Seat,
    names: Names,
) -> list[str]:
    """Each tells what its choice is about, and what sets it apart. `own` are the action's, if it has any."""
    first = choices[0]
    differing = {
        field for each in choices for field in (*each, *first) if each.get(field) != first.get(field)
    }
    named = {
        field for field, value in first.items() if names.knows(value) and value not in (seat.name, seat.side)
    }
    shown = differing | named.difference(editable)
    parts = (
        ", ".join(
            filter(None, (_told(field, value, names) for field, value in each.items() if field in shown))
        )
        for each in choices
    )
    labels = [
        label or (f"{title}: {part}" if part else title) for label, part in zip(own, parts, strict=True)
    ]
    return list(_numbered(labels))


def _told(field: str, value: Any, names: Names) -> str:
    """A name or a word speaks for itself, but a number needs its field."""
    if isinstance(value, str):
        return str(names.value(value))
    if isinstance(value, dict):
        return ", ".join(_told(*item, names) for item in value.items() if item[1] and item[0] != "id")
    if isinstance(value, list):
        return listed(_told(field, each, names) for each in value) if value else ""
    key = names.of(field) if names.knows(field) else words(names.value(field))
    return f"{key} {('yes' if value else 'no') if isinstance(value, bool) else value}"


def _numbered(labels: list[str]) -> Iterator[str]:
    times, seen = Counter(labels), Counter[str]()
    for label in labels:
        seen[label] += 1
        yield f"{label} ({seen[label]})" if times[label] > 1 else label
