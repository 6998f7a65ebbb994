"""The odds of an action, before anyone commits to it."""

from typing import Annotated

from pydantic import Field, JsonValue
from pydantic_core import to_json

from rules.malformed import Malformed, parse
from rules.next_war import air_combat, flak, land_combat, mines, naval_combat, sailing, strikes
from rules.next_war.combat import Combat, Forecast
from rules.next_war.state import State
from rules.prose import listed
from rules.ruleset import Question, defined_in
from rules.seats import Seat
from rules.values import Tag

COMBATS: dict[str, type[Combat]] = {
    each.tag: each
    for each in defined_in((land_combat, air_combat, strikes, flak, naval_combat, mines, sailing), Combat)
}


class AskOdds(Question[State]):
    """The exact odds of any action that is read on a table. Nothing is rolled."""

    tag = "odds"
    action: Tag = Field(description=f"One of {listed(COMBATS, 'or')}.")
    data: Annotated[dict[Tag, JsonValue], Field(max_length=30)] = Field(
        description="The action's own. Its turn and phase can be left out."
    )

    def answer(self, state: State, seat: Seat) -> Forecast:
        if self.action not in COMBATS:
            raise Malformed.at("data.action", f"should be {listed(COMBATS, 'or')}")
        data = to_json({"turn": state.turn, "phase": state.phase, **self.data})
        return parse(COMBATS[self.action], data, within="data.data").forecast(state, seat)
