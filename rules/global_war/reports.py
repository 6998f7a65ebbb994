"""What comes from outside these rules: losses under the printed ones, and changes to the house rules."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from pydantic import Field, JsonValue

from rules.dice import Dice
from rules.global_war.forces import Force, SentPoints, tidy
from rules.global_war.orders import (
    NationEvent,
    TurnOrder,
    find_hex,
    own_nation,
    require_present,
    require_some,
)
from rules.global_war.settings import WarSettings
from rules.global_war.state import State
from rules.prose import listed
from rules.refusals import Refused, look_up
from rules.ruleset import Action, Event, Events
from rules.seats import Seat
from rules.values import Id, partial_of

if TYPE_CHECKING:
    WarSettingsChange = WarSettings
else:
    WarSettingsChange = partial_of(WarSettings, "WarSettingsChange")


class LossesReported(NationEvent):
    tag = "losses_reported"
    rules = ("GW-14", "GW-15")
    hex: str
    fleet: str | None
    units: Force
    in_combat: bool

    def evolve(self, state: State) -> None:
        if self.fleet:
            state.sink(self.fleet, self.units)
        else:
            state.take(self.hex, self.units, idle_first=True)
        if self.in_combat:
            state.count_losses(self.units)

    def subjects(self) -> tuple[str, ...]:
        return (*super().subjects(), f"fleets.{self.fleet}" if self.fleet else f"stacks.{self.hex}")

    def describe(self, state: State) -> str:
        how = "in combat" if self.in_combat else "outside combat"
        return f"Lost {how} in {state.hex(self.hex).name}: {state.spell(self.units)}."


class ReportLosses(TurnOrder):
    """Remove points lost under the printed rules, such as to air combat or to lack of supply."""

    tag = "report_losses"
    fact = True
    nation: Id
    hex: Id
    units: SentPoints
    fleet: Id | None = Field(None, description="For ships: their fleet.")
    in_combat: bool = Field(True, description="Only combat losses count towards war entry.")

    def carry_out(self, state: State, seat: Seat, dice: Dice) -> Events:
        own_nation(state, seat, self.nation)
        find_hex(state, self.hex)
        there = {
            key: each
            for key, each in state.fleets.items()
            if (each.nation, each.hex) == (self.nation, self.hex)
        }
        stack = look_up("fleet", self.fleet, there) if self.fleet else state.stack(self.hex)
        require_some(units := tidy({self.nation: self.units}))
        require_present(state, units, stack.units)
        yield LossesReported(
            nation=self.nation, hex=self.hex, fleet=self.fleet, units=units, in_combat=self.in_combat
        )


class WarSettingsChanged(Event[State]):
    tag = "settings_changed"
    changes: dict[str, JsonValue]

    def evolve(self, state: State) -> None:
        state.settings = state.settings.model_copy(update=self.changes)

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"settings.{name}" for name in self.changes)

    def describe(self, state: State) -> str:
        changed = (f"{name} is {str(value).lower()}" for name, value in self.changes.items())
        return f"From now on, {listed(changed)}."


class ChangeWarSettings(Action[State]):
    """Change the house rules that are named, from now on."""

    tag = "change_settings"
    editable = ("settings",)
    settings: WarSettingsChange

    def decide(self, state: State, seat: Seat, dice: Dice) -> Events:
        if not (changes := self.settings.model_dump(exclude_none=True)):
            raise Refused("nothing_changed", None, "settings: name at least one.")
        # Turning it off would show both sides' fleets, even to an umpire who plays.
        if changes.get("spotting", state.settings.spotting) != state.settings.spotting:
            raise Refused(
                "fixed_setting", "GW-12", "settings.spotting: this is fixed when the game is set up."
            )
        yield WarSettingsChanged(changes=changes)

    @classmethod
    def candidates(cls, state: State, seat: Seat) -> Iterator[Self]:
        yield cls(settings=WarSettingsChange(**dict(state.settings)))
