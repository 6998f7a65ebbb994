"""Who is at the game, and who may see what."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NewType

from rules.refusals import Forbidden
from rules.values import Frozen

Audience = NewType("Audience", str)
EVERYONE = Audience("everyone")
UMPIRES = Audience("umpires")


def only(side: str) -> Audience:
    return Audience(f"side:{side}")


class Role(StrEnum):
    UMPIRE = "umpire"
    STAFF = "staff"
    COMMANDER = "commander"
    SPECTATOR = "spectator"


class Seat(Frozen):
    name: str
    role: Role
    side: str | None = None

    @property
    def neutral_umpire(self) -> bool:
        return self.role is Role.UMPIRE and self.side is None

    def sees(self, audience: str) -> bool:
        """An umpire with a side sees what that side sees, and no more."""
        if audience == EVERYONE or self.neutral_umpire:
            return True
        return self.side is not None and audience == only(self.side)

    def speaks_for(self, side: str | None) -> bool:
        return self.neutral_umpire or (side is not None and side == self.side)

    def require_side(self, side: str, name: str) -> None:
        """`name` is that of the side, or of the piece that is being given an order."""
        if not self.speaks_for(side):
            raise Forbidden(f"This seat cannot act for {name}.")

    def looks_after(self, other: "Seat") -> bool:
        """Whether this umpire may hand the seat out: it must see no more than the umpire does."""
        return self.speaks_for(other.side) or (other.side is None and other.role is not Role.UMPIRE)


# Its name is not a valid ID, so no real seat can be mistaken for it.
SYSTEM = Seat(name="(system)", role=Role.UMPIRE)


def staff_of(side: str) -> str:
    return f"{side}-staff"


def head_table(sides: Iterable[str]) -> Iterator[Seat]:
    """The seats that most games have: an umpire, a staff for each side, and the hall screen."""
    yield Seat(name="umpire", role=Role.UMPIRE)
    yield from (Seat(name=staff_of(side), role=Role.STAFF, side=side) for side in sides)
    yield Seat(name="hall", role=Role.SPECTATOR)
