"""The errata register (NW-24). A dispute or a ruling can cite any entry."""

import re
import tomllib
from importlib.resources import files
from typing import Annotated

from pydantic import Field, StringConstraints

from rules.next_war.state import State
from rules.prose import listed
from rules.ruleset import Question, Rule
from rules.seats import Seat
from rules.values import LINE_PATTERN, Frozen

_TERM = re.compile(r"\d+\.\d+|\w+(?:-\d+)?")


class Erratum(Frozen):
    id: str = Field(description="What a dispute or a ruling cites.")
    cases: tuple[str, ...]
    text: str
    rule: str | None = Field(None, description="The rule that enforces it. Otherwise players apply it.")

    def matches(self, term: str) -> bool:
        """A number finds its case and those under it, and a word or hex any that begins with it."""
        known = _TERM.findall(f"{self.id} {self.rule or ''} {' '.join(self.cases)} {self.text}".casefold())
        if term.isdigit():
            return any(case.partition(".")[0] == term for case in self.cases) or any(
                re.fullmatch(rf"[a-z]+{term}", each) for each in known
            )
        return term in known if "-" in term else any(each.startswith(term) for each in known)

    def as_rule(self, source: str) -> Rule:
        return Rule(id=self.id, text=f"{listed(self.cases)}: {self.text}", source=source)


REGISTER = tuple(
    Erratum(id=key, **entry)
    for key, entry in tomllib.loads(files(__package__).joinpath("errata.toml").read_text("utf-8")).items()
)


class Errata(Frozen):
    entries: list[Erratum]


class FindErrata(Question[State]):
    """Search the errata register."""

    tag = "errata"
    search: Annotated[str, StringConstraints(max_length=100, pattern=LINE_PATTERN)] = Field(
        "", description="Case numbers, hexes or words. An entry must have them all."
    )

    def answer(self, state: State, seat: Seat) -> Errata:
        terms = _TERM.findall(self.search.casefold())
        return Errata(entries=[entry for entry in REGISTER if all(map(entry.matches, terms))])
