"""North German Plain, with John Best's changes after the Standard Combat Series, played on a hex map."""

from rules.north_german_plain import (
    adjustments,
    aftermath,
    attacks,
    bots,
    instructions,
    invariants,
    losses,
    movement,
    pages,
    reach,
    retreats,
    turns,
)
from rules.north_german_plain.scenario import PlainScenario
from rules.north_german_plain.state import State, initial
from rules.north_german_plain.units import STACKING_LIMIT, STEPS
from rules.north_german_plain.view import PlainView, view
from rules.ruleset import Ruleset, read_refusal_codes, read_rules, read_sample
from rules.seats import head_table
from rules.tables import replacing

RULESET = Ruleset(
    name="north-german-plain",
    title="North German Plain",
    rules=read_rules(__package__),
    corrected_in={"NGP-14": "0.2.0"},  # The result now says if an army is gone.
    topics=(movement, reach, attacks, aftermath, losses, retreats, turns, replacing, adjustments),
    scenario_type=PlainScenario,
    state_type=State,
    view_type=PlainView,
    sample=read_sample(__package__, PlainScenario),
    initial=initial,
    figures={
        **{str(size): steps for size, steps in STEPS.items()},
        **{f"{side}_stack": most for side, most in STACKING_LIMIT.items()},
    },
    seats=lambda state: head_table(state.sides),
    view=view,
    due=aftermath.due,
    check=invariants.check,
    refusal_codes=read_refusal_codes(__package__),
    strict_evolve=True,
    verdict=turns.final_verdict,
    bots=bots.play,
    instruct=instructions.instruct,
    pages=pages.PAGES,
)
