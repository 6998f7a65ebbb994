"""Rulesets are found through a package entry point, so that a club can ship its own."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

from rules.ruleset import Ruleset


@cache
def installed() -> dict[str, Ruleset[Any]]:
    found = (point.load() for point in entry_points(group="watchkeeper.rulesets"))
    return {ruleset.name: ruleset for ruleset in sorted(found, key=lambda ruleset: ruleset.name)}
