"""My Game."""

from rules.ruleset import Ruleset, read_refusal_codes, read_rules, read_sample
from rules.seats import head_table

from . import bots, hill, state

RULESET = Ruleset(
    name="my-game",
    title="My Game",
    rules=read_rules(__name__),
    refusal_codes=read_refusal_codes(__name__),
    topics=(hill,),
    scenario_type=state.Setup,
    state_type=state.State,
    view_type=state.View,
    sample=read_sample(__name__, state.Setup),
    initial=state.initial,
    seats=lambda game: head_table(game.sides),
    view=state.view,
    check=state.check,
    ticks=lambda hour: [hill.Fight(hour=hour)],
    bots=bots.play,
    strict_evolve=True,
)
