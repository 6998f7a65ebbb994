"""The present as each seat sees it, as JSON, with whatever an earlier reading has worked out already.

It gives just what `view_state` gives. It keeps only copies, since the state will be played on.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic_core import to_json

from rules.engine.campaign import CampaignState, Log, Workings
from rules.engine.log.codec import codec_for
from rules.engine.play.menus import Menu, Offered, menu_for
from rules.engine.play.offers import trial_moment
from rules.engine.play.positions import Position
from rules.engine.play.views import around_the_game, eyes_of
from rules.names import Names
from rules.ruleset import Ruleset
from rules.seats import Seat

MOST_SIGHTS = 64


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


@dataclass
class Memo:
    """Of one campaign. Threads may share it: at worst they work something out twice."""

    workings: Workings = field(default_factory=dict)
    _position: tuple[str, Position] | None = None  # With the hash of its state.
    _sights: tuple[Position | None, tuple[_Sight, ...]] = (None, ())
    _menus: dict[Seat, Menu] = field(default_factory=dict)

    def present(self, log: Log, state: CampaignState[Any], seat: Seat) -> Present:
        around = around_the_game(log.ruleset, state, seat, ended=state.ended)
        position = self._position_of(log, state)
        sight = self._sight(log.ruleset, state, eyes_of(seat, state.ended), position, around)
        moment = trial_moment(log, state, self.workings)
        menu = self._menus[seat] = menu_for(moment, seat, position, sight.names, self._menus.get(seat))
        return Present(b'%s,"game":%s' % (to_json(around)[1:-1], sight.text), menu.offered)

    def _position_of(self, log: Log, state: CampaignState[Any]) -> Position:
        known = self._position
        if known is None or known[0] != state.hash:
            known = self._position = state.hash, Position.of(codec_for(log.ruleset), state)
        return known[1]

    def _sight(
        self,
        ruleset: Ruleset[Any],
        state: CampaignState[Any],
        eyes: Seat,
        position: Position,
        around: dict[str, Any],
    ) -> _Sight:
        of, sights = self._sights
        sights = sights if of == position else ()
        if found := next((each for each in sights if each.fits(eyes)), None):
            return found
        sight = _Sight(eyes, by_name=type(eyes) is not Seat)
        view = ruleset.view(state.game, eyes if sight.by_name else _watched(sight)).model_dump(mode="json")
        sight.text, sight.names = to_json(view), Names(view, around["side_names"], around["seat_names"])
        self._sights = position, (sight, *sights[: MOST_SIGHTS - 1])
        return sight


def _watched(sight: _Sight) -> Seat:
    seat = _Watched(**vars(sight.seat))
    object.__setattr__(seat, "sight", sight)
    return seat
