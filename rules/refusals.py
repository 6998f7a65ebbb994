"""The ways in which the rules say no."""

from collections.abc import Mapping
from itertools import islice
from typing import TypeVar

from typing_extensions import TypeAliasType

from rules.prose import listed

T = TypeVar("T")
ErrorCode = TypeAliasType("ErrorCode", str)  # Named, so that the API's schema can list its values.


class Refused(Exception):
    """The rules do not allow this action now. Nothing has changed."""

    def __init__(self, code: str, rule: str | None, detail: str) -> None:
        super().__init__(detail)
        self.code = code
        self.rule = rule
        self.detail = detail


class Forbidden(Refused):
    """The action is not this seat's to take."""

    def __init__(self, detail: str, rule: str | None = None) -> None:
        super().__init__("forbidden", rule, detail)


def look_up(noun: str, key: str, known: Mapping[str, T], rule: str | None = None) -> T:
    """The thing that an action names, or a refusal that lists what it could have named."""
    if key not in known:
        some = [*islice(known, 20), *(["others"] if len(known) > 20 else [])]
        raise Refused(f"unknown_{noun}", rule, f"There is no {noun} '{key}'. Known: {listed(some)}.")
    return known[key]
