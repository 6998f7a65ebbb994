"""The only writer of history. It writes in transactions, under the campaign's lock."""

import json
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone
from pydantic import JsonValue

from campaigns import announcements, credentials, models, placing, snapshots, statements
from campaigns.models import Campaign
from campaigns.receipts import IdReused, Receipt, turned_away
from campaigns.states import StoredLog, state_at
from rules import registry
from rules.engine.campaign import CampaignState
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.desk import duties
from rules.engine.desk.departures import SeatRemoved
from rules.engine.desk.founding import NewCampaign, first_event, secret_events
from rules.engine.desk.seat_changes import SeatReissued
from rules.engine.log.codec import codec_for
from rules.engine.play.objections import for_people
from rules.engine.play.referee import Referee
from rules.engine.play.submissions import ActionRequest, read_submission
from rules.engine.play.views import names_for
from rules.lifecycle import SeatAdded
from rules.malformed import Malformed, parse, refuse_repeats
from rules.prose import listed
from rules.refusals import Refused

ACTIONS_A_COMMIT = 25  # A long batch lets bells and other seats in between its parts.


@transaction.atomic
def create(request: NewCampaign) -> Campaign:
    ruleset = registry.installed().get(request.ruleset)
    if ruleset is None:
        raise Malformed.at("ruleset", f"should be {listed(registry.installed(), 'or')}")
    seed = sha256(request.dice_seed.encode()).digest() if request.dice_seed else secrets.token_bytes(32)
    campaign_id, signing_key = uuid4(), secrets.token_bytes(32)
    created = first_event(ruleset, request, str(campaign_id), seed, signing_key)
    campaign = Campaign.objects.create(
        id=campaign_id,
        name=request.name,
        ruleset_name=ruleset.name,
        created_at=(now := timezone.now()),
        recorded_at=now,
        dice_seed=seed.hex(),
        signing_key=signing_key.hex(),
    )
    referee = _referee(campaign, created.opening_state(ruleset, campaign.created_at))
    referee.create(created, secret_events(ruleset, request))
    _append(campaign, referee)
    credentials.lay(campaign, created.seats)
    return campaign


def submit(seat: models.Seat, request: ActionRequest) -> str:
    """The action's receipt as JSON: the same text, however often the action is sent."""
    with transaction.atomic():
        return _submit(statements.locked_campaign(seat.campaign_id), seat, request)


def submit_all(
    seat: models.Seat,
    requests: Sequence[JsonValue],
    pace: Callable[[ActionRequest], None] = lambda request: None,
) -> list[str]:
    """A receipt for each, in order, even if it is malformed, reuses an ID, or is refused by `pace`."""
    receipts, order = {}, placing.order_of_play(seat.campaign, requests)
    for start in range(0, len(requests), ACTIONS_A_COMMIT):
        with transaction.atomic():
            campaign = statements.locked_campaign(seat.campaign_id)
            for index in order[start : start + ACTIONS_A_COMMIT]:
                try:
                    refuse_repeats(sent := requests[index])
                    pace(request := parse(ActionRequest, json.dumps(sent)))
                    receipts[index] = _submit(campaign, seat, request)
                except (Malformed, Refused) as error:
                    receipts[index] = turned_away(campaign, sent, error).model_dump_json()
    return [receipts[index] for index in sorted(receipts)]


def _submit(campaign: Campaign, seat: models.Seat, request: ActionRequest) -> str:
    asked = json.dumps(request.model_dump(mode="json", exclude_none=True), sort_keys=True)
    if known := statements.receipt_of(campaign.id, request.id):
        owner, first_asked, body = known
        if (owner, first_asked) != (seat.pk, asked):
            raise IdReused
        return body
    referee, sender = _at_present(campaign), seat.at_table
    try:
        # Not before the look for a receipt: today's rules may not take an action that is known.
        referee.submit(sender, read_submission(campaign.ruleset, placing.placed(campaign, request)))
    except Refused as refused:
        faults = for_people(refused, names_for(campaign.ruleset, referee.state, sender))
        answer: dict[str, Any] = {"status": "refused", "events": [], "faults": faults, **vars(refused)}
    else:
        _append(campaign, referee)
        for _, record in referee.written:
            if isinstance(
                record.data, SeatReissued
            ):  # Umpires who reissue their own seat must not be locked out.
                credentials.reissue(campaign.seats.get(name=record.data.seat), sparing=seat.token_digest)
        read = codec_for(campaign.ruleset).read_event
        events = [read(entry) for entry, _ in referee.written if sender.sees(entry.audience)]
        answer = {"status": "accepted", "events": events}
    receipt = Receipt(
        id=str(request.id), checkpoint=campaign.checkpoint(campaign.seq, campaign.hash), **answer
    )
    body = receipt.model_dump_json()
    row = {"campaign_id": campaign.id, "action": request.id, "seat_id": seat.pk, "recorded_at": referee.now}
    statements.insert(models.Receipt, [{**row, "accepted": not receipt.code, "request": asked, "body": body}])
    return body


@transaction.atomic
def ring(campaign_id: UUID, hour: int) -> None:
    """Do what time has made due, such as this hour's bell and its ticks. If nothing is, write nothing."""
    campaign = statements.locked_campaign(campaign_id)
    if campaign.hour != hour:
        return
    referee = _at_present(campaign)
    try:
        referee.ring(hour)
    except Refused as refused:
        if refused.code not in ("not_due", "campaign_ended"):
            raise
    else:
        _append(campaign, referee)


def _at_present(campaign: Campaign) -> Referee:
    referee = _referee(campaign, state_at(campaign, campaign.seq))
    referee.catch_up()
    if referee.written:
        _append(campaign, referee)
        return _referee(campaign, referee.state)
    return referee


def _referee(campaign: Campaign, state: CampaignState[Any]) -> Referee:
    seed, salt = bytes.fromhex(campaign.dice_seed), partial(secrets.token_hex, 16)
    return Referee(log=StoredLog(campaign), state=state, seed=seed, now=timezone.now(), salt=salt)


def _append(campaign: Campaign, referee: Referee) -> None:
    state, before, events = referee.state, campaign.seq, [record.data for _, record in referee.written]
    corrected_at = next((each.effective_at for each in events if isinstance(each, HistoryCorrected)), 0)
    rows = [
        {
            "campaign_id": campaign.id,
            **entry._asdict(),
            "action": record.action,
            "type": record.type,
            "seat": record.seat or "",
            "recorded_at": record.recorded_at,
            "reaches_back_to": referee.reached_back_to if entry.seq == corrected_at else None,
        }
        for entry, record in referee.written
    ]
    statements.insert(models.Entry, rows)
    if corrected_at or any(isinstance(each, SeatAdded | SeatRemoved) for each in events):
        credentials.lay(campaign, state.seats.values())
    statements.update(
        campaign,
        seq=state.seq,
        hash=state.hash,
        hour=state.game.hour,
        recorded_at=state.recorded_at,
        next_bell_at=state.clock.next_bell_at,
        next_duty_at=duties.next_due(state),
        ended=state.ended,
        corrected_at=corrected_at or campaign.corrected_at,
    )
    transaction.on_commit(partial(announcements.announce, campaign.id, state.seq))
    # Safe before the commit: a state whose hash never reaches the log is never used.
    snapshots.remember(campaign, state)
    if corrected_at or state.seq // snapshots.EVERY > before // snapshots.EVERY:
        with snapshots.storing(campaign) as store:
            store(state, 0)
