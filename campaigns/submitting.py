"""The ways in which a log grows: a seat's actions and the timer. Each takes the campaign's lock."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from uuid import UUID

from django.utils import timezone
from pydantic import JsonValue

from campaigns import doubles, entries, group_commit, log, lost, placing, recovery, statements
from campaigns.giving_way import giving_way, right_of_way
from campaigns.models import Campaign, Seat
from campaigns.receipts import IdReused, as_asked, turned_away
from campaigns.states import StoredLog, state_at
from rules.engine.campaign import Moment, Workings
from rules.engine.corrections.rulings import IssueRuling
from rules.engine.desk.recovery import AwaitRecovery, RecoverLost
from rules.engine.play.decisions import acting_seat
from rules.engine.play.submissions import ActionRequest, Submission, read_submission
from rules.malformed import Malformed, parse, refuse_repeats
from rules.refusals import Refused
from rules.seats import Role

ACTIONS_A_COMMIT = 25  # A long batch lets bells and other seats in between its parts.
# A ruling is worked out before the lock is taken, until it is this close to the head, or so many times.
CLOSE_ENOUGH, MOST_ROUNDS = 20, 8

Outcome = str | Malformed | Refused  # A receipt, or why the action never reached the rules.


def submit(seat: Seat, request: ActionRequest) -> str:
    """The action's receipt as JSON: the same text, however often the action is sent."""
    (outcome,) = _commit(seat, [request], in_a_batch=False)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def submit_all(
    seat: Seat, requests: Sequence[JsonValue], pace: Callable[[ActionRequest], None] = lambda request: None
) -> list[str]:
    """A receipt for each, in order, even if it is malformed, reuses an ID, or is refused by `pace`."""
    outcomes: dict[int, Outcome] = {}
    read: dict[int, ActionRequest] = {}
    for index in placing.order_of_play(seat.campaign, requests):
        try:
            refuse_repeats(sent := requests[index])
            request = parse(ActionRequest, json.dumps(sent))
            if all(request.id != each.id for each in read.values()):
                pace(request)
            read[index] = request
        except (Malformed, Refused) as error:
            outcomes[index] = error
    decided = (each for part in _parts([*read.values()]) for each in _commit(seat, part, in_a_batch=True))
    outcomes.update(zip(read, decided, strict=True))
    return [
        each if isinstance(each, str) else turned_away(seat.campaign, requests[index], each).as_json
        for index, each in sorted(outcomes.items())
    ]


@right_of_way()
def ring(campaign_id: UUID, hour: int) -> None:
    """Do what time has made due, such as this hour's bell and its ticks. If nothing is, write nothing."""
    with log.locked(campaign_id) as campaign:
        if campaign.hour != hour:
            return
        referee = log.at_present(campaign)
        try:
            if referee.waiting and lost.holds_the_bell(campaign, referee.state.clock, referee.now):
                referee.by_system(AwaitRecovery())
            else:
                referee.ring(hour)
        except Refused as refused:
            if refused.code not in ("not_due", "campaign_ended"):
                raise
        else:
            log.append(campaign, referee)


def _parts(requests: list[ActionRequest]) -> Iterator[list[ActionRequest]]:
    """A ruling begins a part, so that it can be worked out on all that goes before it."""
    part: list[ActionRequest] = []
    for request in requests:
        if part and (len(part) == ACTIONS_A_COMMIT or request.type == IssueRuling.tag):
            yield part
            part = []
        part.append(request)
    yield from [part] if part else ()


def _commit(seat: Seat, part: list[ActionRequest], *, in_a_batch: bool) -> list[Outcome]:
    workings = _worked_ahead(seat, part[0]) if part[0].type == IssueRuling.tag else {}
    outcomes: list[Outcome] = []
    # The seat's own too, so that its answer is stamped with the log as its actions leave it.
    with group_commit.locked(seat.campaign_id) as seat.campaign:
        for request in part:
            try:
                outcomes.append(_submit(seat, request, workings, in_a_batch=in_a_batch))
            except (Malformed, IdReused) as error:
                outcomes.append(error)
            workings.clear()
    return outcomes


def _worked_ahead(seat: Seat, request: ActionRequest) -> Workings:
    """Whatever is wrong with the ruling is found again, and told, under the lock."""
    workings: Workings = {}
    if seat.role != Role.UMPIRE or statements.receipt_of(seat.campaign, request.id):
        return workings
    with suppress(Malformed, Refused), giving_way():
        tap, done = read_submission(seat.campaign.ruleset, request), -CLOSE_ENOUGH
        assert isinstance(tap.action, IssueRuling)
        for _ in range(MOST_ROUNDS):
            campaign = Campaign.objects.get(pk=seat.campaign_id)
            if campaign.ended or (campaign.corrected_at <= done and campaign.seq < done + CLOSE_ENOUGH):
                break
            state, seed = state_at(campaign, done := campaign.seq), bytes.fromhex(campaign.dice_seed)
            moment = Moment(state, timezone.now(), seed, StoredLog(campaign), tap.id, workings)
            tap.action.work_ahead(moment, acting_seat(state, seat.at_table, tap))
    return workings


def _submit(seat: Seat, request: ActionRequest, workings: Workings, *, in_a_batch: bool) -> str:
    campaign = seat.campaign
    if known := statements.receipt_of(campaign, request.id):
        owner, first_asked, body = known
        if (owner, first_asked) != (seat.pk, as_asked(request)):
            raise IdReused
        return body

    def read() -> Submission:
        """Not before the look for a receipt: today's rules may not take an action that is known."""
        tap = read_submission(campaign.ruleset, placing.placed(campaign, request))
        doubles.require_new(campaign, seat, request, tap, in_a_batch=in_a_batch)
        return tap

    referee = log.at_present(campaign)
    if referee.state.inherited and entries.of_action(campaign, str(request.id)):
        raise IdReused  # Its receipt is the parent's.
    referee.workings = workings
    if request.type == RecoverLost.tag and log.has(campaign, RecoverLost):
        receipt, _ = recovery.recover(campaign, referee, seat, request, read)
    else:
        receipt = log.take(campaign, referee, seat, request, read)
    return receipt.as_json
