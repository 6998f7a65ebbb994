"""Two games that differ only in what was done face down look the same to everybody else."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from random import Random
from typing import Any

from rules.engine.log.codec import codec_for
from rules.prose import listed
from rules.ruleset import Ruleset
from rules.seats import EVERYONE
from rules.testing.faults import Fault, decider, place_of, require_same
from rules.testing.game import Game
from rules.testing.random_play import (
    Move,
    attempt,
    busy_seats,
    nudged,
    play_on,
    playing_umpires,
    random_ruling,
    ways,
)
from rules.values import Json

TELLING = ("seq", "text", "input", "subjects")  # The parts of an event, besides its outcome.
MOST_MOVES_APART = 20
ENOUGH = 20  # Partings by one action.
LONGEST_LOG = 90  # Rulings on longer ones are only slower.


class Twins:
    """Both get each move, but now and then the second gets another secret choice or other secret dice."""

    def __init__(self, ruleset: Ruleset[Any], random: Random, **scenario: Any) -> None:
        self.ruleset, self.random, self.secret_actions = ruleset, random, set[str]()
        self.umpires, self._view_place = playing_umpires(ruleset), place_of(ruleset.view)
        self._opening = Game(ruleset, seats=self.umpires, **scenario)
        self.rulings_compared, self.partings = 0, Counter[str]()  # By action.
        self._begin()

    def _begin(self) -> None:
        self.first = self._opening.fork()
        self.first.seed = self.random.randbytes(32)
        self._rejoin()

    def _rejoin(self) -> None:
        self.second, self._moves_apart = self.first.fork(), 0
        self.parted_by = ""  # The latest action that was not the same in both.
        # The seats that have been told the same in both.
        self.outsiders = [name for name, seat in self.first.campaign.seats.items() if not seat.neutral_umpire]

    def play(self) -> None:
        """One move. They become one again after a while, or once every seat could tell them apart."""
        first, random, since = self.first, self.random, len(self.first.log)
        seats = list(first.campaign.seats) if self.ruleset.seats_keep_secrets else busy_seats(first)
        players = [seat for seat in seats if seat not in self.umpires]
        move = play_on(first, random, players, self.secret_actions if random.random() < 0.3 else ())
        if not move or len(first.log) > len(self._opening.log) + LONGEST_LOG:
            return self._begin()
        both = self._played_otherwise(move, since) or self._played_alike(move)
        self.outsiders = self._told_alike(self.second, since) if both else []
        self._moves_apart += bool(self.parted_by)
        if not self.outsiders or self._moves_apart > random.randint(1, MOST_MOVES_APART):
            return self._rejoin()
        return self._require_same_entries(since)

    def require_same_views(self) -> None:
        for seat in self.outsiders:
            by = f"{self._told(seat)}, by {self._view_place}"
            require_same(self.first.view(seat), self.second.view(seat), by)

    def require_offered_alike(self, seat: str) -> None:
        """In its allowed actions, and the questions that need no data."""
        told = self._told(seat)
        require_same(
            _offers(self.first.state(seat)), _offers(self.second.state(seat)), f"{told}, by its offers"
        )
        for tag, question in self.ruleset.questions.items():
            one, other = (repr(attempt(twin.ask, seat, tag)) for twin in (self.first, self.second))
            require_same(one, other, f"{told}, by {place_of(question.answer)}")

    def require_ruled_alike(self, umpire: str) -> None:
        """In the preview of a random ruling and, sometimes, in the ruling itself."""
        seen, since, pair = self.first.seen_by(umpire), len(self.first.log), (self.first, self.second)
        if not any(event["input"] for event in seen):
            return
        orders = random_ruling(self.random, seen)
        told = self._told(umpire)
        previews = [attempt(twin.preview, umpire, orders) for twin in pair]
        one, other = (repr(each) if isinstance(each, Exception) else each.model_dump() for each in previews)
        require_same(one, other, f"{told}, by the preview of {orders}")
        self.rulings_compared += 1
        if self.random.random() < 0.3:
            results = [attempt(twin.act, umpire, "issue_ruling", orders) for twin in pair]
            refusals = [str(each) for each in results if isinstance(each, Exception)]
            # That a secret is in the way is all that the umpire learns, and the preview warned of it.
            warned = all("other side's secrets" in str(each) for each in (*refusals, one))
            if len(set(refusals)) > 1 or (len(refusals) == 1 and not warned):
                raise Fault(f"{told}, by the refusal of {orders}: {refusals[0]}")
            self.outsiders = (
                self._told_alike(self.second, since) if len(self.first.log) == len(self.second.log) else []
            )
            if not self.outsiders:
                self._rejoin()

    def _told(self, seat: str) -> str:
        return f"{seat} can tell two games apart that differ only in a secret {self.parted_by}"

    def _played_alike(self, move: Move) -> bool:
        """A seat that knows the secret may be refused in one of them."""
        answer = attempt(self.second.act, move.seat, move.action, move.data)
        if isinstance(answer, Exception) and move.seat in self.outsiders:
            kind = codec_for(self.ruleset).actions[move.action]
            raise Fault(
                f"{self._told(move.seat)}, since {place_of(decider(kind))} accepts "
                f"{move.data} in one game and not in the other: {answer}"
            )
        return isinstance(answer, list)

    def _played_otherwise(self, move: Move, since: int) -> bool:
        if all(event.audience == EVERYONE for event in move.events):
            return False
        self.secret_actions.add(move.action)
        if self.random.random() < 0.7 * (self.partings[move.action] >= ENOUGH):  # To give the others a turn.
            return False
        kind = codec_for(self.ruleset).actions[move.action]
        own = move.events[0].audience != EVERYONE and not kind.of_campaign
        by_player = not self.first.campaign.seats[move.seat].neutral_umpire  # Who acted may well be shown.
        others = chain(ways(self.second, self.random, move.seat, kind), nudged(kind.editable, move.data))
        for data in [*(others if own else ()), move.data]:
            other = self.second.fork()
            if any(event.labels for event in move.events if event.audience != EVERYONE):
                other.seed = self.random.randbytes(32)
            events = attempt(other.act, move.seat, move.action, data)
            if (
                isinstance(events, list)
                and (by_player or events[0].audience == move.events[0].audience)
                and [each.data for each in events] != [each.data for each in move.events]
                and (alike := self._told_alike(other, since))
                and (alike == self.outsiders or not self.parted_by)  # A wider secret would mask the first.
            ):
                other.seed, self.second, self.parted_by = self.first.seed, other, move.action
                self.partings[move.action] += 1
                return True
        return False

    def _told_alike(self, other: Game, since: int) -> list[str]:
        def outcomes(twin: Game, seat: str) -> list[Any]:
            return [(each["type"], each["data"], each["dice"]) for each in twin.seen_by(seat, since)]

        here = (
            seat
            for seat in self.outsiders
            if all(seat in twin.campaign.seats for twin in (self.first, other))
        )
        return [seat for seat in here if outcomes(self.first, seat) == outcomes(other, seat)]

    def _require_same_entries(self, since: int) -> None:
        if len(self.first.log) != len(self.second.log):
            here, there = (
                listed(e.type for e in twin.events()[since:]) for twin in (self.first, self.second)
            )
            told = f"The number of face-down entries tells a secret {self.parted_by}"
            raise Fault(f"{told}: one game logs {here}, and the other {there}.")
        for seat in self.outsiders:
            for one, other in zip(
                self.first.seen_by(seat, since), self.second.seen_by(seat, since), strict=True
            ):
                first, second = ({key: each[key] for key in TELLING} for each in (one, other))
                require_same(first, second, f"{seat} can tell a secret {self.parted_by} by its {one['type']}")


def _offers(state: Json) -> Json:
    return {allowed["type"]: allowed for allowed in state["allowed_actions"]}


def comparisons(twins: Twins, moves: int, ruling_chance: float = 1) -> Iterator[None]:
    """Plays on. Yields each time that the twins differ, and some outsiders were found unable to tell."""
    for _ in range(moves):
        twins.play()
        if twins.parted_by and twins.first.campaign.game != twins.second.campaign.game:
            twins.require_same_views()
            twins.require_offered_alike(twins.random.choice(twins.outsiders))
            umpires = [seat for seat in twins.outsiders if seat in twins.umpires]
            if umpires and twins.random.random() < ruling_chance:
                twins.require_ruled_alike(twins.random.choice(umpires))
            yield
