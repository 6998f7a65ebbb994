"""What a correction would do. A preview, a ruling and a take-back all begin here."""

from dataclasses import dataclass
from math import inf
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


def plan_correction(history: History, orders: Orders, most_changes: float = inf) -> Plan:
    """Or raise Refused. It changes no argument, and the same ones always give the same plan.

    It is left unfinished as soon as it has more than `most_changes`.
    """
    scope = scope_of(history, orders)
    if not (scope.later or orders.adjust):  # As for a ruling that only upholds, which is always on offer.
        return Plan(
            history,
            orders,
            scope.named,
            [],
            history.present,
            Obstacles(history.log.ruleset, history.seat, False),
        )
    rework = Rework.at_start_of(scope)
    with rework.obstacles.noting_what_hangs_on_dice():
        for played in scope.later:
            rework.fill_in_before(played)
            rework.revisit(played)
            if len(rework.changes) > most_changes:
                break
        else:
            rework.adjust()
            rework.obstacles.check(rework.corrected.game, history.present.game)
            rework.follow_up()
    return Plan(history, orders, scope.named, rework.changes, rework.corrected, rework.obstacles)
