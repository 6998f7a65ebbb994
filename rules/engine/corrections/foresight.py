"""What a correction must know of the history ahead of it. Few ever ask, so it is read only then."""

from dataclasses import dataclass, field

from rules.dice import stem_of
from rules.engine.corrections.history import Played, played_between
from rules.engine.corrections.scope import Scope
from rules.engine.log.codec import codec_for


@dataclass
class Foresight:
    scope: Scope
    _read_to: int = 0
    _stems: set[str] = field(default_factory=set)  # Of the labels that standing actions use.
    _requests: dict[str, Played] = field(default_factory=dict)  # The last system action that asked each.
    _denied: set[str] = field(default_factory=set)  # Whatever was asked about, and was not there.

    def has_label(self, stem: str) -> bool:
        self._read_on()
        return self._answer(stem, stem in self._stems)

    def has_request(self, request: str, first: Played | None) -> bool:
        """From that action on. None is the end."""
        self._read_on()
        last = self._requests.get(request)
        return self._answer(request, bool(first and last and last.place.key >= first.place.key))

    def holds_in(self, scope: Scope) -> bool:
        """Whether its answers are still true, now that the log has grown."""
        self.scope = scope
        return not (self._denied and self._denied & self._read_on())

    def request_of(self, played: Played) -> str:
        """What a system action asked, in a form that is the same for every version of it."""
        asked = played.head.input
        return repr(asked and codec_for(self.scope.history.log.ruleset).read_input(asked))

    def _answer(self, question: str, found: bool) -> bool:
        if not found:
            self._denied.add(question)
        return found

    def _read_on(self) -> set[str]:
        """Returns what is new."""
        history, first = self.scope.history, max(self.scope.first, self._read_to + 1)
        stems, requests, self._read_to = set[str](), {}, history.present.seq
        for played in filter(self.scope.stands, played_between(history.log, first, self._read_to)):
            stems.update(stem_of(label) for event in played.now.events for label in event.labels)
            if played.head.seat is None:
                requests[self.request_of(played)] = played
        self._stems |= stems
        self._requests |= requests
        return stems.union(requests)
