"""A logged input is read again by rulings and by `verify --rules`, and must then be the same action."""

import json

import pytest

from rules.engine.play.submissions import Submission
from rules.ruleset import Action
from rules.values import Strict


class Escort(Strict):
    ships: int | None = 2


class Sail(Action):
    tag = "sail"
    port: str | None
    speed: int | None = 10
    cargo: str | None = None
    escort: Escort | None = None

    def decide(self, state, seat, dice):
        yield from ()


@pytest.mark.parametrize("data", [{"port": None}, {"speed": None}, {"escort": Escort(ships=None)}])
def test_a_null_that_is_not_the_default_is_logged(data):
    action = Sail(**{"port": "Narvik", **data})
    assert Sail.model_validate_json(json.dumps(Submission("", action).as_input().data)) == action


def test_other_nulls_are_left_out():
    assert Submission("", Sail(port="Narvik")).as_input().data == {"port": "Narvik", "speed": 10}
