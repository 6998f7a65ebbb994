"""What a correction would do. A preview, a ruling and a take-back all begin here."""

from dataclasses import dataclass
from typing import Any

from rules.engine.campaign import CampaignState
from rules.engine.corrections.history import Change, History, Played
from rules.engine.corrections.obstacles import Obstacles
from rules.engine.corrections.orders import Orders
from rules.engine.corrections.rework import Rework
from rules.engine.corrections.scope import scope_of


@dataclass(frozen=True)
class Plan:
    history: History
    orders: Orders
    named: dict[str, Played]  # The actions that the orders name.
    changes: list[Change]  # In the order in which they stand.
    corrected: CampaignState[Any]  # The present, as it would be.
    obstacles: Obstacles


def plan_correction(history: History, orders: Orders) -> Plan:
    """Or raise Refused. It changes neither argument, and the same two always give the same plan."""
    scope = scope_of(history, orders)
    rework = Rework.at_start_of(scope)
    with rework.obstacles.noting_what_hangs_on_dice():
        for played in scope.later:
            rework.fill_in_before(played)
            rework.revisit(played)
        rework.adjust()
        rework.obstacles.check(rework.corrected.game, history.present.game)
        rework.follow_up()
    return Plan(history, orders, scope.named, rework.changes, rework.corrected, rework.obstacles)
