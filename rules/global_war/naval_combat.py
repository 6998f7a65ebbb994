"""Naval combat in its two segments, and transit attacks (GW-9 to GW-12)."""

from collections.abc import Iterator
from typing import ClassVar, Self

from pydantic import Field

from rules.dice import Dice
from rules.global_war.exchanges import NavalTurn, naval_turns, require_no_exchange
from rules.global_war.fleets import firepower, fleets_of, is_berth, require_seaworthy
from rules.global_war.forces import LONG_REACH, SHIPS, Force, SentPoints, part, strength, tidy, ways_to_lose
from rules.global_war.naval_events import (
    ClosingDecided,
    FleetAttacked,
    FleetFired,
    FleetRetreated,
    FleetStood,
    SearchMade,
    ShipsSunk,
    WatchersStoodDown,
)
from rules.global_war.orders import (
    TurnOrder,
    about,
    own_fleet,
    require_phase,
    require_present,
    require_side,
    require_war,
    require_water,
)
from rules.global_war.scenario import Side
from rules.global_war.spotting import search, show
from rules.global_war.state import SIDES, Engagement, NavalStep, State, enemy_of
from rules.global_war.tables import naval_result, transit_result
from rules.prose import counted, listed
from rules.refusals import Refused, look_up
from rules.ruleset import Events
from rules.seats import Seat
from rules.tables import Reading
from rules.turns import this_turn
from rules.values import Id

AFTER_FIRING: dict[str, NavalStep] = {
    "intercept": "intercept",
    "air_strike": "close_in",
    "closing_fire": "gunnery",
    "gunnery": "retreat",
    "parting_fire": "done",
}


def is_open_water(state: State, key: str, to: str) -> bool:
    side, here = state.side_of(key), state.fleets[key].hex
    enemy_there = any(enemy.hex == to for enemy in fleets_of(state, enemy_of(side)).values())
    return to != here and state.touching(here, to) and is_berth(state, to, side) and not enemy_there


def ways_out(state: State, key: str) -> list[str]:
    return [to for to in state.hex(state.fleets[key].hex).adjacent if is_open_water(state, key, to)]


def ships_owed(state: State, turn: NavalTurn) -> tuple[Force, int]:
    ships = state.fleets[turn.fleet].units
    return ships, min(state.engagements[turn.engagement].owed[turn.fleet], strength(ships))


def _fire(state: State, key: str, firer: str, dice: Dice) -> FleetFired:
    """The two segments are rolled on the naval table, and all other fire is a transit attack."""
    engagement, fleet = state.engagements[key], state.fleets[firer]
    step, target = engagement.step, engagement.target if firer == key else key
    same_hex = step == "gunnery" or fleet.hex in engagement.path
    working, losses, points = None, {}, firepower(fleet, same_hex=same_hex)
    if points and step in ("air_strike", "gunnery"):
        defence = strength(part(state.fleets[target].units, SHIPS if same_hex else LONG_REACH))
        working = Reading(state.table("naval"), points - defence).roll(dice, step, firer, this_turn(state))
        losses = dict(zip((firer, target), naval_result(working.result) or (), strict=True))
    elif points:
        working = Reading(state.table("transit"), points).roll(dice, "transit", firer, this_turn(state))
        losses = dict(zip((target,), transit_result(working.result) or (), strict=True))
    owed = {each: min(loss, strength(state.fleets[each].units)) for each, loss in losses.items() if loss}
    return FleetFired(
        engagement=key, at=step, then=AFTER_FIRING[step], fleet=firer, working=working, losses=owed
    )


