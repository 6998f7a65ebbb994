"""Global War (SPI, 1975), as corrected by John Fernades in Fire & Movement 4."""

from rules.global_war import (
    adjustments,
    bots,
    fleets,
    instructions,
    invariants,
    land_aftermath,
    land_attacks,
    maintenance,
    movement,
    naval_combat,
    naval_events,
    neutrality,
    opening,
    pages,
    production,
    regrouping,
    reports,
    spotting,
    stand_fast,
    turns,
    war_entry,
)
from rules.global_war.scenario import ISLAND_FORTS, WarScenario
from rules.global_war.state import SIDES, State
from rules.global_war.view import WarView, view
from rules.ruleset import Ruleset, read_refusal_codes, read_rules, read_sample
from rules.seats import head_table
from rules.tables import replacing

# Secret seals come last, so that they never hide a public step from a ruling that makes it due.
DUE = (
    neutrality.due,
    war_entry.due,
    stand_fast.due,
    land_aftermath.due,
    naval_combat.due,
    maintenance.due,
    turns.due,
    spotting.due,
)

RULESET = Ruleset(
    name="global-war",
    title="Global War",
    rules=read_rules(__package__),
    topics=(
        turns,
        maintenance,
        fleets,
        regrouping,
        spotting,
        naval_combat,
        naval_events,
        movement,
        land_attacks,
        stand_fast,
        land_aftermath,
        neutrality,
        war_entry,
        production,
        reports,
        replacing,
        adjustments,
    ),
    scenario_type=WarScenario,
    state_type=State,
    view_type=WarView,
    sample=read_sample(__package__, WarScenario),
    initial=opening.initial,
    figures={"island_forts": ISLAND_FORTS},
    seats=lambda state: head_table(SIDES),
    view=view,
    due=lambda state: (action for due in DUE for action in due(state)),
    check=invariants.check,
    check_seen=lambda state, seat: invariants.check(state),  # None is about what a fleet holds.
    refusal_codes=read_refusal_codes(__package__),
    strict_evolve=True,
    bots=bots.play,
    instruct=instructions.instruct,
    pages=pages.PAGES,
)
