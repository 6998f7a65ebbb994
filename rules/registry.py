"""Rulesets are found through a package entry point, so that a club can ship its own."""

from collections import Counter
from functools import cache
from importlib.metadata import EntryPoint, entry_points, version
from pathlib import Path
from traceback import extract_tb
from typing import Any, NamedTuple, get_type_hints

from pydantic import BaseModel, TypeAdapter

from rules.prose import listed
from rules.ruleset import Ruleset

RELEASE = version("watchkeeper")


class LeftOut(NamedTuple):
    names: tuple[str, ...]  # Its entry point's and, if it loaded, its own.
    why: str  # A whole sentence, which names it.


class NotInstalled(LookupError):
    """Its text says why, and what there is instead."""


def named(name: str) -> Ruleset[Any]:
    if name in installed():
        return installed()[name]
    why = (each.why for each in left_out() if name in each.names)
    raise NotInstalled(next(why, f"There is no ruleset '{name}'. Installed: {', '.join(installed())}."))


def installed() -> dict[str, Ruleset[Any]]:
    return _found()[0]


def left_out() -> list[LeftOut]:
    """The plug-ins that cannot be used. None of them keeps another ruleset from serving."""
    return _found()[1]


@cache
def _found() -> tuple[dict[str, Ruleset[Any]], list[LeftOut]]:
    rulesets, owners, faults = dict[str, Ruleset[Any]](), dict[str, str](), list[LeftOut]()
    points = entry_points(group="watchkeeper.rulesets")
    # Ours come first, so that no plug-in can take their campaigns over.
    for point in sorted(
        points, key=lambda point: (_owner(point) != "watchkeeper", _owner(point), point.name)
    ):
        try:
            ruleset = _load(point)
        except (Exception, SystemExit) as error:
            names, why = [point.name], f"it failed to load. {_told(error)}"
        else:
            if ruleset.name not in rulesets:
                rulesets[ruleset.name], owners[ruleset.name] = ruleset, _owner(point)
                continue
            names = [point.name, ruleset.name]
            why = f"the name '{ruleset.name}' is already that of a ruleset in {owners[ruleset.name]}."
        faults.append(
            LeftOut(tuple(names), f"The plug-in {_owner(point)} ({point.value}) is left out: {why}")
        )
    return dict(sorted(rulesets.items())), faults


def _load(point: EntryPoint) -> Ruleset[Any]:
    ruleset = point.load()
    if not isinstance(ruleset, Ruleset):
        raise TypeError(f"it is a {type(ruleset).__name__}, not a Ruleset")
    if _owner(point) != "watchkeeper":
        _try_out(ruleset)
    return ruleset


def _try_out(ruleset: Ruleset[Any]) -> None:
    """These go into what all rulesets share, such as the API's schema."""
    if not ruleset.package:
        raise TypeError("its state should be defined in a module of a package")
    times = Counter((event.tag, event.version) for event in ruleset.events)
    if twice := [event.__name__ for event in ruleset.events if times[event.tag, event.version] > 1]:
        raise TypeError(f"the events {listed(twice)} should each have a tag of their own")
    models: list[type[BaseModel]] = [ruleset.scenario_type, ruleset.settings_type, ruleset.view_type]
    for model in (*models, *ruleset.actions, *ruleset.events, *ruleset.questions.values()):
        model.model_json_schema()
    for question in ruleset.questions.values():
        if not isinstance(answer := get_type_hints(question.answer).get("return"), type):
            raise TypeError(f"{question.__name__}.answer should have a model as its return annotation")
        TypeAdapter(answer).json_schema()


def _owner(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _told(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:500]}{_place(error)}."


def _place(error: BaseException) -> str:
    frames = [each for each in extract_tb(error.__traceback__) if each.name == "<module>"]
    return f", at line {frames[-1].lineno} of {Path(frames[-1].filename).name}" if frames else ""
