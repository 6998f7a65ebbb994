"""Trying an organiser's campaign in memory: by hand, or by bots many times over."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, JsonValue

from rules.engine.desk.founding import read_scenario
from rules.prose import counted
from rules.refusals import look_up
from rules.ruleset import Builder, Ruleset
from rules.testing.game import Game, Hall
from rules.testing.random_play import attempt
from rules.values import Id, Json, Strict, Tag

USUAL_BELLS, MOST_BELLS, MOST_MISHAPS = 12, 100, 10
SIMPLY = (
    "Bots play simply: they march and press buttons at random, and any side is as likely to win a battle as "
    "another. This finds rules that are broken or never used. It does not show that the game is fair."
)


class Move(Strict):
    seat: Id
    type: Tag
    data: dict[str, JsonValue]


class Span(NamedTuple):
    least: float
    most: float
    total: float
    numbers: Annotated[int, Field(ge=1)]

    @property
    def mean(self) -> float:
        return self.total / self.numbers

    def joined(self, other: "Span") -> "Span":
        least, most = min(self.least, other.least), max(self.most, other.most)
        return Span(least, most, self.total + other.total, self.numbers + other.numbers)


class Tally(BaseModel):
    """What some games by bots have come to."""

    runs: int = 0
    wins: Counter[str] = Counter()  # By the side's name.
    draws: int = 0
    ahead: Counter[str] = Counter()  # On points alone, in a game that had no winner when it was stopped.
    lengths: list[int] = []  # In bells, of the games that the rules decided.
    spans: dict[str, dict[int, Span]] = {}  # Of each number, after each bell.
    idle: dict[str, str] = {}  # The texts of the rules that never fired, by ID.
    mishaps: list[str] = []

    @property
    def outcomes(self) -> list[tuple[str, int]]:
        led = ((f"No winner yet, with {side} ahead on points", times) for side, times in self.ahead.items())
        level = self.runs - len(self.lengths) - self.ahead.total()
        others = [("A draw or a shared win", self.draws), *led, ("No winner yet, and level on points", level)]
        return [
            *((f"{side} wins", n) for side, n in self.wins.items()),
            *(each for each in others if each[1]),
        ]

    @property
    def length(self) -> str:
        if not self.lengths:
            return "No game was decided by the rules before it was stopped."
        least, most, mean = min(self.lengths), max(self.lengths), sum(self.lengths) / len(self.lengths)
        took = (
            counted(most, "bell") if least == most else f"{least} to {most} bells, and {mean:.1f} on average"
        )
        return f"The games that were decided took {took}."


def game_of(ruleset: Ruleset[Any], scenario: Json, dice_seed: str) -> Game:
    """With nothing of the ruleset's sample."""
    return Game(ruleset, dice_seed, **read_scenario(ruleset.scenario_type, scenario).model_dump(mode="json"))


def by_hand(game: Game, moves: Sequence[Move]) -> list[Exception | None]:
    """Each move's refusal, if it has one, as it may since the rules have changed."""
    return [attempt(_make, game, move) for move in moves]


def by_bots(
    ruleset: Ruleset[Any], builder: Builder, scenario: Json, tally: Tally, bells: int, seed: int
) -> None:
    """Adds one more game to the tally."""
    game, bell = game_of(ruleset, scenario, f"rehearsal {seed}"), 0
    for bell, numbers in enumerate(builder.bots(Hall(game), Random(seed), bells), 1):
        for title, each in ((title, each) for title, each in numbers.items() if each):
            span, spans = Span(min(each), max(each), sum(each), len(each)), tally.spans.setdefault(title, {})
            spans[bell] = span.joined(spans[bell]) if bell in spans else span
    events, state = game.events(), game.state()
    fired = {rule for event in events for rule in event.rules}
    idle = tally.idle if tally.runs else {rule.id: rule.text for rule in builder.rules(game.campaign.game)}
    tally.idle = {key: text for key, text in idle.items() if key not in fired}
    mishaps = (line for event in events for line in builder.mishaps(event.data))
    tally.mishaps = [*dict.fromkeys((*tally.mishaps, *mishaps))][:MOST_MISHAPS]
    _count(tally, state["desk"]["results"], state["side_names"], bell)


def _make(game: Game, move: Move) -> None:
    look_up("seat", move.seat, game.campaign.seats)
    game.act(move.seat, move.type, move.data)


def _count(tally: Tally, results: Json, names: Json, bells: int) -> None:
    tally.runs += 1
    tally.wins.update({name: int(side == results["winner"]) for side, name in names.items()})
    if results["reason"]:
        tally.lengths.append(bells)
        tally.draws += not results["winner"]
    else:
        (leader, most), (_, second) = Counter[str](results["points"]).most_common(2)
        tally.ahead.update([names[leader]] * (most > second))
