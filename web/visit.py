"""One request for one of a seat's pages."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import unquote
from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.functional import SimpleLazyObject
from pydantic import BaseModel, ValidationError

from api import throttles
from api.endpoint import STAMP, cookie_name, require_our_log, stamp_in
from api.problems import ProblemError
from campaigns import credentials, reading, stamps
from campaigns.drafting import Drafting
from campaigns.models import Campaign, Seat
from campaigns.states import state_at
from campaigns.timeline import Timeline
from rules.engine.log.codec import codec_for, is_at_desk
from rules.malformed import Malformed
from rules.names import Names
from rules.prose import capitalised
from rules.ruleset import Ruleset
from rules.seats import Role
from rules.values import LONGEST_HOUR, Json
from web.changes import only_changes
from web.errors import View, page
from web.post import Post

M = TypeVar("M", bound=BaseModel)
MOST_HELD = 8
NOT_HELD = "This browser does not hold that seat. Enter its code."
NOT_BACK = "This seat is newer than the backup. Load this page again once the umpire has recovered the game."


@dataclass
class Visit:
    request: HttpRequest
    sender: Seat  # Whose cookie it is.
    seat: Seat  # Whose page it is: the same, unless an umpire is acting for another.

    @property
    def ruleset(self) -> Ruleset[Any]:
        return self.seat.campaign.ruleset

    @cached_property
    def state(self) -> Json:
        return reading.present_state(self.seat).as_dict()

    def state_at(self, seq: int, *, corrected: bool) -> Json:
        return reading.past_state(self.seat, seq, corrected=corrected).model_dump(mode="json")

    @cached_property
    def drafting(self) -> Drafting:
        return Drafting(self.seat)

    def query(self, model: type[M]) -> M:
        """A form sends its empty fields too."""
        given = {name: value for name, value in self.request.GET.items() if value and name != "for"}
        try:
            return model.model_validate(given)
        except ValidationError as error:
            raise Malformed.of(error) from None

    def require_umpire(self) -> None:
        if self.seat.role != Role.UMPIRE:
            raise ProblemError(403, "forbidden", "This is for umpires.")

    def own_template(self, name: str, otherwise: str) -> list[str]:
        return [f"{self.ruleset.name}/{name}.html", f"web/{otherwise}.html"]

    def _take_back(self) -> Json | None:
        """An umpire who acts for a seat takes back as the umpire."""
        own = self.state if self.seat is self.sender else reading.present_state(self.sender).as_dict()
        return next((each for each in own["allowed_actions"] if each["type"] == "take_back"), None)

    @property
    def _at_desk(self) -> Json:
        """The desk's allowed actions. A plug-in may have others with their tags."""
        kinds, allowed = (
            codec_for(self.ruleset).actions,
            () if self.seat.stood_in_for else self.state["allowed_actions"],
        )
        return {each["type"]: each for each in allowed if is_at_desk(kinds[each["type"]])}

    def _whole_score(self) -> bool:
        """Whether the game adds points of its own to the umpire's."""
        return bool(self.state["desk"]["results"]["points"]) and self.ruleset.points is not None

    def _also_held(self) -> list[Post]:
        """The other seats of this campaign that the browser holds, as when one player has two forces."""
        ours, own = (cookie_name(self.sender.campaign_id, name) for name in ("", self.sender.name))
        tokens = [
            token for name, token in self.request.COOKIES.items() if name.startswith(ours) and name != own
        ]
        seats = filter(None, map(credentials.by_token, tokens[:MOST_HELD]))
        playing = (
            each
            for each in seats
            if each.campaign_id == self.sender.campaign_id and each.role != Role.SPECTATOR
        )
        return [Post(each, self.state) for each in playing]

    def _own_table(self) -> Json | None:
        tables = self.state["desk"]["tables"].items()
        return next(
            ({"key": key, **table} for key, table in tables if self.seat.name in table["seats"]), None
        )

    def render(self, template: str | list[str], state: Json | None = None, **more: Any) -> HttpResponse:
        state, campaign, acting = state or self.state, self.seat.campaign, self.seat is not self.sender
        context = context_of(self.ruleset, state, self.state) | {
            "at_desk": self._at_desk,
            "whole_score": self._whole_score,
            "post": Post(self.seat, self.state),
            "also_held": self._also_held,
            "citable": lambda: [*self.state["desk"]["house_rules"], *self.ruleset.citable],
            "own_table": self._own_table,
            "take_back": self._take_back,
            "timed": any(self.ruleset.ticks(1)),
            "has_timer": state["clock"]["hour_seconds"] < LONGEST_HOUR,
            "period": capitalised(state["clock"]["hour_word"])
            if self.ruleset.pages.period == "Hour"
            else self.ruleset.pages.period,
            "campaign": campaign.id,
            "seat": self.seat.at_table,
            "sender": self.sender.at_table,
            "pass": lambda: credentials.pass_of(self.sender),
            "restored": campaign.restored_at and self.sender.at_table.neutral_umpire,
            "unsettled": campaign.unsettled,
            "base": f"/c/{campaign.id}/{self.sender.name}/",
            "acting": f"for={self.seat.name}" if acting else "",
            "unfolded": set(map(unquote, self.request.headers.get("Watchkeeper-Unfolded", "").split(","))),
            "drafting": self.drafting,
            "real_dice": lambda: self.drafting.takes_dice_from(self.sender),
            "news": lambda: Timeline(self.seat).latest(8, newsworthy=True),
        }
        return render(self.request, template, context | more)


