"""A campaign played on the real engine, with no database and no server."""

import json
from collections.abc import Callable, Sequence
from copy import copy
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from hashlib import sha256
from typing import Any, Self
from uuid import UUID

from rules import registry
from rules.engine.campaign import CampaignState, Moment
from rules.engine.corrections.preview import Preview
from rules.engine.corrections.rulings import IssueRuling
from rules.engine.desk.founding import NewCampaign, first_event, secret_events
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.listed import ListedLog
from rules.engine.log.records import Record, ShownEvent
from rules.engine.play.referee import Referee
from rules.engine.play.submissions import ActionRequest, read_submission
from rules.engine.play.views import answer_to, view_state
from rules.malformed import parse
from rules.refusals import Refused
from rules.ruleset import Ruleset
from rules.values import Json

SIGNING_KEY = bytes(range(32))


class Time:
    """It stands still until it is moved."""

    def __init__(self) -> None:
        self.start = self.now = datetime(2026, 5, 9, 10, 17, tzinfo=UTC)

    def wait(self, seconds: float) -> None:
        self.now += timedelta(seconds=seconds)

    def after(self, seconds: float) -> str:
        """That long after the start, as the API writes it."""
        return (self.start + timedelta(seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


class Game:
    """A ruleset's sample, with any parts of its scenario replaced. `seats` are as in `POST /campaigns`."""

    def __init__(
        self,
        ruleset: Ruleset[Any] | str,
        /,
        dice_seed: str = "test",
        seats: Json | None = None,
        **scenario: Any,
    ) -> None:
        self.ruleset = registry.named(ruleset) if isinstance(ruleset, str) else ruleset
        self.time, self.log, self.last_action = Time(), list[Entry](), ""
        self.listed, self.seed = ListedLog(self.ruleset, self.log), sha256(dice_seed.encode()).digest()
        body = {**self.ruleset.sample_campaign(), "dice_seed": dice_seed, "seats": seats or {}}
        body["scenario"] |= scenario
        request = parse(NewCampaign, json.dumps(body))
        created = first_event(self.ruleset, request, "campaign", self.seed, SIGNING_KEY, registry.RELEASE)
        self.campaign: CampaignState[Any] = created.opening_state(self.ruleset, self.time.now)
        self._referee(lambda referee: referee.create(created, secret_events(self.ruleset, request)))

    def act(
        self,
        seat: str,
        action: str,
        /,
        data: Json | None = None,
        dice: Sequence[int] = (),
        on_behalf_of: str | None = None,
        **fields: Any,
    ) -> list[Record]:
        """Gives its events, each with `type`, `data` and `text`. Its ID is left in `last_action`."""
        self._referee(Referee.catch_up)
        self.last_action = str(UUID(int=2**64 + len(self.log)))
        request = {"id": self.last_action, "type": action, "data": {**(data or {}), **fields}}
        sent = json.dumps({**request, "dice": list(dice), "on_behalf_of": on_behalf_of})
        submission = read_submission(self.ruleset, parse(ActionRequest, sent))
        return self._referee(lambda referee: referee.submit(self.campaign.seats[seat], submission))

    def refusal(self, seat: str, action: str, /, *more: Any, **fields: Any) -> Refused:
        """As `act`, for an action that must be refused and change nothing."""
        self._referee(Referee.catch_up)
        before = self.snapshot()
        try:
            self.act(seat, action, *more, **fields)
        except Refused as refused:
            if self.snapshot() != before:
                raise AssertionError(f"{action} was refused, but changed the state.") from None
            return refused
        raise AssertionError(f"{action} was accepted.")

    def start(self) -> Self:
        self.act(self.umpire, "start_clock")
        return self

    def bell(self) -> list[Record]:
        return self.act(self.umpire, "ring_bell", hour=self.hour)

    def ask(self, seat: str, question: str, data: Json | None = None, /, **fields: Any) -> dict[str, Any]:
        asked, campaign = {**(data or {}), **fields}, self.campaign
        return answer_to(self.ruleset, campaign, campaign.seats[seat], question, asked).model_dump(
            mode="json"
        )

    def preview(self, seat: str, orders: Json) -> Preview:
        """What a ruling with these orders would do."""
        ruling = parse(IssueRuling, json.dumps({"reason": "To see", **orders}))
        moment = Moment(self.campaign, self.time.now, self.seed, self.listed, "preview")
        return ruling.previewed(moment, self.campaign.seats[seat])

    @property
    def hour(self) -> int:
        return int(self.campaign.game.hour)

    @property
    def umpire(self) -> str:
        """The first that has no side."""
        return next(name for name, seat in self.campaign.seats.items() if seat.neutral_umpire)

    def state(self, seat: str = "") -> dict[str, Any]:
        """As the API gives it, with the seat's allowed actions. The umpire's, if no seat is named."""
        campaign, eyes = self.campaign, self.campaign.seats[seat or self.umpire]
        view = view_state(self.ruleset, campaign, eyes, ended=campaign.ended, log=self.listed)
        return view.model_dump(mode="json")

    def view(self, seat: str = "") -> dict[str, Any]:
        """The `game` of that state."""
        eyes = self.campaign.seats[seat or self.umpire]
        return self.ruleset.view(self.campaign.game, eyes).model_dump(mode="json")

    def events(self, type: str | None = None) -> list[ShownEvent]:
        entries = self.listed.of_type(type) if type else self.log
        return [*map(codec_for(self.ruleset).read_event, entries)]

    def seen_by(self, seat: str, after: int = 0) -> list[Json]:
        """The events that the seat can read, as JSON."""
        sees = self.campaign.seats[seat].sees
        return [_as_json(self.ruleset, entry) for entry in self.log[after:] if sees(entry.audience)]

    def snapshot(self) -> dict[str, Any]:
        """The whole state, secrets included."""
        return dict(codec_for(self.ruleset).snapshots.dump_python(self.campaign))

    def fork(self) -> Self:
        """A copy that plays on by itself."""
        other = copy(self)
        other.time, other.log = copy(self.time), list(self.log)
        other.listed, other.campaign = (
            ListedLog(self.ruleset, other.log),
            codec_for(self.ruleset).copy(self.campaign),
        )
        return other

    def _referee(self, work: Callable[[Referee], None]) -> list[Record]:
        referee = Referee(self.listed, self.campaign, self.seed, self.time.now, salt=lambda: "salt")
        work(referee)
        self.campaign = referee.state
        self.log += [entry for entry, _ in referee.written]
        return [record for _, record in referee.written]


class Hall:
    """A game as bots play it."""

    def __init__(self, game: Game) -> None:
        self.game, self._states = game, dict[str, Json]()

    def state(self, seat: str) -> Json:
        if seat not in self._states:
            self._states[seat] = self.game.state(seat)
        return self._states[seat]

    def ask(self, seat: str, question: str, data: Json) -> Json:
        return self.game.ask(seat, question, data)

    def act(self, seat: str, action: str, data: Json, dice: Sequence[int] = ()) -> str:
        self.game.act(seat, action, data, dice)
        self._states.clear()
        return self.game.last_action


@lru_cache(maxsize=2000)
def _as_json(ruleset: Ruleset[Any], entry: Entry) -> Json:
    return codec_for(ruleset).read_event(entry).model_dump(mode="json")
