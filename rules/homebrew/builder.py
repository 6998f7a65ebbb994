"""Homebrew in the builder: a draft's faults by cell, its map, and the recipes."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from importlib.resources import files
from typing import Any

from rules.homebrew import bots
from rules.homebrew.book.book import cast_of
from rules.homebrew.book.cast import Cast
from rules.homebrew.changes import ValuesChanged
from rules.homebrew.language.kinds import label_of, number_of
from rules.homebrew.layout import SHEETS
from rules.homebrew.map.drawing import draw
from rules.homebrew.map.view import place_of, view_map
from rules.homebrew.running import MISHAP
from rules.homebrew.scenario import past_limits, source_of
from rules.homebrew.state import State
from rules.homebrew.workbook import columns_of, read_leniently, write
from rules.malformed import Fault, Malformed
from rules.ruleset import Builder, Event, Rule
from rules.seats import coloured
from rules.sheets import Sheet
from rules.sheets.writing import HEADINGS
from rules.values import Json


def draft(sheets: Sequence[Sheet]) -> Json:
    scenario, unclear, _ = read_leniently(sheets)
    if unclear:
        raise Malformed(unclear)
    return scenario


def review(sheets: Json) -> Json:
    """It goes by way of a workbook, so that a cell means here what it would in a file."""
    scenario, unclear, flaws = read_leniently(write(sheets))
    too_large = any(flaw.row is None for flaw in past_limits(scenario))
    return {
        "faults": [_at_its_cell(fault, sheets) for fault in (*unclear, *flaws)],
        "map": None if too_large else _sketch(cast_of(source_of(scenario))),
    }


@cache
def guide() -> Json:
    return {
        "sheets": {
            name: {
                "title": label_of(name),
                "help": layout.help,
                "columns": {key: label_of(key) for key in layout.columns if key != "picture"},
                "choices": layout.choices,
                "takes_more": layout.takes_more,
                "most_rows": layout.most_rows,
            }
            for name, layout in SHEETS.items()
        },
        "recipes": tomllib.loads(files(__package__).joinpath("recipes.toml").read_text(encoding="utf-8")),
    }


def _at_its_cell(fault: Fault, sheets: Json) -> Json:
    """Rows count from 0, as in the draft."""
    name = fault.field.partition(",")[0].removeprefix("sheet ").lower()
    place = reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, fault.column or "", 0)
    return {
        "sheet": name,
        "row": fault.row - HEADINGS - 1 if fault.row and fault.row > HEADINGS else None,
        "column": columns_of(name, sheets.get(name, ()))[place - 1] if place else None,
        "message": fault.message,
    }


def _sketch(cast: Cast) -> Json:
    """The opening position as an umpire would see it, as far as it is sound. No formula is run."""
    things = cast.opening()
    game = {
        "map": view_map(cast).model_dump(),
        "sides": things["side"],
        "areas": {key: {"owner": None, **area, **place_of(area)} for key, area in things["area"].items()},
        "links": {
            key: {
                "ends": (link["from"], link["to"]),
                "cost": float(number_of(link["cost"])) if "cost" in link else None,
                **{flag: bool(link.get(flag)) for flag in ("closed", "one_way")},
            }
            for key, link in things["link"].items()
            if link.get("from") and link.get("to")
        },
        "forces": {key: force for key, force in things["force"].items() if force.get("side")},
        "battles": [],
    }
    return draw(game, coloured({side: cast.colours.get(side) for side in things["side"]}), framed=True)


def _rules(state: State) -> Iterator[Rule]:
    """One with only a Text is for the handout."""
    acting = {rule.id for rule in state.book.rules if rule.steps}
    return (rule for rule in state.own_rules() if rule.id in acting)


def _mishaps(event: Event[Any]) -> list[str]:
    return (
        [line for line in event.lines if line.startswith(MISHAP)] if isinstance(event, ValuesChanged) else []
    )


BUILDER = Builder(draft=draft, review=review, guide=guide, bots=bots.periods, rules=_rules, mishaps=_mishaps)
