"""What a ruling did, in words that its whole audience may read."""

from collections.abc import Iterable

from rules.engine.corrections.history import Version, as_public, behind, find
from rules.engine.corrections.overturning import RULING, overturned
from rules.engine.corrections.plan import Plan
from rules.engine.log.codec import codec_for
from rules.prose import counted, listed, quoted
from rules.seats import common_to

MOST_QUOTED = 3
CHANGES = ("void", "amend", "dice", "reroll", "insert", "adjust", "overturn")


def summary(plan: Plan, dispute: str | None) -> str:
    """Such as `voids “Brigade Nord loses its CO”`."""
    orders = plan.orders

    def texts(actions: Iterable[str]) -> list[str]:
        named = (plan.named[key] for key in dict.fromkeys(actions))
        return [(as_public(plan.history.log, played) or played.head).text for played in named]

    added = [each.new.events[0] for each in plan.changes if each.played.versions == [Version()]]
    own = [head.text for head in added if head.seat]  # Not what became due. Adjustments come last.
    inserted = len(own) - len(orders.adjust)
    done = {
        "voids": texts(orders.void),
        "amends": texts((*orders.amend, *orders.dice)),
        "orders new dice for": texts(orders.reroll),
        "inserts": own[:inserted],
        "lays down": own[inserted:],
        "overturns": texts(filter(None, [orders.overturn])),
    }
    parts = [f"{verb} {_some(said)}" for verb, said in done.items() if said]
    return listed(parts) if parts else _closing(plan, dispute) if dispute else "upholds the play"


def _some(texts: list[str]) -> str:
    rest = len(texts) - MOST_QUOTED
    return listed([*map(quoted, texts[:MOST_QUOTED]), *([counted(rest, "more action")] if rest > 0 else [])])


def _closing(plan: Plan, dispute: str) -> str:
    """The dispute may have been won already, by a ruling that did not name it."""
    log, raised = plan.history.log, find(plan.history.log, dispute)
    since = [*map(codec_for(log.ruleset).read_event, log.of_type(RULING, raised.place.last))]
    known = [each for each in since if common_to(each.audience, raised.head.audience) == raised.head.audience]
    undone = overturned(known)
    asked = [each.input.data for each in known if each.input and each.action not in undone]
    changes = [order for data in asked for name in CHANGES if (order := data.get(name))]
    challenged = raised.head.data.action and find(log, raised.head.data.action)
    at_issue = [challenged.id, *(each.id for each in behind(log, challenged))] if challenged else []
    if any(action in str(changes) for action in at_issue):
        return "closes the dispute, which an earlier ruling has met"
    if not challenged:
        return "settles a dispute about the table"
    return "closes the dispute, with no further change" if changes else "upholds the play"
