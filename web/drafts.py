"""What an action's form starts with: what the player has chosen, and what follows from that."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rules.asks import Ask, Draft
from rules.ruleset import Action, Pages
from rules.values import Json
from web.campaign_asks import OF_EVERY_CAMPAIGN, OF_EVERY_RULESET
from web.forms import Field, Form
from web.shapes import shape_of

MOMENT = ("turn", "phase", "hour", "side")


@dataclass
class ActionDraft:
    kind: type[Action[Any]]
    pages: Pages
    state: Json
    choices: list[Json]  # Those that the rules offer.
    given: Json  # By field. None is a field that the player has emptied.
    changing: bool = False  # The form is open, and the player has just picked something else.

    def fields(self) -> list[Field]:
        data = {name: value for name, value in {**self._suggested, **self.given}.items() if value is not None}
        shape = shape_of(self.kind)
        form = Form(Draft(self.state, data), self._asks, self.kind.tag, self.given if self.changing else ())
        hidden = [name for name in shape.members if self._goes_without_saying(name, data)]
        made = form.fields(shape, hidden, self.kind.one_of)
        for each in made:
            each.given = each.name in self.given or each.control == "one_of"
        return made

    @cached_property
    def _fitting(self) -> list[Json]:
        """The offers that agree with the player's own choices, taken in the order of the fields."""
        fitting = self.choices
        for name in self.kind.sent_fields():
            if name not in self.given:
                continue
            if agreeing := [each for each in fitting if each.get(name) == self.given[name]]:
                fitting = agreeing
            elif self.changing and name not in (*self.kind.editable, *MOMENT):  # The rest was for another.
                fitting = [{key: each[key] for key in MOMENT if key in each} for each in fitting]
        return fitting

    @cached_property
    def _suggested(self) -> Json:
        state = self.state
        now = {**state["game"], "hour": state["clock"]["hour"] or 1}
        now["side"] = None if self.kind.of_campaign else state["seat"]["side"] or now.get("side")
        fields = self.kind.model_fields
        moment = {name: now.get(name) for name in MOMENT if name in fields and fields[name].is_required()}
        first = self._fitting[0] if self._fitting else {}
        return moment | {name: value for name, value in first.items() if self._is_no_guess(name)}

    def _is_no_guess(self, name: str) -> bool:
        """An example is one, and so is the first of several choices."""
        if name in self.kind.editable and not self._asks.get(f"{self.kind.tag}.{name}", Ask()).offered:
            return False
        return name in ("turn", "phase", "hour") or self._agreed(name)

    def _agreed(self, name: str) -> bool:
        return len({str(each.get(name)) for each in self._fitting}) < 2

    @cached_property
    def _asks(self) -> dict[str, Ask]:
        if not self.kind.of_campaign:
            return OF_EVERY_RULESET | dict(self.pages.asks)
        offered = {
            each["seat"]: self.state["seat_names"][each["seat"]] for each in self.choices if "seat" in each
        }
        return {"seat": Ask(among=lambda draft: offered)} | OF_EVERY_CAMPAIGN

    def _goes_without_saying(self, name: str, data: Json) -> bool:
        """The hour of a fact is shown, since it may be reported late."""
        if name not in MOMENT or name in self.kind.editable or self.kind.adjustment or self.kind.of_campaign:
            return name == "hour" and self.kind.of_campaign
        if name == "side" and not self.kind.model_fields[name].is_required():
            return bool(self.state["seat"]["side"])
        return (
            self._agreed(name)
            and name in data
            and data[name] == self._suggested.get(name)
            and not (name == "hour" and self.kind.fact)
        )
