"""The pages of the largest games: how much is sent, and how soon."""

import os
import time
from collections.abc import Callable, Iterator
from itertools import cycle
from statistics import median

from benchmarks.rig import Campaign, Row, serving
from rules import registry
from web.changes import VERSION


def sizes() -> Iterator[Row]:
    plain, arctic = (
        registry.named(name).sample_campaign()["scenario"] for name in ("north-german-plain", "arctic-strike")
    )
    rows = [(row * 8)[:99] for row in plain["map"]["rows"] * 10][:99]
    groups = [
        group | {"id": f"group-{number}", "name": f"Group {number}"}
        for number, group in zip(range(200), cycle(arctic["battlegroups"]))
    ]
    with serving(dict(os.environ)) as server:
        board = server.campaign("north-german-plain", map=plain["map"] | {"last_hex": "9999", "rows": rows})
        yield _measured(
            "A board of 99×99",
            board,
            "nato-staff",
            "",
            lambda: board.act("umpire", "roll_dice", {"roll": "d6"}),
        )
        large = server.campaign(battlegroups=groups)
        loss = {"battlegroup": "group-0", "vehicles": 1}
        for what, path in (("audit", "audit"), ("general page", "everything")):
            yield _measured(
                f"The umpire's {what} at 200 battlegroups",
                large,
                "umpire",
                path,
                lambda: large.act("group-0", "report_losses", loss),
            )


def _measured(what: str, game: Campaign, seat: str, path: str, act: Callable[[], object]) -> Row:
    campaign, version, samples = game.path.rpartition("/")[2], "none", []
    for _ in range(6):
        act()
        headers = {"Cookie": f"seat.{campaign}.{seat}={game.tokens[seat]}", VERSION: version}
        began = time.perf_counter()
        answer = game.http.get(f"/c/{campaign}/{seat}/{path}", headers=headers).raise_for_status()
        samples.append((len(answer.content) / 1000, 1000 * (time.perf_counter() - began)))
        version = answer.headers[VERSION]
    size, ms = map(median, zip(*samples[1:], strict=True))
    return Row(
        f"{what}: kB at first, kB after an action, and ms then", f"{samples[0][0]:.0f}, {size:.0f}, {ms:.0f}"
    )
