"""What a column's heading stands for, and how to write a value that falls between two."""

import re
from collections.abc import Sequence
from fractions import Fraction
from math import floor
from typing import Literal

# A level is a plain number, such as a strength. Named columns have an order but no value.
Axis = Literal["ratio", "differential", "level", "name"]

_NUMBER = r"\d{1,4}(?:[.,]\d{1,4})?"
_RATIO = re.compile(rf"({_NUMBER})(?: ?(?::|-|/|to) ?({_NUMBER}))?")
_SPAN = re.compile(rf"([+-]? ?{_NUMBER})(?: ?(?:-|to|or) ?([+-]? ?{_NUMBER}))?")
# The end columns of printed tables say that they hold for everything beyond.
_OPEN_END = re.compile(r"^(?:[<>]=?|[≤≥]) ?|(?<=\d) ?(?:\+|(?:or|and|&) [a-z]+)$")
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[csz])[a-z]*\.?"
_MANGLED = re.compile(
    rf"""
      (?:0\d:\d\d | \d+:0\d | .*\d:\d\d:\d\d) (?:\ ?[ap]m)? | \d+:\d\d\ ?[ap]m    # 3:01, 03:01:00
    | \d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}} | 0\d[-/.]\d\d\.?                     # 2026-03-01, 03/01
    | \d+[-/.\ ]+{_MONTH}(?:[-/.\ ]+\d+)? | {_MONTH}[-/.\ ]+\d+                # 1-Mar, Mar-01
    | [34]\d{{4}} | 0[.,]\d{{5,}}                                             # The same, as numbers
    """,
    re.VERBOSE | re.IGNORECASE,
)


def value_of(heading: str, axis: Axis) -> Fraction | None:
    """`3:1` and `3-1` are the ratio 3, and `+3` is the differential 3. None if it is no such heading."""
    text = _OPEN_END.sub("", re.sub("[−–—]", "-", heading.lower()))
    if axis == "ratio" and (ratio := _RATIO.fullmatch(text)):
        attack, defence = _exact(ratio[1]), _exact(ratio[2] or "1")
        return attack / defence if defence else None
    if axis in ("differential", "level") and (span := _SPAN.fullmatch(text)):
        start = _exact(span[1])  # A column for `+5 to +6` begins at +5.
        return start if span[2] is None or start < _exact(span[2]) else None
    return None


def axis_of(headings: Sequence[str]) -> Axis:
    """What most of the headings are. Some that fit are enough, so that the rest show up as faults."""
    axes: tuple[Axis, ...] = ("level", "ratio")
    fitting = {axis: sum(value_of(heading, axis) is not None for heading in headings) for axis in axes}
    if not any(fitting.values()):
        return "name"
    if fitting["ratio"] > fitting["level"]:
        return "ratio"
    return "differential" if any(re.match(r"[<>=≤≥ ]*[-+−–]", heading) for heading in headings) else "level"


def was_mangled(heading: str) -> bool:
    """Whether it is what a spreadsheet makes of `3:1` or `3-1`, on taking it for a time or a date."""
    return bool(_MANGLED.fullmatch(heading))


def written(value: Fraction, axis: Axis) -> str:
    """Cut to two decimals, never rounded up into a column that it has not reached."""
    digits = f"{floor(abs(value) * 100) / 100:.2f}".rstrip("0").rstrip(".")
    if axis == "ratio":
        return f"1:{value.denominator}" if value.numerator == 1 else f"{digits}:1"
    return ("-" if value < 0 else "+" if axis == "differential" else "") + digits


def _exact(number: str) -> Fraction:
    return Fraction(number.replace(",", ".").replace(" ", ""))
