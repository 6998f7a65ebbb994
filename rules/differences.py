"""How two views differ, value by value."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.names import Names
from rules.prose import listed, sentence
from rules.values import Json


class Difference(NamedTuple):
    path: tuple[str, ...]
    before: Any  # None if there was no such value.
    after: Any
    view: Json  # The whole of the later view, for names.

    def plainly(self) -> str:
        """`Brigade Nord: base hits is 2, not 3.`"""
        names = Names(self.view)
        what = names.at(self.path)
        if isinstance(self.before, dict) or isinstance(self.after, dict):
            what += " is removed" if self.after is None else " is added"
        else:
            what += f" is {spelt(names.value(self.after))}, not {spelt(names.value(self.before))}"
        return sentence(what)


def differences(before: Json, after: Json) -> Iterator[Difference]:
    def walk(path: tuple[str, ...], old: Any, new: Any) -> Iterator[Difference]:
        if old == new:
            return
        if isinstance(old, dict) and isinstance(new, dict):
            for key in old | new:
                yield from walk((*path, key), old.get(key), new.get(key))
        else:
            yield Difference(path, old, new, after)

    return walk((), before, after)


def spelt(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(map(spelt, value.values()))
    if isinstance(value, list):
        return listed(map(spelt, value))
    return ("yes" if value else "no") if isinstance(value, bool) else "none" if value is None else str(value)
