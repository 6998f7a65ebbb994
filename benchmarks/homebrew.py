"""The bell of a large campaign of an organiser's own, beside Arctic Strike's."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter
from typing import Any
from uuid import uuid4

from pydantic_core import to_json

from benchmarks import long_game
from benchmarks.rig import Row, compared
from campaigns import log, submitting
from campaigns.models import Campaign
from rules.engine.desk.founding import NewCampaign
from rules.engine.play.submissions import ActionRequest

SIDES, AREAS, BELLS = 12, 200, 7
# Ten rows, which are written ten times over, each time about values of their own.
ROWS = (
    ("force", "supplied", "add 1 to water#"),
    ("force", "not supplied", "take 1 from water#"),
    ("force", "water# = 0 and period = 2", 'tell side "{name} is out of water."'),
    ("force", "count(enemies where area = this.area) > 3", "set shaken# to yes"),
    ("force", 'shaken# and weather = "Storm"', "take 1 from strength"),
    ("force", "strength = 0", "remove"),
    ("area", "owner <> none and count(forces where area = this) = 0", "set worth to max(1, worth - 1)"),
    ("side", "", "add sum(worth of areas where owner = this) to points"),
    ("side", "", "add count(forces where side = this) to coin"),
    ("campaign", "", 'set weather to if(roll("2d6") < 5, "Storm", "Fair")'),
)
SUPPLIED = "distance(areas where depot and owner = this.side, areas where owner = this.side) <= 3"


def scenario(forces: int) -> dict[str, Any]:
    """Each side owns a band of a hex grid, with a depot. Two forces in three stand in their own band."""
    cells = [f"{chr(65 + n // 10)}{n % 10 + 1}" for n in range(AREAS)]
    owners = [f"Side {n * SIDES // AREAS}" for n in range(AREAS)]
    own = {"of": "force", "seen_by": "own side"}
    return {
        "sides": [{"name": f"Side {n}", "coin": "0"} for n in range(SIDES)],
        "areas": [
            {"name": "Map", "grid": "20 x 10 hexes"},
            *(
                {"name": name, "owner": owners[n], "worth": "5", "depot": "no" if n % 16 else "yes"}
                for n, name in enumerate(cells)
            ),
        ],
        "forces": [
            {
                "name": f"Force {n}",
                "side": owners[(n + 17 * (n % 3 == 0)) % AREAS],
                "area": cells[n % AREAS],
                "strength": "50",
            }
            for n in range(forces)
        ],
        "values": [
            {"name": "Weather", "of": "campaign", "start": "Fair"},
            {"name": "Supplied", "formula": SUPPLIED, **own},
            *({"name": f"Water{n}", "start": "10", "least": "0", "most": "20", **own} for n in range(10)),
            *({"name": f"Shaken{n}", "start": "no", **own} for n in range(10)),
        ],
        "rules": [
            {
                "id": f"R{n}-{row}",
                "when": "bell",
                "for_each": each,
                "if": test.replace("#", str(n)),
                "do": do.replace("#", str(n)),
            }
            for n in range(10)
            for row, (each, test, do) in enumerate(ROWS)
        ],
    }


def bells() -> Iterator[Row]:
    """From the umpire's action to its commit. In Arctic Strike half the forces have fought."""
    bodies = (
        {"name": "Large", "ruleset": "homebrew", "scenario": scenario(forces)} for forces in (200, 2000)
    )
    campaigns = [
        long_game.create(),
        *(log.create(NewCampaign.model_validate_json(to_json(each))) for each in bodies),
    ]
    groups = list(campaigns[0].seats.filter(role="commander").values_list("name", flat=True))[::2]
    timings: list[list[float]] = []
    for campaign in campaigns:
        _act(campaign, "start_clock", {})
    for hour in range(1, BELLS + 1):
        for group in groups:
            _act(campaigns[0], "report_combat", {"battlegroup": group, "hour": hour})
        timings.append([_act(campaign, "ring_bell", {"hour": hour}) for campaign in campaigns])
    arctic, large, huge = map(median, zip(*timings, strict=True))
    yield compared(
        "A homebrew bell: 12 sides, 200 areas, 200 forces, 100 rows, ms", large, arctic, "at most 50"
    )
    yield compared("The same with 2,000 forces, against 200, ms", huge, large, "at most 15")


def _act(campaign: Campaign, action: str, data: dict[str, Any]) -> float:
    umpire, began = campaign.seats.get(name="umpire"), perf_counter()
    receipt = submitting.submit(umpire, ActionRequest(id=uuid4(), type=action, data=data))
    assert '"status":"accepted"' in receipt[:100]
    return 1000 * (perf_counter() - began)
