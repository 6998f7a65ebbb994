"""Reads and writes one ruleset's bodies and snapshots."""

import operator
from collections.abc import Callable, Iterable
from functools import cache, cached_property, reduce
from importlib import import_module
from itertools import groupby
from types import ModuleType
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import Field, TypeAdapter, create_model
from pydantic_core import to_json

from rules.engine.campaign import CampaignState
from rules.engine.desk import setting_changes
from rules.engine.log.chain import Entry, digest_of
from rules.engine.log.lenient import reader_of
from rules.engine.log.records import Fact, Input, Record, ShownEvent
from rules.malformed import Malformed, parse
from rules.ruleset import Action, Event, Ruleset, defined_in
from rules.values import Json

F = TypeVar("F", bound=Fact)
V = TypeVar("V", Event[Any], Action[Any])

# By name, because some of them read the log through this module.
ENGINE_TOPICS = (
    "rules.engine.desk.clock",
    "rules.engine.desk.founding",
    "rules.lifecycle",
    "rules.engine.desk.ending",
    "rules.engine.desk.seat_changes",
    "rules.engine.desk.setting_changes",
    "rules.engine.corrections.disputes",
    "rules.engine.corrections.rulings",
    "rules.engine.corrections.take_back",
    "rules.engine.corrections.replacements",
)
# Released plug-ins may use these tags themselves. Such a ruleset keeps its own, and goes without that topic.
DESK_TOPICS = (
    "rules.engine.desk.messages",
    "rules.engine.desk.briefings",
    "rules.engine.desk.sealed_orders",
    "rules.engine.desk.free_rolls",
    "rules.engine.desk.house_rules",
    "rules.engine.desk.table_umpires",
    "rules.engine.desk.score",
    "rules.engine.desk.departures",
    "rules.engine.desk.schedule",
    "rules.engine.desk.recovery",
    "rules.engine.desk.provenance",
)


class Codec:
    def __init__(self, ruleset: Ruleset[Any]) -> None:
        self._ruleset = ruleset
        taken = {topic: _tags_taken(import_module(topic), ruleset) for topic in DESK_TOPICS}
        self.displaced = {topic.rpartition(".")[2]: tags for topic, tags in taken.items() if tags}
        desk = [*map(import_module, (*ENGINE_TOPICS, *(topic for topic in DESK_TOPICS if not taken[topic])))]
        change_settings = setting_changes.action_for(ruleset.settings_type, ruleset.package)
        self.all_actions = [*defined_in(desk, Action), *ruleset.actions, change_settings]
        self.action_versions: dict[str, dict[int, type[Action[Any]]]] = {}
        for each in self.all_actions:
            self.action_versions.setdefault(each.tag, {})[each.version] = each
        self.actions = {tag: versions[max(versions)] for tag, versions in self.action_versions.items()}
        self.events: list[type[Event[Any]]] = [*defined_in(desk, Event), *ruleset.events]

    @cached_property
    def read_fact(self) -> Callable[[str], Fact]:
        read = _reader(Fact, self.events)

        def read_head(body: str) -> Fact:
            """A fact's fields are written first, and the rest would take as long again to parse."""
            try:
                return read(body[: body.index(',"audience":')] + "}")
            except ValueError:  # The cut was inside the event's own data.
                return read(body)

        return read_head

    @cached_property
    def _read_shown(self) -> Callable[[str], ShownEvent]:
        return _reader(ShownEvent, self.events)

    def read_event(self, entry: Entry, carried: Json | None = None) -> ShownEvent:
        """The entry's own event, or one that it carries."""
        place = f'{{"seq":{entry.seq},"digest":"{digest_of(entry.body)}","hash":"{entry.hash}",'
        return self._read_shown(place + (entry.body if carried is None else to_json(carried).decode())[1:])

    def read_input(self, asked: Input) -> Action[Any]:
        """A logged action, in today's version of it."""
        action: Action[Any] = reader_of(self.action_versions[asked.type][asked.version])(to_json(asked.data))
        return _newest(action)

    def read_request(self, tag: str, data: Json, within: str) -> Action[Any]:
        """A client's action, which may have been written for an earlier release."""
        faults = []
        for _, kind in sorted(self.action_versions[tag].items(), reverse=True):
            try:
                return _newest(parse(kind, to_json(data), within))
            except Malformed as malformed:
                faults.append(malformed)
        raise faults[0]

    def copy(self, state: CampaignState[Any]) -> CampaignState[Any]:
        return self.read_state(self.snapshots.dump_json(state))

    @cached_property
    def read_state(self) -> Callable[[str | bytes], CampaignState[Any]]:
        return reader_of(CampaignState[self._ruleset.state_type])  # type: ignore[name-defined]

    @cached_property
    def snapshots(self) -> TypeAdapter[CampaignState[Any]]:
        return TypeAdapter(CampaignState[self._ruleset.state_type])  # type: ignore[name-defined]


@cache
def codec_for(ruleset: Ruleset[Any]) -> Codec:
    return Codec(ruleset)


def is_at_desk(kind: type[Action[Any]]) -> bool:
    return kind.__module__ in DESK_TOPICS


def _tags_taken(topic: ModuleType, ruleset: Ruleset[Any]) -> list[str]:
    actions = {each.tag for each in defined_in([topic], Action)} & {each.tag for each in ruleset.actions}
    events = {each.tag for each in defined_in([topic], Event)} & {each.tag for each in ruleset.events}
    return sorted(actions | events)


def parts_of(record: Record) -> dict[str, Any]:
    """Empty parts of the envelope are left out. The event's own data is always written in full."""
    parts = ((name, getattr(record, name)) for name in Record.model_fields)
    return {name: value for name, value in parts if value is not None and value != ()}


def write_body(record: Record, salt: str) -> str:
    return to_json({**parts_of(record), "salt": salt}).decode()


@cache
def _envelope(base: type[F], event: type[Event[Any]]) -> type[F]:
    """`base`, narrowed to one version of one event."""
    fields: dict[str, Any] = {"type": Literal[event.tag], "version": Literal[event.version], "data": event}
    return create_model(f"{event.__name__}{base.__name__}", __base__=base, **fields)


def _reader(base: type[F], events: Iterable[type[Event[Any]]]) -> Callable[[str], F]:
    """One tagged union, so that a body goes from text to a typed event in a single native call."""
    kinds: list[Any] = []
    newest: dict[str, type[F]] = {}
    for tag, group in groupby(sorted(events, key=lambda e: (e.tag, e.version)), key=lambda e: e.tag):
        versions = [_envelope(base, event) for event in group]
        if len(versions) == 1:
            kinds += versions
        else:
            kinds.append(Annotated[reduce(operator.or_, versions), Field(discriminator="version")])
            newest[tag] = versions[-1]
    read: Callable[[str], F] = reader_of(Annotated[reduce(operator.or_, kinds), Field(discriminator="type")])

    def read_and_upcast(body: str) -> F:
        fact = read(body)
        if fact.type not in newest:
            return fact
        event = _newest(fact.data)
        parts = {**vars(fact), "version": event.version, "data": event}
        return cast(F, newest[fact.type].model_construct(**parts))

    return read_and_upcast if newest else read


def _newest(versioned: V) -> V:
    while (newer := versioned.upcast()) is not versioned:
        versioned = newer
    return versioned
