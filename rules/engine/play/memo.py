"""The present as each seat sees it, as JSON, with whatever an earlier reading has worked out already.

It gives just what `view_state` gives. It keeps only copies, since the state will be played on.
"""

from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic_core import to_json

from rules.engine.campaign import CampaignState, Log, Moment, Workings
from rules.engine.log.codec import codec_for
from rules.engine.play.offers import Offer, allowed_action, kinds_for, offers, trial_moment
from rules.engine.play.views import around_the_game, eyes_of
from rules.names import Names
from rules.ruleset import Action, Ruleset
from rules.seats import Seat

MOST_SIGHTS = 64


class Offered(NamedTuple):
    basis: object  # All that its text was made from, but for the names.
    until: datetime | None
    text: bytes


class Present(NamedTuple):
    fields: bytes  # Those of a `SeatView` but its allowed actions, with no braces.
    offered: list[Offered]


@dataclass
class _Sight:
    """A view of the game, and all that was asked of its seat to make it, besides its role and side."""

    seat: Seat
    by_name: bool = False
    audiences: dict[str, bool] = field(default_factory=dict)
    text: bytes = b""
    names: Names = field(init=False)

    def fits(self, other: Seat) -> bool:
        seat = self.seat
        if (type(seat), seat.role, seat.side) != (type(other), other.role, other.side):
            return False
        seen = self.audiences.items()
        return seat == other if self.by_name else all(other.sees(each) == answer for each, answer in seen)


class _Watched(Seat):
    """Stands in for the seat of a sight, and notes what a view asks of it."""

    __slots__ = ("sight",)

    def __getattribute__(self, name: str) -> Any:
        if name in ("name", "__dict__"):
            self.sight.by_name = True
        return super().__getattribute__(name)

    def sees(self, audience: str) -> bool:
        sight: _Sight = self.sight
        return sight.audiences.setdefault(audience, sight.seat.sees(audience))


class _Offers(NamedTuple):
    mark: bytes
    names: Names
    by_kind: dict[type[Action[Any]], Offered | None]


@dataclass
class Memo:
    """Of one campaign. Threads may share it: at worst they work something out twice."""

    workings: Workings = field(default_factory=dict)
    _mark: tuple[str, bytes] = (
        "",
        b"",
    )  # The hash of a state, and that of all in it that a game's rules read.
    _sights: tuple[bytes, tuple[_Sight, ...]] = (b"", ())
    _offers: dict[Seat, _Offers] = field(default_factory=dict)

    def present(self, log: Log, state: CampaignState[Any], seat: Seat) -> Present:
        around, mark = around_the_game(log.ruleset, state, seat, ended=state.ended), self._mark_of(log, state)
        sight = self._sight(log.ruleset, state, eyes_of(seat, state.ended), mark, around)
        moment, old = trial_moment(log, state, self.workings), self._offers.get(seat)
        known = old.by_kind if old and old.names.agrees_with(sight.names) else {}
        by_kind = {
            kind: known[kind]
            if old and old.mark == mark and kind in known and not kind.of_campaign
            else _offered(moment, seat, offers(moment, seat, kind), sight.names, known.get(kind))
            for kind in kinds_for(log.ruleset, seat.role)
        }
        self._offers[seat] = _Offers(mark, sight.names, by_kind)
        return Present(
            b'%s,"game":%s' % (to_json(around)[1:-1], sight.text), [*filter(None, by_kind.values())]
        )

    def _mark_of(self, log: Log, state: CampaignState[Any]) -> bytes:
        of, mark = self._mark
        if of != state.hash:
            parts = {"game", "seats", "departed", "players", "sides"}
            text = codec_for(log.ruleset).snapshots.dump_json(state, include=parts)
            self._mark = _, mark = state.hash, sha256(text + bytes(state.ended)).digest()
        return mark

    def _sight(
        self,
        ruleset: Ruleset[Any],
        state: CampaignState[Any],
        eyes: Seat,
        mark: bytes,
        around: dict[str, Any],
    ) -> _Sight:
        of, sights = self._sights
        sights = sights if of == mark else ()
        if found := next((each for each in sights if each.fits(eyes)), None):
            return found
        sight = _Sight(eyes, by_name=type(eyes) is not Seat)
        view = ruleset.view(state.game, eyes if sight.by_name else _watched(sight)).model_dump(mode="json")
        sight.text, sight.names = to_json(view), Names(view, around["side_names"], around["seat_names"])
        self._sights = mark, (sight, *sights[: MOST_SIGHTS - 1])
        return sight


def _watched(sight: _Sight) -> Seat:
    seat = _Watched(**vars(sight.seat))
    object.__setattr__(seat, "sight", sight)
    return seat


def _offered(
    moment: Moment, seat: Seat, found: list[Offer], names: Names, old: Offered | None
) -> Offered | None:
    if not found:
        return None
    subject = moment if found[0].action.of_campaign else moment.campaign.game
    until = found[-1].action.offered_until(subject)
    basis = until, to_json([(*each, each.action.choice_label(subject)) for each in found])
    if old and old.basis == basis:
        return old
    return Offered(basis, until, to_json(allowed_action(moment, seat, found, names)))
