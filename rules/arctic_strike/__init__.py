"""Arctic Strike: the campaign layer of a three-table Cold War Commander convention game."""

from itertools import chain

from rules.arctic_strike import (
    adjustments,
    air_superiority,
    air_support,
    artillery,
    bots,
    command,
    days,
    instructions,
    invariants,
    latecomers,
    logistics,
    losses,
    morale,
    opening,
    pages,
    recce,
    recovery,
    roster,
    scheduled_strikes,
    supply_bases,
    transits,
    turns,
)
from rules.arctic_strike.scenario import MOST_SQUADRONS, ArcticScenario
from rules.arctic_strike.state import LORIS, State
from rules.arctic_strike.view import ArcticView, view
from rules.ruleset import RosterReader, Ruleset, read_refusal_codes, read_rules, read_sample

RULESET = Ruleset(
    name="arctic-strike",
    title="Arctic Strike",
    rules=read_rules(__package__),
    topics=(
        air_superiority,
        air_support,
        scheduled_strikes,
        logistics,
        supply_bases,
        turns,
        transits,
        command,
        losses,
        morale,
        artillery,
        recce,
        days,
        recovery,
        latecomers,
        adjustments,
    ),
    scenario_type=ArcticScenario,
    state_type=State,
    view_type=ArcticView,
    sample=read_sample(__package__, ArcticScenario),
    initial=opening.initial,
    figures={"loris": LORIS, "most_squadrons": MOST_SQUADRONS},
    seats=opening.seats,
    view=view,
    ticks=lambda hour: (logistics.LogisticsTick(hour=hour), air_superiority.AirSuperiorityTick(hour=hour)),
    due=lambda state: chain(air_superiority.due(state), air_support.due(state)),
    check=invariants.check,
    check_seen=invariants.check,
    refusal_codes=read_refusal_codes(__package__),
    strict_evolve=True,
    bots=bots.play,
    instruct=instructions.instruct,
    pages=pages.PAGES,
    roster=RosterReader(roster.TEMPLATE, roster.read),
)
