"""The Next War (SPI, 1978), with Paul F. Smith's continuous tables and rule changes."""

from rules.next_war import (
    adjustments,
    air_combat,
    battles,
    bots,
    cadres,
    errata,
    flak,
    formations,
    instructions,
    land_combat,
    losses,
    mines,
    naval_combat,
    odds,
    opening,
    pages,
    reinforcements,
    sailing,
    sites,
    strikes,
    supply,
    turns,
)
from rules.next_war.scenario import NextWarScenario
from rules.next_war.state import SIDES, State
from rules.next_war.view import NextWarView, view
from rules.ruleset import Ruleset, read_refusal_codes, read_rules, read_sample
from rules.seats import head_table
from rules.tables import replacing

_RULES = read_rules(__package__)

RULESET = Ruleset(
    name="next-war",
    title="The Next War",
    rules=_RULES,
    errata=[entry.as_rule(_RULES[0].source) for entry in errata.REGISTER],
    topics=(
        turns,
        land_combat,
        battles,
        cadres,
        air_combat,
        strikes,
        flak,
        naval_combat,
        sailing,
        mines,
        supply,
        formations,
        reinforcements,
        sites,
        losses,
        replacing,
        adjustments,
        odds,
        errata,
    ),
    scenario_type=NextWarScenario,
    state_type=State,
    view_type=NextWarView,
    sample=read_sample(__package__, NextWarScenario),
    initial=opening.initial,
    figures={"highest_mine_level": mines.HIGHEST_LEVEL},
    seats=lambda state: head_table(SIDES),
    view=view,
    check=opening.check,
    check_seen=lambda state, seat: opening.check(state),  # None is about a cadre.
    refusal_codes=read_refusal_codes(__package__),
    strict_evolve=True,
    bots=bots.play,
    instruct=instructions.instruct,
    pages=pages.PAGES,
)
