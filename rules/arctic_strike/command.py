"""The command value and its modifiers (AS-15)."""

from collections.abc import Iterator

from rules.arctic_strike.state import Battlegroup
from rules.values import Frozen


class Modifier(Frozen):
    value: int
    rule: str
    reason: str


def modifiers(group: Battlegroup) -> Iterator[Modifier]:
    if group.loris == 1:
        yield Modifier(value=-1, rule="AS-15", reason="One LORI left")
    if group.loris == 0:
        yield Modifier(value=-2, rule="AS-15", reason="No LORI left")


def blunders_from(group: Battlegroup) -> int:
    return 12 if group.loris else 11
