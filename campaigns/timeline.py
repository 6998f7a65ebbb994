"""The event list of a seat: paged, filtered, and as known then or as corrected."""

from collections.abc import Collection, Iterator
from typing import Annotated

from django.db.models import Q
from pydantic import Field, StringConstraints
from pydantic_core import to_json

from campaigns import entries
from campaigns.corrections import Corrections
from campaigns.models import Seat
from rules.engine.campaign import CampaignEvent
from rules.engine.corrections.replacements import HistoryCorrected, Overlay, Patch
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.records import FaceDown, Shown, ShownEvent, is_about
from rules.engine.play.views import eyes_of, view_entry
from rules.seats import EVERYONE, only
from rules.values import LINE_PATTERN, ActionId, Frozen, Id, RuleId, Tag


class EventPage(Frozen):
    events: list[Shown]
    next: int | None = Field(description="The `after` of the next page, or null if this is the last.")


class Filter(Frozen):
    """Face-down entries match no filter."""

    hour: Annotated[int, Field(ge=0, le=2**31)] | None = None
    seat: Id | None = Field(None, description="Who sent the action, or for whom.")
    type: Tag | None = None
    subject: Annotated[str, StringConstraints(max_length=200, pattern=LINE_PATTERN)] | None = Field(
        None, description="Such as `battlegroups.brigade-nord`, or only `brigade-nord`."
    )
    mentions: Annotated[str, StringConstraints(max_length=200, pattern=LINE_PATTERN)] | None = Field(
        None, description="Text that its sentence has, exactly so, such as a name."
    )
    rule: RuleId | None = None
    action: ActionId | None = None

    def traces(self) -> list[str]:
        """Text that the body of any match has, so that the database can leave out most others."""
        words = (self.seat, self.type, self.subject, self.mentions, self.rule, self.action)
        hour = [] if self.hour is None else [f'"hour":{self.hour},']
        return hour + [to_json(word).decode()[1:-1] for word in words if word]

    def matches(self, event: ShownEvent) -> bool:
        subject = self.subject
        return (
            self.hour in (None, event.hour)
            and self.seat in (None, event.seat, event.on_behalf_of)
            and self.type in (None, event.type)
            and (self.mentions or "") in event.text
            and self.rule in (None, *event.rules)
            and self.action in (None, event.action)
            and (
                not subject
                or is_about(event, subject)
                or any(s.endswith(f".{subject}") for s in event.subjects)
            )
        )


class Timeline:
    def __init__(
        self, seat: Seat, last: int | None = None, *, corrected: bool = False, only: Filter | None = None
    ) -> None:
        self._campaign = campaign = seat.campaign
        self._eyes, self._last = eyes_of(seat.at_table, campaign.ended), last or campaign.seq
        self._corrected, self._filter = corrected, only if only and only.traces() else None

    @property
    def _carries(self) -> bool:
        """Whether it shows the events that corrections carry, where they stand."""
        return self._corrected

    def page(self, after: int, limit: int) -> EventPage:
        """A page never ends among the events that stand at one entry, so it may run a little over."""
        last = self._last if self._filter else min(self._last, after + limit)
        events: list[ShownEvent | FaceDown] = []
        for seq, here in self._by_entry(after, last):
            if self._filter and here and len(events) >= limit:
                return EventPage(events=events, next=seq - 1)
            events += here
        return EventPage(events=events, next=last if last < self._last else None)

    def latest(
        self, most: int, before: int | None = None, *, newsworthy: bool = False
    ) -> list[ShownEvent | FaceDown]:
        """Newest first. News leaves out what is face down, voided or routine."""
        found: list[ShownEvent | FaceDown] = []
        last, span = min(self._last, before - 1) if before else self._last, 2 * most
        while last > 0 and len(found) < most:
            for _, here in reversed(list(self._by_entry(max(0, last - span), last))):
                if len(found) < most:
                    found += (each for each in reversed(here) if not newsworthy or _is_news(each))
            last, span = last - span, 4 * span
        return found

    def events(self, after: int = 0) -> Iterator[ShownEvent | FaceDown]:
        return (event for _, here in self._by_entry(after, self._last) for event in here)

    def _by_entry(self, after: int, last: int) -> Iterator[tuple[int, list[ShownEvent | FaceDown]]]:
        campaign, wanted = self._campaign, self._filter
        known_at = campaign.seq if self._corrected else self._last
        overlay = Corrections(campaign, last, known_at).overlay(after, self._eyes)
        for entry in self._candidates(after, last, overlay):
            here = list(self._shown(entry, overlay))
            yield (
                entry.seq,
                [e for e in here if not wanted or (isinstance(e, ShownEvent) and wanted.matches(e))],
            )

    def _candidates(self, after: int, last: int, overlay: Overlay) -> Iterator[Entry]:
        if not self._filter:
            return entries.between(self._campaign, after + 1, last)
        likely = Q(*(Q(body__contains=trace) for trace in self._filter.traces()))
        hosts = [seq for seq, patch in overlay.items() if self._carries and (patch.before or patch.after)]
        return entries.where(self._campaign, after, (likely | Q(seq__in=hosts)) & Q(seq__lte=last))

    def _shown(self, entry: Entry, overlay: Overlay) -> Iterator[ShownEvent | FaceDown]:
        event, patch = view_entry(self._campaign.ruleset, entry, self._eyes), overlay.get(entry.seq)
        if patch and isinstance(event, ShownEvent):
            patch.mark(event)
        if not (patch and self._carries):
            yield event
            return
        yield from (each for each in patch.before if self._eyes.sees(each.audience))
        if isinstance(event, FaceDown) or not (event.voided and self._corrected):
            yield event
        yield from (each for each in patch.after if self._eyes.sees(each.audience))


