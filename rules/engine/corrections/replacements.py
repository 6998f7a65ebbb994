"""What a correction logs, and how replay lays it over the entries. docs/log-format.md specifies it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pydantic import Field, JsonValue

from rules.dice import stem_of
from rules.engine.campaign import CampaignEvent, CampaignState
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Correction, Fact, Flag, How, ShownEvent
from rules.ruleset import Ruleset
from rules.seats import SYSTEM, Audience, Seat
from rules.values import Frozen

F = TypeVar("F", bound=Fact)


class Place(Frozen):
    """Where an action stands: at its own entries or, if a ruling inserted it, just before `first`."""

    first: int
    last: int
    order: tuple[int, ...] = Field((), description="Sorts those inserted before one entry. Else empty.")

    @property
    def key(self) -> tuple[int, bool, tuple[int, ...]]:
        return self.first, not self.order, self.order


class Replacement(Frozen):
    """All the events that one action has, from now on, for one audience."""

    action: str
    audience: Audience | None = Field(
        None, exclude_if=lambda value: value is None, description="Left out if it is that of its entry."
    )
    place: Place
    how: How
    basis: str | None = Field(description="The ruling, if any, that last said what the action itself is.")
    flag: Flag | None
    events: dict[int, dict[str, JsonValue] | None] = Field(
        description="Bodies by their position in the action. Null where the logged event still stands."
    )


class HistoryCorrected(CampaignEvent):
    """One audience's share of a correction. It is one entry however much it holds, even nothing."""

    tag = "history_corrected"
    to: Audience
    effective_at: int = Field(description="The correction's last entry: all shares take effect together.")
    replacements: tuple[Replacement, ...]
    free_labels: tuple[str, ...] = Field(description="The labels that voided rolls get if asked for again.")
    instructions: tuple[str, ...] = Field(description="What to change on the table.")
    about: tuple[str, ...]

    def evolve(self, state: CampaignState[Any]) -> None:
        state.ledger.rerolls |= {stem_of(label): label for label in self.free_labels}
        state.corrections |= {part.audience or self.to: self.effective_at for part in self.replacements}

    def audience(self) -> Audience:
        return self.to

    def subjects(self) -> tuple[str, ...]:
        return self.about

    def describe(self, state: CampaignState[Any]) -> str:
        if self.instructions:
            return " ".join(self.instructions)
        if self.replacements:
            return "The record is corrected."
        return "The correction changes none of these secrets."


class SecretResealed(CampaignEvent):
    """A share holds other secrets too, so one that a reveal may open is also logged by itself."""

    tag = "secret_resealed"
    to: Audience
    sealed: dict[str, JsonValue]

    def audience(self) -> Audience:
        return self.to

    def describe(self, state: CampaignState[Any]) -> str:
        return f"By ruling: {self.sealed['text']}"


def is_correction(body: str) -> bool:
    return body.startswith(f'{{"type":"{HistoryCorrected.tag}"')


@dataclass(slots=True)
class Patch:
    """What becomes of one entry. Only one audience of `dropped` and `marks` is the entry's own."""

    before: list[ShownEvent] = field(default_factory=list)
    after: list[ShownEvent] = field(default_factory=list)
    dropped: set[str] = field(default_factory=set)
    marks: dict[str, Correction] = field(default_factory=dict)

    def around(self, seq: int, audience: str, fact: F) -> Iterator[tuple[F | ShownEvent, int | None]]:
        """The events that stand here, each with its entry if it has one of its own."""
        yield from ((event, None) for event in self.before)
        if audience not in self.dropped:
            yield fact, seq
        yield from ((event, None) for event in self.after)

    def all_marks(self) -> list[Correction]:
        return [
            *self.marks.values(),
            *filter(None, (each.correction for each in (*self.before, *self.after))),
        ]

    def mark(self, event: ShownEvent) -> ShownEvent:
        event.voided, event.correction = event.audience in self.dropped, self.marks.get(event.audience)
        return event


Overlay = dict[int, Patch]


def overlay_of(
    ruleset: Ruleset[Any], corrections: Iterable[Entry], eyes: Seat = SYSTEM, known_to: int = 0
) -> Overlay:
    """From `history_corrected` entries, in order. For each action and audience the latest counts.

    Each member of an audience has a copy of its replacement. Events are read from one that `eyes` can see.
    """
    read = codec_for(ruleset).read_event
    shares = [(entry, read(entry)) for entry in corrections]
    in_effect = (each for each in shares if each[1].data.effective_at <= max(known_to, shares[-1][0].seq))
    in_order = sorted(in_effect, key=lambda each: (each[1].data.effective_at, eyes.sees(each[0].audience)))
    latest = {
        (replacement.action, replacement.audience or entry.audience): (entry, share.action, replacement)
        for entry, share in in_order
        for replacement in share.data.replacements
    }
    overlay: Overlay = defaultdict(Patch)
    carried: list[tuple[Place, int, ShownEvent]] = []
    for (_, audience), (entry, ruling, part) in latest.items():
        place = part.place
        mark = Correction(ruling=ruling, seq=entry.seq, place=place.first, how=part.how, flag=part.flag)
        for index, body in part.events.items():
            if body is not None:
                carried.append((place, index, read(entry, body).model_copy(update={"correction": mark})))
        for index, seq in enumerate(() if place.order else range(place.first, place.last + 1)):
            if not (stands := index in part.events and part.events[index] is None):
                overlay[seq].dropped.add(audience)
            if part.flag or not stands:
                overlay[seq].marks[audience] = mark
    for place, index, event in sorted(carried, key=lambda each: (each[0].key, each[1])):
        patch = overlay[min(place.first + index, place.last)]
        (patch.before if place.order else patch.after).append(event)
    return dict(overlay)
