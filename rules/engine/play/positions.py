"""Which pieces of a game have changed, and which of them a rule has read.

A piece is a dataclass in one of the state's own dicts, such as a battlegroup. All else is shared.
"""

from collections.abc import ItemsView, Iterator, ValuesView
from copy import copy
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from rules.engine.campaign import CampaignState
from rules.engine.log.codec import Codec
from rules.ruleset import G, Game

Place = tuple[str, object]  # A field of the state, and a key in it.
ANY = object()  # In place of a key.


class Position(NamedTuple):
    """All that a game's rules can read, as text."""

    shared: bytes
    places: list[Place]
    pieces: list[bytes]

    @classmethod
    def of(cls, codec: Codec, state: CampaignState[Any]) -> "Position":
        dicts = dict(_dicts_of(state.game))
        shared = codec.snapshots.dump_json(
            state, include={"game", "seats", "departed", "players", "sides"}, exclude={"game": set(dicts)}
        )
        return cls(
            shared + bytes(state.ended),
            [(name, key) for name, pieces in dicts.items() for key in pieces],
            [_writer(each.__class__)(each) for pieces in dicts.values() for each in pieces.values()],
        )

    def changed_since(self, old: "Position") -> set[Place] | None:
        """None if more than pieces have changed, or there are other ones."""
        if (self.shared, self.places) != (old.shared, old.places):
            return None
        pairs = zip(self.places, self.pieces, old.pieces, strict=True)
        return {(name, each) for (name, key), now, then in pairs if now != then for each in (key, ANY)}


def watched(game: G, reads: set[Place]) -> G:
    """The same game, to be read only. It adds each piece that it hands out to `reads`."""
    stand_in = copy(game)
    for name, pieces in _dicts_of(game):
        noting = dict.__new__(_noting(type(pieces)))
        noting.update(pieces)
        noting.name, noting.reads = name, reads
        setattr(stand_in, name, noting)
    return stand_in


def _dicts_of(game: Game) -> Iterator[tuple[str, dict[Any, Any]]]:
    for each in fields(game):
        found = getattr(game, each.name)
        plain = isinstance(found, dict) and type(found).__init__ is dict.__init__
        if plain and found and all(map(is_dataclass, set(map(type, found.values())))):
            yield each.name, found


@cache
def _writer(kind: Any) -> Any:
    return TypeAdapter(kind).serializer.to_json


class _Noting(dict[Any, Any]):
    name: str
    reads: set[Place]

    def __new__(cls, *given: Any) -> Any:
        """Another that a rule makes, as `asdict` does, is an ordinary one."""
        return cls.__bases__[-1](*given)

    def __getitem__(self, key: Any) -> Any:
        self.reads.add((self.name, key))
        return super().__getitem__(key)

    def get(self, key: Any, default: Any = None, /) -> Any:
        self.reads.add((self.name, key))
        return super().get(key, default)

    def values(self) -> ValuesView[Any]:  # type: ignore[override]
        self.reads.add((self.name, ANY))
        return super().values()

    def items(self) -> ItemsView[Any, Any]:  # type: ignore[override]
        self.reads.add((self.name, ANY))
        return super().items()

    def __iter__(self) -> Iterator[Any]:
        """With one of its own, `dict()`, `**` and `|` go through `__getitem__`."""
        return super().__iter__()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return type(self), (dict(self.items()),)


@cache
def _noting(kind: type) -> type[_Noting]:
    return type(kind.__name__, (_Noting, kind), {})
