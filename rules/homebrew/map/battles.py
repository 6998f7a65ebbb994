"""Agreeing to a battle, and saying how it went. Each takes both sides saying the same, or an umpire."""

from collections.abc import Iterator
from typing import Self

from pydantic import Field

from rules.days import require_hour
from rules.dice import Dice
from rules.homebrew.buttons import cover_for_dice
from rules.homebrew.language.world import World
from rules.homebrew.map.command import commanded, free_force
from rules.homebrew.map.contact import BattleArranged, fire_for, line_up, open_battles
from rules.homebrew.map.tables import Tables
from rules.homebrew.periods import require_settled
from rules.homebrew.running import Run
from rules.homebrew.state import Battle, Challenge, State, commands
from rules.refusals import CannotApply, Forbidden, Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import PLAYERS, Role, Seat
from rules.values import MOST_SIDES, Hour, Id

ENDS = "battle-ends"


class BattleEvent(Event[State]):
    """A ruling may leave no such battle. What was played on the table stands even so, and is flagged."""

    area: str
    sentence: str

    def subjects(self) -> tuple[str, ...]:
        return ("battles",)

    def describe(self, state: State) -> str:
        return self.sentence


class ChallengeMade(BattleEvent):
    tag = "challenge_made"
    force: str
    against: str

    def evolve(self, state: State) -> None:
        if {self.force, self.against} - state.things["force"].keys() or self.area not in state.things["area"]:
            raise CannotApply("it names what is not in the game")
        state.challenges[self.force] = Challenge(self.against, self.area)


class BattleReported(BattleEvent):
    tag = "battle_reported"
    side: str
    winner: str | None

    def evolve(self, state: State) -> None:
        if battle := state.battles.get(self.area):
            battle.reports[self.side] = self.winner


class BattleEnded(BattleEvent):
    tag = "battle_ended"
    played_out = True
    winner: str | None

    def evolve(self, state: State) -> None:
        state.battles.pop(self.area, None)


class MakeChallenge(Action[State]):
    """Offer an enemy a battle for an area. It accepts, before the bell, by challenging back for the same."""

    tag = "challenge"
    roles = PLAYERS
    editable = ("against", "area")
    most_sides = MOST_SIDES
    force: Id
    against: Id
    area: Id
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        run = Run(state, dice, state.hour)
        free_force(run.world, seat, self.force)
        free_force(run.world, None, self.against, "against")
        where = look_up("area", self.area, state.things["area"])["name"]
        require_hour(state, self.hour)
        require_settled(state)
        name, other = (run.world.told("force", key) for key in (self.force, self.against))
        if not run.world.hostile(self.force, self.against):
            raise Refused("bad_input", None, f"against: {other} is no enemy of {name}.")
        if self.area in state.battles:
            raise Refused("in_battle", None, f"area: there is a battle at {where} already.")
        agreed = seat.neutral_umpire or state.challenges.get(self.against) == (self.force, self.area)
        if agreed:
            yield from _mind_dice(state, seat, "battle", dice)
        yield ChallengeMade(
            force=self.force,
            against=self.against,
            area=self.area,
            sentence=f"{name} {'agrees to fight' if agreed else 'challenges'} {other} for {where}.",
        )
        if agreed:
            open_battles(run, {self.area: dict.fromkeys(sorted((self.force, self.against)), False)})
            yield from run.events(run.minutes.all_keepers if state.touches_secrets("battle") else ())

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        """Each that can be accepted, and one example of a new one."""
        world, hour = state.world(), state.hour
        own = [key for key in commanded(world, seat) if hour and key not in world.fighting]
        for key, (against, area) in state.challenges.items():
            if against in own:
                yield cls(force=against, against=key, area=area, hour=hour)
        areas = [key for key in world.things["area"] if key not in state.battles]
        for force in own if areas else ():
            free = (key for key in world.all_of("force") if key not in world.fighting)
            enemy = next((key for key in free if world.hostile(force, key)), None)
            if enemy and state.challenges.get(enemy) != (force, areas[0]):
                yield cls(force=force, against=enemy, area=areas[0], hour=hour)