def context_of(ruleset: Ruleset[Any], state: Json, present: Json) -> dict[str, Any]:
    """What templates get from a seat's state alone. `state` may be an earlier one than `present`."""
    return {
        "ruleset": ruleset,
        "state": state,
        "game": state["game"],
        "clock": state["clock"],
        "desk": present["desk"],
        "allowed": {action["type"]: action for action in state["allowed_actions"]},
        "shown": ruleset.pages.present(state),
        "sides": list(present["side_names"]),
        "side_colours": present["side_colours"],
        "names": SimpleLazyObject(lambda: Names(state["game"], present["side_names"], present["seat_names"])),
        # These are a visit's, and a rehearsal has none.
        **dict.fromkeys(("base", "acting", "drafting", "real_dice"), ""),
    }


def seat_page(view: View) -> View:
    @page
    def shown(request: HttpRequest, campaign: UUID, seat: str, **path: str) -> HttpResponseBase:
        sender = credentials.by_token(token := request.COOKIES.get(cookie_name(campaign, seat), ""))
        if sender is None or (sender.campaign_id, sender.name) != (campaign, seat):
            raise ProblemError(401, "unauthenticated", NOT_BACK if credentials.awaited(token) else NOT_HELD)
        throttles.SEATS.take(sender.pk)
        if STAMP in request.headers:
            require_our_log(sender.campaign, stamp_in(request, sender.campaign))
        response = view(Visit(request, sender, _acted_for(sender, request.GET.get("for", seat))), **path)
        only_changes(request, response, sender.pk)
        response[STAMP] = stamps.written(sender.campaign)
        return response

    return shown


def _acted_for(sender: Seat, name: str) -> Seat:
    if name == sender.name:
        return sender
    for seat in seats_to_act_for(sender.campaign) if sender.role == Role.UMPIRE else ():
        if seat.name == name and sender.at_table.speaks_for(seat.side or None):
            seat.stood_in_for = not sender.at_table.neutral_umpire
            return seat
    raise ProblemError(403, "forbidden", "This seat cannot act for that one.")


def seats_to_act_for(campaign: Campaign) -> list[Seat]:
    """Also those that have been removed, since their forces stay."""
    rows = list(Seat.ever.filter(campaign=campaign).order_by("id"))
    departed = state_at(campaign, campaign.seq).departed if any(row.withdrawn for row in rows) else {}
    for row in rows:
        row.campaign = campaign
    return [row for row in rows if not row.withdrawn or departed.get(row.name) == row.at_table]
