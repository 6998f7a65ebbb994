"""Changing a campaign's settings in play."""

from collections.abc import Iterator
from typing import Any, Self

from pydantic import Field, JsonValue, create_model
from pydantic_core import to_json

from rules.dice import Dice
from rules.engine.log.lenient import reader_of
from rules.prose import listed, words
from rules.refusals import Refused
from rules.ruleset import Action, Event, Events, Game, Settings
from rules.seats import Seat
from rules.values import Strict


class SettingsChanged(Event[Game]):
    tag = "settings_changed"
    changes: dict[str, JsonValue]

    def evolve(self, state: Game) -> None:
        state.settings = state.settings.model_copy(update=self.changes)

    def subjects(self) -> tuple[str, ...]:
        return tuple(f"settings.{name}" for name in self.changes)

    def describe(self, state: Game) -> str:
        changes = listed(f"{words(name)} is {_spelt(value)}" for name, value in self.changes.items())
        return f"From now on, {changes}."


def _spelt(value: JsonValue) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else words(value)


class ChangeSettings(Action[Game]):
    editable = ("settings",)
    settings: Strict

    def decide(self, state: Game, seat: Seat, dice: Dice) -> Events:
        if not (changes := self.settings.model_dump(exclude_none=True)):
            raise Refused("nothing_changed", None, "settings: name at least one.")
        for name, rule in state.settings.fixed.items():
            if name in changes and changes[name] != getattr(state.settings, name):
                raise Refused(
                    "fixed_setting", rule, f"settings.{name}: this is fixed when the game is set up."
                )
        yield SettingsChanged(changes=changes)

    @classmethod
    def candidates(cls, state: Game, seat: Seat) -> Iterator[Self]:
        yield reader_of(cls)(to_json({"settings": state.settings}))


def action_for(settings: type[Settings], package: str) -> type[ChangeSettings]:
    """`change_settings` for one ruleset: its own fields and bounds, each optional and without its default."""
    fields: dict[str, Any] = {
        name: (field.rebuild_annotation() | None, Field(None, description=field.description))
        for name, field in settings.model_fields.items()
    }
    action = create_model(
        "ChangeSettings",
        __base__=ChangeSettings,
        __module__=f"{package}.settings",
        __doc__="Change the settings that are named, from now on.",
        settings=(
            create_model("SettingsChange", __base__=Strict, __module__=f"{package}.settings", **fields),
            ...,
        ),
    )
    action.tag = "change_settings"
    return action
