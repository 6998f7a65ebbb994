"""Splits a reworked history into one `history_corrected` event for each audience."""

from collections.abc import Iterator

from pydantic_core import to_jsonable_python

from rules.dice import rerolled, stem_of
from rules.differences import Difference, differences
from rules.engine.corrections.history import Version
from rules.engine.corrections.replacements import HistoryCorrected, Replacement, SecretResealed
from rules.engine.corrections.rework import Change, Rework
from rules.engine.log.codec import parts_of
from rules.engine.log.records import Record
from rules.seats import EVERYONE, SYSTEM, UMPIRES, Audience, Role, Seat, only


def differences_for(rework: Rework, eyes: Seat) -> list[Difference]:
    if rework.unreadable or not rework.changes:
        return []
    view = rework.log.ruleset.view
    before, after = (
        view(each.game, eyes).model_dump(mode="json") for each in (rework.moment.campaign, rework.state)
    )
    return list(differences(before, after))


def instructions_for(rework: Rework, eyes: Seat) -> list[str]:
    """A roll can matter on the table without changing any value, so those that changed come first."""
    were = [old.data for change in rework.changes for old in change.played.now.events if old.dice]
    rolls = [
        f"Now: {event.text}"
        for change in rework.changes
        for event in change.new.events
        if event.dice
        and eyes.sees(event.audience)
        and event.data not in ([old.data for old in change.played.now.events] or were)
    ]
    values = map(rework.log.ruleset.instruct, differences_for(rework, eyes))
    return list(dict.fromkeys(filter(None, (*rolls, *values))))


def resealed(rework: Rework, after: int) -> list[SecretResealed]:
    """For each new event that has a seal, which is told where. `after` entries come first."""
    made: list[SecretResealed] = []
    for change in rework.changes:
        for index, event in enumerate(change.new.events):
            if event.seal and not event.sealed_at and not change.played.own_entry(index, event):
                event.sealed_at = rework.moment.campaign.seq + after + len(made) + 1
                made.append(
                    SecretResealed(to=Audience(event.audience), sealed=to_jsonable_python(parts_of(event)))
                )
    return made


def shares(rework: Rework, after: int, *, padded: bool) -> list[HistoryCorrected]:
    """`after` entries come first. Padding gives each secret audience one, so their number tells nothing."""
    sides = sorted({seat.side for seat in rework.moment.campaign.seats.values() if seat.side})
    onlookers = {
        only(side) if side else EVERYONE: Seat(name="", role=Role.SPECTATOR, side=side)
        for side in (None, *sides)
    }
    told: set[str] = set()
    made: list[HistoryCorrected] = []
    for audience, eyes in (*onlookers.items(), (UMPIRES, SYSTEM)):
        changed = [change for change in rework.changes if _differs(change, audience)]
        news = [line for line in instructions_for(rework, eyes) if line not in told]
        told.update(news if audience == EVERYONE else ())
        if audience == UMPIRES:  # They read every other share as well.
            news = [line for line in news if not any(line in share.instructions for share in made)]
        if changed or news or (padded and audience != EVERYONE):
            made.append(
                HistoryCorrected(
                    to=audience,
                    effective_at=0,
                    replacements=tuple(_replacement(change, audience) for change in changed),
                    free_labels=tuple(_free_labels(rework, changed, audience)),
                    instructions=tuple(news),
                    about=tuple(dict.fromkeys(s for change in changed for s in _subjects(change, audience))),
                )
            )
    last = rework.moment.campaign.seq + after + len(made)
    return [share.model_copy(update={"effective_at": last}) for share in made]


def _part(version: Version, audience: Audience) -> dict[int, Record]:
    return {index: event for index, event in enumerate(version.events) if event.audience == audience}


def _differs(change: Change, audience: Audience) -> bool:
    old, new = change.played.now, change.new
    if _part(old, audience) != _part(new, audience):
        return True
    return (
        bool(new.events)
        and new.events[0].audience == audience
        and (old.flag, old.basis) != (new.flag, new.basis)
    )


def _replacement(change: Change, audience: Audience) -> Replacement:
    played, new = change.played, change.new
    return Replacement(
        action=played.id,
        place=played.place,
        how=new.how or "restored",
        basis=new.basis,
        flag=new.flag,
        events={
            index: None if played.own_entry(index, event) else to_jsonable_python(parts_of(event))
            for index, event in _part(new, audience).items()
        },
    )


def _free_labels(rework: Rework, changed: list[Change], audience: Audience) -> Iterator[str]:
    """Those of a voided action, and of any roll that a corrected one no longer calls for."""
    for change in changed:
        in_use = {stem_of(label) for event in change.new.events for label in event.labels}
        for event in _part(change.played.now, audience).values():
            freed = (label for label in event.labels if stem_of(label) not in in_use)
            yield from map(rerolled, freed) if change.played.id in rework.orders.reroll else freed


def _subjects(change: Change, audience: Audience) -> Iterator[str]:
    old, new = (_part(version, audience).values() for version in (change.played.now, change.new))
    for events, others in ((old, new), (new, old)):
        for event in events:
            if all(event.data != other.data for other in others):
                yield from event.subjects
