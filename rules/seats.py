"""Who is at the game, and who may see what."""

from enum import StrEnum
from typing import NewType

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

    def looks_after(self, other: "Seat") -> bool:
        """Whether this umpire may hand the seat out: it must see no more than the umpire does."""
        return self.speaks_for(other.side) or (other.side is None and other.role is not Role.UMPIRE)


# Its name is not a valid ID, so no real seat can be mistaken for it.
SYSTEM = Seat(name="(system)", role=Role.UMPIRE)
