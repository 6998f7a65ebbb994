"""The only writer of history. Its callers are within `locked`."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from hashlib import sha256
from itertools import chain
from threading import Lock
from typing import Any
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.utils import timezone
from pydantic_core import from_json

from campaigns import announcements, credentials, models, receipts, snapshots, stamps, statements
from campaigns.models import Campaign
from campaigns.receipts import Receipt
from campaigns.states import StoredLog, take_present
from rules import registry
from rules.engine.campaign import CampaignState
from rules.engine.corrections.replacements import HistoryCorrected
from rules.engine.desk import duties
from rules.engine.desk.departures import SeatRemoved
from rules.engine.desk.founding import NewCampaign, first_event, secret_events
from rules.engine.desk.provenance import NoteRelease
from rules.engine.desk.recovery import SHOWN_BY_THE_CLOCK, NoteRestore, RecoverLost
from rules.engine.desk.seat_changes import SeatReissued
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Record
from rules.engine.play.objections import for_people
from rules.engine.play.referee import Referee
from rules.engine.play.submissions import ActionRequest, Submission
from rules.engine.play.views import names_for
from rules.lifecycle import SeatAdded
from rules.malformed import Malformed
from rules.prose import listed
from rules.refusals import Refused
from rules.ruleset import Action

_turn = Lock()


@transaction.atomic
def create(request: NewCampaign) -> Campaign:
    ruleset = registry.installed().get(request.ruleset)
    if ruleset is None:
        raise Malformed.at("ruleset", f"should be {listed(registry.installed(), 'or')}")
    seed = sha256(request.dice_seed.encode()).digest() if request.dice_seed else secrets.token_bytes(32)
    campaign_id, signing_key = uuid4(), secrets.token_bytes(32)
    created = first_event(ruleset, request, str(campaign_id), seed, signing_key, registry.RELEASE)
    campaign = Campaign.objects.create(
        id=campaign_id,
        name=request.name,
        ruleset_name=ruleset.name,
        created_at=(now := timezone.now()),
        recorded_at=now,
        dice_seed=seed.hex(),
        signing_key=signing_key.hex(),
    )
    with _writing(campaign):
        referee = _referee(campaign, created.opening_state(ruleset, campaign.created_at))
        referee.create(created, secret_events(ruleset, request))
        append(campaign, referee)
    credentials.lay(campaign, created.seats)
    return campaign


@transaction.atomic
def adopt(entries: Iterator[Entry], dice_seed: str, signing_key: str, signature: str = "") -> Campaign:
    """A new campaign whose log is written already. With the `signature` of its end, it can never grow."""
    first = next(entries)
    opening = from_json(first.body)
    campaign = Campaign.objects.create(
        id=UUID(opening["data"]["id"]),
        name=opening["data"]["name"],
        ruleset_name=opening["data"]["ruleset"],
        created_at=(now := timezone.now()),
        recorded_at=now,
        dice_seed=dice_seed,
        signing_key=signing_key,
        signature=signature,
    )
    read, reach, last = codec_for(campaign.ruleset).read_event, list[int](), first
    with _writing(campaign):
        for last in chain([first], entries):
            record, back_to = read(last), None
            if isinstance(share := record.data, HistoryCorrected):
                reach += (part.place.first for part in share.replacements)
                if share.effective_at == last.seq:
                    back_to, reach, campaign.corrected_at = min(reach, default=None), [], last.seq
            statements.insert(campaign, models.Entry, [_row(campaign, last, record, back_to)])
        campaign.seq, campaign.hash = last.seq, last.hash
        append(campaign, referee := referee_at(campaign))
        credentials.lay(campaign, referee.state.seats.values())
    return campaign


@contextmanager
def locked(campaign_id: UUID) -> Iterator[Campaign]:
    """One transaction."""
    with _in_turn(), transaction.atomic(), _writing(campaign := statements.locked_campaign(campaign_id)):
        yield campaign


@contextmanager
def _in_turn() -> Iterator[None]:
    """SQLite's writers only poll for its one lock, so a busy campaign would keep the others out."""
    ours = connection.vendor == "sqlite" and not connection.in_atomic_block and _turn.acquire(timeout=5)
    try:
        yield
    finally:
        if ours:
            _turn.release()


@contextmanager
def _writing(campaign: Campaign) -> Iterator[None]:
    before = campaign.seq
    with statements.held_back(campaign):
        yield
    if state := campaign.writing.state:
        # Safe before the commit: a state whose hash never reaches the log is never used.
        snapshots.keep(campaign, state)
    if campaign.seq > before:
        transaction.on_commit(partial(announcements.announce, campaign.id, campaign.seq))
    del campaign.writing


def referee_at(campaign: Campaign, time: datetime | None = None) -> Referee:
    """At the end of the log, as it stands."""
    state = campaign.writing.state
    if state is None or state.hash != campaign.hash:
        state = campaign.writing.state = take_present(campaign)
    return _referee(campaign, state, time)


