"""Whether a long log makes reading or acting slower."""

import os
import time
from collections.abc import Callable, Iterator
from random import Random
from statistics import median

from benchmarks import long_game, rig
from benchmarks.rig import Row, compared, serving
from campaigns import credentials
from campaigns.models import Campaign

NORD = {"battlegroup": "brigade-nord"}
TARGET = "at most 1.5"


def seated(server: rig.Server, campaign: Campaign) -> rig.Campaign:
    tokens = {seat.name: credentials.new_token(seat) for seat in campaign.seats.all()}
    return rig.Campaign(server.http, f"/api/v1/campaigns/{campaign.id}", tokens)


def times(short: Campaign, long: Campaign) -> Iterator[Row]:
    """Each state read follows an action, so that no view of it is cached."""
    random = Random(1)

    def timed(game: rig.Campaign, length: int) -> dict[str, float]:
        return {
            "One action": _ms(lambda: game.act("brigade-nord", "roll_command", NORD)),
            "State read": _ms(lambda: game.get("brigade-nord", "state")),
            "Past state": _ms(lambda: game.get("nato-staff", f"state?as_of={random.randint(2, length)}")),
        }

    def dearest(game: rig.Campaign) -> dict[str, float]:
        game.act("umpire", "change_settings", {"settings": {"transit_turns": 2}})
        return {"An umpire's state read, with a take-back on offer": _ms(lambda: game.get("umpire", "state"))}

    def rows(when: str, samples: list[list[dict[str, float]]]) -> Iterator[Row]:
        for measure in samples[0][0]:
            at_short, at_long = (median(each[side][measure] for each in samples) for side in (0, 1))
            yield compared(f"{measure}{when}, ms", at_long, at_short, TARGET)

    with serving(dict(os.environ)) as server:
        games = [(seated(server, each), each.seq) for each in (short, long)]
        yield from rows("", [[timed(*game) for game in games] for _ in range(100)])
        yield from rows("", [[dearest(game) for game, _ in games] for _ in range(50)])
        for (game, _), campaign in zip(games, (short, long), strict=True):
            first = campaign.entries.filter(type="command_rolled").order_by("seq")[0]
            game.act("umpire", "issue_ruling", {"reason": "Test", "void": [first.action]})
        yield from rows(" after that ruling", [[timed(*game) for game in games] for _ in range(100)])

    other = long_game.build(10)

    def fresh(campaign: Campaign) -> dict[str, float]:
        with serving(dict(os.environ)) as server:
            timed(seated(server, other), 2)  # Another campaign pays for Python's imports.
            return timed(seated(server, campaign), campaign.seq)

    yield from rows(" in a fresh process", [[fresh(short), fresh(long)] for _ in range(5)])


def _ms(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)
