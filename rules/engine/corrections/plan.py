"""What a correction would do. A preview, a ruling and a take-back all begin here.

A rework that is left in the moment's `workings` is carried on from where it stopped. So most of one can be
done before the campaign's lock is taken, and the plan is the same as if all had been done under it.
"""

from dataclasses import dataclass
from math import inf
from typing import Any

from rules.engine.campaign import CampaignState
from rules.engine.corrections.history import Change, History, Played
from rules.engine.corrections.obstacles import Obstacles
from rules.engine.corrections.orders import Orders
from rules.engine.corrections.progress import Progress
from rules.engine.corrections.scope import scope_of


@dataclass(frozen=True)
class Plan:
    history: History
    orders: Orders
    named: dict[str, Played]  # The actions that the orders name.
    changes: list[Change]  # In the order in which they stand.
    corrected: CampaignState[Any]  # The present, as it would be.
    obstacles: Obstacles
    rolls: bool = False  # Another seed might have given another plan.


def plan_correction(history: History, orders: Orders, most_changes: float = inf) -> Plan:
    """Or raise Refused. The same history and orders always give the same plan.

    It is left unfinished as soon as it has more than `most_changes`.
    """
    if not (
        orders.reach_back or orders.adjust
    ):  # As for a ruling that only upholds, which is always on offer.
        named, obstacles = scope_of(history, orders).named, Obstacles(history.log.ruleset, history.seat)
        return Plan(history, orders, named, [], history.present, obstacles)
    rework = (progress := _up_to_date(history, orders, most_changes)).rework
    if progress.finish() and history.moment.is_trial:
        history.moment.workings[history.seed, history.seat] = progress
    rolls = rework.redecider.rolled
    return Plan(
        history, orders, rework.scope.named, rework.changes, rework.corrected, rework.obstacles, rolls
    )


def work_ahead(history: History, orders: Orders) -> bool:
    """Returns whether the plan may be another with another seed."""
    if not orders.reach_back:
        return False
    progress = _up_to_date(history, orders, inf)
    history.moment.workings[history.seed, history.seat] = progress
    return progress.rework.redecider.rolled or progress.refusal is not None


def _up_to_date(history: History, orders: Orders, most_changes: float) -> Progress:
    progress: Progress | None = history.moment.workings.pop((history.seed, history.seat), None)
    if not (progress and progress.follows(history, orders)):
        progress = Progress(scope_of(history, orders))
    progress.advance(most_changes)
    return progress
