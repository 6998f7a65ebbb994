"""A seat's allowed actions as JSON, brought up to date from those that it had before.

Candidates are tried in batches: those of one kind or, for a `PieceOrder`, of one kind and piece. A batch is
tried again only if it read something that has changed since.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import to_json

from rules.engine.campaign import Moment
from rules.engine.play.offers import Offer, accepted, allowed_action, kinds_for
from rules.engine.play.positions import Place, Position, watched
from rules.names import Names
from rules.piece_orders import PieceOrder
from rules.ruleset import Action
from rules.seats import Seat

Kind = type[Action[Any]]


class Batch(NamedTuple):
    offers: list[Offer]
    basis: bytes  # All that the offers' text is made from, but for the names.
    read: tuple[Place, ...]


class Offered(NamedTuple):
    until: datetime | None
    text: bytes


class Course(NamedTuple):
    """The part of a menu that is of one kind."""

    batches: list[Batch]
    offered: Offered | None


class Menu(NamedTuple):
    position: Position
    names: Names
    courses: dict[Kind, Course]

    @property
    def offered(self) -> list[Offered]:
        return [each.offered for each in self.courses.values() if each.offered]


def menu_for(moment: Moment, seat: Seat, position: Position, names: Names, old: Menu | None) -> Menu:
    before = old.courses if old and old.names.agrees_with(names) else {}
    trials, courses = _Trials(moment, seat, position.changed_since(old.position) if old else None), {}
    for kind in kinds_for(moment.log.ruleset, seat.role):
        last = before.get(kind)
        batches = trials.batches(kind, last.batches if last else None)
        same = last and (batches is last.batches or _basis(batches) == _basis(last.batches))
        courses[kind] = Course(
            batches, last.offered if last and same else _worded(moment, seat, batches, names)
        )
    return Menu(position, names, courses)


@dataclass
class _Trials:
    moment: Moment
    seat: Seat
    changed: set[Place] | None  # None for more than pieces.
    _reads: set[Place] = field(default_factory=set)

    @cached_property
    def _game(self) -> Any:
        return watched(self.moment.campaign.game, self._reads)

    def batches(self, kind: Kind, known: list[Batch] | None) -> list[Batch]:
        if kind.of_campaign:  # These read the desk, the clock and the log too.
            return [self._tried(self.moment, kind.candidates(self.moment, self.seat))]
        if known is None or self.changed is None:
            return [self._batch(kind, key) for key in self._keys(kind)]
        if not self.changed:
            return known
        unaffected, batches = self.changed.isdisjoint, zip(self._keys(kind), known, strict=True)
        return [batch if unaffected(batch.read) else self._batch(kind, key) for key, batch in batches]

    def _keys(self, kind: Kind) -> Iterator[str]:
        return iter(getattr(self.moment.campaign.game, kind.pieces) if issubclass(kind, PieceOrder) else [""])

    def _batch(self, kind: Kind, key: str) -> Batch:
        game = self._game
        self._reads.clear()
        if issubclass(kind, PieceOrder):
            return self._tried(game, kind.candidates_for(game, self.seat, key))
        return self._tried(game, kind.candidates(game, self.seat))

    def _tried(self, subject: Any, candidates: Iterable[Action[Any]]) -> Batch:
        found = accepted(self.moment.campaign, subject, self.seat, candidates)
        labels = [each.action.choice_label(subject) for each in found]
        basis = to_json((found, labels, found[-1].action.offered_until(subject))) if found else b""
        return Batch(found, basis, tuple(self._reads))


def _basis(batches: list[Batch]) -> list[bytes]:
    return [each.basis for each in batches]


def _worded(moment: Moment, seat: Seat, batches: list[Batch], names: Names) -> Offered | None:
    if not (found := [offer for batch in batches for offer in batch.offers]):
        return None
    allowed = allowed_action(moment, seat, found, names)
    return Offered(allowed.until, to_json(allowed))
