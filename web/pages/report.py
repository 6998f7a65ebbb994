"""The pages for paper."""

from itertools import islice

from django.conf import settings
from django.http import HttpResponse

from campaigns import docket, entries, reading
from campaigns.timeline import standing
from rules.engine.desk.briefings import BriefingGiven
from rules.engine.desk.free_rolls import DiceRolled
from rules.engine.desk.house_rules import HouseRuleAdded
from rules.engine.desk.messages import MessageDelivered, MessageSent
from rules.engine.desk.sealed_orders import OrdersAnswered, OrdersSealed
from rules.engine.desk.table_umpires import NoteMade
from rules.ruleset import Measures
from web.charts import charts
from web.visit import Visit, seat_page

MOST_PERIODS, MOST_TOLD = 100, 500
TOLD = (
    BriefingGiven,
    HouseRuleAdded,
    MessageSent,
    MessageDelivered,
    OrdersSealed,
    OrdersAnswered,
    DiceRolled,
    NoteMade,
)


@seat_page
def status(visit: Visit) -> HttpResponse:
    return visit.render(visit.own_template("status", "status"), serve_options=settings.SERVE_OPTIONS)


@seat_page
def handout(visit: Visit) -> HttpResponse:
    """A ruleset with a question of this name gets its answer."""
    asked = "handout" in visit.ruleset.questions and reading.ask(visit.seat, "handout", {})
    return visit.render(
        visit.own_template("handout", "handout"), answer=asked and asked.model_dump(mode="json")
    )


@seat_page
def after_action(visit: Visit) -> HttpResponse:
    pages, seat = visit.ruleset.pages, visit.seat
    measured: dict[str, Measures] = {}
    if pages.measure:
        ends = [seq - 1 for seq in entries.latest_of(seat.campaign, pages.period_ends, MOST_PERIODS)]
        for seq in (*ends, seat.campaign.seq):
            measures = pages.measure(visit.state_at(seq, corrected=True))
            measured.setdefault(measures.period, measures)
    return visit.render(
        visit.own_template("report", "report"),
        charts=list(charts([*measured.values()])) if measured else [],
        rulings=docket.rulings(seat),
        from_the_desk=[*islice(standing(seat, TOLD), MOST_TOLD)][::-1],
    )
