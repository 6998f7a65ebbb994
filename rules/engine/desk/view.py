"""As much of the desk as one seat may see."""

from typing import Any, Literal

from pydantic import Field

from rules.engine.campaign import CampaignState
from rules.engine.desk.ending import result_of
from rules.engine.desk.house_rules import house_rules
from rules.engine.desk.papers import Award, Call, Objective
from rules.engine.desk.schedule import Sitting
from rules.engine.desk.score import points_of, readers_of_score
from rules.engine.desk.sealed_orders import is_told_of
from rules.engine.desk.table_umpires import tables_of
from rules.ruleset import Rule, Ruleset
from rules.seats import Seat
from rules.values import Frozen

FINISHED_CALLS = 5  # Earlier ones are in the log.


class Results(Frozen):
    points: dict[str, int] = Field(description="By side. Empty while the score is hidden from this seat.")
    winner: str | None = Field(description="Null until it is decided, and if no side won.")
    reason: str | None
    hidden: bool = Field(description="Whether the score is kept from the players now.")
    objectives: dict[str, Objective]
    awards: list[Award]


class CallView(Frozen):
    title: str
    status: Literal["sealed", "closed", "opened"]
    orders: dict[str, str] = Field(description="By seat, as far as this seat may read them.")
    answers: dict[str, str]
    waiting_for: list[str] = Field(description="Those of them that have handed nothing in.")


class LetterView(Frozen):
    sender: str
    to: tuple[str, ...]
    text: str
    held: bool = Field(description="It waits for an umpire. If not, a courier has it.")


class TableInHall(Frozen):
    name: str
    seats: list[str] = Field(description="Its players and its umpires.")


class DeskView(Frozen):
    briefings: dict[str, str] = Field(description="By whom each is for.")
    calls: dict[str, CallView] = Field(description="Calls for orders: those under way, and the last few.")
    on_their_way: dict[str, LetterView] = Field(description="Messages by ID, for umpires with no side.")
    house_rules: list[Rule]
    results: Results
    tables: dict[str, TableInHall]
    sittings: list[Sitting] = Field(description="Those that have not ended.")


def view_desk(ruleset: Ruleset[Any], state: CampaignState[Any], eyes: Seat) -> DeskView:
    desk = state.desk
    calls = {key: _call(state, call, eyes) for key, call in desk.calls.items() if is_told_of(eyes, call)}
    finished = [key for key, call in calls.items() if call.status != "sealed"][:-FINISHED_CALLS]
    return DeskView(
        briefings={to: each.text for to, each in desk.briefings.items() if eyes.sees(each.readers)},
        calls={key: call for key, call in calls.items() if key not in finished},
        on_their_way={
            key: LetterView(sender=each.sender, to=each.to, text=each.text, held=each.held)
            for key, each in (desk.letters.items() if eyes.neutral_umpire else ())
        },
        house_rules=house_rules(state),
        results=_results(ruleset, state, eyes),
        tables={
            key: TableInHall(name=name, seats=[each for each in seats if each in state.seats])
            for key, (name, seats) in tables_of(ruleset, state).items()
        },
        sittings=[] if state.ended else [*map(Sitting.of, desk.sittings)],
    )


def _results(ruleset: Ruleset[Any], state: CampaignState[Any], eyes: Seat) -> Results:
    shown, result = eyes.sees(readers_of_score(state)), result_of(ruleset, state)
    return Results(
        points=points_of(ruleset, state) if shown else {},
        winner=result.winner,
        reason=result.reason,
        hidden=state.game.umpires_score.hidden and not state.ended,
        objectives=dict(state.desk.objectives) if shown else {},
        awards=state.desk.awards if shown else [],
    )


def _call(state: CampaignState[Any], call: Call, eyes: Seat) -> CallView:
    own = {name: each for name, each in call.seats.items() if eyes.sees(each.alone)}
    return CallView(
        title=call.title,
        status="opened" if call.opened else "closed" if call.closed else "sealed",
        orders={name: text for name, text in call.orders.items() if call.opened or name in own},
        answers={name: each.answer for name, each in own.items() if each.answer},
        waiting_for=[name for name, each in own.items() if not each.orders and name in state.seats],
    )
