"""Trying a draft. Nothing is kept here: the page sends all its moves, or the tally so far, each time."""

from itertools import islice
from typing import Annotated
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.template.loader import render_to_string
from pydantic import BaseModel, Field
from rest_framework.request import Request

from rules.engine.log.codec import codec_for
from rules.names import Names
from rules.ruleset import Measures
from rules.testing.rehearsal import MOST_BELLS, SIMPLY, Move, Tally, by_bots, by_hand, game_of
from rules.values import Id, Strict
from web.charts import Chart, charts
from web.pages.builder import BuilderEndpoint, builder_of
from web.visit import context_of

MOST_MOVES, MOST_NEWS = 500, 15


class Play(Strict):
    seat: Id
    dice: UUID
    moves: Annotated[list[Move], Field(max_length=MOST_MOVES)]


class Run(BaseModel):
    bells: Annotated[int, Field(ge=1, le=MOST_BELLS)]
    tally: Tally = Tally()


class ByHand(BuilderEndpoint):
    def post(self, request: Request, ruleset: str, draft: UUID) -> HttpResponse:
        play = self.body(Play)
        game = game_of(self.ruleset, self.campaign()["scenario"], str(play.dice)).start()
        refusals = by_hand(game, play.moves)
        seat = game.campaign.seats.get(play.seat) or game.campaign.seats[game.umpire]
        state, read = game.state(seat.name), codec_for(self.ruleset).read_event
        events = (read(entry) for entry in reversed(game.log) if seat.sees(entry.audience))
        context = context_of(self.ruleset, state, state) | {
            "seat": seat,
            "news": [
                *islice(
                    (each for each in events if not (each.data.routine or each.action == "setup")), MOST_NEWS
                )
            ],
        }
        told = Names.in_state(state).told
        return JsonResponse(
            {
                "html": render_to_string(f"{ruleset}/rehearsed.html", context),
                "refusals": [each and told(str(each)) for each in refusals],
            }
        )


class ByBots(BuilderEndpoint):
    def post(self, request: Request, ruleset: str, draft: UUID) -> HttpResponse:
        run, rules = self.body(Run), self.ruleset
        tally = run.tally
        by_bots(rules, builder_of(rules), self.campaign()["scenario"], tally, run.bells, tally.runs + 1)
        context = {
            "tally": tally,
            "charts": _charts(tally),
            "simply": SIMPLY,
            "period": "Bell",
            "bells": run.bells,
        }
        html = render_to_string("web/parts/tally.html", context)
        return JsonResponse({"html": html, "tally": tally.model_dump(mode="json")})


def _charts(tally: Tally) -> list[Chart]:
    found = list[Chart]()
    for title, spans in tally.spans.items():
        points = (
            (bell, {"Most": s.most, "Mean": round(s.mean, 1), "Least": s.least}) for bell, s in spans.items()
        )
        found += charts([Measures(str(bell), {title: lines}) for bell, lines in points])
    return found
