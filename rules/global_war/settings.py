"""The readings that groups would differ on. Each default is ours."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from rules.ruleset import Settings


class WarSettings(Settings):
    # Turning it off would show both sides' fleets, even to an umpire who plays.
    fixed: ClassVar[Mapping[str, str]] = {"spotting": "GW-12"}

    stacking_limit: Annotated[int, Field(ge=1, le=1000)] = Field(
        10, description="GW-4: the land points, forts included, that a side may keep in a hex."
    )
    overrun_differential: Annotated[int, Field(ge=0, le=1000)] = Field(
        5, description="GW-5: the least differential at which a moving stack may overrun."
    )
    spotting: bool = Field(False, description="GW-12: fleets are hidden, and must be spotted.")
    searchers_per_pip: Annotated[int, Field(ge=0, le=1000)] = Field(
        0, description="GW-12: each so many searching points spot on one more face. 0 turns this off."
    )
    fleet_movement: Annotated[int, Field(ge=0, le=1000)] = Field(
        4, description="GW-12: a fleet may search again until it has spent this much movement in a phase."
    )
    soviet_loss_limit: Annotated[int, Field(ge=0, le=1000)] = Field(
        12, description="GW-14: losing more land points than this lets the USSR go to full war."
    )
    soviet_losses_counted: Literal["in_one_turn", "in_all"] = Field(
        "in_one_turn", description="GW-14: those losses are of one Axis turn, or of all Axis turns together."
    )