class AuditTrail(Timeline):
    """For a person: what corrections put in stands by what they struck out, and opened secrets face up."""

    @property
    def _carries(self) -> bool:
        return True

    def _by_entry(self, after: int, last: int) -> Iterator[tuple[int, list[ShownEvent | FaceDown]]]:
        campaign = self._campaign
        overlay = Corrections(campaign, campaign.seq, campaign.seq).overlay(after)
        self._opened = {
            opened.seq
            for entry in entries.where(campaign, after, audience=EVERYONE, body__contains='"opened":[{')
            if entry.seq not in overlay or EVERYONE not in overlay[entry.seq].dropped
            for opened in codec_for(campaign.ruleset).read_event(entry).opened
        }
        return super()._by_entry(after, last)

    def _shown(self, entry: Entry, overlay: Overlay) -> Iterator[ShownEvent | FaceDown]:
        for event in super()._shown(entry, overlay):
            if isinstance(event, FaceDown) and entry.seq in self._opened:
                yield (
                    codec_for(self._campaign.ruleset)
                    .read_event(entry)
                    .model_copy(update={"audience": EVERYONE})
                )
            elif not _is_padding(event):
                yield event


def standing(seat: Seat, kinds: Collection[type[CampaignEvent]]) -> Iterator[ShownEvent]:
    """The events of these kinds that the seat can read, as rulings have left them. Newest first."""
    campaign, eyes = seat.campaign, eyes_of(seat.at_table, seat.campaign.ended)
    overlay, untouched = Corrections(campaign, campaign.seq, campaign.seq).overlay(0, eyes), Patch()
    likely = Q(type__in=[kind.tag for kind in kinds])
    if not eyes.neutral_umpire:
        among = [eyes.alone, *([only(eyes.side)] if eyes.side else [])]
        likely &= Q(Q(audience=EVERYONE), *(Q(audience__contains=each) for each in among), _connector=Q.OR)
    hosts = [seq for seq, patch in overlay.items() if any(type(each.data) in kinds for each in patch.after)]
    for entry in entries.newest_first(campaign, likely | Q(seq__in=hosts)):
        logged = codec_for(campaign.ruleset).read_event(entry)
        here = [
            event for event, _ in overlay.get(entry.seq, untouched).around(entry.seq, entry.audience, logged)
        ]
        yield from (each for each in reversed(here) if type(each.data) in kinds and eyes.sees(each.audience))


def _is_padding(event: ShownEvent | FaceDown) -> bool:
    share = None if isinstance(event, FaceDown) else event.data
    return isinstance(share, HistoryCorrected) and not (share.replacements or share.instructions)


def _is_news(event: ShownEvent | FaceDown) -> bool:
    return isinstance(event, ShownEvent) and not (event.voided or event.data.routine or _is_padding(event))
