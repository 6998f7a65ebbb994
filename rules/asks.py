"""How a form asks for an action's fields. docs/pages.md has examples."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from rules.values import Json


class Draft(NamedTuple):
    """A form that is being filled in."""

    state: Json  # As the seat sees it.
    data: dict[str, Any]  # The action's fields so far.

    @property
    def game(self) -> Json:
        game: Json = self.state["game"]
        return game

    @property
    def side(self) -> str | None:
        """The seat's own, or else the one that the form names."""
        side: str | None = self.state["seat"]["side"] or self.data.get("side")
        return side


# The things to pick from, by key. Each is its name, or a part of the view.
Among = Callable[[Draft], Mapping[str, Any]]


class Ask(NamedTuple):
    label: str = ""
    among: Among | None = None  # For a list, its items. For a mapping, its keys.
    open: bool = False  # What is not among them may be typed.
    then: "Ask | None" = None  # For a mapping: its values, which may be mappings again.
    each: str = ""  # What one item of a list, or one key of a mapping, is called.
    help: str = ""
    example: str = ""
    usual: Callable[[Draft], Any] | None = None  # Its value, where no allowed action gives one.
    offered: bool = False  # It is `editable`, but starts as the allowed action has it, which is a fair start.
    blank: bool = False  # It must be given, because its default would be a guess.
    hidden: bool = False  # Nobody need see it: an allowed action or `usual` fills it in.


def things(*paths: str, fits: Callable[[Any, Draft], object] = lambda thing, draft: True) -> Among:
    """All that is at these paths into the view, such as `battlegroups.{battlegroup}.units`.

    A step in braces is the value of that field of the form, and `*` is every key.
    """

    def among(draft: Draft) -> Json:
        found = (item for path in paths for item in _at(draft.game, path.split("."), draft.data))
        return {key: thing for key, thing in found if fits(thing, draft)}

    return among


def _at(node: Any, steps: list[str], data: Json) -> Iterator[tuple[str, Any]]:
    if not steps:
        yield from node.items() if isinstance(node, dict) else ((key, None) for key in node or ())
    elif isinstance(node, dict):
        step, *rest = steps
        key = str(data.get(step[1:-1])) if step.startswith("{") else step
        for each in node.values() if step == "*" else [node.get(key)]:
            yield from _at(each, rest, data)
