"""What one request costs when the server has nothing else to do."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from statistics import median

from benchmarks import rig
from benchmarks.load import request, waits_for
from benchmarks.rig import Row, compared, serving
from benchmarks.scaling import NORD, seated
from campaigns.models import Campaign

COMMANDER = "brigade-nord"


def _changes(game: rig.Campaign) -> Callable[[], object]:
    """An action after which the game's values, and so its views and offers, must be worked out afresh."""
    suppressed = cycle((True, False))
    return lambda: game.act(COMMANDER, "report_base_suppression", {**NORD, "suppressed": next(suppressed)})


def _ms(game: rig.Campaign, port: int, before: Callable[[], object], *reads: tuple[str, str]) -> list[float]:
    """The median of each read, by seat and route, when it is the first after an action."""
    made = [
        request(path if path[0] == "/" else f"{game.path}/{path}", game.tokens[seat]) for seat, path in reads
    ]
    return [1000 * median(waits) for waits in waits_for(port, before, made, rounds=60)]


def states() -> Iterator[Row]:
    with serving(dict(os.environ), "benchmarks.references", "serve", "--no-ticks") as server:
        game = server.campaign()
        reads = (
            (COMMANDER, f"/bare/{game.path.rpartition('/')[2]}"),
            (COMMANDER, "state"),
            ("umpire", "state"),
        )
        rolls = partial(game.act, COMMANDER, "roll_command", NORD)
        for after, action in (("a roll", rolls), ("an action that changes a value", _changes(game))):
            bare, commander, umpire = _ms(game, server.port, action, *reads)
            yield compared(f"A commander's state after {after}, ms", commander, bare, "at most 3")
            yield compared(f"The umpire's state after {after}, ms", umpire, commander, "at most 1.5")


def explanations(campaign: Campaign) -> Iterator[Row]:
    with serving(dict(os.environ)) as server:
        game, path = seated(server, campaign), f"explain?path=battlegroups.{COMMANDER}"
        questions = (
            ("the last 10 changes of a value that changes every hour", f"{path}.loris&last=10", 21),
            ("a value that never changed", f"{path}.cv", 21),
            ("one that could have changed every hour, and never did", f"{path}.command_modifier", 1),
            ("all the changes of one that changes every hour", f"{path}.loris", 1),
        )
        waits = {  # No answer is kept, so none needs an action before it.
            what: waits_for(
                server.port, list, [request(f"{game.path}/{route}", game.tokens[COMMANDER])], rounds
            )
            for what, route, rounds in questions
        }
        (state,) = _ms(game, server.port, _changes(game), (COMMANDER, "state"))
    for what, (each,) in waits.items():
        yield compared(
            f"`explain` at {campaign.seq:,} entries: {what}, ms", 1000 * median(each), state, "at most 10"
        )
