"""What it costs to find a unit's reachable hexes, as the map grows and as the unit gets faster."""

import json
from collections.abc import Callable, Iterator
from time import process_time
from timeit import repeat
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from benchmarks.rig import Row
from rules import registry
from rules.seats import SYSTEM

SMALL, LARGE = 30, 100
CENTRE = "1515"


class Timing(NamedTuple):
    hexes: int
    search: float
    with_loading: float  # Each request first loads a state of its own from JSON.


def reachable() -> Iterator[Row]:
    for movement in (4, 8, 12):
        small, large = (_time(side, movement) for side in (SMALL, LARGE))
        measure = (
            f"{large.hexes} reachable hexes for {movement} MP, on {LARGE}×{LARGE} against {SMALL}×{SMALL}"
        )
        yield _row(measure, large.search, small.search)
    yield _row("The last, with the state loaded from JSON", large.with_loading, small.with_loading)


def _row(measure: str, large: float, small: float) -> Row:
    return Row(
        measure, f"{1000 * large:.2f} ms", f"{1000 * small:.2f} ms", f"{large / small:.2f}×", "about 1×"
    )


def _time(side: int, movement: int) -> Timing:
    ruleset = registry.installed()["north-german-plain"]
    scenario = _scenario(ruleset.sample_campaign()["scenario"], side, movement)
    state = ruleset.opening(ruleset.scenario_type.model_validate_json(json.dumps(scenario)))
    states, question = (
        TypeAdapter(ruleset.state_type),
        ruleset.questions["reachable"].model_validate({"unit": "mover"}),
    )
    stored = states.dump_json(state)
    return Timing(
        hexes=len(question.answer(state, SYSTEM).model_dump()["hexes"]),
        search=_best(lambda: question.answer(state, SYSTEM)),
        with_loading=_best(lambda: question.answer(states.validate_json(stored), SYSTEM)),
    )


def _best(work: Callable[[], object]) -> float:
    """In CPU time, which other programs disturb less."""
    return min(repeat(work, timer=process_time, number=1, repeat=50))


def _scenario(sample: dict[str, Any], side: int, movement: int) -> dict[str, Any]:
    """Woods, roads and rivers repeat across the whole map, so the ground near the unit is the same on any."""
    span = range(side)
    unit = {"name": "Unit", "size": "battalion", "kind": "armour", "mobile": 6, "close": 4, "facing": "e"}
    rivers = [[f"{x:02}{y:02}", f"{x:02}{y + 1:02}"] for y in span[2:-1:10] for x in span]
    return sample | {
        "objectives": {},
        "map": {
            "first_hex": "0000",
            "last_hex": f"{side - 1:02}" * 2,
            "terrain": sample["map"]["terrain"],
            "rows": ["".join("c" if (3 * x + y) % 5 else "w" for x in span) for y in span],
            "road_cost": 1,
            "roads": [[f"{x:02}{y:02}" for y in span] for x in span[::7]],
            "rivers": {"streams": {"name": "Streams", "cost": 1, "hexsides": rivers}},
        },
        "units": [
            unit | {"id": "mover", "side": "pact", "hex": CENTRE, "movement": movement},
            *(
                unit | {"id": f"enemy-{y}", "side": "nato", "hex": f"11{y:02}", "movement": 6}
                for y in range(1, SMALL, 3)
            ),
        ],
    }
