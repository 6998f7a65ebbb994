"""The rules of a start, a bell, a night and a dawn. They queue, so that they can wait for real dice."""

from collections.abc import Iterator
from typing import Self

from rules import days
from rules.dice import Dice
from rules.homebrew.changes import Addressed
from rules.homebrew.language.kinds import number_of
from rules.homebrew.map.contact import move_and_meet
from rules.homebrew.running import Run
from rules.homebrew.state import Moment, State, When
from rules.prose import capitalised
from rules.refusals import CannotApply, Forbidden, Refused
from rules.ruleset import Action, Event, Events
from rules.seats import EVERYONE, UMPIRES, Seat
from rules.values import MOST_SIDES, Hour


class PeriodEnded(Event[State]):
    tag = "period_ended"
    routine = True
    hour: int

    def evolve(self, state: State) -> None:
        state.to_run += [Moment("bell", self.hour), Moment("start", self.hour + 1)]
        state.reports, state.challenges = {}, {}

    def describe(self, state: State) -> str:
        return f"{capitalised(state.hour_word())} {self.hour} is over."


class NightFell(days.DayEnded[State]):
    def evolve(self, state: State) -> None:
        super().evolve(state)
        state.to_run.append(Moment("night", self.hour))
        state.reports, state.challenges = {}, {}

    def describe(self, state: State) -> str:
        return f"Day {self.day} ends during {state.hour_word()} {self.hour}."


class DayDawned(days.DayStarted[State]):
    def evolve(self, state: State) -> None:
        super().evolve(state)
        state.to_run += [Moment("dawn", state.hour + 1), Moment("start", state.hour + 1)]


class RulesRun(Addressed):
    tag = "rules_run"
    routine = True
    when: When
    period: int

    def evolve(self, state: State) -> None:
        if (self.when, self.period) not in state.to_run:
            raise CannotApply("they have been run")
        state.to_run.remove(Moment(self.when, self.period))

    def describe(self, state: State) -> str:
        return f"The {self.when} rules of {state.hour_word()} {self.period} are applied."


class EndPeriod(Action[State]):
    tag = "end_period"
    system = final = True
    hour: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        yield PeriodEnded(hour=self.hour)


class EndDay(days.EndDay[State]):
    """Stop the bells where they stand, and apply the night's rules."""

    def nightfall(self, state: State, dice: Dice) -> Events:
        yield NightFell(day=state.day, hour=state.hour)


class StartDay(days.StartDay[State]):
    """Apply the dawn's rules, and begin a fresh period."""

    def dawn(self, state: State, dice: Dice) -> Events:
        yield DayDawned(day=state.day + 1)


class RunRules(Action[State]):
    tag = "run_rules"
    system = True
    most_sides = MOST_SIDES
    when: When
    period: Hour

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        if next_to_run(state) != (self.when, self.period):
            raise Refused(
                "not_due", None, f"The {self.when} rules of {state.hour_word()} {self.period} are not due."
            )
        secret = state.touches_secrets(self.when)
        if secret and not seat.neutral_umpire:
            raise Forbidden("These rules touch secrets, so their dice are for an umpire with no side.")
        # Real dice are logged with the first event.
        yield RulesRun(readers=UMPIRES if secret else EVERYONE, when=self.when, period=self.period)
        run = Run(state, dice, self.period)
        if self.when == "bell":
            move_and_meet(run)
        for key, force in state.things["force"].items() if self.when == "start" and self.period > 1 else ():
            if number_of(force.get("arrives")) == self.period:
                run.minutes.set(run.book.cast.values["force"]["on_map"], key, after=True)
        run.fire(self.when)
        yield from run.events(run.minutes.all_keepers if secret else ())


class RollForRules(RunRules):
    """Apply the rules that are waiting for dice: real ones if you enter them, or else the server's."""

    tag = "roll_for_rules"
    system = False

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        if moment := next_to_run(state):
            yield cls(when=moment.when, period=moment.period)


def next_to_run(state: State) -> Moment | None:
    return next((each for each in state.to_run[:1] if each.period <= state.hour), None)


def require_settled(state: State) -> None:
    if next_to_run(state):
        raise Refused("waiting_for_dice", None, "The rules are waiting for the umpire's dice.")


def due(state: State) -> Iterator[RunRules]:
    if moment := next_to_run(state):
        rolls = any(rule.rolls for rule in state.book.set_off_by(moment.when))
        if not (rolls and state.settings.rules_wait_for_dice):
            yield RunRules(when=moment.when, period=moment.period)
