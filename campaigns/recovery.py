"""Plays again what phones have handed in: in its first order, at its first times, between the lost bells."""

import json
import re
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from typing import Literal
from uuid import uuid4

from django.db import transaction
from pydantic import Field

from campaigns import doubles, entries, log, lost, placing
from campaigns.lost import Item
from campaigns.models import Campaign, Seat
from campaigns.receipts import Receipt, as_refusal
from campaigns.stamps import Proof, Stamp, mark
from rules.engine.desk.recovery import EndRecovery, RecoverLost, step_towards
from rules.engine.log.codec import codec_for
from rules.engine.play.referee import Referee
from rules.engine.play.submissions import ActionRequest, Submission, read_submission
from rules.malformed import Malformed
from rules.values import Frozen

SYSTEM_ACTION = re.compile(r'(?<=")([a-z_]+)-(\d+)((?:-\d+)?)(?=")')


class Outcome(Frozen):
    result: Literal["same", "different", "refused", "no_seat", "later_day"] = Field(
        description="Against what its seat was first told. One whose seat is not there, or whose day has not "
        "been started, goes on waiting."
    )
    sentences: list[str]


def recover(
    campaign: Campaign, referee: Referee, umpire: Seat, request: ActionRequest, read: Callable[[], Submission]
) -> tuple[Receipt, dict[str, Outcome]]:
    """As `log.take`, for `recover_lost`. The outcomes are by each action's ID."""
    recovery = _Recovery(campaign, umpire, campaign.unsettled)
    if not (receipt := log.take(campaign, referee, umpire, request, read)).code:
        recovery.run()
    return receipt, recovery.outcomes


def preview(umpire: Seat) -> dict[str, Outcome]:
    """It is the recovery itself, in a transaction that is then undone."""
    with transaction.atomic():
        with log.locked(umpire.campaign_id) as campaign:
            request = ActionRequest(id=uuid4(), type=RecoverLost.tag)
            read = partial(read_submission, campaign.ruleset, request)
            _, outcomes = recover(campaign, log.at_present(campaign), umpire, request, read)
        transaction.set_rollback(True)
    return outcomes


@dataclass
class _Recovery:
    campaign: Campaign
    umpire: Seat
    unsettled: bool
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    def run(self) -> None:
        for item in lost.waiting(self.campaign):
            # Once the hall has played on, an action comes back as a late tap, and leaves the clock alone.
            stamp = item.stamp
            in_place = stamp.hour > self.campaign.hour or (
                self.unsettled and stamp.hour == self.campaign.hour
            )
            referee = self._with_the_clock_of(stamp) if in_place else log.at_present(self.campaign)
            if stamp.hour > self.campaign.hour and referee.state.game.night:
                self.outcomes[item.row.key] = Outcome(result="later_day", sentences=[])
            elif item.request and item.proof:
                self.outcomes[item.row.key] = self._take(referee, item, item.request, item.proof)
        unplaced = [key for key, each in self.outcomes.items() if each.result in ("no_seat", "later_day")]
        self.campaign.hand_ins.filter(waiting=True).exclude(key__in=unplaced).update(waiting=False)
        referee = log.referee_at(self.campaign)
        referee.run_due()  # First, so that a sitting that has ended since stops the clock as of then.
        referee.by_system(EndRecovery())
        log.append(self.campaign, referee)

    def _with_the_clock_of(self, stamp: Stamp) -> Referee:
        """What time made due before a bell, such as a courier, is done before it here too."""
        while True:
            referee = log.referee_at(self.campaign, stamp.at)
            step = step_towards(referee.state, stamp.hour, stamp.next_bell_at, stamp.paused_with, stamp.at)
            referee.now = step[0] if step else stamp.at
            if not step or step[1].rings:
                referee.run_due()
            if step and not referee.written:
                referee.by_system(step[1])
            if not referee.written:
                return referee
            log.append(self.campaign, referee)

    def _take(self, referee: Referee, item: Item, request: ActionRequest, proof: Proof) -> Outcome:
        if (seat := self.campaign.seats.filter(name=item.row.seat).first()) is None:
            return Outcome(result="no_seat", sentences=[])
        seat.token_digest, item.row.recovered_at = self.umpire.token_digest, self.campaign.seq + 1
        item.row.save(update_fields=["recovered_at"])
        receipt = log.take(self.campaign, referee, seat, request, partial(self._read, seat, request, proof))
        if receipt.code:
            sentences = [fault.message for fault in receipt.faults]
            if receipt.code == "already_entered":
                sentences.append("Its phone will ask that, and it counts only if it is not.")
            return Outcome(result="refused", sentences=sentences)
        same = mark(receipt.sentences) == proof.sentences
        return Outcome(result="same" if same else "different", sentences=receipt.sentences)

    def _read(self, seat: Seat, request: ActionRequest, proof: Proof) -> Submission:
        campaign, first = self.campaign, proof.before
        if proof.hour is not None or first.hour < campaign.hour:
            request = placing.in_hour(campaign, request, first.hour if proof.hour is None else proof.hour)
        if (kind := codec_for(campaign.ruleset).actions.get(request.type)) and kind.of_campaign:
            data = json.loads(SYSTEM_ACTION.sub(partial(self._renamed, first), json.dumps(request.data)))
            data.pop("preview", None)  # A ruling's, which is of entries as they were first numbered.
            request = request.model_copy(update={"data": data})
        try:
            tap = read_submission(campaign.ruleset, request)
        except Malformed as error:  # A later release is recovering it.
            raise as_refusal(error) from None
        doubles.require_not_entered_since(campaign, seat, tap, first.at)
        return replace(tap, rolled_before=proof.faces)

    def _renamed(self, asked_at: Stamp, name: re.Match[str]) -> str:
        """The system's actions are named by their entries, which have moved as a neighbour's have."""
        campaign, tag, seq = self.campaign, name[1], int(name[2])
        if tag not in codec_for(campaign.ruleset).actions or seq <= campaign.restored_seq:
            return name[0]
        moved = [
            (item.stamp.seq + 1, item.row.recovered_at or 0)
            for item in lost.items(campaign, recovered_at__isnull=False)
            if item.stamp.restored_at == asked_at.restored_at
        ]
        # On either side of it, a lost clock may have come back in more entries or in fewer.
        at = bisect(moved, seq, key=itemgetter(0))
        names = [f"{tag}-{seq + now - was}{name[3]}" for was, now in moved[max(0, at - 1) : at + 1]]
        return next((each for each in names if entries.of_action(campaign, each)), names[0])
