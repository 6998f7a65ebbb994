"""Whom a name stands for: a seat, a side, the umpires or everyone."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from rules.engine.campaign import CampaignState
from rules.prose import listed
from rules.refusals import Refused, look_up
from rules.seats import EVERYONE, UMPIRES, Audience, only
from rules.values import Id

Addressees = Annotated[tuple[Id, ...], Field(min_length=1, max_length=100)]


def audience_of(state: CampaignState[Any], name: str, field: str) -> Audience:
    """A seat cannot take a side's messages, or everyone's, by having that name."""
    if name in (EVERYONE, UMPIRES):
        return Audience(name)
    if name in state.sides:
        return only(name)
    if name in state.seats:
        return state.seats[name].alone
    sides = listed((f"'{side}'" for side in state.sides), "or")
    detail = f"{field}: there is no seat '{name}'. Give a seat, a side ({sides}), 'umpires' or 'everyone'."
    raise Refused("unknown_recipient", None, detail)


def names_of(state: CampaignState[Any], addressees: Iterable[str]) -> str:
    own: dict[str, str] = {EVERYONE: "everyone", UMPIRES: "the umpires"}
    own |= {side: state.side_name(side) for side in state.sides}
    return listed(own.get(name) or state.seat_name(name) for name in addressees)


def require_side(state: CampaignState[Any], side: str | None) -> None:
    if side:
        look_up("side", side, dict.fromkeys(state.sides))
