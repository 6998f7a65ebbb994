"""A refusal in a player's words, each part of it with the field that it is about."""

import re
from collections.abc import Iterator

from rules.malformed import Fault, Malformed
from rules.names import FIELD, Names
from rules.prose import capitalised
from rules.refusals import Refused

_PLAINER = (
    (r"^field required$", "fill this in"),
    (r"^invalid JSON: .*? at (line \d+).*", r"this is not a scenario file, or it has a slip in \1"),
    (r"^input should be a valid integer.*", "this should be a whole number"),
    (r"less than or equal to", "at most"),
    (r"greater than or equal to", "at least"),
    (r"^(list|dictionary) should have at least (\d+) items?.*", r"give at least \2"),
    (r"^(list|dictionary) should have at most (\d+) items?.*", r"give at most \2"),
    (r"^string should have at least 1 character", "fill this in"),
    (r"^(input|string) should", "this should"),
    (r"^(should|needs) ", r"this \1 "),
)


def for_people(error: Refused | Malformed, names: Names) -> list[Fault]:
    """A fault whose field is empty is about the whole."""
    if isinstance(error, Malformed):
        found = [(fault.field.removeprefix("data").lstrip("."), fault.message) for fault in error.faults[:50]]
    else:
        found = list(_parts(error.detail))
    found = [
        (field, re.sub("should be an ID: .*", "needs some letters or digits", text)) for field, text in found
    ]
    return [Fault(field=field, message=_plainly(message, names)) for field, message in found]


def in_a_file(error: Malformed) -> Iterator[Fault]:
    """Each says where it is, since it has no field to stand beside: `Leopard 1, count: …`."""
    names = Names({})
    for fault in error.faults:
        if fault.field.startswith("sheet "):  # It quotes the organiser's own names, which must stay as typed.
            yield Fault(field=fault.field, message=capitalised(str(fault)))
            continue
        steps = fault.field.removeprefix("scenario").strip(".").split(".")
        last = max((place for place, step in enumerate(steps) if step.isdecimal()), default=-1)
        own = [f"number {int(step) + 1}" if step.isdecimal() else names.value(step) for step in steps]
        where = ", ".join([fault.of, *own[last + 1 :]] if fault.of else own)
        yield Fault(
            field=fault.field, message=f"{capitalised(where or 'file')}: {_plainly(fault.message, names)}"
        )


def _parts(detail: str) -> Iterator[tuple[str, str]]:
    parts = ["", *FIELD.split(detail)]
    return ((field, text) for field, text in zip(parts[::2], parts[1::2], strict=True) if text)


def _plainly(message: str, names: Names) -> str:
    for worded, plainer in _PLAINER:
        message = re.sub(worded, plainer, message)
    message = names.told(message)
    return message if message.endswith((".", ".”", "?")) else f"{message}."
