"""The kinds of value, and how each is typed in a cell, kept in the log and told to people."""

import re
from enum import IntEnum
from fractions import Fraction
from math import inf
from typing import Any, Literal

from rules.prose import capitalised, words
from rules.sheets import slug

# `any` is that of a faulty formula, which fits everywhere, so that one slip gives one fault.
Kind = Literal["number", "yes/no", "text", "campaign", "side", "area", "link", "force", "bid", "none", "any"]
THINGS: tuple[Kind, ...] = ("side", "area", "link", "force")
CAMPAIGN = "campaign"  # The ID of the one thing of that kind.

Number = int | Fraction
Stored = bool | int | str | None  # A thing is its ID, and a number that is not whole is text such as `7/2`.
LARGEST = 10**12  # Also of a denominator.
BLANK: dict[Kind, Stored] = {"number": 0, "yes/no": False, "text": ""}
YES_NO = {"yes": True, "true": True, "no": False, "false": False}


class Seen(IntEnum):
    EVERYONE = 0
    OWN_SIDE = 1
    UMPIRES = 2

    def __str__(self) -> str:
        return ("everyone", "own side", "umpires")[self]


class Unworkable(Exception):
    """A formula has no value for this subject just now. Its text says why."""


def key_of(name: str) -> str:
    """`command_modifier`, from `Command modifier`."""
    return slug(name).replace("-", "_")


def label_of(key: str) -> str:
    """`Command modifier`, from `command_modifier`."""
    return capitalised(words(key))


def as_typed(sent: Any) -> Any:
    """A number or a truth value of JSON, as it would be typed in a cell."""
    return spelt(sent) if isinstance(sent, bool) else str(sent) if isinstance(sent, int | float) else sent


def a(kind: Kind) -> str:
    own = {"yes/no": "yes or no", "text": "text", "campaign": "the campaign", "none": "none"}
    return own.get(kind) or f"{'an' if kind == 'area' else 'a'} {kind}"


def number_in(text: str) -> Number | None:
    if re.fullmatch(r"[-+]?([0-9]{1,12}(\.[0-9]{1,12})?|\.[0-9]{1,12}|[0-9]{1,12}/[1-9][0-9]{0,11})", text):
        number = Fraction(text)
        return int(number) if number.denominator == 1 else number
    return None


def exact(number: Any) -> Any:
    """The result of a sum, if it can be worked with. A distance with no way stays infinite."""
    if type(number) is float:
        if number != inf:
            raise Unworkable("it reckons with a distance that has no way")
        return number
    if not -LARGEST <= number <= LARGEST or number.denominator > LARGEST:
        raise Unworkable(f"a number is over the limit of {LARGEST:,}, or too finely divided")
    return number if type(number) is int or number.denominator != 1 else int(number)


def stored(value: Any) -> Stored:
    if type(value) is float:
        raise Unworkable("it would keep a distance that has no way")
    kept: Stored = str(value) if type(value) is Fraction else value
    return kept


def number_of(kept: Any) -> Number:
    if type(kept) is int:
        return kept
    number = Fraction(kept or 0)
    return int(number) if number.denominator == 1 else number


def spelt(value: Any) -> str:
    if value is None or value == "" or isinstance(value, bool):
        return {True: "yes", False: "no"}.get(value, "none")
    if type(value) is Fraction and 10**6 % value.denominator == 0:
        return f"{float(value):f}".rstrip("0").rstrip(".")
    return "no way" if value == inf else str(value)
