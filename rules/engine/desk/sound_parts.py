"""A malformed field stops a model's own checks. Without the items that have such fields, they can run."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from rules.malformed import Malformed, parse

Path = tuple[str, ...]


def faults_of_the_rest(model: type[BaseModel], sent: Any, faulty: Sequence[str]) -> Iterator[tuple[str, str]]:
    """`faulty` has the fields that are known to be. What may only follow from their absence is left out."""
    dropped = {path[:-1] or path for path in (tuple(field.split(".")) for field in faulty)}
    if any(isinstance(sent.get(part), dict) and part != "settings" for part, *more in dropped if not more):
        return  # Such as the map. Its default would be checked in its place.
    origins: dict[Path, Path] = {}
    missed: set[str] = set()

    def pruned(node: Any, was: Path, now: Path) -> Any:
        origins[now] = was
        if not isinstance(node, list | dict):
            return node
        kept: dict[str, Any] = {}
        for key, each in (
            node.items() if isinstance(node, dict) else ((str(n), it) for n, it in enumerate(node))
        ):
            step = key if isinstance(node, dict) else str(len(kept))
            if (*was, key) in dropped:
                missed.add(key if isinstance(node, dict) else str(isinstance(each, dict) and each.get("id")))
            else:
                kept[step] = pruned(each, (*was, key), (*now, step))
        return kept if isinstance(node, dict) else list(kept.values())

    try:
        parse(model, to_json(pruned(sent, (), ())))
    except Malformed as malformed:
        for fault in malformed.faults:
            now = tuple(fault.field.split("."))
            known = max(length for length in range(len(now) + 1) if now[:length] in origins)
            was = (*origins[now[:known]], *now[known:])
            overlaps = any(was[: len(path)] == path[: len(was)] for path in dropped)
            if (
                now != ("body",)
                and not overlaps
                and not any(key in (*was, *fault.message.split("'")) for key in missed)
            ):
                yield ".".join(was), fault.message