class AttackFleet(TurnOrder):
    """Attack an enemy fleet in or next to your hex. With hidden fleets, this first rolls to spot it."""

    tag = "attack_fleet"
    fleet: Id
    target: Id
    enter_hex: bool = Field(False, description="After a miss: search again in the target's own hex.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        fleet = own_fleet(state, seat, self.fleet)
        require_phase(state, state.side_of(self.fleet), "naval")
        require_no_exchange(state)
        target = look_up("fleet", self.target, fleets_of(state, enemy_of(state.side)))
        ours, theirs = map(state.fleet_name, (self.fleet, self.target))
        require_seaworthy(state, self.fleet)
        require_war(state, fleet.nation, [target.nation])
        if not state.touching(fleet.hex, target.hex):
            raise Refused("not_adjacent", "GW-10", f"target: {theirs} is not next to {ours}.")
        if target.withdrawn:
            raise Refused("withdrawn", "GW-10", f"{theirs} retreated, and is safe for this phase.")
        if self.target in fleet.attacked:
            raise Refused("already_attacking", "GW-10", f"{ours} has attacked {theirs} in this phase.")
        again = self.target in fleet.searched_for
        if self.enter_hex and not (again and fleet.hex != target.hex):
            raise Refused(
                "out_of_turn", "GW-12", "enter_hex: a fleet closes only after a miss from the next hex."
            )
        if again and fleet.movement_spent >= state.settings.fleet_movement:
            raise Refused("no_movement", "GW-12", f"{ours} has no movement left to search again.")
        if state.settings.spotting:
            closes_to = target.hex if self.enter_hex else None
            yield SearchMade(fleet=self.fleet, target=self.target, movement=int(again), closes_to=closes_to)
            yield (rolled := search(state, self.fleet, self.target, dice))
            if not rolled.spotted:
                return
            yield from show(state, self.target, self.fleet)
        step: NavalStep = "second_choice" if self.enter_hex or fleet.hex == target.hex else "first_choice"
        yield FleetAttacked(fleet=self.fleet, target=self.target, step=step)

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for key, fleet in (
            fleets_of(state, side).items() if (state.side, state.phase) == (side, "naval") else ()
        ):
            for target, enemy in fleets_of(state, enemy_of(side)).items():
                if state.touching(fleet.hex, enemy.hex):
                    yield cls(turn=state.turn, fleet=key, target=target)
                    if target in fleet.searched_for:
                        yield cls(turn=state.turn, fleet=key, target=target, enter_hex=True)


class NavalOrder(TurnOrder):
    """The choice that an engagement awaits."""

    steps: ClassVar[tuple[str, ...]]
    engagement: Id = Field(description="The fleet that attacked, or that is passing.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        turns = {turn.engagement: turn for turn in naval_turns(state)}
        turn = look_up("engagement", self.engagement, turns, "GW-10")
        rule = "GW-11" if turn.step in ("close_in", "second_choice", "gunnery", "retreat") else "GW-10"
        if turn.step not in self.steps:
            raise Refused("out_of_turn", rule, f"The step is '{turn.step}', which is for {SIDES[turn.side]}.")
        require_side(seat, turn.side, rule)
        return self.fight(state, turn, state.engagements[self.engagement], dice)

    def fight(self, state: State, turn: NavalTurn, engagement: Engagement, dice: Dice) -> Events:
        raise NotImplementedError

    @classmethod
    def options(cls, state: State, side: Side) -> Iterator[Self]:
        for turn in naval_turns(state):
            if turn.side == side and turn.step in cls.steps:
                yield from cls.ways(state, turn)

    @classmethod
    def ways(cls, state: State, turn: NavalTurn) -> Iterator[Self]:
        yield cls(turn=state.turn, engagement=turn.engagement)


class Intercept(NavalOrder):
    """Make a transit attack on a passing fleet, or let it go. With hidden fleets, first roll to spot it."""

    tag = "intercept"
    steps = ("intercept",)
    fleet: Id | None = Field(None, description="Left out to let it pass.")

    def fight(self, state: State, turn: NavalTurn, engagement: Engagement, dice: Dice) -> Events:
        key, watchers = (
            self.engagement,
            {each: state.fleets[each] for each in engagement.watchers if each in state.fleets},
        )
        if self.fleet:
            watcher = look_up("fleet", self.fleet, watchers, "GW-9")
            if not firepower(watcher, same_hex=watcher.hex in engagement.path):
                raise Refused("out_of_range", "GW-9", "Only maintained carriers and ASW reach the next hex.")
        fleets = (self.fleet,) if self.fleet else tuple(watchers)
        yield WatchersStoodDown(
            engagement=key, at="intercept", then="intercept", fleets=fleets, attacking=bool(self.fleet)
        )
        if self.fleet and state.settings.spotting:
            yield (rolled := search(state, self.fleet, key, dice))
            if not rolled.spotted:
                return
            yield from show(state, key, self.fleet)
        if self.fleet:
            yield _fire(state, key, self.fleet, dice)

    @classmethod
    def ways(cls, state: State, turn: NavalTurn) -> Iterator[Self]:
        for fleet in (*state.engagements[turn.engagement].watchers, None):
            yield cls(turn=state.turn, engagement=turn.engagement, fleet=fleet)


class StandAndFight(NavalOrder):
    """Accept the coming segment."""

    tag = "stand_and_fight"
    steps = ("first_choice", "second_choice")

    def fight(self, state: State, turn: NavalTurn, engagement: Engagement, dice: Dice) -> Events:
        together = state.fleets[self.engagement].hex == state.fleets[turn.fleet].hex
        then: NavalStep = (
            "air_strike" if turn.step == "first_choice" else "gunnery" if together else "closing_fire"
        )
        yield FleetStood(engagement=self.engagement, at=engagement.step, then=then, fleet=turn.fleet)


class RetreatFleet(NavalOrder):
    """Fall back one hex: before a segment under a transit attack, or freely when beaten."""

    tag = "retreat_fleet"
    steps = ("first_choice", "second_choice", "retreat")
    to: Id | None = Field(None, description="Left out by a beaten fleet that has nowhere to go.")

    def fight(self, state: State, turn: NavalTurn, engagement: Engagement, dice: Dice) -> Events:
        beaten, open_hexes = turn.step == "retreat", ways_out(state, turn.fleet)
        if not beaten:
            require_seaworthy(state, turn.fleet)
        if self.to:
            with about("to"):
                require_water(state, self.to)
        if not (is_open_water(state, turn.fleet, self.to) if self.to else beaten and not open_hexes):
            hint = (
                listed((state.hex(at).name for at in open_hexes), "or")
                if open_hexes
                else "an adjacent sea hex or friendly port with no enemy"
            )
            raise Refused("no_refuge", "GW-11" if beaten else "GW-10", f"to: should be {hint}.")
        then: NavalStep = "done" if beaten else "parting_fire"
        yield FleetRetreated(
            engagement=self.engagement, at=engagement.step, then=then, fleet=turn.fleet, to=self.to
        )

    @classmethod
    def ways(cls, state: State, turn: NavalTurn) -> Iterator[Self]:
        hexes: list[str | None] = [*ways_out(state, turn.fleet)]
        return (cls(turn=state.turn, engagement=turn.engagement, to=to) for to in hexes or [None])


class CloseIn(NavalOrder):
    """After the first segment, close in for gunnery or break off."""

    tag = "close_in"
    steps = ("close_in",)
    close: bool

    def fight(self, state: State, turn: NavalTurn, engagement: Engagement, dice: Dice) -> Events:
        yield ClosingDecided(
            engagement=self.engagement, at="close_in", then="second_choice" if self.close else "done"
        )

    @classmethod
    def ways(cls, state: State, turn: NavalTurn) -> Iterator[Self]:
        return (cls(turn=state.turn, engagement=turn.engagement, close=close) for close in (True, False))


class Fire(NavalOrder):
    """Roll the segment or transit attack that is due."""

    tag = "fire"
    steps = ("air_strike", "closing_fire", "gunnery", "parting_fire")

    def fight(self, state: State, turn: NavalTurn, engagement: Engagement, dice: Dice) -> Events:
        yield _fire(state, self.engagement, turn.fleet, dice)


class LoseShips(NavalOrder):
    """Choose the ships that are sunk. Of a kind, unmaintained ones go first."""

    tag = "lose_ships"
    steps = ("losses",)
    ships: SentPoints

    def fight(self, state: State, turn: NavalTurn, engagement: Engagement, dice: Dice) -> Events:
        (afloat, owed), ships = ships_owed(state, turn), tidy({state.fleets[turn.fleet].nation: self.ships})
        require_present(state, ships, afloat, "GW-10")
        if strength(ships) != owed:
            raise Refused(
                "wrong_total", "GW-10", f"ships: the loss is {counted(owed, 'point')}, not {strength(ships)}."
            )
        yield ShipsSunk(engagement=self.engagement, fleet=turn.fleet, ships=ships)

    @classmethod
    def ways(cls, state: State, turn: NavalTurn) -> Iterator[Self]:
        for way in ways_to_lose(*ships_owed(state, turn)):
            yield cls(
                turn=state.turn,
                engagement=turn.engagement,
                ships=way.get(state.fleets[turn.fleet].nation, {}),
            )


def _only_way(state: State, turn: NavalTurn) -> NavalOrder | None:
    fleet, ways = state.fleets[turn.fleet], list[NavalOrder]()
    if turn.step == "losses":
        ways += LoseShips.ways(state, turn)
    elif turn.step == "retreat" and state.hex(fleet.hex).adjacent:
        ways += RetreatFleet.ways(state, turn)
    elif turn.step in Fire.steps and not firepower(fleet, same_hex=turn.step == "gunnery"):
        ways += Fire.ways(state, turn)
    return ways[0] if len(ways) == 1 else None


class ForceNavalStep(TurnOrder):
    """Nobody waits days for a choice with one option."""

    tag = "force_naval_step"
    system = True
    fleet: Id
    step: str

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        for turn in naval_turns(state):
            if (turn.fleet, turn.step) == (self.fleet, self.step) and (way := _only_way(state, turn)):
                return way.fight(state, turn, state.engagements[turn.engagement], dice)
        raise Refused(
            "out_of_turn", "GW-10", f"The fleet {state.fleet_name(self.fleet)} is not at that step."
        )


def due(state: State) -> Iterator[ForceNavalStep]:
    for turn in naval_turns(state):
        if _only_way(state, turn):
            yield ForceNavalStep(turn=state.turn, fleet=turn.fleet, step=turn.step)
