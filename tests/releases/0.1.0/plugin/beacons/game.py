from dataclasses import dataclass, field
from fractions import Fraction

from pydantic import model_validator

from rules.bots import choices
from rules.malformed import Inconsistent
from rules.prose import counted, listed
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, GameView, Question, Scenario, Settings
from rules.seats import Role, only, staff_of
from rules.tables import Odds, Reading, Slot, TableGame, TableInForce, stand_in
from rules.values import Count, Hour, Id, Name, Strict

FORAGING = stand_in(
    "Foraging",
    dice="2d6",
    axis="ratio",
    columns=["1:2", "1:1", "2:1"],
    results=["0", "1", "2"],
    needs={"1:2": (8, 12), "2:1": (3, 6)},
    modifiers="plus_helps",
)


class Clan(Strict):
    name: Name
    wood: Count


class Coast(Scenario):
    clans: dict[Id, Clan]
    settings: Settings = Settings()

    @model_validator(mode="after")
    def _has_rivals(self):
        if len(self.clans) < 2:
            raise Inconsistent([("clans", "there should be two or more")])
        return self


@dataclass(kw_only=True, slots=True)
class State(TableGame):
    slots = {"foraging": Slot(FORAGING, rule="BE-2")}

    clans: dict[str, str]
    wood: dict[str, int]
    stakes: dict[str, int] = field(default_factory=dict)
    foraged: dict[str, int] = field(default_factory=dict)


class CoastView(GameView):
    wood: dict[str, int]
    stakes: dict[str, int | None]
    tables: dict[str, TableInForce]


def initial(scenario):
    return State(
        settings=scenario.settings,
        clans={key: clan.name for key, clan in scenario.clans.items()},
        wood={key: clan.wood for key, clan in scenario.clans.items()},
    )


def view(state, seat):
    stakes = {key: state.stakes.get(key) if seat.sees(only(key)) else None for key in state.clans}
    return CoastView(wood=state.wood, stakes=stakes, tables=state.tables_in_force())


def check(state):
    for key, wood in state.wood.items():
        if wood < state.stakes.get(key, 0):
            yield f"{state.clans[key]} would have {wood} wood, with a stake of {state.stakes.get(key, 0)}."


class Staked(Event[State]):
    tag = "staked"
    rules = ("BE-1",)
    clan: str
    wood: int

    def evolve(self, state):
        state.stakes[self.clan] = self.wood

    def audience(self):
        return only(self.clan)

    def seal(self):
        return f"stake/{self.clan}"

    def describe(self, state):
        return f"{state.clans[self.clan]} stakes {counted(self.wood, 'log')}."


class StakesBurnt(Event[State]):
    tag = "stakes_burnt"
    rules = ("BE-1",)
    stakes: dict[str, int]

    def evolve(self, state):
        for clan, wood in self.stakes.items():
            state.wood[clan] -= wood
        state.stakes = {}

    def opens(self):
        return tuple(f"stake/{clan}" for clan in self.stakes)

    def agrees_with(self, sealed):
        return self.stakes[sealed.clan] == sealed.wood

    def describe(self, state):
        return f"The stakes burn: {listed(map(str, self.stakes.values()))}."


class WoodGained(Event[State]):
    tag = "wood_gained"
    clan: str
    wood: int
    rule: str

    def evolve(self, state):
        state.wood[self.clan] += self.wood
        if self.rule == "BE-2":
            state.foraged[self.clan] = state.hour

    def cites(self):
        return (self.rule,)

    def subjects(self):
        return (f"wood.{self.clan}",)

    def describe(self, state):
        return f"{state.clans[self.clan]} gains {counted(self.wood, 'log')}."


class Stake(Action[State]):
    """Stake wood, face down."""

    tag = "stake"
    roles = (Role.STAFF,)
    clan: Id
    wood: Count

    def decide(self, state, seat, dice):
        seat.require_side(self.clan, look_up("clan", self.clan, state.clans))
        if self.wood > state.wood[self.clan]:
            raise Refused("too_many", "BE-1", "The clan has less wood than that.")
        yield Staked(clan=self.clan, wood=self.wood)

    @classmethod
    def candidates(cls, state, seat):
        return (cls(clan=clan, wood=wood) for clan in state.clans for wood in range(3))


class Forage(Action[State]):
    """Look for wood."""

    tag = "forage"
    roles = (Role.STAFF,)
    fact = True
    clan: Id

    def decide(self, state, seat, dice):
        seat.require_side(self.clan, look_up("clan", self.clan, state.clans))
        if state.foraged.get(self.clan) == state.hour:
            raise Refused("too_many", "BE-2", "The clan has foraged in this hour.")
        working = Reading(state.table("foraging"), Fraction(1)).roll(
            dice, "forage", self.clan, f"hour-{state.hour}"
        )
        yield WoodGained(clan=self.clan, wood=int(working.result), rule="BE-2")

    @classmethod
    def candidates(cls, state, seat):
        return (cls(clan=clan) for clan in state.clans)


class Burn(Action[State]):
    tag = "burn"
    system = True

    def decide(self, state, seat, dice):
        if len(state.stakes) < len(state.clans):
            raise Refused("not_due", "BE-1", "A stake is missing.")
        yield StakesBurnt(stakes=dict(state.stakes))


class Gather(Action[State]):
    tag = "gather"
    system = final = True
    hour: Hour

    def decide(self, state, seat, dice):
        return (WoodGained(clan=clan, wood=1, rule="BE-3") for clan in state.clans)


class GiveWood(Action[State]):
    """Give a clan wood."""

    tag = "give_wood"
    adjustment = True
    clan: Id
    wood: Count

    def decide(self, state, seat, dice):
        look_up("clan", self.clan, state.clans)
        yield WoodGained(clan=self.clan, wood=self.wood, rule="BE-3")


class ForagingOdds(Question[State]):
    """The chances of a forage."""

    tag = "foraging_odds"

    def answer(self, state, seat) -> Odds:
        return Reading(state.table("foraging"), Fraction(1)).odds()


def due(state):
    return [Burn()] if len(state.stakes) == len(state.clans) else []


def play(hall, random):
    hall.act("umpire", "start_clock", {})
    for hour in range(1, 9):
        for clan in hall.state("hall")["game"]["wood"]:
            hall.ask(staff_of(clan), "foraging_odds", {})
            hall.act(staff_of(clan), "forage", {"clan": clan})
            hall.act(staff_of(clan), "stake", random.choice(choices(hall, staff_of(clan), "stake")))
        hall.act("umpire", "ring_bell", {"hour": hour})
    hall.act("umpire", "end_campaign", {})
