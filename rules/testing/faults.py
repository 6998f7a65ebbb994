"""How a check says what is wrong, and where."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from reprlib import Repr
from traceback import walk_tb
from typing import Any

from rules.ruleset import Action, Event, Ruleset
from rules.turns import TurnOrder

_briefly = Repr()
_briefly.maxstring = _briefly.maxother = 120


class Fault(Exception):
    """A check does not hold."""


def require_same(one: Any, other: Any, fault: str) -> None:
    """The fault ends with the first place at which they differ."""
    if one != other:
        path, first, second = next(_differing(one, other, ()))
        where = f"{'.'.join(path)} is" if path else "it is"
        raise Fault(f"{fault}: {where} {_briefly.repr(first)} against {_briefly.repr(second)}.")


def place_of(code: Any) -> str:
    """Such as `Attack.decide (combat.py, line 40)`."""
    with suppress(OSError, TypeError):
        file, (_, line) = Path(inspect.getfile(code)), inspect.getsourcelines(code)
        return f"{code.__qualname__} ({file.name}, line {line})"
    return repr(code)


def decider(kind: type[Action[Any]]) -> Any:
    """The method that an author wrote."""
    return getattr(kind, "carry_out" if kind.decide is TurnOrder.decide else "decide")


def crash(ruleset: Ruleset[Any], error: Exception) -> str:
    """With the innermost thing that is the ruleset's own: a line, or an action or event that was at hand."""
    frames, folder = [*walk_tb(error.__traceback__)][::-1], Path(str(files(ruleset.package)))
    raised = f"raised {type(error).__name__}: {' '.join(str(error).split())[:500]}"
    for frame, line in frames:
        if (file := Path(frame.f_code.co_filename)).is_relative_to(folder):
            return f"{frame.f_code.co_name} ({file.name}, line {line}) {raised}"
        for each in frame.f_locals.values():
            if isinstance(each, Action | Event) and type(each).__module__.startswith(ruleset.package):
                return f"Handling {place_of(type(each))} {raised}"
    return f"{frames[0][0].f_code.co_qualname} {raised}"


def _differing(one: Any, other: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        one, other = dict(enumerate(one)), dict(enumerate(other))
    for key in one | other if isinstance(one, dict) and isinstance(other, dict) else ():
        if one.get(key) != other.get(key):
            yield from _differing(one.get(key), other.get(key), (*path, str(key)))
    yield path, one, other
