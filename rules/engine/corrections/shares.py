"""Splits a planned correction into `history_corrected` events, whose number depends on no secret.

There are too many possible audiences to give each one. So each side has a share, and what changes for a set
of them is copied into the share of each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pydantic_core import to_jsonable_python

from rules.dice import rerolled, stem_of
from rules.differences import Difference, differences
from rules.engine.campaign import CORRECTED
from rules.engine.corrections.history import Change, History, Version
from rules.engine.corrections.orders import Orders
from rules.engine.corrections.plan import Plan
from rules.engine.corrections.replacements import HistoryCorrected, Replacement, SecretResealed
from rules.engine.log.codec import parts_of
from rules.engine.log.records import Record
from rules.seats import EVERYONE, SYSTEM, UMPIRES, Audience, Role, Seat, common_to, members, only


def differences_for(plan: Plan, eyes: Seat) -> list[Difference]:
    if plan.obstacles.unreadable or not plan.changes:
        return []
    view = plan.history.log.ruleset.view
    before, after = (
        view(each.game, eyes).model_dump(mode="json") for each in (plan.history.present, plan.corrected)
    )
    return list(differences(before, after))


def instructions_for(plan: Plan, eyes: Seat, found: list[Difference]) -> list[str]:
    """A roll or a result can matter on the table without changing any value, so changed ones come first."""
    were = [old.data for change in plan.changes for old in change.played.now.events if old.dice]
    outcomes = [
        f"Now: {event.text}"
        for change in plan.changes
        for event in change.new.events
        if (event.dice or event.data.played_out)
        and eyes.sees(event.audience)
        and event.data not in ([old.data for old in change.played.now.events] or were)
    ]
    values = map(plan.history.log.ruleset.instruct, found)
    return list(dict.fromkeys(filter(None, (*outcomes, *values))))


def resealed(plan: Plan, after: int) -> list[SecretResealed]:
    """For each new event that has a seal, which is told where. `after` entries come first."""
    made: list[SecretResealed] = []
    latest = {seal for seal, seq in plan.corrected.seals.items() if not seq}  # Nothing later has that name.
    for change in plan.changes:
        for index, event in enumerate(change.new.events):
            if event.seal and not event.sealed_at and not change.played.own_entry(index, event):
                event.sealed_at = plan.history.present.seq + after + len(made) + 1
                if event.seal in latest:
                    plan.corrected.seals[event.seal] = event.sealed_at
                made.append(
                    SecretResealed(to=Audience(event.audience), sealed=to_jsonable_python(parts_of(event)))
                )
    return made


def every_reader(history: History) -> list[Audience]:
    """Each side, each seat if the ruleset has secrets for single seats, and the umpires."""
    seats = [seat for seat in history.present.seats.values() if not seat.neutral_umpire]
    alone = [seat.alone for seat in seats] if history.log.ruleset.seats_keep_secrets else []
    return [*map(only, sorted(history.present.sides)), *alone, UMPIRES]


def shares(plan: Plan, readers: Iterable[Audience], after: int) -> list[HistoryCorrected]:
    """A public one if it is needed, then one for each reader, even if empty. `after` entries come first."""
    everybody = [EVERYONE, *readers]
    parts = _dealt(plan.changes, everybody)
    made: list[HistoryCorrected] = []
    for to in everybody:
        own = parts.pop(to, [])
        told = {line for share in made if common_to(share.to, to) == to for line in share.instructions}
        instructions = tuple(line for line in _instructions_to(plan, to) if line not in told)
        if own or instructions or to != EVERYONE:
            made.append(
                HistoryCorrected(
                    to=to,
                    effective_at=0,
                    replacements=tuple(_replacement(*part, to) for part in own),
                    free_labels=tuple(label for part in own for label in _free_labels(plan.orders, *part)),
                    instructions=instructions,
                    about=tuple(dict.fromkeys(subject for part in own for subject in _subjects(*part))),
                )
            )
    last = plan.history.present.seq + after + len(made)
    plan.history.moment.workings[CORRECTED] = plan.corrected
    return [share.model_copy(update={"effective_at": last}) for share in made]


def _dealt(changes: list[Change], readers: list[Audience]) -> dict[Audience, list[tuple[Change, Audience]]]:
    """Each audience's part of each change, by the readers that get it."""
    dealt = defaultdict(list)
    for change in changes:
        events = (*change.played.now.events, *change.new.events)
        for audience in dict.fromkeys(Audience(event.audience) for event in events):
            among = (
                [audience] if audience in readers else [one for one in members(audience) if one in readers]
            )
            for reader in (among or [UMPIRES]) if _differs(change, audience) else ():
                dealt[reader].append((change, audience))
    return dealt


def _instructions_to(plan: Plan, audience: Audience) -> list[str]:
    """Those that each of its members would be given."""
    seats = plan.history.present.seats.values()
    eyes = {only(side): _onlooker(side) for side in plan.history.present.sides}
    eyes |= {seat.alone: seat for seat in seats} | {EVERYONE: _onlooker(None), UMPIRES: SYSTEM}
    among = [audience] if audience in eyes else members(audience)
    readers = (eyes.get(one, eyes[EVERYONE]) for one in among)
    first, *others = (instructions_for(plan, each, differences_for(plan, each)) for each in readers)
    return [line for line in first if all(line in lines for lines in others)]


def _onlooker(side: str | None) -> Seat:
    return Seat(name="", role=Role.SPECTATOR, side=side)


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


def _replacement(change: Change, audience: Audience, reader: Audience) -> Replacement:
    played, new = change.played, change.new
    return Replacement(
        action=played.id,
        audience=None if audience == reader else audience,
        place=played.place,
        how=new.how or "restored",
        basis=new.basis,
        flag=new.flag,
        events={
            index: None if played.own_entry(index, event) else to_jsonable_python(parts_of(event))
            for index, event in _part(new, audience).items()
        },
    )


def _free_labels(orders: Orders, change: Change, audience: Audience) -> Iterator[str]:
    """Those of a voided action, and of any roll that a corrected one no longer calls for."""
    in_use = {stem_of(label) for event in change.new.events for label in event.labels}
    for event in _part(change.played.now, audience).values():
        freed = (label for label in event.labels if stem_of(label) not in in_use)
        yield from map(rerolled, freed) if change.played.id in orders.reroll else freed


def _subjects(change: Change, audience: Audience) -> Iterator[str]:
    old, new = (_part(version, audience).values() for version in (change.played.now, change.new))
    for events, others in ((old, new), (new, old)):
        for event in events:
            if all(event.data != other.data for other in others):
                yield from event.subjects
