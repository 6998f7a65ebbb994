"""A log in a list, which may grow."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from operator import attrgetter
from typing import Any

from pydantic_core import from_json

from rules.engine.campaign import CampaignState
from rules.engine.corrections.replacements import HistoryCorrected, overlay_of
from rules.engine.desk.recovery import RecoveryBegan
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay
from rules.ruleset import Ruleset

KEPT_EVERY = 200  # Entries between the states that it keeps.


class ListedLog:
    def __init__(self, ruleset: Ruleset[Any], entries: list[Entry]) -> None:
        self.ruleset, self._entries, self._indexed = ruleset, entries, 0
        self._index: dict[tuple[str, str | None], list[Entry]] = defaultdict(list)
        self._kept: list[bytes] = []

    def between(self, first: int, last: int) -> Iterator[Entry]:
        return map(self._entries.__getitem__, range(first - 1, min(last, len(self._entries))))

    def of_action(self, action: str) -> list[Entry]:
        return self._with("action", action)[:]

    def of_type(self, tag: str, after: int = 0) -> list[Entry]:
        found = self._with("type", tag)
        return found[bisect_right(found, after, key=attrgetter("seq")) :]

    def places_of(self, tags: Collection[str], first: int, last: int) -> Iterator[int]:
        return (each.seq for tag in tags for each in self.of_type(tag, first - 1) if each.seq <= last)

    def containing(self, text: str, after: int) -> Iterator[Entry]:
        return (entry for entry in self.between(after + 1, len(self._entries)) if text in entry.body)

    def last_action_of(self, seat: str) -> str | None:
        bodies = (from_json(each.body) for each in reversed(self._with("seat", seat)))
        return next((each["action"] for each in bodies if each["type"] != RecoveryBegan.tag), None)

    def state_at(self, seq: int) -> CampaignState[Any]:
        self._catch_up()
        codec, known = codec_for(self.ruleset), min(len(self._kept), seq // KEPT_EVERY)
        state, start = codec.read_state(self._kept[known - 1]) if known else None, known * KEPT_EVERY
        overlay = overlay_of(self.ruleset, self.of_type(HistoryCorrected.tag, start))
        for stop in range(start + KEPT_EVERY, seq + 1, KEPT_EVERY):
            state, start = replay(self.ruleset, self.between(start + 1, stop), state, overlay), stop
            self._kept.append(codec.snapshots.dump_json(state))
        return replay(self.ruleset, self.between(start + 1, seq), state, overlay)

    def _with(self, field: str, value: str) -> list[Entry]:
        self._catch_up()
        return self._index.get((field, value), [])

    def _catch_up(self) -> None:
        for entry in self.between(self._indexed + 1, len(self._entries)):
            body = from_json(entry.body)
            for field in ("action", "type", "seat"):
                self._index[field, body.get(field)].append(entry)
            for part in body["data"]["replacements"] if body["type"] == HistoryCorrected.tag else ():
                del self._kept[max(0, part["place"]["first"] - 1) // KEPT_EVERY :]
        self._indexed = len(self._entries)
