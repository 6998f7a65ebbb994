"""A small game of three sides, whose secrets are for any set of sides and seats."""

from dataclasses import dataclass, field
from itertools import combinations
from sys import modules

from rules import days
from rules.bots import choices
from rules.refusals import Pieces, Refused, look_up
from rules.ruleset import Action, Event, Game, GameView, Rule, Ruleset, Scenario, Settings
from rules.seats import Role, Seat, head_table, only, together
from rules.values import Count, Hour, Id

ENVOYS = {"lancers": "crown", "guards": "crown", "pikes": "league", "raiders": "clans"}
SEATS = {name: Seat(name=name, role=Role.COMMANDER, side=side) for name, side in ENVOYS.items()}
READERS = {side: only(side) for side in ENVOYS.values()} | {name: seat.alone for name, seat in SEATS.items()}


@dataclass(kw_only=True, slots=True)
class State(Game):
    day: int = 1
    pledges: list[tuple[str, int]] = field(default_factory=list)  # Each with its audience.
    tallies: Pieces[int] = field(default_factory=lambda: Pieces(dict.fromkeys(ENVOYS, 0)))


class View(GameView):
    day: int
    pledges: list[int]
    tallies: dict[str, int]


def view(state, seat):
    return View(
        day=state.day,
        pledges=[coins for to, coins in state.pledges if seat.sees(to)],
        tallies={name: coins for name, coins in state.tallies.items() if seat.sees(READERS[name])},
    )


class Pledged(Event[State]):
    tag = "pledged"
    rules = ("EN-1",)
    to: str
    coins: int

    def evolve(self, state):
        state.pledges.append((self.to, self.coins))

    def audience(self):
        return self.to

    def subjects(self):
        return ("pledges",)

    def describe(self, state):
        return f"A pledge of {self.coins} coins is made."


class Tallied(Event[State]):
    tag = "tallied"
    rules = ("EN-2",)
    envoy: str
    coins: int

    def evolve(self, state):
        state.tallies[self.envoy] = self.coins

    def audience(self):
        return READERS[self.envoy]

    def subjects(self):
        return (f"tallies.{self.envoy}",)

    def describe(self, state):
        return f"You know of {self.coins} coins."


class Pledge(Action[State]):
    """Pledge coins, in the hearing of some sides and envoys."""

    tag = "pledge"
    roles = (Role.COMMANDER,)
    to: tuple[Id, ...]
    coins: Count

    def decide(self, state, seat, dice):
        if self.coins > 99:
            raise Refused("too_many", "EN-1", "Nobody has that many.")
        hearers = (look_up("seat", name, READERS) for name in self.to)
        yield Pledged(to=together(seat.alone, *hearers), coins=self.coins)

    @classmethod
    def candidates(cls, state, seat):
        sets = (*combinations(READERS, 1), ("crown", "league"), ("pikes", "raiders", "crown"))
        return (cls(to=to, coins=coins) for to in sets for coins in (1, 2))


class Tally(Action[State]):
    tag = "tally"
    system = True
    hour: Hour

    def decide(self, state, seat, dice):
        for name, envoy in SEATS.items():
            yield Tallied(envoy=name, coins=sum(coins for to, coins in state.pledges if envoy.sees(to)))


def play(hall, random):
    hall.act("umpire", "start_clock", {})
    for name in ENVOYS:
        hall.act(name, "pledge", random.choice(choices(hall, name, "pledge")))
    hall.act("umpire", "ring_bell", {"hour": 1})
    hall.act("umpire", "end_campaign", {})


RULESET = Ruleset(
    name="envoys",
    title="Envoys",
    rules=[Rule(id=f"EN-{number}", text="As the code says.", source="Our tests") for number in (1, 2)],
    topics=(modules[__name__], days),
    scenario_type=Scenario,
    state_type=State,
    view_type=View,
    sample=Scenario(),
    initial=lambda scenario: State(settings=Settings()),
    seats=lambda state: (*head_table(dict.fromkeys(ENVOYS.values())), *SEATS.values()),
    view=view,
    check=lambda state: (),
    ticks=lambda hour: [Tally(hour=hour)],
    bots=play,
    strict_evolve=True,
    seats_keep_secrets=True,
)
