"""What a column's heading stands for, and how to write a value that falls between two."""

import re
from fractions import Fraction
from math import floor
from typing import Literal

# A level is a plain number, such as a strength. Named columns have an order but no value.
Axis = Literal["ratio", "differential", "level", "name"]

_NUMBER = r"\d{1,4}(?:[.,]\d{1,4})?"
_RATIO = re.compile(rf"({_NUMBER})(?: ?(?::|-|/|to) ?({_NUMBER}))?")
_SIGNED = re.compile(rf"([+-]?) ?({_NUMBER})")
# The end columns of printed tables say that they hold for everything beyond.
_OPEN_END = re.compile(r"^(?:[<>]=?|[≤≥]) ?|(?<=\d) ?(?:\+|(?:or|and|&) [a-z]+)$")


def value_of(heading: str, axis: Axis) -> Fraction | None:
    """`3:1` and `3-1` are the ratio 3, and `+3` is the differential 3. None if it is no such heading."""
    text = _OPEN_END.sub("", re.sub("[−–—]", "-", heading.lower()))
    if axis == "ratio" and (ratio := _RATIO.fullmatch(text)):
        attack, defence = _exact(ratio[1]), _exact(ratio[2] or "1")
        return attack / defence if defence else None
    if axis in ("differential", "level") and (signed := _SIGNED.fullmatch(text)):
        return _exact(signed[1] + signed[2])
    return None


def written(value: Fraction, axis: Axis) -> str:
    """Cut to two decimals, never rounded up into a column that it has not reached."""
    digits = f"{floor(abs(value) * 100) / 100:.2f}".rstrip("0").rstrip(".")
    if axis == "ratio":
        return f"1:{value.denominator}" if value.numerator == 1 else f"{digits}:1"
    return ("-" if value < 0 else "+" if axis == "differential" else "") + digits


def _exact(number: str) -> Fraction:
    return Fraction(number.replace(",", "."))
