"""The disputes and rulings that a seat may see, and the preview of a ruling."""

from datetime import datetime
from typing import Literal

from django.db.models import Q
from django.utils import timezone
from pydantic import Field, JsonValue

from campaigns import entries
from campaigns.models import Seat
from campaigns.states import StoredLog, state_at
from rules.engine.campaign import Moment
from rules.engine.corrections.disputes import DisputeRaised, DisputeSettled, DisputeWithdrawn
from rules.engine.corrections.overturning import overturned
from rules.engine.corrections.preview import Preview
from rules.engine.corrections.rulings import IssueRuling, RulingIssued
from rules.engine.desk.house_rules import house_rules as rules_of_the_house
from rules.engine.log.codec import codec_for
from rules.engine.log.records import ShownEvent
from rules.engine.play.decisions import require_play_goes_on
from rules.engine.play.views import eyes_of
from rules.engine.proof.fairness import Fairness, fairness_of
from rules.ruleset import Rule
from rules.sheets import slug
from rules.values import Frozen

Status = Literal["open", "withdrawn", "settled"]


class Dispute(Frozen):
    id: str = Field(description="That of the action that raised it.")
    seq: int
    seat: str
    recorded_at: datetime
    action: str = Field(description="Empty if it is about something on the table.")
    challenged: str
    appeal: bool
    complaint: str
    rule: str | None
    table: str | None
    status: Status
    ruling: str | None = Field(description="The one that settled it.")


class Ruling(Frozen):
    id: str
    seq: int
    seat: str
    recorded_at: datetime
    hour: int
    reason: str
    summary: str
    rules: tuple[str, ...]
    orders: dict[str, JsonValue]
    dispute: Dispute | None
    overturned_by: str | None


def disputes(seat: Seat) -> list[Dispute]:
    """Oldest first, which makes the open ones a queue."""
    closed = {event.data.dispute: event for event in _visible(seat, DisputeWithdrawn.tag, DisputeSettled.tag)}
    found = []
    for event in _visible(seat, DisputeRaised.tag):
        end = closed.get(event.action)
        ruling = end.action if end and end.type == DisputeSettled.tag else None
        status: Status = "settled" if ruling else "withdrawn" if end else "open"
        place = {
            "id": event.action,
            "seq": event.seq,
            "seat": event.data.by,
            "recorded_at": event.recorded_at,
        }
        found.append(Dispute(**place, **dict(event.data), status=status, ruling=ruling))
    return found


def rulings(seat: Seat, rule: str | None = None, words: str = "") -> list[Ruling]:
    """Newest first. Each word must be in the reason, the dispute or a house rule that is cited."""
    events, raised = _visible(seat, RulingIssued.tag), {each.id: each for each in disputes(seat)}
    undone, found = overturned(events), []
    own = {each.id: each.text for each in house_rules(seat)} if words else {}
    for event in reversed(events):
        data, dispute = event.data, raised.get(event.data.dispute)
        said = (dispute.complaint, dispute.challenged) if dispute else ()
        cited = (own.get(each, "") for each in event.rules)
        if rule in (None, *event.rules) and _has(words, data.reason, *event.rules, *said, *cited):
            found.append(
                Ruling(
                    id=event.action,
                    seq=event.seq,
                    seat=data.by,
                    recorded_at=event.recorded_at,
                    hour=event.hour,
                    reason=data.reason,
                    summary=data.summary,
                    rules=event.rules,
                    orders=event.input.data if event.input else {},
                    dispute=dispute,
                    overturned_by=undone.get(event.action),
                )
            )
    return found


def house_rules(seat: Seat, rule: str | None = None, words: str = "") -> list[Rule]:
    every = rules_of_the_house(state_at(seat.campaign, seat.campaign.seq))
    return [each for each in every if rule in (None, each.id) and _has(words, each.id, each.text)]


def preview(umpire: Seat, ruling: IssueRuling) -> Preview:
    """Takes no lock and writes no history, so play goes on meanwhile."""
    campaign = umpire.campaign
    state = state_at(campaign, campaign.seq)
    require_play_goes_on(state, ruling)
    moment = Moment(state, timezone.now(), bytes.fromhex(campaign.dice_seed), StoredLog(campaign), "preview")
    return ruling.previewed(moment, umpire.at_table)


def fairness(seat: Seat) -> Fairness:
    campaign = seat.campaign
    eyes, read = eyes_of(seat.at_table, campaign.ended), codec_for(campaign.ruleset).read_event
    likely = Q(body__contains='"faces":') | Q(type__in=(RulingIssued.tag, DisputeSettled.tag))
    events = (read(entry) for entry in entries.where(campaign, 0, likely) if eyes.sees(entry.audience))
    return fairness_of(events, state_at(campaign, campaign.seq))


def _visible(seat: Seat, *types: str) -> list[ShownEvent]:
    campaign = seat.campaign
    eyes, read = eyes_of(seat.at_table, campaign.ended), codec_for(campaign.ruleset).read_event
    found = sorted(entry for tag in types for entry in entries.of_type(campaign, tag))
    return [read(entry) for entry in found if eyes.sees(entry.audience)]


def _has(words: str, *texts: str) -> bool:
    """Whatever their case and accents."""
    text = slug(" ".join(texts))
    return all(slug(word) in text for word in words.split())
