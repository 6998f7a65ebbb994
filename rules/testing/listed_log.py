"""A log in a list."""

import json
from collections.abc import Sequence
from typing import Any

from rules.engine.campaign import CampaignState
from rules.engine.corrections.replacements import HistoryCorrected, overlay_of
from rules.engine.log.chain import Entry
from rules.engine.log.codec import codec_for
from rules.engine.log.replay import replay
from rules.ruleset import Ruleset


class ListedLog:
    def __init__(self, ruleset: Ruleset[Any], entries: list[Entry]) -> None:
        self.ruleset, self._entries = ruleset, entries
        self._kept: dict[int, CampaignState[Any]] = {}
        self._kept_under: list[Entry] = []

    def between(self, first: int, last: int) -> Sequence[Entry]:
        return self._entries[first - 1 : last]

    def of_action(self, action: str) -> list[Entry]:
        likely = self.containing(f'"action":"{action}"', 0)
        return [entry for entry in likely if json.loads(entry.body)["action"] == action]

    def of_type(self, tag: str, after: int = 0) -> list[Entry]:
        start = f'{{"type":"{tag}"'
        return [entry for entry in self._entries[after:] if entry.body.startswith(start)]

    def containing(self, text: str, after: int) -> list[Entry]:
        return [entry for entry in self._entries[after:] if text in entry.body]

    def last_action_of(self, seat: str) -> str | None:
        bodies = (json.loads(e.body) for e in reversed(self._entries) if f'"seat":"{seat}"' in e.body)
        return next((body["action"] for body in bodies if body.get("seat") == seat), None)

    def state_at(self, seq: int) -> CampaignState[Any]:
        corrections, copy = self.of_type(HistoryCorrected.tag), codec_for(self.ruleset).copy
        if corrections != self._kept_under:
            self._kept, self._kept_under = {}, corrections
        if seq not in self._kept:
            start = max((known for known in self._kept if known < seq), default=0)
            state, overlay = copy(self._kept[start]) if start else None, overlay_of(self.ruleset, corrections)
            self._kept[seq] = replay(self.ruleset, self._entries[start:seq], state, overlay)
        return copy(self._kept[seq])
