"""Checks that what the engine skips for speed, on a ruleset's word, could not have mattered."""

import json
from itertools import chain
from random import Random
from typing import Any

from rules.differences import differences
from rules.engine.campaign import CampaignState
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Record
from rules.engine.log.replay import apply
from rules.engine.play.memo import Memo
from rules.engine.play.tracing import may_change
from rules.engine.play.views import view_clock
from rules.prose import listed
from rules.ruleset import Ruleset
from rules.testing.faults import Fault, place_of, require_same
from rules.testing.game import Game
from rules.testing.random_play import busy_seats, random_games
from rules.values import Json


def require_fresh_offers(memo: Memo, game: Game, seat: str, fresh: list[Json]) -> None:
    offered = memo.present(game.listed, game.campaign, game.campaign.seats[seat]).offered
    kept = [json.loads(each.text) for each in offered]
    fault = f"The server would offer {seat} other actions than its rules give"
    require_same({each["type"]: each for each in kept}, {each["type"]: each for each in fresh}, fault)


def changes_are_declared(ruleset: Ruleset[Any], random: Random) -> str | None:
    codec, untried = codec_for(ruleset), set(ruleset.changes)
    for tag, paths in ruleset.changes.items():
        if isinstance(paths, str) or all(each.tag != tag for each in codec.events):
            raise Fault(f"In `changes`, '{tag}' should be the tag of an event, with a list of paths.")
    for game, move in random_games(ruleset, random) if untried else ():
        state = game.listed.state_at(len(game.log) - len(move.events))
        for event in move.events:
            require_declared_changes(game, state, event)
            untried.discard(event.type)
    return f"Random play never came to {listed(sorted(untried))}." if untried else None


def require_declared_changes(game: Game, state: CampaignState[Any], event: Record) -> None:
    """Applies the event, and holds what it changed for each kind of seat to the ruleset's `changes`."""
    if (declared := game.ruleset.changes.get(event.type)) is None:
        apply(state, event, None)
        return
    seats = [game.campaign.seats[name] for name in busy_seats(game)]

    def views() -> list[Json]:
        clock = {"clock": view_clock(state).model_dump(mode="json")}
        return [clock | game.ruleset.view(state.game, seat).model_dump(mode="json") for seat in seats]

    before = views()
    apply(state, event, None)
    for change in chain.from_iterable(map(differences, before, views())):
        if not may_change(declared, change.path, event):
            raise Fault(
                f"{place_of(type(event.data))} changes {'.'.join(change.path)}: add that to `changes`."
            )