def at_present(campaign: Campaign) -> Referee:
    """Once a restore or an upgrade has been noted, and what time has made due is done."""
    if campaign.signature:
        raise Refused(
            "campaign_ended", None, "This campaign was played elsewhere, and can only be read or forked."
        )
    referee = referee_at(campaign)
    if campaign.restored_at and campaign.seq == campaign.restored_seq and has(campaign, NoteRestore):
        referee.by_system(NoteRestore(restored_at=campaign.restored_at))
    if (
        referee.state.release not in (None, registry.RELEASE)
        and not campaign.ended
        and has(campaign, NoteRelease)
    ):
        referee.by_system(NoteRelease(release=registry.RELEASE))
    referee.catch_up()
    if referee.written:
        append(campaign, referee)
        return _referee(campaign, referee.state)
    return referee


def has(campaign: Campaign, kind: type[Action[Any]]) -> bool:
    """A plug-in that has the tags of one of the desk's topics for its own goes without that topic."""
    return codec_for(campaign.ruleset).actions.get(kind.tag) is kind


def take(
    campaign: Campaign,
    referee: Referee,
    seat: models.Seat,
    request: ActionRequest,
    read: Callable[[], Submission],
) -> Receipt:
    """Decide the action that `read` gives or refuses, and store its receipt."""
    sender, before, asked = seat.at_table, stamps.stamp_of(campaign, referee.now), receipts.as_asked(request)
    if sender.neutral_umpire and request.type != RecoverLost.tag:
        referee.waiting = False
    try:
        referee.submit(sender, submission := read())
    except Refused as refused:
        faults = for_people(refused, names_for(campaign.ruleset, referee_at(campaign).state, sender))
        receipt = receipts.refused(campaign, str(request.id), refused, faults)
    else:
        provable = not isinstance(submission.action, RecoverLost)
        missable = provable and not isinstance(submission.action, SHOWN_BY_THE_CLOCK)
        noted = {"last_action": request.id, "last_seat": seat.name} if missable else {}
        append(campaign, referee, **noted, unsettled=campaign.unsettled and not sender.neutral_umpire)
        for _, record in referee.written:
            if isinstance(reissued := record.data, SeatReissued):
                # Umpires who reissue their own seat must not be locked out.
                credentials.reissue(campaign.seats.get(name=reissued.seat), sparing=seat.token_digest)
        read_event = codec_for(campaign.ruleset).read_event
        events = [read_event(entry) for entry, _ in referee.written if sender.sees(entry.audience)]
        receipt = receipts.accepted(campaign, str(request.id), events)
        if provable:
            receipt = receipts.proved(campaign, receipt, before, submission.hour, seat.name, asked)
    row = {"campaign_id": campaign.id, "action": request.id, "seat_id": seat.pk, "recorded_at": referee.now}
    row |= {"accepted": not receipt.code, "request": asked, "body": receipt.as_json}
    statements.insert(campaign, models.Receipt, [row])
    campaign.writing.receipts[request.id] = seat.pk, asked, receipt.as_json
    return receipt


def _referee(campaign: Campaign, state: CampaignState[Any], now: datetime | None = None) -> Referee:
    seed, salt = bytes.fromhex(campaign.dice_seed), partial(secrets.token_hex, 16)
    waiting = campaign.unsettled and has(campaign, NoteRestore)
    return Referee(StoredLog(campaign), state, seed, now or timezone.now(), salt, waiting)


def append(campaign: Campaign, referee: Referee, **columns: Any) -> None:
    state, before, events = referee.state, campaign.seq, [record.data for _, record in referee.written]
    corrected_at = next((each.effective_at for each in events if isinstance(each, HistoryCorrected)), 0)
    rows = [
        _row(campaign, entry, record, referee.reached_back_to if entry.seq == corrected_at else None)
        for entry, record in referee.written
    ]
    statements.insert(campaign, models.Entry, rows)
    if corrected_at or any(isinstance(each, SeatAdded | SeatRemoved) for each in events):
        credentials.lay(campaign, state.seats.values())
    statements.update(
        campaign,
        seq=state.seq,
        hash=state.hash,
        hour=state.game.hour,
        recorded_at=state.recorded_at,
        next_bell_at=state.clock.next_bell_at,
        paused_with=state.clock.paused_with,
        next_duty_at=duties.next_due(state),
        ended=state.ended,
        corrected_at=corrected_at or campaign.corrected_at,
        **columns,
    )
    campaign.writing.state = state
    if corrected_at or state.seq // snapshots.EVERY > before // snapshots.EVERY:
        with snapshots.storing(campaign) as store:
            store(state, 0)


def _row(campaign: Campaign, entry: Entry, record: Record, reaches_back_to: int | None) -> dict[str, Any]:
    return {
        "campaign_id": campaign.id,
        **entry._asdict(),
        "action": record.action,
        "type": record.type,
        "seat": record.seat or "",
        "recorded_at": record.recorded_at,
        "reaches_back_to": reaches_back_to,
    }
