"""The ways in which the rules say no."""

from collections.abc import Mapping
from itertools import islice
from types import GenericAlias
from typing import Any, NoReturn, TypeVar, get_args

from pydantic import GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema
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


class CannotApply(LookupError):
    """Raised by `evolve`: a ruling has left a position in which this event cannot have happened."""


class Pieces(dict[str, T]):
    """For a state: things by ID that play adds, and so a ruling can take away again.

    An event that names one that is not there cannot be applied, and need not ask first.
    """

    def __missing__(self, key: str) -> NoReturn:
        raise CannotApply(f"there is no '{key}'")

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        (piece,) = get_args(source)
        as_dict = handler.generate_schema(GenericAlias(dict, (str, piece)))
        return core_schema.no_info_after_validator_function(cls, as_dict)


def look_up(noun: str, key: str, known: Mapping[str, T], rule: str | None = None) -> T:
    """The thing that an action names, or a refusal that lists what it could have named."""
    if key not in known:
        some = [*islice(known, 20), *(["others"] if len(known) > 20 else [])]
        raise Refused(f"unknown_{noun}", rule, f"There is no {noun} '{key}'. Known: {listed(some)}.")
    return known[key]
