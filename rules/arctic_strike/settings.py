"""The readings that clubs would differ on. Each default is ours."""

from typing import Annotated, Literal

from pydantic import Field

from rules.ruleset import Settings


class HouseRules(Settings):
    late_allocation: Literal["wait", "repeat"] = Field(
        "wait", description="AS-4: wait for a late side, or repeat its last allocation if it can afford it."
    )
    flight_roll: Literal["automatic", "by_staff"] = Field(
        "automatic", description="AS-9: the server rolls for flights at the reveal, or each staff rolls."
    )
    lost_aircraft_return: bool = Field(
        False, description="AS-10: a lost aircraft's card returns at the bell."
    )
    fly_while_pending: bool = Field(False, description="AS-11: both sides may fly before the reveal.")
    weaker_flies_under_partial: bool = Field(True, description="AS-11: under partial air superiority.")
    weaker_flies_under_full: bool = Field(False, description="AS-11: under full air superiority.")
    weaker_flies_under_supremacy: bool = Field(False, description="AS-11: under air supremacy.")
    interdiction_turns: Annotated[int, Field(ge=1, le=20)] = Field(
        1, description="AS-12: the turns that one interdiction adds to a transit."
    )
    transit_turns: Annotated[int, Field(ge=1, le=20)] = Field(
        2, description="AS-23: the turns between a main table and a rear table."
    )
    charge_part_hour: bool = Field(
        True, description="AS-14: combat in a day's last, unfinished hour costs a LORI."
    )
