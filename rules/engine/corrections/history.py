"""The log read as actions, each with every version that rulings have given it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import merge
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from rules.engine.campaign import CampaignState, Log, Moment
from rules.engine.corrections.replacements import HistoryCorrected, Place, Replacement, SecretResealed
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.records import Flag, How, Record
from rules.refusals import Refused
from rules.seats import EVERYONE, Seat


@dataclass(frozen=True, slots=True)
class History:
    """A campaign's past, in the hands of the seat that would correct it."""

    moment: Moment
    seat: Seat
    seed: bytes  # Rolls whatever was not rolled before.

    @property
    def log(self) -> Log:
        return self.moment.log

    @property
    def present(self) -> CampaignState[Any]:
        return self.moment.campaign


@dataclass(frozen=True, slots=True)
class Version:
    events: tuple[Record, ...] = ()  # None stand if it is voided. The first has the action's input.
    how: How | None = None
    ruling: str | None = None  # The correction that wrote this version.
    basis: str | None = None  # The one that last voided, amended, rerolled or inserted the action.
    flag: Flag | None = None


@dataclass(slots=True)
class Played:
    id: str
    place: Place
    versions: list[Version] = field(default_factory=lambda: [Version()])  # The first is as logged.

    @property
    def now(self) -> Version:
        return self.versions[-1]

    @property
    def head(self) -> Record:
        """The first event of the latest version that had any."""
        return next(version.events[0] for version in reversed(self.versions) if version.events)

    def own_entry(self, index: int, event: Record) -> int | None:
        """Where this event of one of its versions is logged, unless a correction carries it."""
        logged = self.versions[0].events
        return self.place.first + index if index < len(logged) and logged[index] is event else None


@dataclass(frozen=True, slots=True)
class Change:
    played: Played
    new: Version
    refusal: Refused | None = None  # Why it is flagged.
    passed_over: tuple[Record, ...] | None = None  # What recalculating would have given, where it is kept.


def unknown(action: str) -> Refused:
    """The same for an action that is hidden from the seat as for one that never was."""
    return Refused("unknown_action", None, f"There is no action '{action}' that this seat can see.")


def find(log: Log, action: str) -> Played:
    entries = log.of_action(action)
    after = entries[-1].seq if entries else 0
    shares = log.of_type(HistoryCorrected.tag, after) if after != 1 else ()  # Nothing corrects the set-up.
    parts = _parts(log, (share for share in shares if f'"{action}"' in share.body)).get(action, [])
    if not (entries or parts):
        raise unknown(action)
    return _with(log, next(_logged(log, entries), None) or Played(action, parts[0].replacement.place), parts)


def played_between(log: Log, first: int, last: int) -> Iterator[Played]:
    """In the order in which they stand, and read as they are wanted. `first` is where an action begins."""
    if first > last:
        return
    parts = _parts(log, log.of_type(HistoryCorrected.tag, first))
    places = ((action, each[0].replacement.place) for action, each in parts.items())
    inserted = [Played(action, place) for action, place in places if place.order and place.first >= first]
    key = attrgetter("place.key")
    for played in merge(_logged(log, log.between(first, last)), sorted(inserted, key=key), key=key):
        yield _with(log, played, parts[played.id]) if played.id in parts else played


def as_public(log: Log, played: Played) -> Record | None:
    """The action's first event as everyone knows it: because it is public, or a reveal has opened it."""
    if played.head.audience == EVERYONE:
        return played.head
    read = codec_for(log.ruleset).read_event
    for head in (version.events[0] for version in reversed(played.versions) if version.events):
        seq = head.sealed_at or played.place.first
        for entry in log.containing(f'{{"seq":{seq},"body":', seq) if head.seal else ():
            if entry.audience == EVERYONE and any(opened.seq == seq for opened in read(entry).opened):
                return head
    return None


def behind(log: Log, played: Played) -> list[Played]:
    """The actions whose secrets this one opened, such as the allocations of a reveal."""
    read, found = codec_for(log.ruleset).read_event, []
    for opened in (each for event in played.versions[0].events for each in event.opened):
        (entry,) = log.between(opened.seq, opened.seq)
        sealed = read(entry)
        action = sealed.data.sealed["action"] if isinstance(sealed.data, SecretResealed) else sealed.action
        if action != played.id:
            found.append(find(log, str(action)))
    return found


class _Part(NamedTuple):
    entry: Entry
    ruling: str
    replacement: Replacement


def _logged(log: Log, entries: Iterable[Entry]) -> Iterator[Played]:
    for action, group in groupby(map(codec_for(log.ruleset).read_event, entries), key=attrgetter("action")):
        events = tuple(group)
        yield Played(action, Place(first=events[0].seq, last=events[-1].seq), [Version(events)])


def _parts(log: Log, shares: Iterable[Entry]) -> dict[str, list[_Part]]:
    """By the action that they replace."""
    parts: dict[str, list[_Part]] = {}
    for entry in shares:
        share = codec_for(log.ruleset).read_fact(entry.body)
        for each in share.data.replacements:
            parts.setdefault(each.action, []).append(_Part(entry, share.action, each))
    return parts


def _with(log: Log, played: Played, parts: list[_Part]) -> Played:
    """One correction's shares each replace part of an action, and together make one version of it."""
    read = codec_for(log.ruleset).read_event
    for ruling, its_parts in groupby(parts, key=attrgetter("ruling")):
        standing: dict[int, Record] = dict(enumerate(played.now.events))
        for entry, _, part in its_parts:
            audience = part.audience or entry.audience
            standing = {index: event for index, event in standing.items() if event.audience != audience}
            for index, body in part.events.items():
                standing[index] = played.versions[0].events[index] if body is None else read(entry, body)
        in_order = tuple(standing[index] for index in sorted(standing))
        played.versions.append(Version(in_order, part.how, ruling, part.basis, part.flag))
    return played
