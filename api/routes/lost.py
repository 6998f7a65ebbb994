"""After a restore: phones hand in what it lost, and the umpire sees what has come back."""

from datetime import datetime
from typing import Annotated, Any

from django.http import HttpResponse
from pydantic import Field, JsonValue
from rest_framework.request import Request

from api import limits, throttles
from api.endpoint import Query, SeatEndpoint, answer
from api.openapi import documented
from api.routes.actions import items_of
from campaigns import credentials, log, lost, recovery
from campaigns.lost import Missing, Standing
from campaigns.models import Seat
from campaigns.recovery import Outcome
from campaigns.stamps import Stamp
from rules.engine.campaign import require_neutral
from rules.engine.desk.recovery import RecoverLost
from rules.engine.play.submissions import ActionRequest
from rules.values import Frozen, Strict


class Acknowledged(Strict):
    action: ActionRequest
    receipt: dict[str, JsonValue] = Field(description='As it came, or only `{"proof": …}`.')


class HandingIn(Strict):
    """An item that is at fault is refused by itself."""

    actions: Annotated[list[Acknowledged], Field(max_length=limits.BATCH_ACTIONS)]


class Standings(Frozen):
    actions: list[Standing]


class LostQuery(Query):
    preview: bool = Field(False, description="Work out what `recover_lost` would give. Play waits meanwhile.")


class LostAction(Frozen):
    id: str
    seat: str
    type: str
    data: dict[str, Any]
    recorded_at: datetime
    hour: int
    outcome: Outcome | None = Field(description="In a preview.")


class Lost(Frozen):
    restored_at: datetime | None
    actions: list[LostAction] = Field(description="Those that wait to be recovered, in their first order.")
    hour: int = Field(description="The latest that any phone had seen.")
    missing: list[Missing]
    unheard: list[str] = Field(
        description="The seats whose phones have not been heard from since the restore."
    )


def lost_for(umpire: Seat, *, preview: bool) -> Lost:
    require_neutral(umpire.at_table, "Both sides' lost play")
    campaign = umpire.campaign
    waiting = lost.waiting(campaign)
    outcomes = recovery.preview(umpire) if preview and waiting and log.has(campaign, RecoverLost) else {}
    return Lost(
        restored_at=campaign.restored_at,
        actions=[
            LostAction(
                id=row.key,
                seat=row.seat,
                type=request.type,
                data=request.data,
                recorded_at=stamp.at,
                hour=stamp.hour,
                outcome=outcomes.get(row.key),
            )
            for row, stamp, request, _ in waiting
            if request
        ],
        hour=max([campaign.hour, *(item.stamp.hour for item in waiting)]),
        missing=lost.missing(campaign),
        unheard=lost.unheard(campaign),
    )


class LostRoute(SeatEndpoint):
    def find_seat(self, token: str) -> Seat | None:
        return super().find_seat(token) or (credentials.awaited(token) if self._is_hand_in else None)

    def require_our_log(self, stamp: Stamp | None) -> None:
        if not self._is_hand_in:
            super().require_our_log(stamp)

    @property
    def _is_hand_in(self) -> bool:
        return self.request.method == "POST"

    @documented("list_lost", {200: Lost}, query=LostQuery, token="seat", problems=(403,))
    def get(self, request: Request, campaign: str) -> HttpResponse:
        """For an umpire with no side: what has been handed in, and what is still missing."""
        return answer(lost_for(self.seat, preview=self.query(LostQuery).preview))

    @documented("hand_in", {200: Standings}, body=HandingIn, token="seat")
    def post(self, request: Request, campaign: str) -> HttpResponse:
        """Hand in this seat's accepted actions with their receipts. Sending any again is safe."""
        sent = items_of(request)
        throttles.SEATS.take(self.seat.pk, len(sent))
        return answer(Standings(actions=lost.hand_in(self.seat, sent, self.stamp)))
