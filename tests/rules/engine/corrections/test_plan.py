from dataclasses import replace

import pytest

from rules.engine.campaign import Moment
from rules.engine.corrections.history import History
from rules.engine.corrections.orders import Orders
from rules.engine.corrections.plan import plan_correction
from rules.refusals import CannotApply
from rules.testing import Game
from tests.support import envoys
from tests.support.arctic import NORD, fight


def test_planning_changes_nothing_and_gives_the_same_plan_again(game):
    fight(game, hours=3)
    orders = Orders(void=(game.events("combat_reported")[0].action,))
    moment = Moment(game.campaign, game.time.now, game.seed, game.listed, "ruling")
    history, before = (
        History(moment, game.campaign.seats["umpire"], game.seed),
        (game.snapshot(), [*game.log]),
    )
    one, other = plan_correction(history, orders), plan_correction(history, orders)
    assert (one == other, (game.snapshot(), game.log) == before) == (True, True)
    assert [each.game.battlegroups[NORD].loris for each in (game.campaign, one.corrected)] == [0, 1]


def without_the_pledge(monkeypatch, method, error, **changes):
    """The preview, where the bell's events raise in `method` once the pledge is gone."""
    game = Game(replace(envoys.RULESET, **changes)).start()
    game.act("lancers", "pledge", to=[], coins=1)
    first, real = game.last_action, getattr(envoys.Tallied, method)
    game.bell()

    def raising(self, state):
        if not state.pledges:
            raise error
        return real(self, state)

    monkeypatch.setattr(envoys.Tallied, method, raising)
    return game.preview("umpire", {"void": [first]})


@pytest.mark.parametrize(
    ("error", "strict"),
    [(CannotApply(), True), *((kind(), False) for kind in (CannotApply, LookupError, KeyError, ValueError))],
)
def test_an_event_that_cannot_be_applied_is_an_obstacle(monkeypatch, error, strict):
    (why,) = without_the_pledge(monkeypatch, "evolve", error, strict_evolve=strict).broken
    assert why.startswith("The corrected history cannot hold")


@pytest.mark.parametrize(("method", "strict"), [("evolve", True), ("describe", True), ("describe", False)])
def test_a_stray_key_error_is_a_fault_and_no_verdict_on_the_ruling(monkeypatch, method, strict):
    with pytest.raises(KeyError, match="typo"):
        without_the_pledge(monkeypatch, method, KeyError("typo"), strict_evolve=strict)
