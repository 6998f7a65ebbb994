"""What a form needs to know about an action that has not been sent. Nothing here writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from campaigns.models import Seat
from campaigns.states import StoredLog, state_at
from rules.engine.campaign import CampaignState
from rules.engine.corrections.history import find, unknown
from rules.engine.log.codec import codec_for
from rules.engine.play.decisions import may_enter_dice
from rules.engine.play.offers import offers, trial_moment
from rules.engine.play.trials import Trial, try_out
from rules.engine.play.views import view_state
from rules.malformed import Malformed
from rules.refusals import Refused
from rules.ruleset import Action
from rules.values import Json


@dataclass
class Drafting:
    seat: Seat
    before: str | None = None  # For a ruling: the action just before which it would stand.

    @cached_property
    def view(self) -> Json:
        campaign = self.seat.campaign
        seen = view_state(campaign.ruleset, self._state, self.seat.at_table, ended=campaign.ended)
        return seen.model_dump(mode="json")

    def choices(self, kind: type[Action[Any]]) -> list[Json]:
        moment = trial_moment(StoredLog(self.seat.campaign), self._state)
        return [offer.data for offer in offers(moment, self.seat.at_table, kind)]

    def trial(self, tag: str, data: Json, dice: Sequence[int] = ()) -> Trial | None:
        """None if it would be refused. Only sending it tells why, and that is on the record."""
        campaign = self.seat.campaign
        try:
            action = codec_for(campaign.ruleset).read_request(tag, data, "data")
            return try_out(StoredLog(campaign), self._state, self.seat.at_table, action, dice)
        except (Malformed, Refused):
            return None

    def takes_dice_from(self, sender: Seat) -> bool:
        return may_enter_dice(self._state, sender.at_table)

    @cached_property
    def _state(self) -> CampaignState[Any]:
        campaign = self.seat.campaign
        if not self.before:
            return state_at(campaign, campaign.seq)
        played = find(StoredLog(campaign), self.before)
        if not self.seat.at_table.sees(played.head.audience):
            raise unknown(self.before)
        return state_at(campaign, max(1, played.place.first - 1), campaign.seq)
