"""Which seats an action is for."""

from typing import Any

from rules.ruleset import Action
from rules.seats import Role, Seat


def may_send(seat: Seat, action: type[Action[Any]]) -> bool:
    return seat.role is Role.UMPIRE or seat.role in action.roles
