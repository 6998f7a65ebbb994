"""The only ways out for anything secret: a seat's view of the state or of an entry, and its questions."""

from datetime import datetime
from typing import Any

from pydantic import Field, SerializeAsAny
from pydantic_core import to_json

from rules.engine.campaign import CampaignState, ClockStatus, Log
from rules.engine.desk.view import DeskView, view_desk
from rules.engine.log.chain import Entry, digest_of
from rules.engine.log.codec import codec_for
from rules.engine.log.records import FaceDown, ShownEvent
from rules.engine.play.offers import AllowedAction, allowed_actions, trial_moment
from rules.malformed import Malformed, parse
from rules.names import Names
from rules.ruleset import GameView, Ruleset
from rules.seats import SYSTEM, Audience, Seat, coloured, only
from rules.values import Frozen, Json


class ClockView(Frozen):
    status: ClockStatus
    hour: int = Field(description="0 before the start.")
    hour_word: str = Field(description="What the players call it, such as `hour` or `turn`.")
    hour_seconds: int
    next_bell_at: datetime | None = Field(description="While running.")
    seconds_left: float | None = Field(description="While paused or held.")


class SeatView(Frozen):
    seq: int
    hash: str
    last_correction: int = Field(description="The entry at which this seat's past last changed, or 0.")
    name: str
    ruleset: str
    seat: Seat
    seat_names: dict[str, str] = Field(description="What to call each seat, also those that have left.")
    seats: list[Seat] = Field(description="Those that are in the game.")
    side_names: dict[str, str] = Field(description="What to call each side.")
    side_colours: dict[str, str] = Field(description="Such as `blue`.")
    clock: ClockView
    game: SerializeAsAny[GameView]
    desk: DeskView
    allowed_actions: list[AllowedAction] = Field(description="Empty in a state of the past.")


class StandIn(Seat):
    """A seat as an umpire with a side sees it, when acting for it: without what it alone was told."""

    @property
    def alone(self) -> Audience:
        return only(self.side or "")


def eyes_of(seat: Seat, ended: bool) -> Seat:
    """Whose eyes a seat reads with: the end of the campaign opens everything."""
    return SYSTEM if ended else seat


def view_state(
    ruleset: Ruleset[Any], state: CampaignState[Any], seat: Seat, *, ended: bool, log: Log | None = None
) -> SeatView:
    """With the log, the state is the present one, and so has allowed actions."""
    game, around = (
        ruleset.view(state.game, eyes_of(seat, ended)),
        around_the_game(ruleset, state, seat, ended=ended),
    )
    view = SeatView(**around, game=game, allowed_actions=[])
    if log:
        names = Names(game.model_dump(mode="json"), view.side_names, view.seat_names)
        view.allowed_actions.extend(allowed_actions(trial_moment(log, state), seat, names))
    return view


def around_the_game(
    ruleset: Ruleset[Any], state: CampaignState[Any], seat: Seat, *, ended: bool
) -> dict[str, Any]:
    """The fields of a view but `game` and `allowed_actions`."""
    eyes = eyes_of(seat, ended)
    return {
        "seq": state.seq,
        "hash": state.hash,
        "last_correction": max((seq for to, seq in state.corrections.items() if eyes.sees(to)), default=0),
        "name": state.name,
        "ruleset": ruleset.name,
        "seat": seat,
        "seat_names": {name: state.seat_name(name) for name in state.seats | state.departed},
        "seats": list(state.seats.values()),
        "side_names": {side: state.side_name(side) for side in state.sides},
        "side_colours": coloured({side: state.game.colour_of(side) for side in state.sides}),
        "clock": view_clock(state),
        "desk": view_desk(ruleset, state, eyes),
    }


def names_for(ruleset: Ruleset[Any], state: CampaignState[Any], seat: Seat) -> Names:
    return Names.in_state(view_state(ruleset, state, seat, ended=state.ended).model_dump(mode="json"))


def answer_to(ruleset: Ruleset[Any], state: CampaignState[Any], seat: Seat, tag: str, data: Json) -> Frozen:
    if tag not in ruleset.questions:
        raise Malformed.at("type", f"{ruleset.title} has no question '{tag}'")
    return parse(ruleset.questions[tag], to_json(data), within="data").answer(state.game, seat)


def view_clock(state: CampaignState[Any]) -> ClockView:
    clock = state.clock
    return ClockView(
        status=clock.status,
        hour=state.game.hour,
        hour_word=state.game.hour_word(),
        hour_seconds=clock.hour_seconds,
        next_bell_at=clock.next_bell_at,
        seconds_left=clock.seconds_left,
    )


def view_entry(ruleset: Ruleset[Any], entry: Entry, eyes: Seat) -> ShownEvent | FaceDown:
    if eyes.sees(entry.audience):
        return codec_for(ruleset).read_event(entry)
    return face_down(entry)


def face_down(entry: Entry) -> FaceDown:
    return FaceDown(seq=entry.seq, digest=digest_of(entry.body), hash=entry.hash)
