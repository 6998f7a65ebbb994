"""Who is at the game, and who may see what.

An audience is everyone, or a set of sides and seats. Umpires with no side are in every audience, so the empty
set is `UMPIRES`. Equal sets are equal text, which is how the log and the API give them.
"""

from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import chain, cycle
from typing import NewType

from rules.refusals import Forbidden
from rules.values import Frozen

Audience = NewType("Audience", str)
EVERYONE = Audience("everyone")
UMPIRES = Audience("umpires")


def only(side: str) -> Audience:
    return Audience(f"side:{side}")


def only_seat(name: str, side: str | None) -> Audience:
    """The side is part of it, since a ruling can free a seat's name for the other side to take."""
    return Audience(f"seat:{side}/{name}" if side else f"seat:{name}")


def together(*audiences: Audience) -> Audience:
    """Whoever is in any of them, such as two allies, or a sender and a recipient."""
    if EVERYONE in audiences:
        return EVERYONE
    found = {member for audience in audiences for member in members(audience)}
    return Audience(",".join(sorted(each for each in found if _its_side(each) not in found))) or UMPIRES


def common_to(*audiences: str) -> Audience:
    """Whoever is in all of them."""
    sets = [members(audience) for audience in audiences if audience != EVERYONE]
    in_all = (one for one in chain(*sets) if all(one in each or _its_side(one) in each for each in sets))
    return together(*in_all) if sets else EVERYONE


def members(audience: str) -> list[Audience]:
    """The single sides and seats that it names."""
    return [] if audience in (EVERYONE, UMPIRES) else [*map(Audience, audience.split(","))]


def _its_side(member: str) -> Audience | None:
    """That of a member which is a seat, if it has one."""
    side, slash, _ = member.removeprefix("seat:").partition("/")
    return only(side) if slash and member.startswith("seat:") else None


class Role(StrEnum):
    UMPIRE = "umpire"
    STAFF = "staff"
    COMMANDER = "commander"
    SPECTATOR = "spectator"


COLOURS = (
    "blue",
    "red",
    "green",
    "yellow",
    "purple",
    "orange",
    "teal",
    "pink",
    "brown",
    "grey",
    "black",
    "white",
)
PLAYERS = (Role.STAFF, Role.COMMANDER)


def coloured(own: Mapping[str, str | None]) -> dict[str, str]:
    """By side. One with no colour of its own has the first that is free."""
    free = cycle([each for each in COLOURS if each not in own.values()] or COLOURS)
    return {side: colour or next(free) for side, colour in own.items()}


class Seat(Frozen):
    name: str
    role: Role
    side: str | None = None

    @property
    def neutral_umpire(self) -> bool:
        return self.role is Role.UMPIRE and self.side is None

    @property
    def alone(self) -> Audience:
        """The audience for what only this seat is told."""
        return UMPIRES if self.neutral_umpire else only_seat(self.name, self.side)

    def sees(self, audience: str) -> bool:
        """An umpire with a side sees what that whole side sees, and no more."""
        if audience == EVERYONE or self.neutral_umpire:
            return True
        among = (audience, *members(audience))
        return (self.side is not None and only(self.side) in among) or self.alone in among

    def speaks_for(self, side: str | None) -> bool:
        return self.neutral_umpire or (side is not None and side == self.side)

    def require_side(self, side: str, name: str) -> None:
        """`name` is that of the side, or of the piece that is being given an order."""
        if not self.speaks_for(side):
            raise Forbidden(f"This seat cannot act for {name}.")

    def looks_after(self, other: "Seat") -> bool:
        """Whether this umpire may hand the seat out: it must see nothing of another side's."""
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
