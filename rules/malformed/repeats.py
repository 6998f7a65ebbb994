"""Keys that are given twice. JSON parsers and validators keep the last value, and say nothing."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, RootModel

DEEPEST = 201  # pydantic refuses JSON that is nested further.


class _Repeating(dict[str, Any]):
    repeated: list[str]


def read_json(text: bytes | str) -> Any:
    """As `json.loads`, but it remembers what `repeated` looks for."""
    return _DECODER.decode(text if isinstance(text, str) else text.decode(json.detect_encoding(text)))


def repeated(sent: Any, depth: int = 0) -> Iterator[list[str]]:
    """The path of each key that stood twice in the text."""
    if isinstance(sent, _Repeating):
        yield from ([key] for key in sent.repeated)
    if isinstance(sent, dict | list) and depth < DEEPEST:
        for key, child in sent.items() if isinstance(sent, dict) else enumerate(sent):
            if child and isinstance(child, dict | list):
                yield from ([str(key), *path] for path in repeated(child, depth + 1))


def respelt(sent: Any, read: Any) -> Iterator[list[str]]:
    """The path of each key that a model read as an earlier one, such as `c2701` after `C2701`."""
    read = read.root if isinstance(read, RootModel) else read
    pairs: Any = ()
    if isinstance(sent, list) and isinstance(read, list | tuple):
        pairs = enumerate(zip(sent, read, strict=False))
    elif isinstance(sent, dict) and isinstance(read, BaseModel):
        pairs = ((key, (child, getattr(read, key, None))) for key, child in sent.items())
    elif isinstance(sent, dict) and isinstance(read, dict) and len(read) == len(sent):
        pairs = zip(sent, zip(sent.values(), read.values(), strict=True), strict=True)
    elif isinstance(sent, dict) and isinstance(read, dict):
        first: dict[str, str] = {}
        for key in sent:
            if first.setdefault(re.sub(r"\.0$|\W", "", key).lstrip("0").casefold(), key) != key:
                yield [key]
    for key, (child, its_reading) in pairs:
        if isinstance(child, dict | list):
            yield from ([str(key), *path] for path in respelt(child, its_reading))


def _object_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) == len(pairs):
        return found
    repeating = _Repeating(found)
    repeating.repeated = [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]
    return repeating


_DECODER = json.JSONDecoder(object_pairs_hook=_object_of)
