"""Homebrew: a campaign whose rules are the organiser's own workbook."""

from itertools import chain

from rules.homebrew import (
    amending,
    bots,
    buttons,
    changes,
    contests,
    handout,
    opening,
    pages,
    periods,
    running,
    view,
)
from rules.homebrew.builder import BUILDER
from rules.homebrew.map import battles, contact, detachments, orders, tables
from rules.homebrew.scenario import HomebrewScenario
from rules.homebrew.state import State
from rules.homebrew.workbook import EXAMPLES, NAME, WORKBOOKS, example
from rules.ruleset import Ruleset, read_refusal_codes

RULESET = Ruleset(
    name=NAME,
    title="Your own rules",
    rules=(),
    topics=(
        buttons,
        contests,
        orders,
        detachments,
        battles,
        contact,
        tables,
        periods,
        running,
        changes,
        opening,
        amending,
        handout,
    ),
    scenario_type=HomebrewScenario,
    state_type=State,
    view_type=view.HomebrewView,
    sample=HomebrewScenario.model_construct(**example(EXAMPLES[0])["scenario"]),
    initial=opening.initial,
    sealed_opening=opening.sealed,
    seats=opening.seats,
    view=view.view,
    workings=view.workings,
    points=view.points,
    hall_tables=tables.hall_tables,
    verdict=lambda state: state.verdict,
    withdrawal=amending.withdrawal,
    ticks=lambda hour: [periods.EndPeriod(hour=hour)],
    due=lambda state: chain(contests.late(state), periods.due(state), contests.complete(state)),
    check=view.check,
    check_seen=view.check,
    refusal_codes=read_refusal_codes(__package__),
    strict_evolve=True,
    bots=bots.play,
    instruct=pages.instruct,
    pages=pages.PAGES,
    workbooks=WORKBOOKS,
    builder=BUILDER,
)
