"""The order of merit of a file's results, where the file does not declare one."""

import re
from collections import Counter

from rules.sheets import whole_number
from rules.tables.replacing import Merit, Slot, installed_slots
from rules.tables.table import LONGEST_LABEL, NO_EFFECT

# The codes that most board wargames share, worst for the attacker first.
CUSTOMARY = (
    *("AE", *(f"A{steps}" for steps in range(9, 0, -1)), "AR"),
    *(NO_EFFECT, "NE", "EX"),
    *("DR", *(f"D{steps}" for steps in range(1, 10)), "DE"),
)


def code_in(cell: str) -> str:
    """A blank, a dash and a dot all mean no effect, and a spreadsheet's `2.0` is 2."""
    if re.fullmatch("[-−–—•·.]*", cell):
        return NO_EFFECT
    return cell if (number := whole_number(cell)) is None else str(number)


def order_for(slot: Slot, found: Counter[str]) -> list[str]:
    """As the ruleset ranks them, in the spelling that it understands."""
    if slot.merit is None:
        return list(slot.stand_in.results)
    ours = {result.casefold(): result for result in slot.stand_in.results}
    spellings = (
        (ours.get(code.casefold(), code), code.upper()) for code in found if len(code) <= LONGEST_LABEL
    )
    return _ranked([next(filter(slot.understands, each), each[0]) for each in spellings], slot.merit)


def evident_order(found: Counter[str]) -> list[str]:
    """Of the orders that need no explaining, the one that covers most cells. A ruleset's is one of them."""
    codes = Counter[str]()
    for code, cells in found.items():
        codes[code.upper()] += cells
    commonest = [code for code, _ in codes.most_common() if code != NO_EFFECT][:1]
    orders = (
        [code for code in CUSTOMARY if code in codes],
        _ranked(list(codes), _size),
        [NO_EFFECT, *commonest],
    )
    games = ([each for each in order_for(slot, found) if each.upper() in codes] for slot in installed_slots())
    return max((*orders, *games), key=lambda order: sum(codes[code.upper()] for code in order))


def _size(code: str) -> tuple[int, ...] | None:
    number = -1 if code == NO_EFFECT else whole_number(code)
    return None if number is None else (number,)


def _ranked(codes: list[str], merit: Merit) -> list[str]:
    keys = {code: key for code in codes if (key := merit(code)) is not None}
    return sorted(keys, key=lambda code: (keys[code], code))
