"""What a restore lost: phones hand it in, and it waits for the umpire."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple
from uuid import UUID

from django.db import transaction
from pydantic import Field, JsonValue

from campaigns import sealing, statements
from campaigns.models import Campaign, HandIn, Seat
from campaigns.receipts import IdReused, as_asked, id_in
from campaigns.stamps import Proof, Stamp, mark, mark_of_json
from rules.engine.campaign import Clock
from rules.engine.play.submissions import ActionRequest
from rules.malformed import Malformed, parse, refuse_repeats
from rules.refusals import ErrorCode, Refused
from rules.seats import Role
from rules.values import Frozen, Json


class Standing(Frozen):
    """Of an action that was handed in."""

    id: str
    status: Literal["accepted", "waiting", "refused"] = Field(
        description="The log holds it; it waits for the umpire; or it will not come back."
    )
    code: ErrorCode | None = None
    detail: str | None = None
    receipt: dict[str, JsonValue] | None = Field(None, description="Its new one, if it was decided again.")


class Missing(Frozen):
    """An action that a later receipt tells of, and nobody has handed in. More may have gone before it."""

    seat: str | None = Field(description="Whose phone has it, or else sent it and had no answer.")
    before: datetime
    hour: int


class Item(NamedTuple):
    row: HandIn
    stamp: Stamp
    request: ActionRequest | None = None  # None if it is only how far a phone had read.
    proof: Proof | None = None


@transaction.atomic
def hand_in(seat: Seat, sent: Sequence[Any], stamp: Stamp | None) -> list[Standing]:
    """Each of `sent` is an action with its receipt, as the client wrote them."""
    campaign = seat.campaign = statements.locked_campaign(seat.campaign_id)
    if stamp and not stamp.is_of(campaign):
        _note(campaign, seat.name, stamp)
    return [_standing(campaign, seat, each if isinstance(each, dict) else {}) for each in sent]


def holds_up(campaign: Campaign) -> bool:
    """Whether new play should wait: something is known to be lost, and the umpire has not yet acted."""
    return campaign.unsettled and campaign.hand_ins.filter(waiting=True).exists()


def holds_the_bell(campaign: Campaign, clock: Clock, now: datetime) -> bool:
    """Also while phones may be on their way back, and when it would ring ahead of a sitting or courier."""
    assert campaign.restored_at
    early = now < campaign.restored_at + timedelta(seconds=clock.hour_seconds / 4)
    return early or (campaign.next_duty_at or now) < now or holds_up(campaign)


def items(campaign: Campaign, **which: object) -> list[Item]:
    """In the order of play. A stamp comes before the action that followed it."""
    found = (_read(campaign, row) for row in campaign.hand_ins.filter(**which))
    return sorted(found, key=lambda item: (item.stamp.restored_at, item.stamp.seq, bool(item.proof)))


def waiting(campaign: Campaign) -> list[Item]:
    """Without those that a client has sent again by itself."""
    return [
        item
        for item in items(campaign, waiting=True)
        if not (item.request and statements.receipt_of(campaign, item.request.id))
    ]


def missing(campaign: Campaign) -> list[Missing]:
    every = items(campaign)
    names = {
        *Seat.ever.filter(campaign=campaign).values_list("name", flat=True),
        *(i.row.seat for i in every),
    }
    seats, told = {mark([name]): name for name in names}, {UUID(int=0)}
    told.update(item.request.id for item in every if item.request)
    found = []
    for stamp in (item.stamp for item in every):
        if stamp.last_action not in told and not statements.receipt_of(campaign, stamp.last_action):
            found.append(Missing(seat=seats.get(stamp.last_seat), before=stamp.at, hour=stamp.hour))
        told.add(stamp.last_action)
    return found


def unheard(campaign: Campaign) -> list[str]:
    """The seats that can act, and from which nothing has come since the last restore."""
    heard = campaign.hand_ins.filter(request="").values("seat")
    silent = campaign.seats.exclude(role=Role.SPECTATOR).exclude(name__in=heard).order_by("id")
    return list(silent.values_list("name", flat=True)) if campaign.restored_at else []


def _note(campaign: Campaign, seat: str, stamp: Stamp) -> None:
    key = f"seat:{seat}"
    if not any(item.stamp[:2] >= stamp[:2] for item in items(campaign, key=key)):
        row = {"seat": seat, "sealed": sealing.seal(campaign, stamp), "waiting": not stamp.is_in(campaign)}
        campaign.hand_ins.update_or_create(key=key, defaults=row)


def _standing(campaign: Campaign, seat: Seat, sent: Json) -> Standing:
    action, told = sent.get("action"), sent.get("receipt")
    try:
        refuse_repeats(sent)
        request = parse(ActionRequest, json.dumps(action))
        sealed = _proof_in(campaign, told if isinstance(told, dict) else {}, seat.name, as_asked(request))
        known = statements.receipt_of(campaign, request.id)
        if known and known[:2] != (seat.pk, as_asked(request)):
            raise IdReused
    except Malformed as error:
        return Standing(id=id_in(action), status="refused", code="malformed", detail=str(error))
    except Refused as error:
        return Standing(id=id_in(action), status="refused", code=error.code, detail=error.detail)
    if not known:
        row = {"seat": seat.name, "request": as_asked(request), "sealed": sealed, "waiting": True}
        campaign.hand_ins.get_or_create(key=str(request.id), defaults=row)
        return Standing(id=str(request.id), status="waiting")
    receipt = json.loads(known[2])
    outcome = {name: receipt[name] for name in ("id", "status", "code", "detail")}
    return Standing(**outcome, receipt=None if receipt.get("proof") == sealed else receipt)


def _proof_in(campaign: Campaign, receipt: Json, seat: str, asked: str) -> str:
    """The proof will do by itself. If any more of the receipt is there, all of it must be as it was."""
    rest = dict(receipt)
    proof = sealing.unseal(campaign, Proof, sealed := str(rest.pop("proof", "")), seat, asked)
    if proof is None or (rest and mark_of_json(json.dumps(rest)) != proof.receipt):
        raise Refused(
            "bad_proof", None, "This is not a receipt that this game gave this seat for this action."
        )
    return sealed


def _read(campaign: Campaign, row: HandIn) -> Item:
    if proof := sealing.unseal(campaign, Proof, row.sealed, row.seat, row.request):
        return Item(row, proof.before, ActionRequest.model_validate_json(row.request), proof)
    if stamp := sealing.unseal(campaign, Stamp, row.sealed):
        return Item(row, stamp)
    raise ValueError(f"The stored {row} has been altered.")
