"""The scenario, the position, and what each seat sees of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import Field

from rules.ruleset import Game, GameView, Scenario, Settings
from rules.seats import Seat, only
from rules.values import Count, Frozen, Id, Name, Strict


class SideSetup(Strict):
    name: Name
    troops: Count


class Setup(Scenario):
    sides: dict[Id, SideSetup] = Field(min_length=2, max_length=12)
    settings: Settings = Settings()


@dataclass(slots=True)
class Side:
    name: str
    troops: int
    points: int = 0
    sent: int | None = None  # Secret until the bell.


@dataclass(kw_only=True, slots=True)
class State(Game):
    sides: dict[str, Side]

    def name_of(self, key: str) -> str | None:
        return self.sides[key].name if key in self.sides else None


class SideView(Frozen):
    name: str
    points: int
    troops: int
    ready: bool
    sent: int | None


class View(GameView):
    sides: dict[str, SideView]


def initial(setup: Setup) -> State:
    sides = {key: Side(side.name, side.troops) for key, side in setup.sides.items()}
    return State(settings=setup.settings, sides=sides)


def view(state: State, seat: Seat) -> View:
    """Built field by field, so that nothing is shown by accident."""
    return View(
        sides={
            key: SideView(
                name=side.name,
                points=side.points,
                troops=side.troops,
                ready=side.sent is not None,
                sent=side.sent if seat.sees(only(key)) else None,
            )
            for key, side in state.sides.items()
        }
    )


def check(state: State) -> Iterator[str]:
    """What no ruling may bring about."""
    for side in state.sides.values():
        if side.troops < (side.sent or 0):
            yield f"{side.name} would have sent more troops than it has."
