"""What a seat is told about its action."""

import json
from datetime import datetime
from functools import cached_property
from typing import Literal

from django.db.models import Q
from pydantic import Field, JsonValue, SerializeAsAny
from pydantic_core import from_json

from campaigns import models, sealing
from campaigns.stamps import Proof, Stamp, mark, mark_of_json
from rules.engine.campaign import DeskAction
from rules.engine.log.chain import Checkpoint
from rules.engine.log.codec import codec_for
from rules.engine.log.records import ShownEvent
from rules.engine.play.objections import for_people
from rules.engine.play.submissions import ActionRequest
from rules.engine.play.views import eyes_of
from rules.malformed import Fault, Malformed
from rules.names import Names
from rules.refusals import ErrorCode, Refused
from rules.seats import Role
from rules.values import Frozen


class Receipt(Frozen):
    id: str
    status: Literal["accepted", "refused"]
    events: list[SerializeAsAny[ShownEvent]] = Field(
        description="The action's events and those that it set off, as far as this seat may see them."
    )
    checkpoint: Checkpoint
    code: ErrorCode | None = None
    rule: str | None = None
    detail: str | None = None
    proof: str | None = Field(
        None,
        exclude_if=lambda proof: proof is None,
        description="That the action was accepted. Keep the two, to hand in at `lost` after a restore.",
    )
    faults: list[Fault] = Field(
        [],
        exclude_if=lambda faults: not faults,
        description="The refusal in a player's words. Each `field` is a path into `data`, `dice`, or empty.",
    )

    @cached_property
    def as_json(self) -> str:
        return self.model_dump_json()

    @property
    def sentences(self) -> list[str]:
        return [event.text for event in self.events]


class IdReused(Refused):
    """The action's ID already belongs to another seat or another body."""

    def __init__(self) -> None:
        super().__init__("id_reused", None, "id: it was already used for a different action.")


def as_asked(request: ActionRequest) -> str:
    """One text for all the ways of writing the same request."""
    return json.dumps(request.model_dump(mode="json", exclude_none=True), sort_keys=True)


def accepted(campaign: models.Campaign, id: str, events: list[ShownEvent]) -> Receipt:
    checkpoint = campaign.checkpoint(campaign.seq, campaign.hash)
    return Receipt(id=id, status="accepted", events=events, checkpoint=checkpoint)


def proved(
    campaign: models.Campaign, receipt: Receipt, before: Stamp, hour: int | None, seat: str, asked: str
) -> Receipt:
    own = (event for event in receipt.events if event.action == receipt.id)
    faces = tuple(face for event in own for roll in event.dice for face in roll.faces)
    proof = Proof(before, hour, faces, mark(receipt.sentences), mark_of_json(receipt.model_dump_json()))
    return receipt.model_copy(update={"proof": sealing.seal(campaign, proof, seat, asked)})


def refused(campaign: models.Campaign, id: str, why: Refused, faults: list[Fault]) -> Receipt:
    checkpoint = campaign.checkpoint(campaign.seq, campaign.hash)
    return Receipt(id=id, status="refused", events=[], checkpoint=checkpoint, faults=faults, **vars(why))


def turned_away(campaign: models.Campaign, sent: JsonValue, error: Malformed | Refused) -> Receipt:
    """For an action of a batch that never reached the rules. It is not stored."""
    faults = [] if isinstance(error, IdReused) else for_people(error, Names({}))
    return refused(campaign, id_in(sent), as_refusal(error), faults)


def as_refusal(error: Malformed | Refused) -> Refused:
    return error if isinstance(error, Refused) else Refused("malformed", None, str(error))


def id_in(sent: JsonValue) -> str:
    given = sent.get("id") if isinstance(sent, dict) else None
    return given[:100] if isinstance(given, str) and given.isascii() else ""


class Refusal(Frozen):
    number: int
    seat: str
    recorded_at: datetime
    request: dict[str, JsonValue]
    code: str
    rule: str | None
    detail: str


def refusals(seat: models.Seat, after: int, limit: int) -> list[Refusal]:
    """A seat sees its own refusals, and an umpire those of every seat that it speaks for."""
    campaign, eyes = seat.campaign, eyes_of(seat.at_table, seat.campaign.ended)
    rows = campaign.receipts.filter(accepted=False).select_related("seat").order_by("id")
    if not eyes.neutral_umpire:
        rows = rows.filter(seat__side=eyes.side) if eyes.role is Role.UMPIRE else rows.filter(seat=seat)
        # What a seat meant to say at the desk is its own, even to its side's umpire.
        at_desk = (
            tag for tag, kind in codec_for(campaign.ruleset).actions.items() if issubclass(kind, DeskAction)
        )
        said = Q(*(Q(request__contains=f'"type": "{tag}"') for tag in at_desk), _connector=Q.OR)
        rows = rows.filter(Q(seat=seat) | ~said)
    # Numbered within what this seat sees, so that a gap never shows that the enemy was refused.
    return [
        Refusal(
            number=number,
            seat=row.seat.name,
            recorded_at=row.recorded_at,
            request=from_json(row.request),
            **from_json(row.body),
        )
        for number, row in enumerate(rows[after : after + limit], start=after + 1)
    ]
