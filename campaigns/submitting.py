"""The ways in which a log grows: a seat's actions and the timer. Each takes the campaign's lock."""

import json
from collections.abc import Callable, Sequence
from uuid import UUID

from django.db import transaction
from pydantic import JsonValue

from campaigns import doubles, log, lost, placing, recovery, statements
from campaigns.models import Campaign, Seat
from campaigns.receipts import IdReused, as_asked, turned_away
from rules.engine.desk.recovery import AwaitRecovery, RecoverLost
from rules.engine.play.submissions import ActionRequest, Submission, read_submission
from rules.malformed import Malformed, parse, refuse_repeats
from rules.refusals import Refused

ACTIONS_A_COMMIT = 25  # A long batch lets bells and other seats in between its parts.


def submit(seat: Seat, request: ActionRequest) -> str:
    """The action's receipt as JSON: the same text, however often the action is sent."""
    with transaction.atomic():
        return _submit(_locked(seat), seat, request, in_a_batch=False)


def submit_all(
    seat: Seat, requests: Sequence[JsonValue], pace: Callable[[ActionRequest], None] = lambda request: None
) -> list[str]:
    """A receipt for each, in order, even if it is malformed, reuses an ID, or is refused by `pace`."""
    receipts, order = {}, placing.order_of_play(seat.campaign, requests)
    for start in range(0, len(requests), ACTIONS_A_COMMIT):
        with transaction.atomic():
            campaign = _locked(seat)
            for index in order[start : start + ACTIONS_A_COMMIT]:
                try:
                    refuse_repeats(sent := requests[index])
                    pace(request := parse(ActionRequest, json.dumps(sent)))
                    receipts[index] = _submit(campaign, seat, request, in_a_batch=True)
                except (Malformed, Refused) as error:
                    receipts[index] = turned_away(campaign, sent, error).as_json
    return [receipts[index] for index in sorted(receipts)]


@transaction.atomic
def ring(campaign_id: UUID, hour: int) -> None:
    """Do what time has made due, such as this hour's bell and its ticks. If nothing is, write nothing."""
    campaign = statements.locked_campaign(campaign_id)
    if campaign.hour != hour:
        return
    referee = log.at_present(campaign)
    try:
        if lost.holds_up(campaign):
            referee.by_system(AwaitRecovery())
        else:
            referee.ring(hour)
    except Refused as refused:
        if refused.code not in ("not_due", "campaign_ended"):
            raise
    else:
        log.append(campaign, referee)


def _locked(seat: Seat) -> Campaign:
    """The seat's own too, so that its answer is stamped with the log as the action leaves it."""
    seat.campaign = statements.locked_campaign(seat.campaign_id)
    return seat.campaign


def _submit(campaign: Campaign, seat: Seat, request: ActionRequest, *, in_a_batch: bool) -> str:
    if known := statements.receipt_of(campaign.id, request.id):
        owner, first_asked, body = known
        if (owner, first_asked) != (seat.pk, as_asked(request)):
            raise IdReused
        return body

    def read() -> Submission:
        """Not before the look for a receipt: today's rules may not take an action that is known."""
        tap = read_submission(campaign.ruleset, placing.placed(campaign, request))
        doubles.require_new(campaign, seat, request, tap, in_a_batch=in_a_batch)
        return tap

    unsettled = campaign.unsettled
    receipt = log.take(campaign, log.at_present(campaign), seat, request, read)
    if request.type == RecoverLost.tag and log.recovers(campaign) and not receipt.code:
        recovery.recover(campaign, seat, unsettled=unsettled)
    return receipt.as_json
