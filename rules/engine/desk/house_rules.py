"""The event's own rules, which disputes and rulings cite like the ruleset's."""

from collections.abc import Iterator
from itertools import count
from typing import Annotated, Any, Self

from pydantic import AfterValidator, StringConstraints

from rules.dice import Dice
from rules.engine.campaign import CampaignEvent, CampaignState, DeskAction, Moment
from rules.prose import said
from rules.refusals import Refused
from rules.ruleset import Events, Rule, Ruleset
from rules.seats import Seat
from rules.values import LINE_PATTERN, Prose

MOST_HOUSE_RULES = 200
SOURCE = "A house rule of this event"


class HouseRuleAdded(CampaignEvent):
    tag = "house_rule_added"
    id: str
    text: str

    def evolve(self, state: CampaignState[Any]) -> None:
        state.desk.house_rules[self.id] = self.text

    def cites(self) -> tuple[str, ...]:
        return (self.id,)

    def describe(self, state: CampaignState[Any]) -> str:
        return f"House rule {self.id} is: {said(self.text)}"


class AddHouseRule(DeskAction):
    """Write down a rule of this event's own, for disputes and rulings to cite."""

    tag = "add_house_rule"
    editable = ("id", "text")
    id: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=32, pattern=LINE_PATTERN),
        AfterValidator(str.upper),
    ]
    text: Prose

    def decide(self, state: Moment, seat: Seat, dice: Dice) -> Events:
        if any(rule.id == self.id for rule in citable(state.log.ruleset, state.campaign)):
            raise Refused("name_taken", None, f"id: there is a rule {self.id} already.")
        if len(state.campaign.desk.house_rules) >= MOST_HOUSE_RULES:
            raise Refused("too_many", None, f"A campaign has at most {MOST_HOUSE_RULES} house rules.")
        yield HouseRuleAdded(id=self.id, text=self.text)

    @classmethod
    def candidates(cls, state: Moment, seat: Seat) -> Iterator[Self]:
        free = next(key for n in count(1) if (key := f"HR-{n}") not in state.campaign.desk.house_rules)
        yield cls(id=free, text="What the rule says")


def house_rules(state: CampaignState[Any]) -> list[Rule]:
    added = (
        Rule(id=key, text=text, source=SOURCE, ours=None) for key, text in state.desk.house_rules.items()
    )
    return [*added, *state.game.own_rules()]


def citable(ruleset: Ruleset[Any], state: CampaignState[Any]) -> list[Rule]:
    return [*house_rules(state), *ruleset.citable]