class ReportBattle(Action[State]):
    """Say who won. An enemy confirms it by saying the same, or disputes it by saying otherwise."""

    tag = "report_battle"
    roles = PLAYERS
    fact = True
    most_sides = MOST_SIDES
    area: Id
    winner: Id | None = Field(None, description="A side that fought there. Without one, it is a draw.")

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        run, where = Run(state, dice, state.hour), look_up("area", self.area, state.things["area"])["name"]
        if not (battle := state.battles.get(self.area)):
            raise Refused("no_battle", None, f"area: there is no battle at {where}.")
        sides = sides_in(run.world, battle)
        if self.winner and self.winner not in sides:
            raise Refused("bad_input", None, f"winner: that side is not in the battle at {where}.")
        result = f"{state.name_of(self.winner)} won" if self.winner else "it was a draw"
        if seat.role is not Role.UMPIRE or seat.side in sides:  # An umpire who plays speaks for a side.
            if not (seat.side and any(commands(seat, run.world, key) for key in battle.forces)):
                raise Forbidden(f"The battle at {where} is for its own players, or an umpire, to report.")
            said = battle.reports | {seat.side: self.winner}
            differ = len(set(said.values())) > 1
            enemies = set(sides) - run.world.cast.friends[seat.side]  # New rules may have left it none.
            if differ or (enemies and enemies.isdisjoint(said)):
                next_step = "That is disputed, so an umpire decides" if differ else "An enemy must confirm it"
                told = (
                    f"{state.name_of(seat.side)} reports of the battle at {where} that {result}. {next_step}."
                )
                yield BattleReported(area=self.area, side=seat.side, winner=self.winner, sentence=told)
                return
        require_settled(state)
        yield from _mind_dice(state, seat, ENDS, dice)
        told = f"The battle at {where}, {line_up(run.world, battle.forces)}, is over: {result}."
        yield BattleEnded(area=self.area, winner=self.winner, sentence=told)
        _close(run, self.area)
        fire_for(run, ENDS, dict.fromkeys(battle.forces, self.area), winner=self.winner)
        yield from run.events(run.minutes.all_keepers if state.touches_secrets(ENDS) else ())

    def choice_label(self, state: State) -> str:
        result = f"{state.name_of(self.winner)} won" if self.winner else "A draw"
        return f"{result} at {state.name_of(self.area)}"

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        world = state.world()
        for area, battle in state.battles.items():
            if seat.role is Role.UMPIRE or any(commands(seat, world, key) for key in battle.forces):
                yield from (cls(area=area, winner=side) for side in (*sides_in(world, battle), None))


def sides_in(world: World, battle: Battle) -> list[str]:
    return sorted({str(world.side_of("force", key)) for key in battle.forces})


def release(run: Run, force: str) -> list[Event[State]]:
    """Takes a force out of any battle, which is called off if no enemies are left in it."""
    for area, battle in run.state.battles.items():
        if force in battle.forces:
            rest = {key: met for key, met in battle.forces.items() if key != force}
            told = f"{run.world.told('force', force)} leaves the battle at {run.world.told('area', area)}"
            if any(run.world.hostile(one, other) for one in rest for other in rest):
                _disengage(run, [force])
                return [BattleArranged(area=area, forces=rest, table=battle.table, sentence=f"{told}.")]
            _close(run, area)
            return [BattleEnded(area=area, winner=None, sentence=f"{told}, which is called off.")]
    return []


def _close(run: Run, area: str) -> None:
    _disengage(run, list(run.state.battles[area].forces))
    others = {key: each for key, each in run.state.battles.items() if key != area}
    run.announced += Tables(run.world.things, others).call_the_queue()


def _disengage(run: Run, forces: list[str]) -> None:
    world = run.world
    for key in filter(world.fighting.get, forces):
        run.minutes.last_in_the_open[key] = world.things["force"][key].get("area")
    world.set_fighting({key: met for key, met in world.fighting.items() if key not in forces})


def _mind_dice(state: State, seat: Seat, when: str, dice: Dice) -> Events:
    """A battle's rules are about both sides, so no player may roll for those that touch secrets."""
    if not seat.neutral_umpire and state.touches_secrets(when):
        dice.keep_unseen()
    return cover_for_dice(state, when, None) if seat.neutral_umpire else iter(())
